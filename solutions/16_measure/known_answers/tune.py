from autograder.known_answers import edit

_GRID = "(0, 0.5, -0.5, 1, -1, 2, -2)"
RIGHT = {
    "one round of whole weights": edit("range(2)", "range(1)", _GRID, "(-2, -1, 0, 1, 2)"),
    "random search": """
        import random

        def tune(examples, start):
            draw = random.Random(0).uniform
            tries = [{name: draw(-2, 2) for name in start} for _ in range(400)]
            return dict(max([start, *tries], key=examples.recall))
    """,
    "steps until nothing helps": """
        def tune(examples, start):
            best = dict(start)
            while True:
                near = [best | {n: best[n] + step} for n in best for step in (-1, -0.5, 0.5, 1)]
                winner = max(near, key=examples.recall)
                if examples.recall(winner) <= examples.recall(best):
                    return best
                best = winner
    """,
    "the mean signals of the evidence": """
        def tune(examples, start):
            means = (examples.signals * examples.evidence).sum(axis=1).mean(axis=0)
            return max(dict(start), dict(zip(examples.names, means)), key=examples.recall)
    """,
}
WRONG = {
    "no tuning": (edit("range(2)", "range(0)"), "at least 70%"),
    "the course's weights": (
        edit(
            "return best", "return max(start, {n: WEIGHTS[n] for n in start}, key=examples.recall)"
        ),
        "at least 70%",
    ),
    "memorises one question": (edit("examples.recall", "examples[:1].recall"), "all of `examples`"),
    "forgets each improvement": (
        edit("best | {name: weight}", "start | {name: weight}"),
        "Keep each improvement",
    ),
    "skips the last signal": (edit("in start:", "in list(start)[:-1]:"), "every signal"),
    "only scales": (edit("{name: weight}", "{name: weight * best[name]}"), "several weights"),
    "no negative weights": (edit(_GRID, "(0, 0.5, 1, 2)"), "negative weights"),
    "only unused signals": (
        edit("in start:", "in [n for n in start if not start[n]]:"),
        "whatever its weight",
    ),
    "always takes a try": (edit("[best, *tries]", "tries"), "unless a try is better"),
    "rounds the weights": (
        edit("return best", "return {n: round(w, 1) for n, w in best.items()}"),
        "unless a try is better",
    ),
    "changes the start": (
        edit("return best", "start.update(best)\n    return start"),
        "changed `start`",
    ),
    "an extra key": (edit("return best", "return best | {'date': 0}"), "exactly the keys"),
    "the recall too": (edit("return best", "return best, 0.9"), "exactly the keys"),
    "no numbers": (edit("return best", "return dict.fromkeys(best, None)"), "finite number"),
}
CLAUSES = {
    "the same keys as `start`": ("improves the test half", "an extra key"),
    "at least 70%": ("improves the test half", "no tuning"),
    "needs a negative weight": ("turns a misleading signal round", "no negative weights"),
    "never worse than `start`": ("never worse than the start", "always takes a try"),
    "Leave `start` unchanged": ("leaves the start unchanged", "changes the start"),
}
