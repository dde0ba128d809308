from autograder.known_answers import edit

RIGHT = {
    "a generator": """
        def in_batches(turns, limit):
            batch = []
            for turn in turns:
                if batch and sum(map(turn_tokens, [*batch, turn])) > limit:
                    yield batch
                    batch = []
                batch.append(turn)
            if batch:
                yield batch
    """,
    "recursive": """
        def in_batches(turns, limit):
            if not turns:
                return []
            fits = [n for n in range(1, len(turns) + 1) if turn_tokens(flatten(turns[:n])) <= limit]
            cut = max(fits, default=1)
            return [turns[:cut], *in_batches(turns[cut:], limit)]
    """,
}

WRONG = {
    "the whole backlog at once": (
        "def in_batches(turns, limit):\n    return [turns] if turns else []",
        "request itself overflows",
    ),
    "tests after adding": (
        edit("used + turn_tokens(turn) > limit", "used > limit"),
        "request itself overflows",
    ),
    "exactly the limit does not fit": (edit("> limit", ">= limit"), "Exactly `limit` fits"),
    "a call for each turn": (edit("            used = 0\n", ""), "has room for the next turn"),
    "drops the last batch": (edit("return batches", "return batches[:-1]"), "last batch kept"),
    "drops a huge turn": (
        edit("in turns:", "in [t for t in turns if turn_tokens(t) <= limit]:"),
        "each of the 7 turns",
    ),
    "an empty first batch": (edit("Turn]] = []", "Turn]] = [[]]"), "One batch is empty"),
    "batches of messages": (edit("[-1].append(turn)", "[-1].extend(turn)"), "list of turns"),
}
