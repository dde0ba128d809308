from random import Random

from autograder.checking.questions import Numbers, question, shuffled
from autograder.language import _


@question(
    title="How many questions",
    hint="The number of questions stands under a square root in the margin.",
    today={"count": 100, "margin": 9, "wanted": 3},
    draw=lambda r: r.choice(
        [
            {"count": count, "margin": margin, "wanted": margin // times}
            for margin, counts in ((12, range(40, 65, 4)), (8, range(90, 150, 10)))
            for count in counts
            for times in (2, 3, 4)
            if margin % times == 0
        ]
    ),
)
def q_measure_how_many(count: int, margin: int, wanted: int) -> str:
    return _(
        t"With {count} questions, your recall has a margin of {margin} points. You want a margin "
        t"of {wanted} points. If recall stays the same, how many questions do you need in total? "
        t"Ignore the four imaginary questions."
    )


def _changes(r: Random) -> Numbers:
    small, large, harm = r.randint(2, 4), r.randint(9, 14), r.randint(5, 8)
    clear = [[small, small - 1], [r.randint(6, 8), r.randint(3, 5)]]
    unclear = [[large, large + r.randint(1, 4)], [1, r.randint(2, 5)]]
    return {"changes": shuffled(r, [*clear, *unclear, [-harm, harm - 2]])}


@question(
    title="Which gains are clear",
    hint="Find the low end of each interval: the gain minus the margin.",
    today={"changes": [[12, 15], [3, 2], [-6, 4], [1, 3], [7, 5]]},
    draw=_changes,
)
def q_measure_clear_gains(changes: list[list[int]]) -> str:
    lines = "\n".join(
        _(t"{number}. Gain {gain:+}, margin {margin}.")
        for number, (gain, margin) in enumerate(changes, 1)
    )
    return _(
        t"Five teams each compare a new ranking with their old one, on a test half. These are "
        t"their results, in points of recall:\n\n{lines}\n\nWhich teams have evidence that their "
        t"new ranking is better? Answer with a list of their numbers."
    )


def _rankings(r: Random) -> Numbers:
    tuning = sorted(r.sample(range(84, 97), 3), reverse=True)
    low, middle, high = sorted(r.sample(range(66, 83), 3))
    return {"rankings": shuffled(r, [*map(list, zip(tuning, (middle, high, low), strict=True))])}


@question(
    title="Which number to report",
    hint="One half is for choosing, and the other is for measuring what you chose.",
    today={"rankings": [[86, 79], [93, 74], [84, 70]]},
    draw=_rankings,
)
def q_measure_report(rankings: list[list[int]]) -> str:
    lines = "\n".join(
        _(t"- {tuning}% on the tuning half, and {test}% on the test half.")
        for tuning, test in rankings
    )
    return _(
        t"A script tried three rankings. By mistake, it printed their recall on both halves:"
        t"\n\n{lines}\n\nYou have no more questions. Choose one ranking, in a way that keeps its "
        t"test fair. Which recall do you report for it? Answer with a whole number, such as 50."
    )
