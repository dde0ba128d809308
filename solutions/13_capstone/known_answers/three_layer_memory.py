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

JSON_LINES = dedent(r"""
    import hashlib, json, math, re
    from collections import Counter

    def words(text):
        return re.findall(r"[a-z0-9]+", text.lower())

    class ThreeLayerMemory:
        def __init__(self, system_prompt, summarize, max_tokens, user_id, folder, documents=()):
            self.prompt, self.summarize, self.limit = system_prompt, summarize, max_tokens
            self.path = folder / hashlib.sha256(user_id.encode()).hexdigest()
            self.texts, self.open, self.summaries = [], [], []
            for document in documents:
                self.index(document)
            lines = self.path.read_text("utf-8").split("\n")[:-1] if self.path.exists() else []
            for line in lines:
                self.apply(json.loads(line))

        def index(self, text):
            self.texts.append((text, Counter(words(text))))

        def apply(self, record):
            if isinstance(record, str):
                self.summaries.append(record)
                self.open = []
            else:
                self.open.append(record)
                for message in record:
                    self.index(text_of(message))

        def write(self, record):
            with self.path.open("a", encoding="utf-8") as file:
                file.write(json.dumps(record, ensure_ascii=False) + "\n")
            self.apply(record)

        def add(self, turn):
            self.write(deepcopy(turn))

        def end_session(self):
            if self.open:
                self.write(self.summarize("", flatten(self.open)))

        def search(self, question):
            scores = Counter()
            for word in set(words(question)):
                rows = [row for row, (_, bag) in enumerate(self.texts) if word in bag]
                for row in rows:
                    scores[row] += math.log(1 + len(self.texts) / len(rows))
            best = sorted(scores, key=lambda row: (scores[row], row), reverse=True)
            return [self.texts[row][0] for row in best[:5]]

        def context(self, question):
            first, last, recent, notes = system(self.prompt), user(question), [], []
            room = self.limit - count_tokens([first, last])
            for turn in self.open[:-3:-1]:
                if count_tokens(turn + recent) - 3 > min(room, self.limit // 4):
                    break
                recent = turn + recent
            summaries = [clip_text(text, self.limit // 10) for text in self.summaries[-2:]]
            for text in summaries + self.search(question):
                if count_tokens([first, *notes, user(text), *recent, last]) <= self.limit:
                    notes.append(user(text))
            return [first, *notes, *recent, last]
""")

SQLITE = dedent(r"""
    import json, sqlite3, textwrap

    class ThreeLayerMemory:
        def __init__(self, system_prompt, summarize, max_tokens, user_id, folder, documents=()):
            self.prompt, self.summarize, self.limit = system_prompt, summarize, max_tokens
            self.user, self.documents = user_id, list(documents)
            self.db = sqlite3.connect(folder / "all.db", isolation_level=None)
            self.db.execute("CREATE TABLE IF NOT EXISTS log (owner TEXT, kind TEXT, body TEXT)")

        def read(self, kind):
            query = "SELECT body FROM log WHERE owner = ? AND kind = ? ORDER BY rowid"
            return [json.loads(body) for (body,) in self.db.execute(query, (self.user, kind))]

        def write(self, kind, body):
            self.db.execute("INSERT INTO log VALUES (?, ?, ?)", (self.user, kind, json.dumps(body)))

        def open_turns(self):
            return self.read("turn")[max([0, *self.read("closed")]) :]

        def add(self, turn):
            self.write("turn", turn)

        def end_session(self):
            if turns := self.open_turns():
                self.write("summary", summary_of(turns, self.summarize, self.limit))
                self.write("closed", len(self.read("turn")))

        def context(self, question):
            recent, notes = self.open_turns()[-2:], []

            def request():
                quoted = [f"{m['role']}: {text_of(m)}" for m in flatten(recent)]
                return [system(self.prompt), user("\n".join([*notes, *quoted, question]))]

            while recent and count_tokens(request()) > self.limit:
                del recent[0]
            texts = [*self.documents, *self.read("summary"), *map(text_of, flatten(self.read("turn")))]
            pieces = [piece for text in texts for piece in textwrap.wrap(text, 400)]
            scores = embed(pieces) @ embed([question])[0]
            for score, piece in sorted(zip(scores, pieces), reverse=True)[:6]:
                notes.append(piece)
                if score < 0.3 or count_tokens(request()) > self.limit:
                    notes.pop()
            return request()
""")

