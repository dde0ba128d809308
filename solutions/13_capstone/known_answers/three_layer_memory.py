from textwrap import dedent

from autograder.known_answers import edit

KEYWORDS_AND_JSON = dedent(r"""
    import json, re
    from pathlib import Path
    from memorylab import clip_text, count_tokens, flatten, system, text_of, user

    class ThreeLayerMemory:
        def __init__(self, system_prompt, summarize, max_tokens, user_id, folder, documents=()):
            self.prompt, self.summarize, self.limit = system_prompt, summarize, max_tokens
            self.documents = list(documents)
            self.path = Path(folder) / (user_id.encode().hex() + ".json")
            self.state = {"turns": [], "summary": "", "closed": 0}
            if self.path.exists():
                self.state = json.loads(self.path.read_text())

        def save(self):
            self.path.write_text(json.dumps(self.state))

        def add(self, turn):
            self.state["turns"].append(turn)
            self.save()

        def end_session(self):
            turns = self.state["turns"][self.state["closed"] :]
            self.state["summary"] = self.summarize(self.state["summary"], flatten(turns))
            self.state["closed"] = len(self.state["turns"])
            self.save()

        def context(self, question):
            notes, recent = [clip_text(self.state["summary"], self.limit // 10)], []

            def request():
                return [system("\n".join([self.prompt, *notes])), *recent, user(question)]

            for turn in self.state["turns"][self.state["closed"] :][:-4:-1]:
                if count_tokens(turn + recent) > self.limit // 3:
                    break
                recent = turn + recent
            if count_tokens(request()) > self.limit:
                recent = []
            asked = set(re.findall(r"\w+", question.lower()))
            texts = self.documents + [text_of(m) for m in flatten(self.state["turns"])]
            texts.sort(key=lambda text: -len(asked & set(re.findall(r"\w+", text.lower()))))
            for text in texts[:3]:
                notes.append(text)
                if count_tokens(request()) > self.limit:
                    notes.pop()
            return request()
""")

CHROMA = dedent(r"""
    import hashlib, json
    import chromadb
    from memorylab import count_tokens, embed, flatten, system, text_of, user

    class ThreeLayerMemory:
        def __init__(self, system_prompt, summarize, max_tokens, user_id, folder, documents=()):
            self.prompt, self.summarize, self.limit = system_prompt, summarize, max_tokens
            self.mine = {"user": user_id}
            self.store = chromadb.PersistentClient(folder).get_or_create_collection(
                "memory", embedding_function=None, configuration={"hnsw": {"space": "cosine"}}
            )
            self.documents = list(zip(documents, embed(list(documents))))
            saved = self.store.get(where=self.mine)["metadatas"]
            self.log = [json.loads(m["record"]) for m in sorted(saved, key=lambda m: m["n"])]

        def write(self, record, text):
            about = self.mine | {"n": len(self.log), "record": json.dumps(record)}
            key = json.dumps([self.mine, len(self.log)])
            self.store.add([key], embed([text]), [about], [text])
            self.log.append(record)

        def open_turns(self):
            ends = [i + 1 for i, record in enumerate(self.log) if isinstance(record, str)]
            return self.log[max(ends, default=0) :]

        def add(self, turn):
            self.write(turn, " / ".join(map(text_of, turn)))

        def end_session(self):
            summary = self.summarize("", flatten(self.open_turns()))
            self.write(summary, summary)

        def context(self, question):
            vector = embed([question])
            found = self.store.query(vector, n_results=4, where=self.mine)
            scored = [(1 - d, t) for d, t in zip(found["distances"][0], found["documents"][0])]
            scored += [(float(row @ vector[0]), text) for text, row in self.documents]
            recent, recalled = self.open_turns()[-2:], []

            def request():
                return [system(self.prompt), *flatten(recent), *recalled, user(question)]

            while count_tokens(request()) > self.limit:
                recent.pop(0)
            for score, text in sorted(scored, reverse=True):
                recalled.append(system("You may recall: " + text))
                if score < 0.4 or count_tokens(request()) > self.limit:
                    recalled.pop()
            return request()
""")

FILE_NAME = 'user_id.encode().hex() + ".json"'


def plain(*changes):
    return edit(*changes)(KEYWORDS_AND_JSON)


