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
    "searches the running totals": """
        from bisect import bisect_right
        from itertools import accumulate

        def in_batches(turns, limit):
            totals, cuts = [0, *accumulate(map(turn_tokens, turns))], [0]
            while cuts[-1] < len(turns):
                cuts.append(max(cuts[-1] + 1, bisect_right(totals, totals[cuts[-1]] + limit) - 1))
            return [turns[a:b] for a, b in zip(cuts, cuts[1:])]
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
    "changes its input": (
        edit("    return batches", "    turns.clear()\n    return batches"),
        "`turns` was changed",
    ),
    "skips a repeated turn": (
        edit("batches[-1].append(turn)", "batches[-1] += [turn] * (turn not in batches[-1])"),
        "belongs in one",
    ),
    "at most 500 turns a batch": (
        edit("if not batches or", "if not batches or len(batches[-1]) == 500 or"),
        "has room",
    ),
    "at most 100 batches": (
        edit("return batches", "return batches[:100]"),
        "each of the 130 turns",
    ),
    "does not count names": (
        edit("used += turn_tokens(turn)", "used += turn_tokens([m | {'name': ''} for m in turn])"),
        "overflows",
    ),
    "a turn joins a huge one": (
        edit(
            "used += turn_tokens(turn)", "used += turn_tokens(turn) * (turn_tokens(turn) <= limit)"
        ),
        "overflows",
    ),
}

CLAUSES = {
    "each a list of whole turns": ("every turn once, in order", "batches of messages"),
    "Leave `turns` unchanged": ("every turn once, in order", "changes its input"),
    "Every turn is in exactly one batch": ("every turn once, in order", "skips a repeated turn"),
    "No batch is empty": ("huge turns go alone; no batch is empty", "an empty first batch"),
    "as many of the next turns as fit": (
        "batches are full, and fit",
        "exactly the limit does not fit",
    ),
    "a batch of its own": ("huge turns go alone; no batch is empty", "a turn joins a huge one"),
}
