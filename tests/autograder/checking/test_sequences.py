from autograder.checking import judging
from autograder.checking.driving import Outcome
from autograder.checking.exercise import Exercise, rule
from autograder.checking.sequences import sequence_case
from autograder.hooks import Hooks


def test_feedback_shows_the_shortest_sequence_that_fails(monkeypatch):
    monkeypatch.setattr(judging, "SIMPLIFYING_SECONDS", 60)
    exercise = Exercise(
        id="both",
        name="both",
        title="Both",
        points=1,
        cases=lambda random: [sequence_case("steps", list(range(40)), str)],
        drive=lambda answer, steps: None,
        rules=(rule("apart")(lambda given, seen: "Together." if seen else None),),
        hints=(),
    )

    def drive(givens):
        return [Outcome(kind="returned", seen={7, 31} <= {*given["steps"]}) for given in givens]

    assert judging.examine(exercise, drive, [0], Hooks()).feedback == "[apart] [7, 31] Together."
