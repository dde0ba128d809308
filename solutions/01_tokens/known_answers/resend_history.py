from autograder.known_answers import edit

RIGHT = {
    "an iterator, and a client with options": """
        from itertools import chain

        def ask(client, history, question):
            completions = client.with_options(timeout=30).chat.completions
            response = completions.create(model=MODEL, messages=chain(history, [user(question)]))
            [choice] = response.model_dump()["choices"]
            history[len(history):] = user(question), assistant(choice["message"]["content"] or "")
            return history[-1]["content"]
    """,
    "appends, and undoes it on failure": """
        def ask(client, history, question):
            history.append({"role": "user", "content": question})
            try:
                response = client.chat.completions.create(model="gpt-4o", messages=history)
            except Exception:
                history.pop()
                raise
            history.append({"role": "assistant", "content": response.choices[0].message.content})
            return history[-1]["content"]
    """,
    "stores the API's own dict": """
        def ask(client, history, question):
            turn = [user(question)]
            message = client.chat.completions.create(
                model="gpt-4o", messages=history + turn, max_completion_tokens=60
            ).choices[0].message
            history += [*turn, message.model_dump(exclude_none=True)]
            return message.content
    """,
}
WRONG = {
    "sends only the question": (edit("*history, ", ""), "sees only what you send"),
    "forgets the reply": (edit(", assistant(reply)", ""), "what it said too"),
    "rebinds the list": (edit("history.extend(", "history = history + ("), "makes a new list"),
    "returns the response": (edit("return reply", "return response"), "choices[0]"),
    "records before the call": (
        edit(
            "    response =",
            "    history.append(user(question))\n    response =",
            "[*history, user(question)]",
            "history",
            "user(question), assistant",
            "assistant",
        ),
        "only after the reply has arrived",
    ),
    "another model": (edit("MODEL", '"gpt-4o-mini"'), "Ask for `MODEL`"),
    "only the last ten": (edit("*history,", "*history[-10:],"), "the whole history"),
    "undoes only a refusal": (
        RIGHT["appends, and undoes it on failure"].replace(
            "Exception", "__import__('openai').BadRequestError"
        ),
        "network is down",
    ),
    "undoes the first equal question": (
        RIGHT["appends, and undoes it on failure"].replace("pop()", "remove(history[-1])"),
        "The history changed",
    ),
    "rebuilds each message": (
        edit("*history,", "*({'role': m['role'], 'content': m['content']} for m in history),"),
        "has lost its",
    ),
    "sends the newest 2,000": (edit("*history,", "*history[-2000:],"), "the whole history"),
    "stores the newest 1,000": (
        edit("    return reply", "    del history[:-1000]\n    return reply"),
        "Keep all that was there",
    ),
    "skips messages with no text": (
        edit("*history,", "*(m for m in history if m['content']),"),
        "It lacks",
    ),
    "instructions first": (
        edit("*history,", "*sorted(history, key=lambda m: m['role'] != 'system'),"),
        "wrong order",
    ),
    "strips the question": (
        edit("    response =", "    question = question.strip()\n    response ="),
        "Keep it exactly",
    ),
    "strips the reply": (edit("message.content", "message.content.strip()"), "is not the reply"),
    "cuts the stored reply": (
        edit("assistant(reply)", "assistant(reply[:4000])"),
        "cut off after 4,000",
    ),
    "skips an empty reply": (
        edit("    history.extend", "    if reply: history.extend"),
        "history's length",
    ),
    "skips a question that is last already": (
        edit(
            "[*history, user(question)]",
            "history if history[-1:] == [user(question)] else [*history, user(question)]",
        ),
        "repeated",
    ),
    "tries again when the API is busy": (
        """
        import openai

        def ask(client, history, question):
            request = {"model": MODEL, "messages": [*history, user(question)]}
            try:
                response = client.chat.completions.create(**request)
            except openai.RateLimitError:
                response = client.chat.completions.create(**request)
            history += [user(question), assistant(response.choices[0].message.content)]
            return history[-1]["content"]
        """,
        "2 times",
    ),
    "undoes only the API's errors": (
        RIGHT["appends, and undoes it on failure"].replace(
            "Exception", "__import__('openai').OpenAIError"
        ),
        "TimeoutError",
    ),
    "swallows the error": (
        RIGHT["appends, and undoes it on failure"].replace("raise", "return 'Sorry.'"),
        "swallowed",
    ),
    "appends both as one item": (
        edit("history.extend", "history.append"),
        "`extend`, not `append`",
    ),
    "extends with one message": (
        edit(
            "history.extend([user(question), assistant(reply)])", "history.extend(user(question))"
        ),
        "in place of `append`",
    ),
}
CLAUSES = {
    "Call the model once": ("a failed call records nothing", "tries again when the API is busy"),
    "with `model=MODEL`": ("sends the history, then the question", "another model"),
    "sending the messages of `history`": (
        "sends the history, then the question",
        "rebuilds each message",
    ),
    "Add the question and the reply to `history` itself": (
        "records both messages",
        "rebinds the list",
    ),
    "Return the reply's text": ("returns the reply's text", "strips the reply"),
    "If the call raises an error, let it": ("a failed call records nothing", "swallows the error"),
    "leave `history` as it was": ("a failed call records nothing", "records before the call"),
}
