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
        "for 2 messages",
    ),
}
