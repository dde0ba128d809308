from autograder.known_answers import edit

_GUARD = "len(before) != len(after) or len(before) < 2"
RIGHT = {
    "arrays": """
        import numpy as np

        def paired_gain(before, after):
            if not len(before) == len(after) > 1:
                raise ValueError
            d = np.subtract(after, before)
            return d.mean() + np.array([0, -1.96, 1.96]) * d.std(ddof=1) / len(d) ** 0.5
    """,
    "lets zip and stdev refuse": edit(_GUARD, "False"),
}
WRONG = {
    "before minus after": (edit("new - old", "old - new"), "`after` minus `before`"),
    "sizes of differences": (edit("new - old", "abs(new - old)"), "`after` minus `before`"),
    "population deviation": (edit("stdev", "pstdev"), "sample standard deviation"),
    "not paired": (
        edit(
            "statistics.stdev(differences)",
            "math.hypot(statistics.stdev(before), statistics.stdev(after))",
        ),
        "of the differences",
    ),
    "sorts both": (
        edit("zip(before, after", "zip(sorted(before), sorted(after)"),
        "of the differences",
    ),
    "drops ties": (edit("strict=True)]", "strict=True) if new != old]"), "every question"),
    "no negative end": (edit("gain - margin", "max(0, gain - margin)"), "limit"),
    "no end below -1": (edit("gain - margin", "max(-1, gain - margin)"), "any range"),
    "cuts the longer list": (
        edit(_GUARD, "len(before) < 2", "strict=True", "strict=False"),
        "lengths are equal",
    ),
    "needs three": (edit("< 2", "< 3"), "Two questions are enough"),
    "clears a list": (edit("    gain = ", "    after.clear()\n    gain = "), "changed `before`"),
    "a thousand at most": (edit("strict=True)]", "strict=True)][:1000]"), "every question"),
    "only the gain": (edit(", gain - margin, gain + margin", ""), "three finite numbers"),
}
CLAUSES = {
    "positive if `after` is better": ("the gain", "before minus after"),
    "minus and plus the margin": ("a paired margin", "population deviation"),
    "Every question counts": ("every question counts", "drops ties"),
    "Do not limit the results": ("a gain can be negative", "no negative end"),
    "different lengths": ("refuses what it cannot pair", "cuts the longer list"),
    "Leave both lists unchanged": ("leaves the lists unchanged", "clears a list"),
}
