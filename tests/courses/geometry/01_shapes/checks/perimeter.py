from autograder.checking.exercise import Exercise, rule
from autograder.checking.sequences import sequence_case


def cases(random):
    sides = [*random.sample(range(1, 50), 12), 100]
    random.shuffle(sides)
    return [sequence_case("sides", sides, lambda sides: f"For the sides {sides}:")]


def drive(answer, steps) -> float:
    return answer(steps)


@rule("the sum")
def total(given, seen):
    expected = sum(given["steps"])
    return None if seen == expected else f"It returned {seen:g}; expected {expected}."


EXERCISE = Exercise(
    id="perimeter",
    name="perimeter",
    title="Perimeter",
    points=1,
    cases=cases,
    drive=drive,
    rules=(total,),
    hints=("Add.",),
    part="programs",
)
