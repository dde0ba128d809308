from autograder.known_answers import edit

RIGHT = {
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
}
