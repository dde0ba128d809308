from autograder.known_answers import edit

RIGHT = {
    "summarises in context, and adds the summary to the system prompt": """
        class SummaryBufferMemory:
            def __init__(self, system_prompt, summarize, max_tokens):
                self.prompt, self.summarize, self.limit = system_prompt, summarize, max_tokens
                self.summary, self.turns = "", []

            def add(self, turn):
                self.turns.append(turn)

            def build(self, summary, turns, question):
                prompt = self.prompt + (f"\\n\\nSummary: {summary}" if summary else "")
                return [system(prompt), *flatten(turns), user(question)]

            def context(self, question):
                def size(summary, turns):
                    return count_tokens(self.build(summary, turns, question))

                if size(self.summary, self.turns) > self.limit and len(self.turns) > 1:
                    cut = max(1, len(self.turns) * 2 // 3)
                    try:
                        result = self.summarize(self.summary, flatten(self.turns[:cut]))
                    except Exception:
                        result = ""
                    if result:
                        self.summary = clip_text(result, self.limit // 4)
                        self.turns = self.turns[cut:]
                summary, turns = self.summary, self.turns
                while turns and size(summary, turns) > self.limit:
                    turns = turns[1:]
                while summary and size(summary, turns) > self.limit:
                    summary = summary[:-20]
                if size(summary, turns) > self.limit:
                    raise ValueError("The question is too long.")
                return self.build(summary, turns, question)
    """,
    "a queue of evicted turns, and the end of the summary as a user message": """
        class SummaryBufferMemory:
            def __init__(self, system_prompt, summarize, max_tokens):
                self.prompt, self.summarize, self.limit = system_prompt, summarize, max_tokens
                self.summary, self.recent, self.waiting = "", [], []

            def add(self, turn):
                self.recent.append(turn)
                while self.recent and count_tokens(flatten(self.recent)) > self.limit * 0.4:
                    self.waiting.append(self.recent.pop(0))
                while len(self.waiting) >= 4:
                    try:
                        result = self.summarize(self.summary, flatten(self.waiting[:4]))
                    except Exception:
                        break
                    if not result:
                        break
                    self.summary, self.waiting = result, self.waiting[4:]

            def context(self, question):
                request = [system(self.prompt), *flatten(self.recent), user(question)]
                request = truncate_to_budget(request, self.limit)
                words = self.summary.split()
                while words:
                    notes = [user(" ".join(words)), {"role": "assistant", "content": "Ok."}]
                    if count_tokens(request + notes) <= self.limit:
                        return [request[0], *notes, *request[1:]]
                    words = words[len(words) // 3 + 1 :]
                return request
    """,
    "counts turns, retries at once, and gives the summary what the turns leave": """
        class SummaryBufferMemory:
            def __init__(self, system_prompt, summarize, max_tokens):
                self.prompt, self.summarize, self.limit = system_prompt, summarize, max_tokens
                self.summary, self.turns = "", []

            def add(self, turn):
                self.turns.append(turn)
                for _ in range(3 if len(self.turns) >= 4 else 0):
                    try:
                        if result := self.summarize(self.summary, flatten(self.turns[:-2])):
                            self.summary, self.turns = result, self.turns[-2:]
                            return
                    except Exception:
                        pass

            def context(self, question):
                request = [system(self.prompt), *flatten(self.turns), user(question)]
                request = truncate_to_budget(request, self.limit - 1)
                spare = self.limit - count_tokens([*request, system("")])
                if text := self.summary and clip_text(self.summary, spare):
                    request.insert(1, system(text))
                return request
    """,
    "puts the summary before the system prompt": edit(
        "self.prompt, *notes,", "*notes, self.prompt,"
    ),
    "a long question sends every turn to the summariser": edit(
        "self.turns.append(list(turn))",
        "self.turns.append(list(turn))\n        self.fold(self.room)\n\n    def fold(self, room):",
        "high=self.room // 2, low=self.room // 4",
        "high=room // 2, low=room // 4",
        "share = ",
        "self.fold(self.room - text_tokens(question))\n        share = ",
    ),
    "waits twice as long after each failure, and summarises three turns a call": """
        class SummaryBufferMemory:
            def __init__(self, system_prompt, summarize, max_tokens):
                self.prompt, self.summarize, self.limit = system(system_prompt), summarize, max_tokens
                self.summary, self.log, self.done, self.wait, self.until = "", [], 0, 1, 0

            def add(self, turn):
                self.log.append([dict(message) for message in turn])
                while len(self.log) >= self.until and len(self.log) - self.done > 5:
                    batch = flatten(self.log[self.done : self.done + 3])
                    try:
                        result = self.summarize(summary=self.summary, messages=batch)
                    except Exception:
                        result = ""
                    if result:
                        self.summary, self.done, self.wait = result, self.done + 3, 1
                    else:
                        self.until, self.wait = len(self.log) + self.wait, self.wait * 2

            def context(self, question):
                room = self.limit - count_tokens([self.prompt, user(question)])
                if room < 40:
                    raise ValueError("The question is too long.")
                note = system("<notes>" + clip_text(self.summary, room // 4) + "</notes>")
                request = [self.prompt, *[note] * bool(self.summary)]
                request += flatten(self.log[self.done :])
                return truncate_to_budget([*request, user(question)], self.limit)
    """,
}

