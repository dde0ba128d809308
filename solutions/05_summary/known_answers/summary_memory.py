from autograder.known_answers import edit

RIGHT = {
    "keeps every turn, and a count of those summarised": """
        class SummaryMemory:
            def __init__(self, system_prompt, summarize, max_turns):
                self.prompt, self.summarize, self.max_turns = system_prompt, summarize, max_turns
                self.log, self.done, self.summary = [], 0, ""

            def add(self, turn):
                self.log.append(turn)
                cut = len(self.log) - self.max_turns
                if cut > self.done:
                    self.summary = self.summarize(self.summary, flatten(self.log[self.done : cut]))
                    self.done = cut

            def context(self, question):
                notes = [user("Summary: " + self.summary)] if self.summary else []
                recent = flatten(self.log[self.done :])
                return [system(self.prompt), *notes, *recent, user(question)]
    """,
    "a deque": """
        from collections import deque

        class SummaryMemory:
            def __init__(self, system_prompt, summarize, max_turns):
                self.settings = system_prompt, summarize, max_turns
                self.turns, self.summary = deque(), ""

            def add(self, turn):
                _, summarize, max_turns = self.settings
                self.turns.append(turn)
                while len(self.turns) > max_turns:
                    self.summary = summarize(summary=self.summary, messages=self.turns.popleft())

            def context(self, question):
                recent = flatten(self.turns)
                return summary_parts.with_summary(self.settings[0], self.summary, recent, question)
    """,
    "one list of copied messages, and the turns' lengths": """
        from copy import deepcopy

        class SummaryMemory:
            def __init__(self, system_prompt, summarize, max_turns):
                self.build = partial(summary_parts.with_summary, system_prompt)
                self.summarize, self.max_turns = summarize, max_turns
                self.summary, self.messages, self.lengths = "", [], []

            def add(self, turn):
                self.messages += deepcopy(turn)
                self.lengths.append(len(turn))
                if self.lengths[self.max_turns :]:
                    old = [self.messages.pop(0) for _ in range(self.lengths.pop(0))]
                    self.summary = self.summarize(self.summary, old).strip()

            def context(self, question):
                return self.build(self.summary, self.messages, question)
    """,
}

WRONG = {
    "one turn too few": (edit("> self.max_turns", ">= self.max_turns"), "it should hold"),
    "summarises everything again": (edit("self.turns[0])", "flatten(self.turns))"), "again"),
    "summarises an empty list": (
        edit("self.turns.append(turn)", 'self.turns.append(turn)\n        self.summarize("", [])'),
        "no messages",
    ),
    "the summary grows for ever": (
        edit("self.summary = self.summarize", "self.summary += self.summarize"),
        "grows for ever",
    ),
    "starts each summary afresh": (
        edit("summarize(self.summary,", 'summarize("",'),
        "its own last result",
    ),
    "never sends the summary": (edit("self.summary, recent", '"", recent'), "no trace"),
    "passes turns, not messages": (edit("self.turns[0])", "self.turns[:1])"), "`flatten` them"),
    "skips tool messages": (
        edit("self.turns[0])", "[self.turns[0][0], self.turns[0][-1]])"),
        "tool messages included",
    ),
    "a slice from minus zero": (
        edit("del self.turns[0]", "self.turns = self.turns[-self.max_turns :]"),
        "turns[-0:]",
    ),
    "starts from None": (edit('self.summary = ""', "self.summary = None"), 'Start with ""'),
    "every memory shares one list": (
        edit("self.turns: list[Turn] = []", "pass", "    def add", "    turns = []\n\n    def add"),
        "shared by every memory",
    ),
    "summarises in context": (
        edit(
            "self.turns.append(turn)\n",
            "self.turns.append(turn)\n\n    def fold(self):\n",
            "recent = flatten",
            "self.fold()\n        recent = flatten",
        ),
        "Call it in `add`",
    ),
    "a message for an empty summary": (
        edit("self.summary, recent", 'self.summary or "None yet.", recent'),
        "not as `with_summary` builds it",
    ),
    "cuts the result": (edit("self.turns[0])", "self.turns[0])[:2000]"), "cut off after 2,000"),
    "skips a turn of one message": (
        edit(
            "self.summary = self.summarize",
            "if len(self.turns[0]) > 1:\n                self.summary = self.summarize",
        ),
        "the turn that drops out, whatever it holds",
    ),
    "keeps the longer summary": (
        edit(
            "self.summarize(self.summary, self.turns[0])",
            "max(self.summarize(self.summary, self.turns[0]), self.summary, key=len)",
        ),
        "the summary",
    ),
    "keeps the turn if the summary is unchanged": (
        edit(
            "self.summary = self.summarize",
            "before = self.summary\n            self.summary = self.summarize",
            "del self.turns[0]",
            "del self.turns[: before != self.summary]",
        ),
        "came back unchanged",
    ),
    "skips a repeated turn": (
        edit("self.turns.append(turn)", "self.turns += [turn] * (self.turns[-1:] != [turn])"),
        "is missing",
    ),
    "at most 1,000 turns": (edit("= max_turns", "= min(max_turns, 1000)"), "is missing"),
    "loses names": (
        edit("append(turn)", "append([{k: m[k] for k in m if k != 'name'} for m in turn])"),
        "lost its key `name`",
    ),
    "every memory shares one limit": (
        edit("self.max_turns = max_turns", "type(self).max_turns = max_turns"),
        "this memory",
    ),
    "a summary with no label": (
        edit(
            "summary_parts.with_summary(self.system_prompt, self.summary, recent, question)",
            "[system(self.system_prompt), *[system(self.summary)] * bool(self.summary), "
            "*recent, user(question)]",
        ),
        "no label",
    ),
    "cuts a tool result": (
        edit(
            "self.turns.append(turn)",
            "self.turns.append([m | {'content': m['content'][:2000]} if m['role'] == 'tool' else m"
            " for m in turn])",
        ),
        "cut off after 2,000",
    ),
}

CLAUSES = {
    "the newest `max_turns` whole turns": ("the newest turns stay", "at most 1,000 turns"),
    "(0 or more)": ("max_turns=0 leaves the summary alone", "a slice from minus zero"),
    "the turn that drops out goes to `summarize`": (
        "pruned turns are summarised, once",
        "skips a turn of one message",
    ),
    "with the summary so far": ("one running summary", "starts each summary afresh"),
    "at first": ("one running summary", "starts from None"),
    "The result replaces the summary": ("one running summary", "cuts the result"),
    "called at no other time": ("pruned turns are summarised, once", "summarises in context"),
    "the request that `with_summary` builds": (
        "instructions first, question last",
        "a summary with no label",
    ),
}
