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
    "from the distance between the directions": """
        def cosine_similarity(a, b):
            if not (a.any() and b.any()):
                return 0.0
            a, b = (v / np.abs(v).max() for v in (a, b))
            gap = a / np.linalg.norm(a) - b / np.linalg.norm(b)
            return np.clip(1 - gap @ gap / 2, -1, 1)
    """,
    "one square root, and no `if`": """
        def cosine_similarity(a, b):
            lengths = np.sqrt((a @ a) * (b @ b))
            return np.divide(a @ b, lengths, out=np.zeros(()), where=lengths > 0)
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
    "a very short vector read as zeros": (
        edit("if lengths else", "if lengths > 1e-30 else"),
        "A short vector",
    ),
    "rounds": (edit("float(a @ b / lengths)", "round(a @ b / lengths, 8)"), "Do not round"),
    "nearly 1 is 1": (
        edit(
            "    return",
            "    if lengths and np.isclose(a @ b / lengths, 1):\n        return 1\n    return",
        ),
        "not exact",
    ),
    "two vectors of zeros are the same": (
        edit("else 0.0", "else float((a == b).all())"),
        "similar to nothing",
    ),
    "reads 384 numbers": (
        edit("    lengths =", "    a, b = a[:384], b[:384]\n    lengths ="),
        "Use every number",
    ),
    "halves the precision of embeddings": (
        edit(
            "    lengths =",
            "    if a.dtype == np.float32:\n"
            "        a, b = a.astype(np.float16), b.astype(np.float16)\n    lengths =",
        ),
        "overflow",
    ),
}

CLAUSES = {
    "Return their cosine similarity": ("any length", "the dot product"),
    "may be large or tiny": ("any length", "a very short vector read as zeros"),
    "Leave both arrays unchanged": ("inputs unchanged", "normalises in place"),
    "if either array is all zeros": ("a vector of zeros", "two vectors of zeros are the same"),
}
