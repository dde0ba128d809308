from autograder.known_answers import edit

RIGHT = {
    "pads an array": """
        import numpy as np

        def recall_interval(scores):
            if len(scores) == 0:
                raise ValueError
            padded = np.array(scores + [0, 0, 1, 1], dtype=np.float32)
            p = padded.mean()
            ends = p + np.array([-1.96, 1.96]) * np.sqrt(p * (1 - p) / padded.size)
            return np.mean(scores), *ends.clip(0, 1)
    """,
    "the exact quantile": edit("1.96", "statistics.NormalDist().inv_cdf(0.975)"),
    "lets fmean refuse": edit("if not scores:", "if False:"),
}
WRONG = {
    "reports the padded mean": (edit("statistics.fmean(scores)", "p"), "real scores alone"),
    "no imaginary questions": (edit(" + 4", "", " + 2", ""), "Add 2 to the sum"),
    "the real count in the margin": (edit("p) / n)", "p) / len(scores))"), "in the margin too"),
    "two for 1.96": (edit("1.96", "2"), "Use 1.96"),
    "rounds the mean to six places": (
        lambda solution: (
            f"""{solution}
exact = recall_interval
def recall_interval(scores):
    return round(exact(scores)[0], 6), *exact(scores)[1:]"""
        ),
        "Do not round it",
    ),
    "rounds": (edit("p - margin", "round(p - margin, 3)"), "do not round"),
    "counts only whole hits": (edit("sum(scores)", "scores.count(1)"), "half of a hit"),
    "below 0": (edit("max(0.0, p - margin)", "p - margin"), "limit each end"),
    "above 1": (edit("min(1.0, p + margin)", "p + margin"), "limit each end"),
    "zeros for nothing": (
        edit('raise ValueError("There are no scores.")', "return 0, 0, 1"),
        "raise `ValueError`",
    ),
    "refuses one score": (edit("not scores", "len(scores) < 2"), "One score is enough"),
    "refuses all misses": (edit("not scores", "not any(scores)"), "all may be equal"),
    "sorts the list": (edit("    n = ", "    scores.sort()\n    n = "), "changed `scores`"),
    "a thousand at most": (
        edit("    n = ", "    scores = scores[:1000]\n    n = "),
        "all the real",
    ),
    "two numbers": (edit("statistics.fmean(scores), ", ""), "three finite numbers"),
    "not a number": (edit("statistics.fmean(scores)", "math.nan"), "nan"),
}
CLAUSES = {
    "the mean of the real scores alone": ("the mean", "reports the padded mean"),
    "include the four imaginary questions": ("plus four", "no imaginary questions"),
    "counts as it is": ("partial recall counts", "counts only whole hits"),
    "never below 0": ("stays between 0 and 1", "below 0"),
    "if there are no scores": ("refuses no scores", "zeros for nothing"),
    "Leave the list unchanged": ("leaves the list unchanged", "sorts the list"),
}
