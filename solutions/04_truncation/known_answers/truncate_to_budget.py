from autograder.known_answers import edit

BY_MESSAGE = """
    def truncate_to_budget(messages, budget, model="gpt-4o"):
        kept, total = list(messages), count_tokens(messages, model)
        while total > budget:
            spoken = [i for i, m in enumerate(kept) if not is_instruction(m)]
            if len(spoken) < 2:
                raise ValueError("too long")
            total -= message_tokens(kept.pop(spoken[0]), model)
        return kept
"""
BY_CUT = """
    def truncate_to_budget(messages, budget, model="gpt-4o"):
        cuts = sorted({{0, *(i for i, m in enumerate(messages) if m["role"] == "user")}})
        def after(cut):
            return [m for i, m in enumerate(messages) if i >= cut or is_instruction(m)]
        def fits(cut):
            return count_tokens(after(cut), model) <= budget
        if not fits(cuts[-1]):
            raise ValueError("too long")
        return after({first_that_fits})
"""

RIGHT = {
    "walks backwards, one message at a time": """
        def truncate_to_budget(messages, budget, model=memorylab.MODEL):
            total, cut = count_tokens([*filter(is_instruction, messages)], model), None
            spoken = [i for i, m in enumerate(messages) if not is_instruction(m)]
            for i in reversed(spoken):
                total += message_tokens(messages[i], model)
                if total <= budget and (messages[i]["role"] == "user" or i == spoken[0]):
                    cut = i
            if cut is None and total > budget:
                raise ValueError("too long")
            return [m for i, m in enumerate(messages) if is_instruction(m) or i >= cut]
    """,
    "a binary search": BY_CUT.format(
        first_that_fits="cuts[__import__('bisect').bisect_left(cuts, True, key=fits)]"
    ),
    "drops from the front, and copies": """
        import copy

        def truncate_to_budget(messages, budget, model="gpt-4o"):
            groups = []
            for i, m in enumerate(messages):
                if not is_instruction(m):
                    groups += [[]] if m["role"] == "user" or not groups else []
                    groups[-1].append(i)
            total, gone = count_tokens(messages, model), set()
            while total > budget and len(groups) > 1:
                for i in groups.pop(0):
                    gone.add(i)
                    total -= count_tokens([messages[i]], model) - 3
            if total > budget:
                raise ValueError
            return [copy.deepcopy(m) for i, m in enumerate(messages) if i not in gone]
    """,
}
RESULT = "[message for i, message in enumerate(messages) if i not in dropped]"
WRONG = {
    "starts on an assistant message": (BY_MESSAGE, "middle of a turn"),
    "keeps a tool result without its call": (
        edit(
            "reversed(split_turns(messages))",
            "reversed([part for t in split_turns(messages) for part in ([t[:2], t[2:]] if t[2:] else [t])])",
        ),
        "tool result without its call",
    ),
    "drops the system prompt": (
        edit(RESULT, "[messages[i] for i in spoken if i not in dropped]"),
        "dropped the instruction system(",
    ),
    "protects only index 0": (
        edit(
            "i not in dropped", "i == 0 and is_instruction(message) or i > max(dropped, default=-1)"
        ),
        "not only the one at index 0",
    ),
    "forgets the developer role": (
        edit("i not in dropped", "i not in dropped and message['role'] != 'developer'"),
        "dropped the instruction developer(",
    ),
    "moves instructions to the front": (
        edit(RESULT, f"sorted({RESULT}, key=lambda m: not is_instruction(m))"),
        "stay where they stood",
    ),
    "drops the question": (
        edit("used > budget and not surviving", "False"),
        "dropped the question",
    ),
    "over budget in silence": (
        edit(
            "if used > budget:",
            "if used > budget and surviving:",
            " and not surviving",
            " and False",
        ),
        "in silence",
    ),
    "recounts for each deletion": (
        BY_CUT.format(first_that_fits="next(filter(fits, cuts))"),
        "Count each message once",
    ),
    "leaves a gap": (
        """
        def truncate_to_budget(messages, budget, model="gpt-4o"):
            kept = [m for m in messages if is_instruction(m)]
            for turn in reversed(split_turns(messages)):
                if count_tokens(kept + turn, model) <= budget:
                    kept += turn
            return [m for m in messages if any(m is k for k in kept)]
        """,
        "left a gap",
    ),
    "an exact fit is refused": (
        edit("if used > budget:", "if used >= budget:"),
        "exact fit is allowed",
    ),
    "a primer for each turn": (edit("used += sum", "used += 3 + sum"), "not once a turn"),
    "no primer": (edit("used = count", "used = -3 + count"), "3 tokens of the request"),
    "ignores the model": (
        edit("message_tokens(message, model)", "message_tokens(message)"),
        "`model` passed on",
    ),
    "picks by equality": (
        edit("i not in dropped", "message not in [messages[d] for d in dropped]"),
        "repeated messages",
    ),
    "changes its input": (
        edit(f"return {RESULT}", f"messages[:] = {RESULT}\n    return messages[:]"),
        "changed the list",
    ),
    "returns its input": (edit(RESULT, f"{RESULT} if dropped else messages"), "Return a new list"),
    "the course's own": ("truncate_to_budget = memorylab.truncate_to_budget", "course's own"),
    "counts the instructions for gpt-4o": (
        edit("(message)], model)", "(message)])"),
        "`model` passed on",
    ),
    "only the newest 1,000 turns": (
        edit("split_turns(messages)", "split_turns(messages)[-1000:]"),
        "a limit of its own",
    ),
    "limits the budget": (
        edit("    surviving = 0", "    surviving, budget = 0, min(budget, 128_000)"),
        "a limit of its own",
    ),
    "no budget means no limit": (
        edit("    surviving = 0", "    surviving, budget = 0, budget or 10**9"),
        "in silence",
    ),
    "an empty list always fits": (
        edit("    surviving = 0", "    surviving = 0\n    if not messages: return []"),
        "needs 3 tokens",
    ),
    "drops private keys": (
        edit(
            "return [message for",
            "return [{k: message[k] for k in message if k != 'timestamp'} for",
        ),
        "lost its `timestamp`",
    ),
    "drops an empty reply": (
        edit(
            "i not in dropped",
            "i not in dropped and (is_instruction(message) or message['content'] != '')",
        ),
        "left a gap",
    ),
    "drops an empty instruction": (
        edit("i not in dropped", "i not in dropped and message != system('')"),
        "dropped the instruction system(",
    ),
    "a greeting always goes": (
        edit("if used > budget:", "if used > budget or turn[0]['role'] != 'user':"),
        "there is room for",
    ),
    "an empty text is free": (
        edit("for message in turn)", "for message in turn if message['content'] != '')"),
        "counted whole",
    ),
}
CLAUSES = {
    "Return a **new** list": ("input unchanged", "returns its input"),
    "in their original order": ("the same order", "moves instructions to the front"),
    "`count_tokens(result, model)`": ("the model's own tokenizer", "ignores the model"),
    "at most `budget`": ("within budget", "no primer"),
    "Keep **every instruction**": ("instructions stay", "protects only index 0"),
    "Keep as many": ("as many turns as fit", "only the newest 1,000 turns"),
    "**newest whole turns**": ("whole turns, no gap", "starts on an assistant message"),
    "with no gap": ("whole turns, no gap", "leaves a gap"),
    "raise `ValueError`": ("ValueError when nothing fits", "over budget in silence"),
    "Leave `messages` unchanged": ("input unchanged", "changes its input"),
    "grow linearly": ("work grows linearly", "recounts for each deletion"),
}
