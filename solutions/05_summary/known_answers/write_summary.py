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
}


def catching(source):
    return source.replace("def write_summary", "def call") + (
        "\n\ndef write_summary(*arguments):\n"
        "    try:\n"
        "        return call(*arguments)\n"
        "    except Exception as error:\n"
        "        return f'Error: {error}'\n"
    )


WRONG = {
    "forgets the summary so far": (edit("{summary}", ""), "lacks the summary so far"),
    "sends only what the customer said": (
        edit("transcript(messages)", "transcript(messages[:1])"),
        "lacks message 2 of turn 1",
    ),
    "user text poses as an instruction": (
        edit('"content": prompt', '"content": prompt + summary'),
        "pose as instructions",
    ),
    "no system message": (edit('"role": "system"', '"role": "user"'), "No system message"),
    "does not name every kind": (
        edit("dates, choices, numbers and open questions", "choices and numbers"),
        "dates or open questions",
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
        "keep dates",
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
}
