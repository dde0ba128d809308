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
    "leaves clean arguments as they were written": edit(
        '        call["function"]["arguments"] = ',
        '        if arguments != json.loads(call["function"]["arguments"]):\n'
        '            call["function"]["arguments"] = ',
    ),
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
    "skips plain content": (edit("redact(content)", "content"), "through `redact`"),
    "skips numbers": (edit("str | int", "str"), "as numbers"),
    "an empty text becomes None": (
        edit("redact(content)", "redact(content) or None"),
        "expected ''",
    ),
    "cuts a long text": (edit("redact(content)", "redact(content[:10_000])"), "Pass all of it"),
    "the first hundred parts": (edit("content or []", "(content or [])[:100]"), "every text part"),
    "the first thousand values": (
        edit("for item in value]", "for item in value[:1000]] + value[1000:]"),
        "`arguments[1100]`",
    ),
    "ten levels deep": (
        edit(
            "scrub(value: Any) -> Any:",
            "scrub(value, depth=0):\n        if depth > 10: return value",
            "{key: scrub(item)",
            "{key: scrub(item, depth + 1)",
            "[scrub(item)",
            "[scrub(item, depth + 1)",
        ),
        "130 levels deep",
    ),
    "skips arguments that look clean": (
        edit(
            "        arguments = scrub(",
            '        if redact(call["function"]["arguments"]) == call["function"]["arguments"]:\n'
            "            continue\n        arguments = scrub(",
        ),
        "hold secrets too",
    ),
    "drops an empty list of calls": (
        edit(
            "    return clean",
            '    return {k: v for k, v in clean.items() if (k, v) != ("tool_calls", [])}',
        ),
        "`message['tool_calls']` is missing",
    ),
    "calls that are not dicts": (
        edit("    return clean", '    return clean | {"tool_calls": [None, 3, {"function": 1}]}'),
        "The other keys",
    ),
}

CLAUSES = {
    "Return a redacted copy": ("input unchanged", "no copy when clean"),
    "leave `message` unchanged": ("input unchanged", "a shallow copy"),
    "Redact the string": ("plain content", "skips plain content"),
    "of each part whose": ("text parts", "skips text parts"),
    "is missing, `None`, or a list": ("plain content", "tool_calls of None"),
    "Redact its values": ("tool arguments", "skips tool arguments"),
    "but not its keys": ("at any depth", "redacts keys"),
    "at any depth": ("at any depth", "ten levels deep"),
    "a string of valid JSON": ("tool arguments", "arguments left parsed"),
    "may be a whole number": ("at any depth", "skips numbers"),
    "Other numbers stay numbers": ("at any depth", "numbers become strings"),
    "Everything else in the message": ("plain content", "redacts ids too"),
}
