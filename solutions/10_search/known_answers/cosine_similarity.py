from autograder.known_answers import edit

RIGHT = {
    "plain Python": """
        def cosine_similarity(a, b):
            if not any(a) or not any(b):
                return 0
            return sum(x * y for x, y in zip(a, b)) / math.hypot(*a) / math.hypot(*b)
    """,
    "normalises first": """
        def cosine_similarity(a, b):
            a, b = (v / (np.linalg.norm(v) or 1) for v in (a, b))
            return np.dot(a, b)
    """,
}
WRONG = {
    "the dot product": (edit("a @ b / lengths", "a @ b"), "That is the dot product"),
    "the distance": (edit("a @ b / lengths", "1 - a @ b / lengths"), "That is the distance"),
    "never negative": (edit("a @ b /", "abs(a @ b) /"), "negative cosine"),
    "no square root": (
        edit("np.linalg.norm(a) * np.linalg.norm(b)", "(a @ a) * (b @ b)"),
        "square root",
    ),
    "divides by zero": (edit(" if lengths else 0.0", ""), "A vector of zeros"),
    "an epsilon": (edit("/ lengths)", "/ (lengths + 1e-8))"), "A short vector"),
    "normalises in place": (
        """
        def cosine_similarity(a, b):
            a /= np.linalg.norm(a) or 1
            return a @ b / (np.linalg.norm(b) or 1)
        """,
        "changed an array",
    ),
    "a sum of 0 read as zeros": (
        edit("if lengths else", "if a.sum() and b.sum() else"),
        "Test the length",
    ),
}
