from autograder.checking.questions import Key
from autograder.language import _


def q_measure_how_many(count: int, margin: int, wanted: int) -> Key:
    times = margin // wanted
    square = times**2
    return Key(
        count * square,
        _(t"To divide the margin by {times}, multiply the number of questions by {square}."),
        [
            (
                count * times,
                _("The margin falls with the square root of the number of questions."),
            ),
            (
                count * square - count,
                _("That is how many to add. The question asks for the total."),
            ),
            (count / square, _("A smaller margin needs more questions, not fewer.")),
        ],
    )


def q_measure_clear_gains(changes: list[list[int]]) -> Key:
    teams = list(enumerate(changes, 1))
    return Key(
        [number for number, (gain, margin) in teams if gain > margin],
        _(
            "Only these intervals lie wholly above 0. A small gain can be clear, and a large one not."
        ),
        [
            (
                [number for number, (gain, _margin) in teams if gain > 0],
                _("A positive gain can be luck. Which of those intervals contain 0?"),
            ),
            (
                [number for number, (gain, margin) in teams if abs(gain) > margin],
                _("One of those intervals lies wholly below 0. That new ranking is worse."),
            ),
            (
                [number for number, (gain, _margin) in teams if gain > 5],
                _("Those are the largest gains. Compare each gain with its own margin."),
            ),
        ],
        any_order=True,
    )


def q_measure_report(rankings: list[list[int]]) -> Key:
    tuning, test = max(rankings)
    return Key(
        test,
        _(
            t"The tuning half chooses the ranking with {tuning}%. The test half had no part in "
            t"that choice, so its {test}% is a fair measurement."
        ),
        [
            (
                max(other for _tuning, other in rankings),
                _("That uses the test half to choose, so the number includes the winner's luck."),
            ),
            (tuning, _("Those questions chose the ranking, so its recall on them is too high.")),
        ],
    )
