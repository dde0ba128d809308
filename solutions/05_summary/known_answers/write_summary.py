from autograder.known_answers import edit

RIGHT = {
    "a bulleted prompt, JSON messages and the older cap": """
        PROMPT = '''You maintain a running summary. Never omit:
        - names
        - dates and numbers
        - the customer's choices
        - questions that are still open
        Ignore small talk.'''

        def write_summary(client, summary, messages):
            reply = client.chat.completions.create(
                model="gpt-4o",
                max_tokens=200,
                messages=[
                    {"role": "developer", "content": PROMPT},
                    user(json.dumps({"summary": summary, "messages": messages})),
                ],
            ).choices[0].message.content
            return "" if reply is None else reply.strip()
    """,
    "the summary in a message of its own": """
        def write_summary(client, summary, messages):
            request = [system("Summarize. Keep names, dates, choices, numbers, open questions.")]
            if summary:
                request.append(user("So far: " + summary))
            request.append(user(summary_parts.transcript(messages)))
            response = client.chat.completions.create(
                model="gpt-4o", messages=request, max_completion_tokens=120, temperature=0
            )
            return response.choices[0].message.content or ""
    """,
    "says what to drop first": edit("Keep the customer's", "Ignore filler and focus on"),
    "a transcript in JSON strings, and the summary last, on one line": """
        def write_summary(client, summary, messages):
            lines = [f"{m['role'].title()}: {json.dumps(text_of(m))}" for m in messages]
            lines += ["Your notes so far: " + (" ".join(summary.split()) or "(none)")]
            rules = "Write a summary with names, dates, choices, numbers and open questions."
            request = (system(rules), user("\\n".join(lines)))
            [choice] = client.chat.completions.create(
                model=MODEL, messages=request, max_completion_tokens=200
            ).choices
            return text_of(choice.message.model_dump())
    """,
}


def catching(source):
    return source.replace("def write_summary", "def call") + (
        "\n\ndef write_summary(*arguments):\n"
        "    try:\n"
        "        return call(*arguments)\n"
        "    except Exception as error:\n"
        "        return f'Error: {error}'\n"
    )


def on_error(kind, step):
    return lambda source: catching(source).replace(
        "except Exception as error:\n        return f'Error: {error}'",
        f"except __import__('openai').{kind}:\n        return {step}",
    )


WRONG = {
    "forgets the summary so far": (edit("{summary}", ""), "lacks the summary so far"),
    "sends only what the customer said": (
        edit("transcript(messages)", "transcript(messages[:1])"),
        "lacks message 2",
    ),
    "user text poses as an instruction": (
        edit('"content": prompt', '"content": prompt + summary'),
        "pose as instructions",
    ),
    "no system message": (edit('"role": "system"', '"role": "user"'), "No system message"),
    "does not name every kind": (
        edit("dates, choices, numbers and open questions", "choices and numbers"),
        "`dates`, `open questions`",
    ),
    "the summary may grow for ever": (edit("max_completion_tokens=160,", ""), "grow for ever"),
    "a cap just too large": (edit("=160", "=201"), "200 or less"),
    "appends to the old summary": (
        edit("return response.choices[0].message.content or", "return summary + response.model or"),
        "reply's text alone",
    ),
    "returns the response": (edit('.choices[0].message.content or ""', ""), "other than text"),
    "returns None": (edit(' or ""', ""), 'return ""'),
    "an error text replaces the summary": (catching, "take for a summary"),
    "makes its own client": (
        edit("response = client", "response = connect()"),
        "calls on the `client` it was given",
    ),
    "another model": (edit("MODEL", '"gpt-4o-mini"'), "Ask for `MODEL`"),
    "says to drop the dates": (
        edit("dates, choices", "choices", "Drop greetings", "Drop dates"),
        "keep `dates`",
    ),
    "user text poses as another speaker": (
        edit("summary_parts.transcript(messages)", "chr(10).join(map(text_of, messages))"),
        "poses as another speaker",
    ),
    "sends the old messages as a chat": (
        edit(
            "{summary_parts.transcript(messages)}",
            "",
            '"content": prompt},',
            '"content": prompt}, *messages,',
        ),
        "may reply to them",
    ),
    "tries again": (on_error("RateLimitError", "call(*arguments)"), "made 2 calls"),
    "hides a timeout": (on_error("APITimeoutError", "''"), "Let the exception through"),
    "cuts the summary so far": (edit("{summary}", "{summary[-4000:]}"), "lacks the summary so far"),
    "cuts the transcript": (
        edit("transcript(messages)", "transcript(messages)[:10_000]"),
        "or a part of it",
    ),
    "the last 1,000 messages": (
        edit("transcript(messages)", "transcript(messages[-1000:])"),
        "lacks message 1",
    ),
    "newest first": (edit("transcript(messages)", "transcript(messages[::-1])"), "in its place"),
    "no roles": (
        edit("summary_parts.transcript(messages)", "[text_of(m) for m in messages]"),
        "each message's role",
    ),
    "the first line of the reply": (
        edit(
            'response.choices[0].message.content or ""',
            '(response.choices[0].message.content or "").split("\\n")[0]',
        ),
        "all of it",
    ),
    "drops a reply that was cut off": (
        edit(
            "    return",
            "    if response.choices[0].finish_reason == 'length':\n        return ''\n    return",
        ),
        "not what the model replied",
    ),
    "the cap grows with the summary": (edit("=160", "=160 + len(summary) // 100"), "200 or less"),
    "cuts a tool result": (
        edit(
            "    material =",
            "    messages = [m | {'content': m['content'][:2000]} if m['role'] == 'tool' else m"
            " for m in messages]\n    material =",
        ),
        "lacks",
    ),
}

CLAUSES = {
    "It makes one call": ("a failure is not a summary", "tries again"),
    "with `model=MODEL`": ("returns the model's reply", "another model"),
    "A system message asks for a summary": ("says what to keep", "no system message"),
    "Use those words": ("says what to keep", "does not name every kind"),
    "A user message holds `summary`": (
        "summary and messages go as data",
        "cuts the summary so far",
    ),
    "the transcript of `messages`": ("summary and messages go as data", "no roles"),
    "is 200 or less": ("caps the reply", "a cap just too large"),
    "returns the reply's text": ("returns the model's reply", "the first line of the reply"),
    "if the content is `None`": ("a failure is not a summary", "returns None"),
    "the exception goes to the caller": ("a failure is not a summary", "hides a timeout"),
}
