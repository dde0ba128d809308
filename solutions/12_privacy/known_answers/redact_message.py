from autograder.known_answers import edit

RIGHT = {
    "builds a new message": """
        def redact_message(message, redact):
            def walk(value):
                match value:
                    case dict():
                        return dict(zip(value, map(walk, value.values())))
                    case list():
                        return list(map(walk, value))
                    case str():
                        return redact(value)
                    case int() if redact(str(value)).startswith("["):
                        return redact(str(value))
                return value

            def call(c):
                text = json.dumps(walk(json.loads(c["function"]["arguments"])), indent=1)
                return c | {"function": c["function"] | {"arguments": text}}

            new = dict(message)
            if isinstance(new["content"], list):
                new["content"] = [walk(p) if "text" in p else p for p in new["content"]]
            elif new["content"]:
                new["content"] = redact(new["content"])
            if new.get("tool_calls"):
                new["tool_calls"] = [call(c) for c in new["tool_calls"]]
            return new
    """,
    "copies through JSON": edit("copy.deepcopy(message)", "json.loads(json.dumps(message))"),
}
WRONG = {
    "skips tool arguments": (
        edit('clean.get("tool_calls") or []', "[]"),
        "Tool arguments hold secrets",
    ),
    "only the first call": (
        edit('clean.get("tool_calls") or []', 'clean.get("tool_calls", [])[:1]'),
        "in every call",
    ),
    "skips text parts": (edit("content or []", "[]"), "every text part"),
    "every part is text": (edit('part["type"] == "text"', "part"), "not every part is text"),
    "arguments as plain text": (
        edit("json.dumps(arguments, ensure_ascii=False)", 'redact(call["function"]["arguments"])'),
        "at any depth",
    ),
    "arguments left parsed": (
        edit("json.dumps(arguments, ensure_ascii=False)", "arguments"),
        "valid JSON",
    ),
    "skips lists": (edit("[scrub(item) for item in value]", "value"), "at any depth"),
    "numbers become strings": (
        edit("value if redacted == str(value) else redacted", "redacted"),
        "keep their type",
    ),
    "a shallow copy": (edit("copy.deepcopy", "dict"), "changed the message"),
    "redacts ids too": (
        edit(
            "    return clean",
            '    return clean | scrub({k: v for k, v in clean.items() if k.endswith("_id")})',
        ),
        "every id",
    ),
    "tool_calls of None": (edit('get("tool_calls") or []', 'get("tool_calls", [])'), "or `None`"),
    "redacts keys": (edit("{key: scrub", "{redact(key): scrub"), "Keys stay"),
    "redacts fractions": (edit("str | int", "str | int | float"), "keep their type"),
    "redacts every part": (
        edit(
            "    if isinstance(content, str):",
            "    if content:",
            "redact(content)",
            "scrub(content)",
        ),
        "the other parts",
    ),
    "no copy when clean": (
        edit("    return clean", "    return message if clean == message else clean"),
        "Always return a copy",
    ),
}
