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
}
