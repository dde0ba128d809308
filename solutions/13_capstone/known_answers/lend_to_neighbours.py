from autograder.known_answers import edit

RIGHT = {
    "a convolution in 32 bits": """
        import numpy as np

        def lend_to_neighbours(scores, shares=(0.25, 0.25)):
            if not scores:
                return []
            kernel = np.array([*shares[::-1], 1, *shares], dtype=np.float32)
            totals = np.convolve(np.array(scores, dtype=np.float32), kernel)
            return totals[len(shares) :][: len(scores)].tolist()
    """,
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
    "forgets its own score": (edit("list(scores)", "[0] * len(scores)"), "keeps its score"),
    "texts for numbers": (edit("return totals", "return [str(x) for x in totals]"), "one number"),
    "not a number": (edit("return totals", "return [float('nan') for x in totals]"), "nan"),
    "rounds to ten places": (
        edit("return totals", "return [round(x, 10) for x in totals]"),
        "round",
    ),
    "three shares at most": (
        edit("enumerate(shares,", "enumerate(shares[:3],"),
        "Each later share",
    ),
    "a hundred shares at most": (
        edit("enumerate(shares,", "enumerate(shares[:100],"),
        "every share",
    ),
    "a thousand scores at most": (
        edit("len(scores) - distance", "min(len(scores), 1000) - distance"),
        "Add every loan",
    ),
    "clamps a share": (edit("share * scores[i]", "min(share, 1) * scores[i]"), "Each later share"),
}
CLAUSES = {
    "Return a new list of the same length": ("lends both ways", "in place"),
    "keeps its own score": ("lends both ways", "forgets its own score"),
    "before and after": ("lends both ways", "forwards only"),
    "Only original scores are lent": ("loans add up", "lends its loans"),
    "negative ones too": ("loans add up", "no negative loans"),
    "Nothing lies beyond the ends": ("stops at the ends", "wraps round"),
}
