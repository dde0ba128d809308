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
    "takes keys out of a full note": """
        def state_message(state):
            note = {key: state["profile"][key] for key in ("name", "address")}
            note.update(step=state["step"], cart=state["cart"])
            unused = {"cart": "name address", "address": "cart", "payment": "name", "done": "cart address"}
            for key in unused[state["step"]].split():
                del note[key]
            return system(json.dumps(note, indent=8))
    """,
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
    "the first thousand items": (
        edit(
            'state["profile"] | state', 'state["profile"] | state | {"cart": state["cart"][:1000]}'
        ),
        "`len(cart)` is 1000",
    ),
    "normalises the text": (
        edit(DUMP, f'__import__("unicodedata").normalize("NFC", {DUMP})'),
        r"cafe\u0301",
    ),
    "the profile hides the step": (
        edit(
            "name: fields[name]",
            'name: state["profile"].get(name, state.get(name)) if name == "step" else fields[name]',
        ),
        "`step` is 'done'",
    ),
    "keys that start alike": (
        edit(PICK, 'for name in fields if name.startswith(tuple(needed[state["step"]]))}'),
        "also holds `name_on_card`",
    ),
    "no role": (edit("system(json", "dict(content=json"), "The role is None"),
}

CLAUSES = {
    "Return a system message": ("what the step needs", "a user message"),
    "one JSON object": ("what the step needs", "Python's repr"),
    "exactly these keys": ("nothing else", "the whole state"),
    "the others from the top level": ("what the step needs", "the profile hides the cart"),
    "even if it is empty": ("what the step needs", "leaves out what is empty"),
    "Values can hold any text": ("text stays text", "writes JSON by hand"),
    "may gain fields of any name": ("nothing else", "removes what it knows"),
    "Leave `state` unchanged": ("what the step needs", "changes the state"),
}
