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
}
