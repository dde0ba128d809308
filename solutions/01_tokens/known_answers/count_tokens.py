from autograder.known_answers import edit

RIGHT = {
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
}
