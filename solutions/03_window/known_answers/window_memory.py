from autograder.known_answers import edit

LIST = """
    class WindowMemory:
        def __init__(self, system_prompt, max_turns):
            self.prompt, self.n, self.turns = system_prompt, max_turns, []
        def add(self, turn):
            self.turns.append(turn)
        def context(self, question):
            return [system(self.prompt), *{history}, user(question)]
"""

RIGHT = {
    "keeps all, and slices": LIST.format(history="flatten(self.turns[-self.n:] if self.n else [])"),
    "a trimmed buffer": """
        from memorylab import BufferMemory, split_turns

        class WindowMemory(BufferMemory):
            def __init__(self, system_prompt, max_turns):
                super().__init__(system_prompt)
                self.max_turns = max_turns
            def add(self, turn):
                turns = split_turns(self.messages + turn)
                while len(turns) > self.max_turns:
                    turns.pop(0)
                self.messages = flatten(turns)
    """,
}
WRONG = {
    "a buffer": (edit("maxlen=max_turns", ""), "It keeps growing"),
    "one turn too many": (edit("maxlen=max_turns", "maxlen=max_turns + 1"), "one turn too many"),
    "one turn too few": (edit("maxlen=max_turns", "maxlen=max(0, max_turns - 1)"), "It lacks"),
    "counts messages": (
        LIST.format(history="(flatten(self.turns)[-2 * self.n:] if self.n else [])"),
        "counting messages instead of turns",
    ),
    "max_turns messages": (
        LIST.format(history="(flatten(self.turns)[-self.n:] if self.n else [])"),
        "starts in the middle of a turn",
    ),
    "minus zero": (LIST.format(history="flatten(self.turns[-self.n:])"), "turns[-0:]"),
    "the oldest turns": (LIST.format(history="flatten(self.turns[: self.n])"), "lacks the newest"),
    "newest first": (edit("flatten(self.turns)", "flatten(reversed(self.turns))"), "wrong order"),
    "drops tool calls": (edit("list(turn)", "[turn[0], turn[-1]]"), "only part of the turn"),
    "drops repeats": (
        edit("self.turns.append(list(turn))", "turn in self.turns or self.turns.append(turn)"),
        "repeated messages",
    ),
    "the prompt slides out": (
        edit(
            "[system(self.system_prompt), ",
            "[*[system(self.system_prompt)][len(self.turns) // 3:], ",
        ),
        "has no system prompt",
    ),
    "no question": (edit(", user(question)]", "]"), "The question goes last"),
    "shared between customers": (
        LIST.format(history="flatten(self.turns[-self.n:] if self.n else [])")
        .replace("max_turns):", "max_turns, shared=[]):")
        .replace("max_turns, []", "max_turns, shared"),
        "shared by every instance",
    ),
    "wraps the course's own": (
        "import memorylab as m\ndef WindowMemory(*args): return m.WindowMemory(*args)",
        "course's own",
    ),
}