RIGHT = {
    "keywords, a rolling summary and a JSON file": KEYWORDS_AND_JSON,
    "vectors alone, in Chroma": CHROMA,
    "the two newest summaries, an empty one too": plain(
        '"summary": "",',
        '"summary": [],',
        '= self.summarize(self.state["summary"], flatten(turns))',
        '+= [self.summarize("", flatten(turns))]',
        'clip_text(self.state["summary"],',
        'clip_text(" ".join(self.state["summary"][-2:]),',
    ),
    "refuses an id with a slash": plain(
        "        self.documents =",
        '        assert "/" not in user_id\n        self.documents =',
    ),
}
WRONG = {
    "no working memory": (
        plain("[:-4:-1]", "[:0]", "texts[:3]", "texts[:1]"),
        "in the newest turn",
    ),
    "newest turn first": (plain("recent = turn + recent", "recent = recent + turn"), "wrong order"),
    "no summary": (edit("ranking = pinned +", "ranking = [] +"), "Only the summary"),
    "each summary replaces the last": (
        plain('self.summarize(self.state["summary"],', 'self.summarize("",'),
        "replace the others",
    ),
    "no search": (plain("texts[:3]", "texts[:0]"), "Are all old turns searched?"),
    "searches only the user's words": (
        plain(
            'flatten(self.state["turns"])]', 'flatten(self.state["turns"]) if m["role"] == "user"]'
        ),
        "The assistant told her",
    ),
    "searches only closed conversations": (
        plain(
            'flatten(self.state["turns"])]', 'flatten(self.state["turns"][: self.state["closed"]])]'
        ),
        "once it is added",
    ),
    "no documents": (edit("PassageIndex(documents)", "PassageIndex()"), "Are they searched?"),
    "only the best match": (plain("texts[:3]", "texts[:1]"), "then changed it"),
    "the summary is not cut": (plain("self.limit // 10", "10_000"), "the limit is"),
    "the question is not counted": (
        edit("count_tokens([first, last])", "count_tokens([first])"),
        "the limit is",
    ),
    "the reply primer is not counted": (
        edit("count_tokens([first, last])", "message_tokens(first) + message_tokens(last)"),
        "the limit is",
    ),
    "the newest turn, whatever its size": (
        edit(
            'while self._size(recent) > grants["working"]',
            'while recent[1:] and self._size(recent) > grants["working"]',
        ),
        "whatever its size",
    ),
    "sends everything": (
        plain(
            "= system_prompt, summarize, max_tokens",
            "= system_prompt, summarize, 10**6",
            "texts[:3]",
            "texts",
        ),
        "recalls nothing",
    ),
    "cuts a turn": (
        edit(
            "flatten(turn.messages for turn in recent))",
            "flatten(turn.messages for turn in recent)[-6:])",
        ),
        "would be refused",
    ),
    "reads content as text": (plain("text_of(m) for", 'm["content"] for'), "reads any message"),
    "saves only at a goodbye": (
        plain(".append(turn)\n        self.save()", ".append(turn)"),
        "after a restart",
    ),
    "the summary is not saved": (
        plain("json.dumps(self.state)", 'json.dumps(self.state | {"summary": ""})'),
        "each summary",
    ),
    "kept in the process, by folder": (
        plain(
            "    def __init__",
            "    kept = {}\n\n    def __init__",
            "if self.path.exists():",
            "if True:",
            "json.loads(self.path.read_text())",
            "self.kept.setdefault(self.path, self.state)",
        ),
        "after a restart",
    ),
    "kept in the process, by user": (
        plain(
            "    def __init__",
            "    kept = {}\n\n    def __init__",
            "if self.path.exists():",
            "if True:",
            "json.loads(self.path.read_text())",
            "self.kept.setdefault(user_id, self.state)",
        ),
        "kept somewhere else",
    ),
    "one file for all": (plain(FILE_NAME, '"memory.json"'), "another user"),
    "ids are cleaned": (plain(FILE_NAME, r're.sub(r"\W", "_", user_id)'), "look alike"),
    "the id is a path": (plain(FILE_NAME, 'user_id + ".json"'), "another user"),
    "filters by user after the top k": (
        edit(
            "n_results=4, where=self.mine)",
            "n_results=4)",
            'd, t in zip(found["distances"][0], found["documents"][0])]',
            'd, t, m in zip(*(found[key][0] for key in ("distances", "documents", "metadatas")))'
            ' if m["user"] == self.mine["user"]]',
        )(CHROMA),
        "filtered by user",
    ),
    "the course's own": ("from memorylab import ThreeLayerMemory", "course's own"),
    "a file name from hash()": (plain(FILE_NAME, 'f"{hash(user_id)}.json"'), "`hash()`"),
    "a goodbye is not saved": (
        plain('["turns"])\n        self.save()', '["turns"])'),
        "straight after `end_session`",
    ),
    "a second goodbye wipes the summary": (
        plain("flatten(turns))", 'flatten(turns)) if turns else ""'),
        "in a row",
    ),
    "the oldest summaries": (
        plain('clip_text(self.state["summary"], self.limit // 10)', 'self.state["summary"][:80]'),
        "drop the oldest",
    ),
    "searches the newest 25 turns": (
        plain('flatten(self.state["turns"])]', 'flatten(self.state["turns"][-25:])]'),
        "her first conversation",
    ),
    "four messages for two turns": (
        edit("for turn in recent)), last", "for turn in recent)[-4:]), last"),
        "Count whole turns",
    ),
    "one token over": (
        edit("self.max_tokens - count", "self.max_tokens + 1 - count"),
        "the limit is",
    ),
    "documents only for a new file": (
        plain("read_text())", "read_text())\n            self.documents = []"),
        "after a restart too",
    ),
    "documents only for the first user": (
        plain("= list(documents)", "= list(documents) * (len([*folder.iterdir()]) < 2)"),
        "every user get the documents",
    ),
}
