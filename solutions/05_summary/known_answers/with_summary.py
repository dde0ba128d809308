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
}
