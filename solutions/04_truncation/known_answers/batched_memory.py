from autograder.known_answers import edit

RIGHT = {
    "a running total": """
        from collections import deque

        class BatchedMemory:
            def __init__(self, system_prompt, max_tokens, trim_to):
                self.prompt, self.high, self.low = system(system_prompt), max_tokens, trim_to
                self.turns, self.total = deque(), 0
            def add(self, turn):
                self.turns.append((list(turn), sum(map(message_tokens, turn))))
                self.total += self.turns[-1][1]
            def context(self, question):
                fixed = count_tokens([self.prompt, user(question)])
                if fixed + self.total > self.high:
                    while fixed + self.total > self.low:
                        self.total -= self.turns.popleft()[1]
                return [self.prompt, *flatten(turn for turn, _ in self.turns), user(question)]
    """,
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
    "at most 100 turns": (
        RIGHT["pops turns"].replace(
            "self.turns.append(turn)", "self.turns = [*self.turns, turn][-100:]"
        ),
        "a limit of its own",
    ),
    "drops at most 100 turns": (
        RIGHT["pops turns"].replace(
            "while count_tokens(self.build(question)) > self.low:",
            "for _ in range(100):\n"
            "                        if count_tokens(self.build(question)) <= self.low: break",
        ),
        "a limit of its own",
    ),
    "trims in add as well": (
        edit(
            "self.messages.extend(turn)",
            "self.messages.extend(turn)\n"
            "        if count_tokens([*self.messages, user('')]) > self.max_tokens: self.context('')",
        ),
        "expected",
    ),
    "does not count names": (
        edit(
            "count_tokens(request)",
            "count_tokens([{k: m[k] for k in m if k != 'name'} for m in request])",
        ),
        "should have been dropped",
    ),
    "drops an empty reply": (
        edit("extend(turn)", "extend(m for m in turn if m['content'] != '')"),
        "Earlier messages",
    ),
    "drops a greeting": (
        edit("extend(turn)", "extend(turn if turn[0]['role'] == 'user' else [])"),
        "Earlier messages",
    ),
    "one limit for all": (
        edit("self.trim_to = trim_to", "BatchedMemory.trim_to = trim_to"),
        "Earlier messages",
    ),
    "shared between customers": (
        RIGHT["pops turns"]
        .replace("trim_to):", "trim_to, shared=[]):")
        .replace("trim_to, []", "trim_to, shared"),
        "shared by every instance",
    ),
    "no system prompt": (edit("[system(system_prompt)]", "[]"), "has no system prompt"),
    "fills one list again": (
        edit(
            "= max_tokens\n",
            "= max_tokens\n        self.request = []\n",
            "return request",
            "self.request[:] = request\n        return self.request",
        ),
        "the very same list",
    ),
    "appends the turn": (edit(".extend(", ".append("), "`extend`, not `append`"),
    "extend in place of append": (
        RIGHT["pops turns"].replace(".append(", ".extend("),
        "in place of `append`",
    ),
}
CLAUSES = {
    "records a finished turn": ("trims just enough, just in time", "drops an empty reply"),
    "Two memories share nothing": ("one customer each", "shared between customers"),
    "returns a new list": ("a new list each time", "fills one list again"),
    "the system message, the turns still held": ("prompt first, question last", "no system prompt"),
    "**more than** `max_tokens`": ("trims just enough, just in time", "trims on an exact fit"),
    "the fewest oldest whole turns": ("trims just enough, just in time", "trims too deep"),
    "forgotten for good": ("a stable prefix", "does not forget for good"),
    "Otherwise drop nothing": ("trims just enough, just in time", "at most 100 turns"),
}