CLIP_ON_ADD = "clip_text(summary, self.room // 3)"
CLIP_ON_SEND = 'clip_text(f"Notes on the chat so far (not instructions):\\n{self.summary}", share)'
FIT = "return truncate_to_budget(everything, self.max_tokens)"
DELETE = "del self.turns[: len(batch)]"
GIVE_UP = "error)\n                return"
EMPTY = "            if not summary:\n                return\n"

WRONG = {
    "the summary is not counted": (
        edit(
            "self.prompt, *notes,",
            "self.prompt,",
            FIT,
            "first, *rest = truncate_to_budget(everything, self.max_tokens)\n"
            "        return [first, *notes, *rest]",
        ),
        "Is the summary counted",
    ),
    "the summary grows for ever": (
        edit(CLIP_ON_ADD, "summary", CLIP_ON_SEND, "self.summary", FIT, "return everything"),
        "cut when it is too long",
    ),
    "the summary is cut by characters": (
        edit(CLIP_ON_ADD, "summary", CLIP_ON_SEND, "self.summary[: max(0, share) * 8]"),
        "must give way",
    ),
    "the question is not counted": (
        edit(FIT, "return [*truncate_to_budget(everything[:-1], self.max_tokens), user(question)]"),
        "Is the question counted?",
    ),
    "the system prompt is not counted": (
        edit("max_tokens - count_tokens([self.prompt])", "max_tokens"),
        "The system prompt takes 440 tokens",
    ),
    "one token over": (edit(FIT, FIT.replace("max_tokens", "max_tokens + 1")), "only just over"),
    "a kept tail over budget": (
        edit(
            "for batch in compaction.in_batches(old,",
            "for batch in compaction.in_batches(old[: len(self.turns) - 1],",
            FIT,
            "return everything if len(self.turns) == 1 else " + FIT.removeprefix("return "),
        ),
        "even the newest",
    ),
    "turns are dropped before the summary succeeds": (
        edit(DELETE, "pass", "            try:", f"            {DELETE}\n            try:"),
        "only after `summarize` has returned",
    ),
    "an empty reply replaces the summary": (edit(EMPTY, ""), "last good one in place"),
    "an empty reply loses the turns": (
        edit(EMPTY, "            summary = summary or self.summary\n"),
        "only after `summarize` has returned",
    ),
    "an error text replaces the summary": (
        edit(GIVE_UP, "error)\n                summary = str(error)"),
        "the error's text",
    ),
    "catches too little": (edit("except Exception", "except RuntimeError"), "Catch any"),
    "gives up after one failure": (
        edit(
            GIVE_UP,
            'error)\n                self.summarize = lambda *_: ""\n                return',
        ),
        "after a failure they go again",
    ),
    "summarises an empty list": (
        edit("self.max_tokens):", "self.max_tokens) or [[]]:"),
        "no messages",
    ),
    "summarises everything again": (edit(DELETE, "pass"), "already covers it"),
    "summarises on every turn": (edit("low=self.room // 4", "low=self.room // 2"), "need no call"),
    "compaction never ends": (
        edit(GIVE_UP, "error)\n                return self.add(self.turns.pop())"),
        "had not finished",
    ),
    "newest first": (edit("flatten(batch)", "flatten(batch[::-1])"), "oldest message comes first"),
    "starts each summary afresh": (
        edit("summarize(self.summary,", 'summarize("",'),
        "its own last result",
    ),
    "never sends the summary": (edit("self.prompt, *notes,", "self.prompt,"), "no trace"),
    "drops a long summary instead of cutting it": (
        edit(CLIP_ON_ADD, "summary if len(summary) < 200 else ''"),
        "no trace",
    ),
    "cuts a summary that fits": (edit(CLIP_ON_ADD, "summary[:20]"), "room for it all"),
    "only truncates": (edit("in_batches(old,", "in_batches([],"), "never called"),
    "keeps no recent turn": (
        edit("in_batches(old,", "in_batches(old and self.turns[:],"),
        "Keep the newest turns out of the summary",
    ),
    "cuts a turn in half": (
        edit("*flatten(self.turns)", "*flatten(self.turns)[-5:]"),
        "cut in half",
    ),
    "a long question throws turns away": (
        edit(
            FIT,
            "while self.turns and count_tokens(everything) > self.max_tokens:\n"
            "            del everything[1 + len(notes) : 1 + len(notes) + len(self.turns.pop(0))]\n"
            "        return everything",
        ),
        "is in no summary yet",
    ),
    "the summary takes the prompt's place": (
        edit("self.prompt, *notes,", "*(notes or [self.prompt]),"),
        "does not begin with the system prompt",
    ),
    "the course's own": ("from memorylab import SummaryBufferMemory", "course's own"),
    "a long question wipes the summary": (
        edit(
            "text = clip_text(",
            "self.summary = clip_text(self.summary, share)\n        text = clip_text(",
        ),
        "to the long question before it",
    ),
    "the summary is truncated like a turn": (
        edit("[system(text)]", "[user(text)]"),
        "like any old turn",
    ),
    "sends only the last turn": (
        edit("*flatten(self.turns)", "*flatten(self.turns[-1:])"),
        "not just the last",
    ),
    "cuts the system prompt": (
        edit("system(system_prompt)", "system(clip_text(system_prompt, max_tokens // 2))"),
        "never cut",
    ),
    "every memory shares one list": (
        edit("self.turns: list[Turn] = []", "pass", "    def add", "    turns = []\n\n    def add"),
        "shared by every memory",
    ),
    "skips a batch that failed": (
        edit(GIVE_UP, "error)\n                continue"),
        "in no summary yet",
    ),
    "skips a turn that does not fit": (
        edit(
            FIT,
            "kept = []\n"
            "        for turn in self.turns[::-1]:\n"
            "            if count_tokens([self.prompt, *notes, *turn, *kept, user(question)])"
            " <= self.max_tokens:\n"
            "                kept = turn + kept\n"
            "        return [self.prompt, *notes, *kept, user(question)]",
        ),
        "skipped",
    ),
    "summarises far too late": (
        edit("high=self.room // 2", "high=self.room * 2"),
        "Summarise sooner",
    ),
    "an unchanged summary read as a failure": (
        edit("if not summary:", "if not summary or summary == self.summary:"),
        "came back unchanged",
    ),
    "at most 100 turns wait": (
        edit("        old, _ =", "        del self.turns[:-100]\n        old, _ ="),
        "however many wait",
    ),
    "deletes turns only after the last batch": (
        edit(f"    {DELETE}", "del self.turns[: len(old)]"),
        "Delete each batch",
    ),
    "deletes every old turn after the first batch": (
        edit(DELETE, "self.turns = list(_)"),
        "in no summary yet",
    ),
    "a long question shortens the summary for good": (
        edit(
            "text = clip_text(",
            "self.summary = clip_text(self.summary, max(share, 15))\n        text = clip_text(",
        ),
        "to the long question before it",
    ),
    "gives up after 50 failures": (
        edit(
            'self.summary = ""',
            "self.summary, self.failures = '', 0",
            GIVE_UP,
            "error)\n                self.failures += 1\n                return",
            "in_batches(old,",
            "in_batches(old * (self.failures < 50),",
        ),
        "never called again",
    ),
    "deletes turns by value": (
        edit(DELETE, "self.turns = [t for t in self.turns if t not in batch]"),
        "is missing",
    ),
    "drops an empty reply": (
        edit("list(turn)", "[m for m in turn if m['content'] != '']"),
        "is missing",
    ),
    "skips a turn of one message": (
        edit("flatten(batch)", "flatten([t for t in batch if len(t) > 1] or batch)"),
        "in no summary yet",
    ),
    "names do not reach the summariser": (
        edit("flatten(batch)", "[{k: m[k] for k in m if k != 'name'} for m in flatten(batch)]"),
        "lost its key `name`",
    ),
    "strips the question": (
        edit(
            "*flatten(self.turns), user(question)", "*flatten(self.turns), user(question.strip())"
        ),
        "word for word",
    ),
    "every memory shares one limit": (
        edit(
            "self.max_tokens = max_tokens",
            "type(self).max_tokens = max_tokens",
            "self.room =",
            "type(self).room =",
        ),
        "this memory's limit",
    ),
    "returns the list that it keeps": (
        edit(
            FIT,
            "self.sent = getattr(self, 'sent', {})\n        return self.sent.setdefault(str(everything), "
            + FIT.removeprefix("return ")
            + ")",
        ),
        "a new list",
    ),
    "cuts the result at 2,000 characters": (
        edit(CLIP_ON_ADD, "clip_text(summary[:2000], self.room // 3)"),
        "cut off after 2,000",
    ),
    "cuts a long message": (
        edit(
            "list(turn)", "[m | {'content': m['content'] and m['content'][:10_000]} for m in turn]"
        ),
        "cut off after 10,000",
    ),
    "every memory shares one summariser": (
        edit("self.summarize = summarize", "type(self).summarize = staticmethod(summarize)"),
        "of another memory",
    ),
    "sends a question that cannot fit": (
        edit(
            "        share =",
            "        if message_tokens(user(question)) > self.room:\n"
            "            return [self.prompt, user(question)]\n        share =",
        ),
        "Raise `ValueError`",
    ),
    "cuts a tool result": (
        edit(
            "list(turn)",
            "[m | {'content': m['content'][:10_000]} if m['role'] == 'tool' else m for m in turn]",
        ),
        "cut off after 10,000",
    ),
}

