from autograder.known_answers import edit

RIGHT = {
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
}
