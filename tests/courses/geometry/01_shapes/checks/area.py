from autograder.checking.exercise import Case, Exercise, rule


def cases(random):
    width, height = random.randint(3, 50), random.randint(3, 50)
    return [Case("sides", f"For {width} by {height}:", {"width": width, "height": height})]


def drive(answer, width, height) -> float:
    return answer(width, height)


@rule("the product")
def product(given, seen):
    expected = given["width"] * given["height"]
    return None if seen == expected else f"It returned {seen:g}; expected {expected}."


EXERCISE = Exercise(
    id="area",
    name="area",
    title="Area",
    points=3,
    cases=cases,
    drive=drive,
    rules=(product,),
    hints=("Multiply.",),
    part="programs",
)
