from autograder.known_answers import edit

OLD = "newer_results >= keep and not unread"
CLEAR = 'item = item | {"output": CLEARED}'
IS_RESULT = 'item.get("type") == "function_call_output"'
SLICES = """
    import copy

    def clear_results(items, keep):
        items = copy.deepcopy(items)
        places = [n for n, i in enumerate(items) if i.get("type") == "function_call_output"]
        end = len(items)
        while end - 1 in places:
            end -= 1
        for n in places[:STOP]:
            if n < end:
                items[n]["output"] = CLEARED
        return items
"""
RIGHT = {
    "copies, then slices": SLICES.replace("STOP", "max(0, len(places) - keep)"),
    "keeps the larger number": """
        from itertools import takewhile

        def clear_results(items, keep):
            flags = [i.get("type") == "function_call_output" for i in items]
            left = sum(flags) - max(keep, len(list(takewhile(bool, flags[::-1]))))
            return [
                {**i, "output": CLEARED} if flag and (left := left - 1) >= 0 else dict(i)
                for i, flag in zip(items, flags)
            ]
    """,
}
WRONG = {
    "keeps one too many": (edit(">= keep", "> keep"), "was not cleared"),
    "minus zero": (SLICES.replace("STOP", "-keep"), "was not cleared"),
    "a negative end": (SLICES.replace("STOP", "len(places) - keep"), "negative slices"),
    "deletes the result": (edit(CLEAR, "continue"), "each call needs its result"),
    "clears the unread": (edit(" and not unread", ""), "has not read it yet"),
    "only the last is unread": (
        edit("not unread", "request"),
        "has not read it yet",
    ),
    "unread are not counted": (edit("+= 1", "+= not unread"), "was not cleared"),
    "only a message marks as read": (
        edit("unread = False", 'unread = unread and "role" not in item'),
        "was not cleared",
    ),
    "loses other keys": (
        edit(CLEAR, 'item = tool_result(item["call_id"], CLEARED)'),
        "is missing",
    ),
    "needs a type": (edit('item.get("type")', 'item["type"]'), "Some have no `type`"),
    "any output": (edit(IS_RESULT, '"output" in item'), "Change only the `output`"),
    "spares short results": (edit(OLD, f'{OLD} and len(item["output"]) > 50'), "was not cleared"),
    "changes the input": (edit(CLEAR, 'item["output"] = CLEARED'), "passed in have changed"),
    "a cap": (edit("reversed(items)", "reversed(items[-1000:])"), "has length 1,000"),
}
CLAUSES = {
    "Keep the newest `keep`": ("old results are cleared", "keeps one too many"),
    "`keep` may be 0": ("any keep", "minus zero"),
    "has not read yet": ("unread results stay", "clears the unread"),
    "Everything else stays": ("everything else stays", "loses other keys"),
    "Leave `items`": ("the input is unchanged", "changes the input"),
}
