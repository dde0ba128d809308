from autograder.known_answers import edit

RIGHT = {
    "pops turns": """
        class BatchedMemory:
            def __init__(self, system_prompt, max_tokens, trim_to):
                self.prompt, self.high, self.low, self.turns = system_prompt, max_tokens, trim_to, []
            def add(self, turn):
                self.turns.append(turn)
            def build(self, question):
                return [system(self.prompt)] + flatten(self.turns) + [user(question)]
            def context(self, question):
                if count_tokens(self.build(question)) > self.high:
                    while count_tokens(self.build(question)) > self.low:
                        self.turns.pop(0)
                return self.build(question)
    """,
    "keeps everything, and moves a mark": """
        class BatchedMemory:
            def __init__(self, system_prompt, max_tokens, trim_to):
                self.head, self.limits = [system(system_prompt)], (max_tokens, trim_to)
                self.turns, self.mark = [], 0
            def add(self, turn):
                self.turns.append(list(turn))
            def context(self, question):
                limit = self.limits[0]
                while True:
                    request = [*self.head, *flatten(self.turns[self.mark:]), user(question)]
                    if count_tokens(request) <= limit:
                        return request
                    limit, self.mark = self.limits[1], self.mark + 1
    """,
}
WRONG = {
    "changes the prefix every turn": (
        edit("request, self.trim_to", "request, self.max_tokens"),
        "empties the cache",
    ),
    "does not forget for good": (edit("self.messages = request[:-1]", "pass"), "for good"),
    "trims at the lower mark": (edit("> self.max_tokens", "> self.trim_to"), "empties the cache"),
    "trims on an exact fit": (
        edit("> self.max_tokens", ">= self.max_tokens"),
        "until a request is more than",
    ),
    "trims too deep": (edit("request, self.trim_to", "request, self.trim_to - 1"), "fewest turns"),
    "does not count the question": (
        edit("count_tokens(request)", "count_tokens(self.messages)"),
        "the limit is",
    ),
    "stores the question": (edit("request[:-1]", "request[:]"), "only part of the turn"),
    "the course's own": ("from memorylab import BatchedMemory", "course's own"),
    "never drops the newest turn": (
        RIGHT["pops turns"].replace("> self.low", "> self.low and self.turns[1:]"),
        "Every turn may go",
    ),
}
