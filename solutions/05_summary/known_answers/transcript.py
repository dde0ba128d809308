from autograder.known_answers import edit

ONE_LINE = "' '.join(text_of(message).split())"

RIGHT = {
    "quotes each text as JSON": """
        def transcript(messages):
            return "\\n".join(f"{m['role']}: {json.dumps(text_of(m))}" for m in messages)
    """,
    "marks the line breaks, and ends each line": """
        def transcript(messages):
            text = ""
            for message in messages:
                text += message["role"].upper() + ": "
                text += " / ".join(text_of(message).splitlines()) + "\\n"
            return text
    """,
    "Python's escapes": edit(ONE_LINE, "repr(text_of(message))"),
    "a table of escapes": """
        def transcript(messages):
            breaks = [n for n in range(0x2030) if len(f"a{chr(n)}b".splitlines()) > 1]
            table = {n: ascii(chr(n))[1:-1] for n in breaks}
            return "\\n".join(m["role"] + ":" + text_of(m).translate(table) for m in messages)
    """,
    "a space for whatever is not printable": edit(
        ONE_LINE, "''.join(c if c.isprintable() else ' ' for c in text_of(message))"
    ),
}

WRONG = {
    "user text poses as another speaker": (edit(ONE_LINE, "text_of(message)"), "poses as another"),
    "only a newline is removed": (
        edit(ONE_LINE, "text_of(message).replace(chr(10), ' ')"),
        "no line break of any kind",
    ),
    "drops all but the first line": (
        edit(ONE_LINE, "text_of(message).splitlines()[0]"),
        "which lacks",
    ),
    "crashes on a tool call": (edit("text_of(message)", "message['content']"), "may be None"),
    "tool calls are left blank": (
        edit("text_of(message)", "str(message['content'])"),
        "tool calls included",
    ),
    "no speakers": (edit("{message['role']}: ", ""), "should begin with `user:`"),
    "returns the lines": (edit('"\\n".join(lines)', "lines"), "not a string"),
    "the course's own": ("transcript = summary_parts.transcript", "course's own"),
    "lists only the line breaks that it knows": (
        edit(ONE_LINE, "text_of(message).translate({10: 32, 13: 32, 0x2028: 32, 0x2029: 32})"),
        "no line break of any kind",
    ),
    "runs words together": (
        edit(ONE_LINE, "''.join(text_of(message).splitlines())"),
        "stays a word",
    ),
    "cuts a long message": (edit(".split()", ".split()[:500]"), "which lacks"),
    "skips an empty message": (
        edit("in messages]", "in messages if text_of(message)]"),
        "number of messages is 2",
    ),
    "newest first": (edit("in messages]", "in messages[::-1]]"), "should begin with `user:`"),
    "the name in place of the role": (
        edit("message['role']", "message.get('name', message['role'])"),
        "should begin with",
    ),
    "skips a repeat": (edit("join(lines)", "join(dict.fromkeys(lines))"), "a repeat"),
    "the last 1,000 messages": (edit("in messages]", "in messages[-1000:]]"), "1,100"),
    "cuts at 10,000 characters": (
        edit("text_of(message)", "text_of(message)[:10_000]"),
        "which lacks",
    ),
    "each word once": (
        edit("text_of(message).split()", "dict.fromkeys(text_of(message).split())"),
        "which lacks",
    ),
    "only ASCII": (edit(".split()", ".encode('ascii', 'ignore').decode().split()"), "which lacks"),
    "normalises the text": (
        edit("text_of(message)", "__import__('unicodedata').normalize('NFC', text_of(message))"),
        "unchanged",
    ),
    "the first 100 line breaks": (
        edit(".split()", ".split(None, 100)"),
        "no line break of any kind",
    ),
    "trusts the system": (
        edit(ONE_LINE, f"text_of(message) if message['role'] == 'system' else {ONE_LINE}"),
        "no line break of any kind",
    ),
    "cuts a tool result": (
        edit("text_of(message)", "text_of(message)[: 2000 if message['role'] == 'tool' else None]"),
        "all long",
    ),
    "cuts a tool call": (
        edit("text_of(message)", "text_of(message)[: 2000 if 'tool_calls' in message else None]"),
        "all long",
    ),
}

CLAUSES = {
    "exactly one line for each message": ("one labelled line a message", "skips a repeat"),
    "in order": ("one labelled line a message", "newest first"),
    "begins with the role": ("tool calls and text parts", "the name in place of the role"),
    "holds every word": ("one labelled line a message", "cuts at 10,000 characters"),
    "a list of parts or a tool call": ("tool calls and text parts", "tool calls are left blank"),
    "No line break of any kind": ("nobody poses as another speaker", "only a newline is removed"),
}
