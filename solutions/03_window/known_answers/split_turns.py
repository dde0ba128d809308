from autograder.known_answers import edit

RIGHT = {
    "walks backwards": """
        def split_turns(messages):
            turns, rest = deque(), deque()
            for m in reversed(messages):
                if not is_instruction(m):
                    rest.appendleft(m)
                if m["role"] == "user":
                    turns.appendleft(list(rest))
                    rest.clear()
            return [list(rest)] * bool(rest) + list(turns)
    """,
    "closes the current turn": """
        def split_turns(messages):
            turns, current = [], []
            for m in messages:
                if m["role"] == "user" and current:
                    turns.append(current)
                    current = []
                if m["role"] not in ("system", "developer"):
                    current.append(dict(m))
            return turns + [current] if current else turns
    """,
    "slices at the user messages": """
        def split_turns(messages):
            rest = [m for m in messages if not is_instruction(m)]
            cuts = sorted({0, len(rest)} | {i for i, m in enumerate(rest) if m["role"] == "user"})
            return [rest[a:b] for a, b in zip(cuts, cuts[1:])]
    """,
}
WRONG = {
    "pairs": (
        """
        def split_turns(messages):
            rest = [m for m in messages if not is_instruction(m)]
            return [rest[i : i + 2] for i in range(0, len(rest), 2)]
        """,
        "starts at each user message",
    ),
    "keeps a developer message": (
        edit("is_instruction(message)", 'message["role"] == "system"'),
        "leave both out",
    ),
    "crashes on a greeting": (edit(" or not turns", ""), "no turn is open yet"),
    "drops the greeting": (
        edit(
            " or not turns", "", "turns[-1].append(message)", "turns and turns[-1].append(message)"
        ),
        "one turn of its own",
    ),
    "an empty first turn": (edit("list[Turn] = []", "list[Turn] = [[]]"), "is empty"),
    "loses the last turn": (edit("return turns", "return turns[:-1]"), "last turn is missing"),
    "empties its input": (
        edit("return turns", "messages.clear()\n    return turns"),
        "changed the list",
    ),
    "the course's own": ("from memorylab import split_turns", "course's own"),
    "drops empty texts": (
        edit("is_instruction(message)", "is_instruction(message) or message['content'] == ''"),
        "missing",
    ),
    "only the newest 1,000 turns": (
        edit("return turns", "return turns[-1000:]"),
        "limit the number of turns",
    ),
    "at most 100 messages a turn": (
        edit("or not turns", "or not turns or len(turns[-1]) == 100"),
        "the length of one",
    ),
    "drops a repeated reply": (
        edit("turns[-1].append(message)", "message in turns[-1] or turns[-1].append(message)"),
        "which is repeated",
    ),
    "drops names": (
        edit("append(message)", "append({k: message[k] for k in message if k != 'name'})"),
        "lost its `name`",
    ),
    "only a text opens a turn": (
        edit('== "user"', '== "user" and isinstance(message["content"], str)'),
        "each user message",
    ),
    "joins two questions": (
        edit('== "user"', '== "user" and not (turns and turns[-1][-1]["role"] == "user")'),
        "starts at each user message",
    ),
    "drops a greeting that is alone": (
        edit("return turns", "return turns if any(m['role'] == 'user' for m in messages) else []"),
        "one turn of its own",
    ),
    "newest first": (edit("return turns", "return turns[::-1]"), "wrong order"),
    "extends with a message": (
        edit("turns[-1].append", "turns[-1].extend"),
        "in place of `append`",
    ),
    "extends with a turn": (
        RIGHT["closes the current turn"].replace("turns.append", "turns.extend"),
        "`extend` takes it apart",
    ),
    "a named question opens no turn": (
        edit('== "user"', '== "user" and "name" not in message'),
        "each user message",
    ),
}
CLAUSES = {
    "in their original order": ("questions and answers", "newest first"),
    "Each user message starts a new turn": ("unanswered and empty", "joins two questions"),
    "runs up to the next user message": ("tool calls", "pairs"),
    "before the first user message": ("a greeting", "drops the greeting"),
    "Instructions belong to no turn": ("instructions left out", "keeps a developer message"),
    "No turn is empty": ("questions and answers", "an empty first turn"),
    "left unchanged": ("input unchanged", "empties its input"),
}
