from autograder.known_answers import edit

RIGHT = {
    "slices of an array": """
        import numpy as np

        def lend_to_neighbours(scores, shares=(0.25,)):
            own = np.array(scores, dtype=float)
            totals = own.copy()
            for distance, share in enumerate(shares, 1):
                totals[distance:] += share * own[:-distance]
                totals[:-distance] += share * own[distance:]
            return totals
    """,
    "each message collects": """
        def lend_to_neighbours(scores, shares=(0.25,)):
            at = dict(enumerate(scores))
            return [
                x + sum(s * (at.get(i - d, 0) + at.get(i + d, 0)) for d, s in enumerate(shares, 1))
                for i, x in at.items()
            ]
    """,
}
WRONG = {
    "forwards only": (edit("totals[i] += share * scores[i + distance]", "pass"), "each side"),
    "lends its loans": (edit("share * scores[i]", "share * totals[i]"), "original scores"),
    "in place": (edit("list(scores)", "scores"), "changed `scores`"),
    "wraps round": (
        edit(
            "range(len(scores) - distance)",
            "range(-min(distance, len(scores)), len(scores) - distance)",
        ),
        "wrap round",
    ),
    "no negative loans": (edit("share * scores[i]", "share * max(0, scores[i])"), "negative"),
    "rounds": (edit("return totals", "return [round(x, 2) for x in totals]"), "do not round"),
    "stops at a share of 0": (
        edit("        for i in", "        if not share:\n            break\n        for i in"),
        "whatever the shares before it",
    ),
    "no copy when nothing is lent": (
        edit("return totals", "return totals if shares else scores"),
        "`scores` itself",
    ),
}
