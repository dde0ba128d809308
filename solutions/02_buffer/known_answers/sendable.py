from autograder.known_answers import edit

RIGHT = {
    "copies only when it must": """
        def sendable(messages):
            keys = {"role", "content", "name", "tool_calls", "tool_call_id"}
            return [m if m.keys() <= keys else {k: m[k] for k in keys & m.keys()} for m in messages]
    """,
    "picks the keys": """
        def sendable(messages):
            keys = ["role", "content", "name", "tool_calls", "tool_call_id"]
            return [{k: m[k] for k in keys if k in m} for m in messages]
    """,
    "deletes from copies": """
        import copy

        def sendable(messages):
            copies = copy.deepcopy(messages)
            for m in copies:
                for key in set(m) - {"role", "content", "name", "tool_calls", "tool_call_id"}:
                    del m[key]
            return copies
    """,
}
WRONG = {
    "sends the timestamp": ("def sendable(messages): return list(messages)", "`timestamp`"),
    "removes only the timestamp": (edit("key in known", "key != 'timestamp'"), "private key"),
    "drops None": (
        edit("key in known", "key in known and value is not None"),
        "even when its value is empty or None",
    ),
    "drops tool calls": (edit('"tool_calls", ', ""), "lost `tool_calls`"),
    "invents keys": (
        edit(
            "value for key, value in message.items() if key in known",
            "message.get(key) for key in known",
        ),
        "gained the key",
    ),
    "strips the stored messages": (
        """
        def sendable(messages):
            for m in messages:
                for key in set(m) - {"role", "content", "name", "tool_calls", "tool_call_id"}:
                    del m[key]
            return list(messages)
        """,
        "stored messages were changed",
    ),
    "drops tool_calls=None": (
        edit("key in known", "key in known and (value is not None or key == 'content')"),
        "lost `tool_calls`",
    ),
    "invents a content": (edit("[{key", "[{'content': None} | {key"), "gained the key `content`"),
    "searches a text for the key": (edit("key in known", "key in ' '.join(known)"), "private key"),
    "ignores capitals": (edit("key in known", "key.lower() in known"), "`NAME`"),
    "keeps a key that is None": (edit("key in known", "key in known or value is None"), "`mood`"),
    "drops a tool's name": (
        edit("key in known", "key in known and (key, message['role']) != ('name', 'tool')"),
        "lost `name`",
    ),
    "strips the text": (
        edit("{key: value", "{key: value.strip() if isinstance(value, str) else value"),
        "Keep it exactly",
    ),
    "makes a text of parts": (
        edit("{key: value", "{key: str(value) if key == 'content' and value else value"),
        "another `content`",
    ),
    "only the newest 2,000": (edit("in messages]", "in messages[-2000:]]"), "2,000 of"),
    "drops an equal message": (
        edit(
            "for message in messages]",
            "for i, message in enumerate(messages) if message not in messages[:min(i, 9)]]",
        ),
        "equal to another",
    ),
    "instructions last": (
        edit("in messages]", "in sorted(messages, key=lambda m: m['role'] == 'system')]"),
        "wrong order",
    ),
}
CLAUSES = {
    "the same messages": ("no private key at all", "drops an equal message"),
    "in the same order": ("no timestamp", "instructions last"),
    "only those of these keys": ("no private key at all", "removes only the timestamp"),
    "that it has": ("names and tool calls stay", "invents a content"),
    "Keep their values as they are": ("names and tool calls stay", "strips the text"),
    "even `None`": ("names and tool calls stay", "drops None"),
    "Leave the stored messages unchanged": ("input unchanged", "strips the stored messages"),
}
