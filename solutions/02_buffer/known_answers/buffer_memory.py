from autograder.known_answers import edit

RIGHT = {
    "stores JSON": """
        import json

        class BufferMemory:
            def __init__(self, system_prompt):
                self.lines = [json.dumps(system(system_prompt), sort_keys=True)]
            def add(self, turn):
                self.lines += map(json.dumps, turn)
            def context(self, question):
                return [*map(json.loads, self.lines), user(question)]
    """,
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
    "drops a message with no text": (
        edit("extend(turn)", "extend(m for m in turn if m['content'] or m.get('tool_calls'))"),
        "no text is still a message",
    ),
    "drops names": (
        edit("extend(turn)", "extend({k: m[k] for k in m if k != 'name'} for m in turn)"),
        "lost its `name`",
    ),
    "drops instructions in a turn": (
        edit("extend(turn)", "extend(m for m in turn if m['role'] != 'developer')"),
        "It lacks developer(",
    ),
    "drops an unanswered question": (
        edit("extend(turn)", "extend(turn if turn[-1]['role'] != 'user' else [])"),
        "It lacks user(",
    ),
    "strips the question": (edit("user(question)", "user(question.strip())"), "word for word"),
    "strips the prompt": (edit("= system_prompt", "= system_prompt.strip()"), "Keep it exactly"),
    "a developer message for the prompt": (
        edit("system(self.system_prompt)", "{'role': 'developer', 'content': self.system_prompt}"),
        "another `role`",
    ),
    "cuts a long tool result": (
        edit(
            "extend(turn)",
            "extend(m | {'content': m['content'][:8000]} if m['role'] == 'tool' else m for m in turn)",
        ),
        "cut off after 8,000",
    ),
    "one prompt for all": (
        edit("self.system_prompt = ", "BufferMemory.system_prompt = "),
        "Be kind.",
    ),
    "a new memory empties the others": (
        edit("self.messages: list[Message] = []", "BufferMemory.messages = []"),
        "Earlier messages",
    ),
    "remembers a request by its question": (
        edit(
            "= []\n",
            "= []\n        self.known = {}\n",
            "return [",
            "return list(self.known.setdefault(question, [",
            "user(question)]",
            "user(question)]))",
        ),
        "It lacks",
    ),
    "fills one list again": (
        edit(
            "= []\n",
            "= []\n        self.request = []\n",
            "return [",
            "self.request[:] = [",
            "user(question)]",
            "user(question)]\n        return self.request",
        ),
        "the very same list",
    ),
    "extends with each message": (
        edit("self.messages.extend(turn)", "for message in turn: self.messages.extend(message)"),
        "in place of `append`",
    ),
    "does not ask an unanswered question again": (
        edit("user(question)]", "*[user(question)][self.messages[-1:] == [user(question)] :]]"),
        "It lacks user(",
    ),
    "keeps the caller's first list": (
        edit(
            "self.messages.extend(turn)",
            "if self.messages: self.messages.extend(turn)\n        else: self.messages = turn",
        ),
        "It repeats",
    ),
}
CLAUSES = {
    "records a finished turn": ("turns of any length", "drops an unanswered question"),
    "a list of one or more messages": ("turns of any length", "two messages a turn"),
    "returns a **new** list": ("a new list each time", "fills one list again"),
    "the system prompt as a system message": (
        "prompt first, question last",
        "a developer message for the prompt",
    ),
    "every recorded message": ("turns of any length", "drops a message with no text"),
    "in order": ("every turn, in order", "newest first"),
    "the question as a user message": ("prompt first, question last", "no question"),
    "It changes nothing": ("a new list each time", "context stores the question"),
    "shares nothing with another": ("one customer each", "shared between customers"),
}
