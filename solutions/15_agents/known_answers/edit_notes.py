from autograder.known_answers import edit

TOO_LARGE = 'raise ValueError(f"The notes would have {size} tokens. The limit is {max_tokens}.")'
RIGHT = {
    "splits": """
        def edit_notes(notes, old, new, max_tokens):
            if old:
                pieces = notes.split(old)
                if len(pieces) != 2:
                    raise ValueError("Name a text that is there once.")
                notes = new.join(pieces)
            else:
                notes += "\\n" * bool(notes) + new
            if text_tokens(notes) <= max_tokens:
                return notes
            raise ValueError(f"Too large: {text_tokens(notes)}/{max_tokens}")
    """,
    "finds from both ends": edit(
        "notes.count(old) == 1", "notes.find(old) == notes.rfind(old) >= 0"
    ),
}
WRONG = {
    "starts with a line break": (edit(" if notes else new", ""), "change nothing else"),
    "strips": (edit("replace(old, new)", "replace(old, new).strip()"), "change nothing else"),
    "skips a repeated line": (
        edit(
            "    if not old:",
            "    if not old and new in notes:\n        return notes\n    if not old:",
        ),
        "change nothing else",
    ),
    "replaces every match": (edit("== 1", ">= 1"), "exact matches for `old` is 2"),
    "accepts no match": (edit("== 1", "<= 1"), "exact matches for `old` is 0"),
    "ignores case": (
        edit("notes.count(old) == 1", "notes.lower().count(old.lower()) == 1"),
        "this edit is allowed",
    ),
    "cuts to fit": (edit(TOO_LARGE, "return edited[:max_tokens]"), "cut nothing"),
    "refuses the limit itself": (edit("> max_tokens", ">= max_tokens"), "exactly the limit"),
    "measures the old notes": (edit("text_tokens(edited)", "text_tokens(notes)"), "after the edit"),
    "no numbers": (edit(TOO_LARGE, 'raise ValueError("Too long.")'), "both numbers"),
    "limits only additions": (edit("if size >", "if not old and size >"), "after the edit"),
}
CLAUSES = {
    "If `old` is empty": ("adds a line", "starts with a line break"),
    "Otherwise replace": ("replaces a text", "strips"),
    "exactly once": ("refuses an unclear edit", "replaces every match"),
    "more than `max_tokens`": ("stays within the limit", "cuts to fit"),
    "both numbers": ("stays within the limit", "no numbers"),
}
