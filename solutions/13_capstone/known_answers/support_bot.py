from autograder.known_answers import edit

RIGHT = {
    "a dict that opens what is missing": """
        class SupportBot(dict):
            def __init__(self, client, memory_class, summarize, folder, documents, window):
                self.client, self.make = client, memory_class
                self.before = (SYSTEM_PROMPT, summarize, window - REPLY_TOKENS)
                self.after = (Path(folder), tuple(documents))

            def __missing__(self, user_id):
                return self.setdefault(user_id, self.make(*self.before, user_id, *self.after))

            def reply(self, user_id, text):
                [choice] = self.client.chat.completions.create(
                    messages=deepcopy(self[user_id].context(question=text)),
                    max_completion_tokens=REPLY_TOKENS,
                    model=MODEL,
                ).choices
                self[user_id].add(turn=[user(text), choice.message.model_dump()])
                return choice.message.content

            def goodbye(self, user_id):
                self[user_id].end_session()
    """,
    "a cached opener": """
        from functools import cache

        class SupportBot:
            def __init__(self, client, memory_class, summarize, folder, documents, window):
                settings = dict(summarize=summarize, folder=folder, documents=documents)
                settings["max_tokens"] = window - 200
                self.open = cache(lambda who: memory_class(SYSTEM_PROMPT, user_id=who, **settings))
                self.ask = client.chat.completions.create

            def reply(self, user_id, text):
                request = self.open(user_id).context(text)
                response = self.ask(model="gpt-4o", messages=request, max_tokens=200)
                message = response.choices[0].message
                self.open(user_id).add([request[-1], message.model_dump(exclude_none=True)])
                return message.content

            def goodbye(self, user_id):
                self.open(user_id).end_session()
    """,
    "lets go at a goodbye": edit(
        ".end_session()", ".end_session()\n        del self.memories[user_id]"
    ),
}
WRONG = {
    "one memory for all": (
        edit("        if user_id not in", '        user_id = "shop"\n        if user_id not in'),
        "share a memory",
    ),
    "opens it every time": (
        edit("if user_id not in self.memories", "if True"),
        "was opened 2 times",
    ),
    "no documents": (edit("folder, documents\n", "folder\n"), "`documents`"),
    "no room for the reply": (edit("window - REPLY_TOKENS", "window"), "leaves a memory"),
    "no cap on the reply": (edit(", max_completion_tokens=REPLY_TOKENS", ""), "outgrow"),
    "records the question early": (
        edit(
            "        response =",
            "        memory.add([user(text)])\n        response =",
            "[user(text), assistant",
            "[assistant",
        ),
        "only after the model has answered",
    ),
    "no goodbye after a restart": (
        edit(
            "self._memory_of(user_id).end_session()",
            "user_id in self.memories and self.memories[user_id].end_session()",
        ),
        "open session",
    ),
    "ids in lower case": (
        edit(
            "        if user_id not in",
            "        user_id = user_id.lower()\n        if user_id not in",
        ),
        "share a memory",
    ),
    "one dict for every bot": (
        edit(
            "        self.memories: dict[str, Any] = {}\n",
            "",
            "    def __init__",
            "    memories = {}\n\n    def __init__",
        ),
        "shared by all bots",
    ),
    "only role and content": (
        edit(
            "memory.context(text)",
            "[{k: m[k] for k in ('role', 'content')} for m in memory.context(text)]",
        ),
        "has lost its `name`",
    ),
    "a hundred messages at most": (
        edit("memory.context(text)", "memory.context(text)[-100:]"),
        "unchanged",
    ),
    "another model": (edit("model=MODEL", "model='gpt-3.5-turbo'"), "`model=MODEL`"),
    "strips the question": (edit("context(text)", "context(text.strip())"), "in place of"),
    "strips the answer": (edit('content or ""', "content.strip()"), "text of the model's answer"),
    "records the start of a long text": (edit("user(text)", "user(text[:10_000])"), "cut off"),
    "skips an empty answer": (edit("memory.add(", "answer and memory.add("), "0 calls of `add`"),
    "skips an answer that was cut off": (
        edit("memory.add(", "response.choices[0].finish_reason == 'stop' and memory.add("),
        "0 calls of `add`",
    ),
    "adds a message for a turn": (edit("[user(text), assistant(answer)]", "text"), "not a message"),
    "returns the message": (
        edit("return answer", "return response.choices[0].message"),
        "text of the model's answer",
    ),
    "tries again after a rate limit": (
        edit(
            "    def reply(",
            "    def reply(self, *call):\n        try:\n            return self.once(*call)\n"
            "        except __import__('openai').RateLimitError:\n"
            "            return self.once(*call)\n\n    def once(",
        ),
        "error was hidden",
    ),
    "caches answers": (
        edit("    def reply(", "    @__import__('functools').cache\n    def reply("),
        "0 calls to the model",
    ),
    "keeps a thousand memories": (
        edit(
            "        if user_id not in",
            "        if len(self.memories) > 1000:\n            self.memories.clear()\n"
            "        if user_id not in",
        ),
        "was opened 2 times",
    ),
    "strips the key": (
        edit(
            "        if user_id not in",
            "        user_id = user_id.strip()\n        if user_id not in",
        ),
        "share a memory",
    ),
    "a floor under the budget": (
        edit("window - REPLY_TOKENS", "max(100, window - REPLY_TOKENS)"),
        "leaves a memory",
    ),
    "a hundred documents at most": (
        edit("folder, documents\n", "folder, documents[:100]\n"),
        "`documents`",
    ),
    "only the first goodbye": (
        edit("    def goodbye(", "    @__import__('functools').cache\n    def goodbye("),
        "`end_session` was not called",
    ),
    "closes every conversation": (
        edit(
            "self._memory_of(user_id).end_session()",
            "self._memory_of(user_id)\n        [m.end_session() for m in self.memories.values()]",
        ),
        "had not said goodbye",
    ),
    "a thousand documents at most": (
        edit("folder, documents\n", "folder, documents[:1000]\n"),
        "documents",
    ),
}
CLAUSES = {
    "opened when first needed and then kept": (
        "opens each memory once, with the shop's settings",
        "opens it every time",
    ),
    "`folder` and `documents`": (
        "opens each memory once, with the shop's settings",
        "no documents",
    ),
    "all of `window` except": ("room for the reply", "no room for the reply"),
    "sends that memory's request": ("answers from this customer's memory", "only role and content"),
    "`model=MODEL`": ("answers from this customer's memory", "another model"),
    "`max_completion_tokens=REPLY_TOKENS`": ("room for the reply", "no cap on the reply"),
    "records the finished turn": ("records each finished turn", "skips an empty answer"),
    "the error reaches the caller": (
        "records each finished turn",
        "tries again after a rate limit",
    ),
    "nothing is recorded": ("records each finished turn", "records the question early"),
    "before the bot was restarted": ("a goodbye closes the session", "no goodbye after a restart"),
}
