from autograder.known_answers import edit

RIGHT = {
    "moves turns from the front": """
        def split_for_summary(turns, high, low):
            def total(turns):
                return sum(map(turn_tokens, turns))

            old, recent = [], list(turns)
            if total(recent) > high:
                while len(recent) > 1 and total(recent) > low:
                    old.append(recent.pop(0))
                if total(recent) > high:
                    old.append(recent.pop())
            return old, recent
    """,
    "counts running totals from the end": """
        from itertools import accumulate

        def split_for_summary(turns, high, low):
            totals = list(accumulate(turn_tokens(turn) for turn in reversed(turns)))
            if not turns or totals[-1] <= high:
                return [[], turns]
            keep = sum(total <= low for total in totals) or int(totals[0] <= high)
            return [turns[: len(turns) - keep], turns[len(turns) - keep :]]
    """,
    "recursive": """
        def split_for_summary(turns, high, low):
            def newest(turns, room):
                if not turns or turn_tokens(turns[-1]) > room:
                    return []
                return [*newest(turns[:-1], room - turn_tokens(turns[-1])), turns[-1]]

            if turn_tokens(flatten(turns)) <= high:
                return [], turns[:]
            recent = newest(turns, low) or newest(turns[-1:], high)
            return turns[: len(turns) - len(recent)], recent
    """,
}

WRONG = {
    "triggers at exactly high": (edit("<= high:", "< high:"), "not above `high`"),
    "triggers at low": (edit("<= high:", "<= low:"), "not above `high`"),
    "trims just enough, so on every turn": (
        edit("else max(low, sizes[-1])", "else high"),
        "very next turn triggers",
    ),
    "exactly low does not fit": (edit("<= room", "< room"), "Exactly `low` fits"),
    "summarises the turn being answered": (
        edit("max(low, sizes[-1])", "low"),
        "it alone is recent",
    ),
    "a kept tail over budget": (
        edit("low if sizes[-1] > high else ", ""),
        "over its limit straight after",
    ),
    "loses a turn at the cut": (edit("turns[:start],", "turns[: start - 1],"), "Cut the list once"),
    "changes its input": (
        edit(
            "return turns[:start], turns[start:]",
            "return [turns.pop(0) for _ in range(start)], turns",
        ),
        "`turns` was changed",
    ),
    "returns one list": (edit("turns[:start], turns[start:]", "None"), "two lists"),
    "any huge turn makes every turn old": (
        edit("room = low if sizes[-1] > high", "room = 0 if max(sizes) > high"),
        "as many of the newest turns as fit",
    ),
    "finds the old turns by value": (
        edit("turns[:start],", "[t for t in turns if t not in turns[start:]],"),
        "Cut the list once",
    ),
    "does not count names": (
        edit("turn_tokens(turn)", "turn_tokens([m | {'name': ''} for m in turn])"),
        "Measure with `turn_tokens`",
    ),
    "keeps at most 500 turns": (
        edit("<= room:", "<= room and len(turns) - start < 500:"),
        "as many of the newest",
    ),
    "a single turn is never old": (edit("<= high:", "<= high or len(turns) == 1:"), "old too"),
    "a low of 0 read as none": (
        edit("    sizes =", "    low = low or high\n    sizes ="),
        "cut down to `low`",
    ),
}

CLAUSES = {
    "`old + recent == turns`": ("no turn lost or changed", "finds the old turns by value"),
    "Measure with `turn_tokens`": ("cuts down to low", "does not count names"),
    "leave `turns` unchanged": ("no turn lost or changed", "changes its input"),
    "`high` tokens or fewer": ("waits until high is passed", "triggers at exactly high"),
    "as many of the newest turns as fit": ("cuts down to low", "exactly low does not fit"),
    "it is still recent": ("a long newest turn", "summarises the turn being answered"),
    "every turn is old": ("a long newest turn", "a single turn is never old"),
}
