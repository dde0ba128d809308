from autograder.known_answers import edit

START = "    if value.lower() not in days_later:"

RIGHT = {
    "modular arithmetic": """
        def resolve_day(value, said_on):
            match value.casefold().split(" "):
                case ["today"]:
                    return str(said_on)
                case ["tomorrow"]:
                    return str(said_on + timedelta(1))
                case ["next", name] if name in WEEKDAYS:
                    return str(said_on + timedelta((WEEKDAYS.index(name) - said_on.weekday() - 1) % 7 + 1))
            return value
    """,
    "a pattern, and walks forward": """
        def resolve_day(value, said_on):
            found = re.fullmatch(rf"today|tomorrow|next ({'|'.join(WEEKDAYS)})", value.strip().lower())
            if not found:
                return value
            day = said_on + timedelta(found[0] != "today")
            while found[1] and WEEKDAYS[day.weekday()] != found[1]:
                day += timedelta(1)
            return day.strftime("%Y-%m-%d")
    """,
}


def first(line):
    return edit(START, f"    {line}\n{START}")


WRONG = {
    "counts from the real today": (edit("(said_on + t", "(date.today() + t"), "from `said_on`"),
    "zero days on the same weekday": (edit("range(1, 8)", "range(7)"), "7 days later"),
    "always next week": (
        edit('"] = days', '"] = 7 - said_on.weekday() + WEEKDAYS.index(weekday)'),
        "first such weekday",
    ),
    "Monday is 1": (edit("said_on.weekday()", "said_on.isoweekday()"), "first such weekday"),
    "only some capitals": (
        first("if value[:2].isupper(): return value"),
        "in small letters",
    ),
    "returns small letters": (edit("return value", "return value.lower()"), "exactly as it came"),
    "strips other values": (edit("return value", "return value.strip()"), "exactly as it came"),
    "finds a phrase inside": (
        first("value = next((p for p in days_later if p in value.lower()), value)"),
        "nine phrases",
    ),
    "a weekday alone": (
        first('days_later |= {p.removeprefix("next "): n for p, n in days_later.items()}'),
        "nine phrases",
    ),
    "any word after next": (
        first('if value.startswith("next "): WEEKDAYS.index(value[5:].lower())'),
        "any text",
    ),
    "returns a date": (edit(".isoformat()", ""), "use `isoformat()`"),
    "None for other values": (edit("return value", "return None"), "names no day"),
    "adds to the day of the month": (
        edit("said_on + timedelta(days=", "said_on.replace(day=said_on.day + "),
        "end of a month",
    ),
}

CLAUSES = {
    "as text": ("today and tomorrow", "returns a date"),
    '`"today"` is `said_on`': ("today and tomorrow", "counts from the real today"),
    "1 to 7 days later": ("the next weekday", "zero days on the same weekday"),
    "Ignore capital letters": ("capital letters", "only some capitals"),
    "the whole of `value`": ("other values stay", "finds a phrase inside"),
    "return it unchanged": ("other values stay", "returns small letters"),
}
