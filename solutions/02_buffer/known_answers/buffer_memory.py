from autograder.known_answers import edit

RIGHT = {
    "deep copies of turns": """
        import copy

        class BufferMemory:
            def __init__(self, system_prompt):
                self.prompt, self.turns = system_prompt, []
            def add(self, turn):
                self.turns.append(copy.deepcopy(turn))
            def context(self, question):
                request = [{"role": "system", "content": self.prompt}]
                for turn in self.turns:
                    request += copy.deepcopy(turn)
                return request + [{"role": "user", "content": question}]
    """,
    "one list that starts with the prompt": """
        class BufferMemory:
            def __init__(self, system_prompt):
                self.messages = [system(system_prompt)]
            def add(self, turn):
                print("adding", turn)
                self.messages = self.messages + turn
            def context(self, question):
                return self.messages + [user(question)]
    """,
}
WRONG = {
    "appends the turn": (edit(".extend(", ".append("), "`extend`, not `append`"),
    "no system prompt": (edit("system(self.system_prompt), ", ""), "has no system prompt"),
    "no question": (edit(", user(question)]", "]"), "The question goes last"),
    "a bare question": (edit("user(question)", "question"), "Each message is a dict"),
    "no return": (edit("return [", "["), "Is a `return` missing?"),
    "two messages a turn": (edit("extend(turn)", "extend([turn[0], turn[-1]])"), "It lacks"),
    "newest first": (edit("self.messages.extend(turn)", "self.messages[:0] = turn"), "wrong order"),
    "drops repeats": (
        edit("extend(turn)", "extend([m for m in turn if m not in self.messages])"),
        "repeats a message",
    ),
    "a hidden limit": (edit("*self.messages,", "*self.messages[-50:],"), "It lacks"),
    "context stores the question": (
        edit(
            "return [",
            "self.messages.append(user(question))\n        return [",
            ", user(question)]",
            "]",
        ),
        "must not store the question",
    ),
    "shared between customers": (
        edit("system_prompt: str)", "system_prompt: str, shared=[])", "= []\n", "= shared\n"),
        "shared by every instance",
    ),
    "the course's own": ("from memorylab import BufferMemory", "course's own"),
    "a subclass of the course's own": (
        "import memorylab\nclass BufferMemory(memorylab.BufferMemory): pass",
        "course's own",
    ),
    "a generous hidden limit": (edit("*self.messages,", "*self.messages[-1000:],"), "keeps all"),
    "keeps only role and content": (
        edit("extend(turn)", "extend({k: m[k] for k in ('role', 'content')} for m in turn)"),
        "lost its `tool_calls`",
    ),
}
