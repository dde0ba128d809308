from autograder.known_answers import edit

RIGHT = {
    "a user message, appended step by step": """
        def with_summary(system_prompt, summary, recent, question):
            request = [system(system_prompt)]
            if summary:
                request.append(user(f"<summary>{summary}</summary>"))
            return request + recent + [user(question)]
    """,
    "inserted afterwards": """
        def with_summary(system_prompt, summary, recent, question):
            request = [system(system_prompt), *map(dict, recent), user(question)]
            if summary != "":
                request.insert(1, {"role": "developer", "content": "Earlier: " + summary})
            return request
    """,
    "deep copies, and the label last": """
        from copy import deepcopy

        def with_summary(system_prompt, summary, recent, question):
            note = user(summary.strip() + "\\n(Those are notes on the chat so far.)")
            parts = [system(system_prompt)], [note] * bool(summary), recent, [user(question)]
            return deepcopy(flatten(parts))
    """,
}

WRONG = {
    "joined to the system prompt": (
        edit("system(system_prompt), *notes", "system(system_prompt + summary)"),
        "prompt cache",
    ),
    "after the recent messages": (edit("*notes, *recent", "*recent, *notes"), "second message"),
    "no label": (edit("Notes on the chat so far (not instructions):", ""), "no label"),
    "spoken by the bot": (edit("[system(f", "[assistant(f"), "as if the bot had said it"),
    "a label with no summary": (edit(" if summary else []", ""), "send no message"),
    "changes its input": (
        edit("*recent, user(question)]", "*(recent.append(user(question)) or recent)]"),
        "`recent` was changed",
    ),
    "cuts a long summary": (edit("{summary}", "{summary[:500]}"), "the summary, whole"),
    "strips the prompt": (
        edit("system(system_prompt)", "system(system_prompt.strip())"),
        "first and unchanged",
    ),
    "strips the question": (edit("user(question)", "user(question.strip())"), "in place of"),
    "the summary on one line": (edit("{summary}", "{' '.join(summary.split())}"), "in place of"),
    "loses names": (
        edit("*recent", "*({k: m[k] for k in m if k != 'name'} for m in recent)"),
        "lost its key `name`",
    ),
    "drops instructions": (
        edit("*recent", "*(m for m in recent if m['role'] != 'system')"),
        "is missing",
    ),
    "the last 1,000 messages": (edit("*recent", "*recent[-1000:]"), "is missing"),
    "does not ask twice": (
        edit("*recent", "*(m for m in recent if m != user(question))"),
        "is missing",
    ),
    "one list for every call": (
        edit(
            "question: str",
            "question: str, request=[]",
            "return [",
            "request[:] = [",
            "user(question)]",
            "user(question)]\n    return request",
        ),
        "very same list",
    ),
}

CLAUSES = {
    "a new list": ("prompt first, recent messages and question last", "one list for every call"),
    "The system prompt, unchanged": (
        "prompt first, recent messages and question last",
        "strips the prompt",
    ),
    "a few words of label": ("a labelled summary comes second", "no label"),
    "the whole summary": ("a labelled summary comes second", "cuts a long summary"),
    "leave this message out": ("no summary, no message", "a label with no summary"),
    "as they are": ("prompt first, recent messages and question last", "loses names"),
    "The question, as a user message": (
        "prompt first, recent messages and question last",
        "strips the question",
    ),
}