FILE_NAME = 'user_id.encode().hex() + ".json"'


def plain(*changes):
    return edit(*changes)(KEYWORDS_AND_JSON)


def lines(*changes):
    return edit(*changes)(JSON_LINES)


RIGHT = {
    "JSON lines, rare words, and a quarter for the newest turns": JSON_LINES,
    "one database for all, and a request of two messages": SQLITE,
    "keywords, a rolling summary and a JSON file": KEYWORDS_AND_JSON,
    "vectors alone, in Chroma": CHROMA,
    "searches no tool results": lines(
        "for message in record:", "for message in (m for m in record if m['role'] != 'tool'):"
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
        "after a restart",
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
    "a second goodbye stores a blank summary": (
        plain(
            '"summary": "",',
            '"summary": [],',
            '= self.summarize(self.state["summary"], flatten(turns))',
            '+= [self.summarize("", flatten(turns))]',
            'clip_text(self.state["summary"],',
            'clip_text(" ".join(self.state["summary"][-2:]),',
        ),
        "takes its place",
    ),
    "kept in the working folder": (lines("= folder /", "= Path.cwd() /"), "kept somewhere else"),
    "an empty request": (
        lines("return [first, *notes, *recent, last]", "return []"),
        "system prompt",
    ),
    "strips the question": (lines("user(question)", "user(question.strip())"), "unchanged"),
    "cuts lines with splitlines": (lines('.split("\\n")[:-1]', ".splitlines()"), "U+2028"),
    "reloads the newest 200 records": (lines("in lines:", "in lines[-200:]:"), "newest records"),
    "searches the start of a text": (lines("words(text)))", "words(text[:1000])))"), "long text"),
    "keeps the start of a message": (
        lines("index(text_of(message))", "index(text_of(message)[:4000])"),
        "long text",
    ),
    "keeps the start of a summary": (
        lines(
            "append(record)\n            self.open =",
            "append(record[:2000])\n            self.open =",
        ),
        "summary cut",
    ),
    "a hundred documents at most": (lines("in documents:", "in documents[:100]:"), "all searched"),
    "summarises the newest 100 turns": (
        lines("flatten(self.open)", "flatten(self.open[-100:])"),
        "long conversation",
    ),
    "summarises only the user": (
        lines("flatten(self.open)", "[m for m in flatten(self.open) if m['role'] == 'user']"),
        "assistant's messages",
    ),
    "summarises the oldest 100 turns": (
        lines("flatten(self.open)", "flatten(self.open[:100])"),
        "the end of a long conversation",
    ),
    "summarises no tool results": (
        lines("flatten(self.open)", "[m for m in flatten(self.open) if m['role'] != 'tool']"),
        "their results reach `summarize`",
    ),
    "summarises no tool calls": (
        lines("flatten(self.open)", "[m for m in flatten(self.open) if m['content']]"),
        "Do tool calls",
    ),
    "a conversation never ends": (
        lines("            self.open = []\n", ""),
        "different conversations",
    ),
    "a restart forgets the open conversation": (
        edit(
            "        self._catch_up()\n\n    def add",
            "        self._catch_up()\n        self.start = self.turns[-1].number if self.turns else 0\n"
            "\n    def add",
            "> covered]",
            "> max(covered, self.start)]",
        ),
        "before an earlier restart",
    ),
    "reloads only the last summary": (
        lines("json.loads(line))", "json.loads(line))\n        del self.summaries[:-1]"),
        "both summaries",
    ),
    "a counter for ids": (
        "ids = iter(range(10**9))\n"
        + lines(
            "json.dumps(record,",
            "json.dumps([next(ids), record],",
            "for line in lines:",
            "for record in dict(map(json.loads, lines)).values():",
            "apply(json.loads(line))",
            "apply(record)",
        ),
        "A counter starts again",
    ),
    "searches two messages of a turn": (
        lines("in record:", "in record[:2]:"),
        "every message of a turn",
    ),
    "searches only plain texts": (
        lines(
            "index(text_of(message))",
            "index(text_of(message) * isinstance(message['content'], str))",
        ),
        "second part",
    ),
    "never searches the two newest turns": (
        lines(
            "for row in best[:5]]",
            "for row in best[:5] if row < len(self.texts) - 2 * len(self.open[-2:])]",
        ),
        "even when they are not sent",
    ),
    "skips a repeated turn": (
        lines("self.write(deepcopy", "[turn] != self.open[-1:] and self.write(deepcopy"),
        "Keep repeats",
    ),
    "drops names": (
        lines("deepcopy(turn)", "[{k: m[k] for k in m if k != 'name'} for m in turn]"),
        "lost its `name`",
    ),
    "tidies spaces": (
        lines("deepcopy(turn)", "json.loads(json.dumps(turn).replace('  ', ' '))"),
        "send them unchanged",
    ),
    "a fixed size for the newest turns": (
        lines("self.limit // 4", "1000"),
        "a quarter of the budget",
    ),
    "estimates tokens from characters": (
        lines(
            "count_tokens([first, *notes, user(text), *recent, last])",
            "count_tokens([first, *notes, *recent, last]) + 12 + len(text) // 2",
        ),
        "the limit is",
    ),
    "a share, whatever the room": (
        lines("min(room, self.limit // 4)", "self.limit // 6"),
        "the limit is",
    ),
    "ids are stripped": (lines("user_id.encode()", "user_id.strip().encode()"), "the spaces"),
    "ids are normalised": (
        lines("user_id.encode()", "__import__('unicodedata').normalize('NFC', user_id).encode()"),
        "normalised",
    ),
    "a short digest": (lines("hexdigest()", "hexdigest()[:8]"), "start of a digest"),
    "ids as numbers": (edit("owner TEXT", "owner STRING")(SQLITE), "as a number"),
    "ids as patterns": (edit("owner = ?", "owner GLOB ?")(SQLITE), "as a pattern"),
    "turns join the documents": (
        edit(
            "list(documents)",
            "documents or []",
            '        self.write("turn", turn)',
            '        self.write("turn", turn)\n        self.documents += map(text_of, turn)',
        )(SQLITE),
        "another user",
    ),
}
CLAUSES = {
    "the system prompt first": ("a request that a model accepts", "an empty request"),
    "the question last": ("a request that a model accepts", "strips the question"),
    "no tool call parted from its result": ("a request that a model accepts", "cuts a turn"),
    "Never more than `max_tokens`": ("within budget", "one token over"),
    "The two newest turns": ("working: the newest turns", "no working memory"),
    "whole and word for word": ("working: the newest turns", "tidies spaces"),
    "a quarter of the budget": ("working: the newest turns", "a fixed size for the newest turns"),
    "the messages of that conversation": (
        "episodic: earlier conversations",
        "a conversation never ends",
    ),
    "or the one before it": ("episodic: earlier conversations", "each summary replaces the last"),
    "Closing twice": ("episodic: earlier conversations", "a second goodbye stores a blank summary"),
    "among `documents`": ("semantic: documents", "no documents"),
    "said and been told": ("semantic: what was said", "searches only the user's words"),
    "from the moment it is added": (
        "semantic: what was said",
        "searches only closed conversations",
    ),
    "the newer statement": ("a changed fact", "only the best match"),
    "stored under `folder`": ("survives a restart", "kept in the working folder"),
    "at any moment": ("survives a restart", "saves only at a goodbye"),
    "only their own memory": ("for this user alone", "one file for all"),
    "whatever their ids": ("for this user alone", "ids are stripped"),
}
