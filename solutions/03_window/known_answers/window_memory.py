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
    "flat messages, and the length of each turn": """
        class WindowMemory:
            def __init__(self, system_prompt, max_turns):
                self.first, self.n, self.messages, self.sizes = system(system_prompt), max_turns, [], []
            def add(self, turn):
                self.messages += turn
                self.sizes.append(len(turn))
                if len(self.sizes) > self.n:
                    del self.messages[: self.sizes.pop(0)]
            def context(self, question):
                return [self.first, *self.messages, user(question)]
    """,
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
    "extend in place of append": (
        edit(".append(", ".extend("),
        "`extend` or `+=` in place of `append`",
    ),
    "extend, and no flatten": (
        edit(".append(", ".extend(", "flatten(self.turns)", "self.turns"),
        "`extend(turn)` stores each message apart",
    ),
    "no flatten": (edit("flatten(self.turns)", "self.turns"), "in place of a message"),
    "at most 1,000 turns": (
        edit("maxlen=max_turns", "maxlen=min(max_turns, 1000)"),
        "a limit of its own",
    ),
    "drops an empty reply": (
        edit("list(turn)", "[m for m in turn if m['content'] != '']"),
        "no text is still a message",
    ),
    "drops an unanswered question": (
        edit(
            "self.turns.append(list(turn))", "turn[-1]['role'] == 'user' or self.turns.append(turn)"
        ),
        "Earlier messages",
    ),
    "cuts a long turn": (edit("list(turn)", "turn[:20]"), "It lacks"),
    "one size for all": (
        LIST.format(history="flatten(self.turns[-self.n:] if self.n else [])").replace(
            "self.prompt, self.n,", "self.prompt, WindowMemory.n,"
        ),
        "Earlier messages",
    ),
    "context uses up the turns": (
        edit(
            "*flatten(self.turns),", "*flatten([self.turns.popleft() for _ in list(self.turns)]),"
        ),
        "use up what is stored",
    ),
    "fills one list again": (
        edit(
            "=max_turns)\n",
            "=max_turns)\n        self.request = []\n",
            "return [",
            "self.request[:] = [",
            "user(question)]",
            "user(question)]\n        return self.request",
        ),
        "the very same list",
    ),
}
CLAUSES = {
    "of any number of messages": ("whole turns", "drops tool calls"),
    "returns a new list": ("a new list each time", "fills one list again"),
    "the system message": ("prompt first, question last", "the prompt slides out"),
    "exactly the newest `max_turns` whole turns": (
        "exactly the newest turns",
        "at most 1,000 turns",
    ),
    "all of them while there are fewer": ("remembers while there is room", "newest first"),
    "then the question": ("prompt first, question last", "no question"),
    "It changes nothing": ("a new list each time", "context uses up the turns"),
    "`max_turns` may be 0": ("a window of zero", "minus zero"),
    "Two memories share nothing": ("one customer each", "shared between customers"),
}
