from autograder.known_answers import edit

RIGHT = {
    "pairs of neighbours": r"""
        def quote_passages(passages):
            ordered, lines = sorted(passages), []
            for before, now in zip(["", *(p.day for p in ordered)], ordered):
                first, *rest = now.text.splitlines() or [""]
                lines += [f"[{now.day}]"] * (now.day != before)
                lines += [f"{now.speaker}: {first}", *("  " + line for line in rest)]
            return "\n".join(lines)
    """,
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
    "drops a repeated text": (
        edit("sorted(passages)", "sorted({p.text: p for p in passages}.values())"),
        "is missing",
    ),
    "a thousand at most": (edit("sorted(passages)", "sorted(passages[:1000])"), "is missing"),
    "cuts a long text": (edit("{indented}", "{indented[:10_000]}"), "text unchanged"),
    "strips the text": (edit("{indented}", "{indented.strip()}"), "text unchanged"),
    "skips an empty text": (
        edit("sorted(passages)", "sorted(p for p in passages if p.text)"),
        "is missing",
    ),
    "sorts the order as text": (
        edit("sorted(passages)", "sorted(passages, key=str)"),
        "Sort the passages",
    ),
    "compares only the month": (
        edit("passage.day != day", "passage.day[:7] != day[:7]"),
        "Write each once",
    ),
    "indents only the customer": (
        edit("{indented}", "{indented if passage.speaker == 'user' else passage.text}"),
        "starts at the margin",
    ),
    "a list of lines": (edit(r'"\n".join(lines)', "lines"), "one string"),
}
CLAUSES = {
    "Return one string": ("each passage with its speaker", "a list of lines"),
    "leave the list unchanged": ("each passage with its speaker", "sorts in place"),
    "oldest first": ("oldest first", "best first"),
    "A date line stands above": ("a date when the day changes", "a date on every line"),
    "as `splitlines` sees them": ("nobody speaks as another", "knows only newlines"),
}
