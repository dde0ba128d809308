from autograder.known_answers import edit

RIGHT = {
    "grouped by day": r"""
        from itertools import groupby

        def quote_passages(passages):
            text = ""
            for day, group in groupby(sorted(passages, key=lambda p: p.order), lambda p: p.day):
                text += f"[{day}]\n" if day else ""
                for passage in group:
                    text += passage.speaker + ": " + "\n  ".join(passage.text.splitlines()) + "\n"
            return text
    """,
    "textwrap": r"""
        import textwrap

        def quote_passages(passages):
            lines = []
            for _, day, speaker, text in sorted(passages):
                if day and f"[{day}]" not in lines:
                    lines.append(f"[{day}]")
                lines.append(textwrap.indent(f"{speaker}: {text}", "  ").lstrip())
            return "\n".join(lines)
    """,
}
INDENTING = '"  ".join(passage.text.splitlines(keepends=True))'
WRONG = {
    "best first": (edit("sorted(passages)", "passages"), "cannot tell an update"),
    "by day alone": (
        edit("sorted(passages)", "sorted(passages, key=lambda p: p.day)"),
        "Sort the passages",
    ),
    "a date on every line": (edit("passage.day != day", "passage.day"), "Write each once"),
    "no speaker": (edit("{passage.speaker}: ", ""), "each passage with its speaker"),
    "a line poses as the assistant": (edit(INDENTING, "passage.text"), "starts at the margin"),
    "knows only newlines": (edit(INDENTING, r'passage.text.replace("\n", "\n  ")'), "line breaks"),
    "sorts in place": (edit("sorted(passages)", "passages.sort() or passages"), "list was changed"),
    "knows only newlines and returns": (
        edit(INDENTING, r'"\n  ".join(__import__("re").split("\r\n|\r|\n", passage.text))'),
        "line breaks",
    ),
    "drops blank lines": (
        edit(INDENTING, r'"\n  ".join(filter(None, passage.text.splitlines()))'),
        "Keep every line",
    ),
    "strips each line": (
        edit(INDENTING, r'"\n  ".join(map(str.strip, passage.text.splitlines()))'),
        "add two spaces",
    ),
}
