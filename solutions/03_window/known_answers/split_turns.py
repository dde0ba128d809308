from autograder.known_answers import edit

RIGHT = {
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
}
