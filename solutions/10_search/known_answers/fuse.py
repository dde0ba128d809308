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
}
WRONG = {
    "raw scores": (edit("z_scores(keyword), z_scores(semantic)", "keyword, semantic"), "drown"),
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
}
