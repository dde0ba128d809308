from autograder.known_answers import edit

DUMP = "json.dumps(chosen, ensure_ascii=False)"
PICK = 'for name in needed[state["step"]]}'

RIGHT = {
    "field by field": """
        def state_message(state):
            step, note = state["step"], {"step": state["step"]}
            if step in ("cart", "payment"):
                note["cart"] = state["cart"]
            if step in ("address", "done"):
                note["name"] = state["profile"]["name"]
            if step in ("address", "payment"):
                note["address"] = state["profile"]["address"]
            return {"role": "system", "content": json.dumps(note, indent=2)}
    """,
    "compact and sorted": edit(DUMP, 'json.dumps(chosen, separators=",:", sort_keys=True)'),
}

WRONG = {
    "the whole state": (edit(DUMP, "json.dumps(fields)"), "also holds `phone`"),
    "removes what it knows": (
        edit(
            PICK,
            f'{PICK} | {{k: v for k, v in state["profile"].items() '
            'if k not in ("name", "phone", "address")}',
        ),
        "lets every new field through",
    ),
    "leaves out what is empty": (
        edit(PICK, f"{PICK[:-1]} if fields[name]}}"),
        "even when it is empty",
    ),
    "Python's repr": (edit(DUMP, "str(chosen)"), "not a JSON object"),
    "writes JSON by hand": (
        edit(
            DUMP,
            """json.dumps(chosen | {"address": "@"}).replace("@", fields["address"])"""
            ' if state["step"] == "payment" else json.dumps(chosen)',
        ),
        "quotes and all",
    ),
    "changes the state": (
        edit('state["profile"] | state', 'state; state |= state["profile"]'),
        "has been changed",
    ),
    "a user message": (edit("system(json", 'dict(role="user", content=json'), "system message"),
    "the profile hides the cart": (
        edit('state["profile"] | state', 'state | state["profile"]'),
        "top level of the state",
    ),
    "leaves out an empty string": (
        edit(PICK, f"{PICK[:-1]} if fields[name] != ''}}"),
        "empty strings",
    ),
    "cuts long text": (
        edit("name: fields[name]", "name: fields[name] and fields[name][:200]"),
        "just as it is",
    ),
}