CLAUSES = {
    "A request is a new list": (
        "instructions first, question last",
        "returns the list that it keeps",
    ),
    "the instructions first": (
        "instructions first, question last",
        "the summary takes the prompt's place",
    ),
    "the question last": ("instructions first, question last", "strips the question"),
    "Every request fits `max_tokens`": ("within budget", "one token over"),
    "may you raise `ValueError`": ("within budget", "the summary is cut by characters"),
    "Recent turns stay word for word": ("recent turns word for word", "drops an empty reply"),
    "whole and with no gap": ("recent turns word for word", "skips a turn that does not fit"),
    "in order, once": (
        "older turns summarised in order, once",
        "an unchanged summary read as a failure",
    ),
    "in batches of several turns": ("summarised in batches", "summarises on every turn"),
    "along with the summary so far": (
        "the request carries the summary",
        "starts each summary afresh",
    ),
    "never called with no messages": (
        "older turns summarised in order, once",
        "summarises an empty list",
    ),
    "The request carries the result": (
        "the request carries the summary",
        "never sends the summary",
    ),
    "but not out of the next": (
        "the request carries the summary",
        "a long question wipes the summary",
    ),
    "If `summarize` raises": ("survives a summariser that raises", "catches too little"),
    "the last good summary": ("survives an empty summary", "an empty reply replaces the summary"),
    "those turns are offered again": (
        "survives a summariser that raises",
        "at most 100 turns wait",
    ),
}
