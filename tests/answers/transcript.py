from support.answers import edit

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
}
