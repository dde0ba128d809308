from autograder.known_answers import edit

RIGHT = {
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
}
