from autograder.known_answers import edit

RIGHT = {
    "a generator of texts, and a cache": """
        from functools import cache

        @cache
        def size(text, model):
            return len(tiktoken.encoding_for_model(model).encode_ordinary(text))

        def texts(m):
            yield from (m[key] for key in ("role", "content", "name") if isinstance(m.get(key), str))
            if isinstance(m["content"], list):
                yield from (part["text"] for part in m["content"] if part["type"] == "text")
            for call in m.get("tool_calls") or ():
                yield from (call["function"]["name"], call["function"]["arguments"])

        def count_tokens(messages, model=MODEL):
            fixed = 3 + sum(3 + ("name" in m) for m in messages)
            return fixed + sum(size(text, model) for m in messages for text in texts(m))
    """,
    "a function for each message": """
        def size(text, model):
            return len(tiktoken.encoding_for_model(model).encode(text, disallowed_special=()))

        def one(m, model):
            content = m["content"] or []
            parts = [content] if isinstance(content, str) else [p.get("text", "") for p in content]
            calls = [v for c in m.get("tool_calls") or [] for v in c["function"].values()]
            name = size(m["name"], model) + 1 if m.get("name") else 0
            return 3 + name + sum(size(t, model) for t in [m["role"], *parts, *calls])

        def count_tokens(messages, model="gpt-4o"):
            return sum(one(m, model) for m in messages) + 3
    """,
    "matches each key": """
        def count_tokens(messages, model="gpt-4o"):
            n = 3 + 3 * len(messages)
            for key, value in (item for m in messages for item in m.items()):
                match key, value:
                    case "role" | "content" | "name", str():
                        n += text_tokens(value, model) + (key == "name")
                    case "content", list():
                        n += sum(text_tokens(p["text"], model) for p in value if "text" in p)
                    case "tool_calls", list():
                        for f in (call["function"] for call in value):
                            n += text_tokens(f["name"], model) + text_tokens(f["arguments"], model)
            return n
    """,
}
WRONG = {
    "no reply primer": (edit("total = 3", "total = 0"), "prime the reply"),
    "a primer for each message": (
        edit("total = 3", "total = 0", "+= 3 +", "+= 6 +"),
        "once a request",
    ),
    "no frame": (edit("+= 3 + sum", "+= sum"), "Each message costs 3"),
    "no role": (edit('[message["role"]]', "[]"), "role"),
    "a name without its extra token": (edit("total += 1", "pass"), "plus 1"),
    "a name of one token": (edit('texts.append(message["name"])', "total += 1"), "its own tokens"),
    "crashes on None": (
        edit("isinstance(content, str)", "not isinstance(content, list)"),
        "may be None",
    ),
    "counts the word None": (
        edit(
            "isinstance(content, str)",
            "not isinstance(content, list)",
            "append(content)",
            "append(str(content))",
        ),
        "None costs nothing",
    ),
    "crashes on a list": (edit("isinstance(content, str)", "content"), "a list of parts"),
    "crashes on a picture": (edit(' if part["type"] == "text"', ""), "only some are text"),
    "joins the parts": (
        edit('[part["text"] for', '["".join(part["text"] for', '== "text"]', '== "text")]'),
        "separately",
    ),
    "crashes on special-token text": (edit("encode_ordinary(", "encode("), "`encode` refuses"),
    "one token for special-token text": (
        edit("encode_ordinary(text)", 'encode(text, allowed_special="all")'),
        "of several tokens",
    ),
    "tool arguments are free": (edit(', call["function"]["arguments"]', ""), "its arguments"),
    "only the first call": (edit('"tool_calls", [])', '"tool_calls", [])[:1]'), "two tool calls"),
    "counts ids": (
        edit('[message["role"]]', '[message["role"], message.get("tool_call_id", "")]'),
        "Ids cost",
    ),
    "ignores the model": (
        edit("for_model(model)", 'for_model("gpt-4o")'),
        "encoding_for_model(model)",
    ),
    "the older vocabulary": (
        edit("encoding_for_model(model)", 'get_encoding("cl100k_base")'),
        "gpt-4's count",
    ),
    "strips the text": (
        edit("encode_ordinary(text)", "encode_ordinary(text.strip())"),
        "exact text",
    ),
    "the course's own, renamed": (
        "from memorylab import count_tokens as theirs\n"
        "def count_tokens(messages, model='gpt-4o'): return theirs(messages, model)",
        "course's own",
    ),
    "joins the parts with a space": (
        edit('[part["text"] for', '[" ".join(part["text"] for', '== "text"]', '== "text")]'),
        "separately",
    ),
    "only the newest 1,000 messages": (
        edit("in messages:", "in messages[-1000:]:"),
        "very long chat",
    ),
    "cuts a long text": (edit("ordinary(text)", "ordinary(text[:10_000])"), "very long text"),
    "normalises the text": (
        edit("ordinary(text)", "ordinary(__import__('unicodedata').normalize('NFKC', text))"),
        "normalisation",
    ),
    "equal texts count once": (edit("for text in texts", "for text in set(texts)"), "equal parts"),
    "skips only pictures": (edit('== "text"', '!= "image_url"'), "a sound"),
    "skips a blank text": (
        edit("for text in texts", "for text in texts if text.strip()"),
        "spaces alone",
    ),
    "a name or tool calls": (
        edit(
            'message.get("tool_calls", [])',
            '[] if "name" in message else message.get("tool_calls", [])',
        ),
        "a name and a tool call",
    ),
    "a tool's name is free": (
        edit('"name" in message', '"name" in message and message["role"] != "tool"'),
        "named tool",
    ),
    "tidies the arguments": (
        edit('call["function"]["arguments"]', '" ".join(call["function"]["arguments"].split())'),
        "exactly as they are written",
    ),
    "counts every text value": (
        edit(
            '[message["role"]]',
            "[v for k, v in message.items() "
            'if k not in ("content", "name", "tool_call_id") and isinstance(v, str)]',
        ),
        "`timestamp`",
    ),
    "knows only two models": (
        edit(
            "encoding_for_model(model)",
            'get_encoding("cl100k_base" if model == "gpt-4" else "o200k_base")',
        ),
        "gpt-3.5-turbo",
    ),
}
CLAUSES = {
    "A request costs **3** tokens": ("plain messages", "no reply primer"),
    "Its frame": ("plain messages", "no frame"),
    "`role`": ("plain messages", "no role"),
    "`content`, a string": ("plain messages", "strips the text"),
    "encoded separately": ("None and lists of parts", "joins the parts"),
    "`content`, `None`": ("None and lists of parts", "counts the word None"),
    "`name`, if it has one": ("names", "a name without its extra token"),
    "each of its `tool_calls`": ("tool calls", "only the first call"),
    "Nothing else counts": ("tool calls", "counts ids"),
    "Use the encoding of `model`": ("the model's own tokenizer", "ignores the model"),
    "special token as ordinary text": ("special-token text", "one token for special-token text"),
}
