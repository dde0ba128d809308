from autograder.known_answers import edit

CUT_OFF = "(openai.LengthFinishReasonError, openai.ContentFilterFinishReasonError)"
SAID = "fact.value.lower() not in text.lower()"
INVENTED = 'raise ValueError(f"the customer did not say {fact.value!r}")'
REFUSED = 'raise ValueError("the model refused, or wrote nothing")'

RIGHT = {
    "create, with the schema written out": """
        def extract_facts(client, text):
            schema = {"name": "facts", "strict": True, "schema": Facts.model_json_schema()}
            [choice] = client.chat.completions.create(
                model=MODEL, messages=[system(EXTRACT_PROMPT), user(text)],
                response_format={"type": "json_schema", "json_schema": schema},
            ).choices
            if choice.finish_reason != "stop" or choice.message.refusal:
                raise ValueError(choice.finish_reason)
            facts = Facts(**json.loads(choice.message.content)).facts
            if all(f.value.strip() and re.search(re.escape(f.value), text, re.I) for f in facts):
                return facts
            raise ValueError("invented")
    """,
    "an error class of its own": """
        class BadReply(ValueError):
            pass

        def extract_facts(client, text):
            try:
                facts = client.chat.completions.parse(
                    model=MODEL, messages=[system(EXTRACT_PROMPT), user(text)],
                    response_format=Facts, max_completion_tokens=500,
                ).choices[0].message.parsed.facts
            except openai.APIError:
                raise
            except Exception as error:
                raise BadReply from error
            values = [fact.value.strip().casefold() for fact in facts]
            if "" in values or any(value not in text.casefold() for value in values):
                raise BadReply
            return list(facts)
    """,
}

WRONG = {
    "another model": (edit("model=MODEL", 'model="mine"'), "`model=MODEL`"),
    "a client of its own": (edit("client.chat", "connect().chat"), "`client` that is passed in"),
    "no prompt": (edit('{"role": "system", "content": EXTRACT_PROMPT},', ""), "one system message"),
    "strips the text": (edit('"content": text', '"content": text.strip()'), "exactly as they are"),
    "asks again": (
        edit(
            REFUSED,
            "client.chat.completions.create(model=MODEL, messages=[user(text)]); raise ValueError",
        ),
        "more than one request",
    ),
    "only true facts": (
        edit("return parsed.facts", "return [f for f in parsed.facts if f.is_true]"),
        "all of the reply's facts",
    ),
    "drops repeats": (
        edit("return parsed.facts", "return list({f.value: f for f in parsed.facts}.values())"),
        "all of the reply's facts",
    ),
    "returns the wrapper": (edit("return parsed.facts", "return parsed"), "list of `Fact`"),
    "no facts is an error": (edit("parsed is None", "not (parsed and parsed.facts)"), "is usable"),
    "a refusal is no facts": (edit(REFUSED, "return []"), "had been read"),
    "does not look for a refusal": (edit(REFUSED, "pass"), "Raise `ValueError`"),
    "forgets the filter": (edit(CUT_OFF, "openai.LengthFinishReasonError"), "Raise `ValueError`"),
    "catches everything": (edit(CUT_OFF, "Exception"), "did not come through"),
    "catches a lost connection": (
        edit(CUT_OFF, f"(*{CUT_OFF}, openai.APIConnectionError)"),
        "did not come through",
    ),
    "trusts the values": (edit(f" or {SAID}", ""), "did not say that"),
    "drops an invented value": (edit(INVENTED, "parsed.facts.remove(fact)"), "the whole reply"),
    "tests only the first fact": (edit("in parsed.facts:", "in parsed.facts[:1]:"), "every fact"),
    "tests only true facts": (edit(SAID, f"fact.is_true and {SAID}"), "every fact"),
    "tests word by word": (
        edit(SAID, "any(w not in text.lower() for w in fact.value.lower().split())"),
        "the whole value",
    ),
    "the value as a pattern": (edit(SAID, "not re.search(fact.value, text, re.I)"), "is usable"),
    "allows a space": (edit("fact.value.strip()", "fact.value"), "A blank value"),
    "capitals matter": (edit(SAID, "fact.value not in text"), "ignore capital letters"),
}

CLAUSES = {
    "Make one request": ("an unusable reply", "asks again"),
    "Send two messages": ("the request", "no prompt"),
    "Return the reply's list": ("a usable reply", "only true facts"),
    "may be empty": ("a usable reply", "no facts is an error"),
    "first four rows": ("an unusable reply", "a refusal is no facts"),
    "is blank": ("an invented value", "allows a space"),
    "does not occur in `text`": ("an invented value", "trusts the values"),
    "Ignore capital letters": ("a usable reply", "capitals matter"),
    "any other error through": ("other errors", "catches everything"),
}
