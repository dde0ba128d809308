from autograder.known_answers import edit

RIGHT = {
    "statistics, with the sample deviation": """
        def fuse(keyword, semantic):
            total = [0] * len(keyword)
            for scores in (keyword, semantic):
                if len(scores) > 1 and (deviation := statistics.stdev(scores)):
                    for i, score in enumerate(scores):
                        total[i] += (score - statistics.mean(scores)) / deviation
            return total
    """,
    "NumPy, with an epsilon": """
        def fuse(keyword, semantic):
            if not keyword:
                return []
            both = np.array([keyword, semantic]).T
            return ((both - both.mean(axis=0)) / (both.std(axis=0) + 1e-9)).sum(axis=1)
    """,
    "statistics, again for each score": """
        def fuse(keyword, semantic):
            def z(scores, i):
                if min(scores) == max(scores):
                    return 0
                return (scores[i] - statistics.mean(scores)) / statistics.pstdev(scores)

            return [z(keyword, i) + z(semantic, i) for i in range(len(keyword))]
    """,
}
WRONG = {
    "raw scores": (
        edit("z_scores(keyword), z_scores(semantic)", "keyword, semantic"),
        "raw scores added",
    ),
    "the mean": (edit("[a + b for", "[(a + b) / 2 for"), "Return their sum"),
    "the variance": (edit("np.std", "np.var"), "that list's deviation"),
    "no mean": (edit("(score - mean)", "score"), "subtract its own list's mean"),
    "equal scores": (edit("len(set(scores)) < 2", "len(scores) < 2"), "deviation of 0"),
    "equal scores kept": (edit("[0.0] * len(scores)", "list(scores)"), "z-scores are all 0"),
    "empty lists": (
        edit("len(set(scores)) < 2", "max(scores) == min(scores)"),
        "one score, or none",
    ),
    "trusts a deviation of exactly 0": (
        edit("len(set(scores)) < 2", "not scores or np.std(scores) == 0"),
        "tiny deviation",
    ),
    "nearly equal is equal": (
        edit("len(set(scores)) < 2", "not scores or np.allclose(scores, scores[0])"),
        "close, but not equal",
    ),
    "a small deviation is 0": (
        edit("len(set(scores)) < 2", "not scores or np.std(scores) < 1e-9"),
        "with no tolerance",
    ),
    "compares the first and last": (
        edit("len(set(scores)) < 2", "scores[:1] == scores[-1:]"),
        "that list's deviation",
    ),
    "rounds": (edit("[a + b for", "[round(a + b, 6) for"), "Do not round"),
    "limits a z-score": (
        edit("(score - mean) / deviation", "min(10, (score - mean) / deviation)"),
        "has no limit",
    ),
    "the mean of the first 200": (
        edit("np.mean(scores)", "np.mean(scores[:200])"),
        "Every score counts",
    ),
    "works in place": (
        edit(
            "return [(score - mean) / deviation for score in scores]",
            "scores[:] = [(score - mean) / deviation for score in scores]\n        return scores",
        ),
        "changed a list",
    ),
}

CLAUSES = {
    "the sum of its two z-scores": ("one scale", "the mean"),
    "do the arithmetic": ("one scale", "the variance"),
    "A list whose scores are all equal": ("equal scores", "nearly equal is equal"),
    "Test the scores themselves": ("equal scores", "trusts a deviation of exactly 0"),
    "Two empty lists": ("one document or none", "empty lists"),
    "are left unchanged": ("inputs unchanged", "works in place"),
}
