from autograder.known_answers import edit

RIGHT = {
    "collects the places, then cuts once": r"""
        def redact(text):
            spans = [(*match.span(), "[EMAIL]") for match in EMAIL.finditer(text)]
            for match in LONG_NUMBER.finditer(text):
                digits = "".join(filter(str.isdigit, match[0]))
                if passes_luhn(digits) or looks_like_nik(digits):
                    spans.append((*match.span(), "[CARD]" if passes_luhn(digits) else "[NIK]"))
            spans += [(m.start, m.end, "[PHONE]") for m in phonenumbers.PhoneNumberMatcher(text, "ID")]
            clean, done = "", 0
            for start, end, label in sorted(spans, key=lambda span: (span[0], -span[1])):
                if start >= done:
                    clean, done = clean + text[done:start] + label, end
            return clean + text[done:]
    """,
    "phones before cards, built in pieces": r"""
        def redact(text):
            text, pieces, done = EMAIL.sub("[EMAIL]", text), [], 0
            for match in phonenumbers.PhoneNumberMatcher(text, "ID"):
                pieces += [text[done : match.start], "[PHONE]"]
                done = match.end
            text = "".join(pieces) + text[done:]
            for test, label in ((passes_luhn, "[CARD]"), (looks_like_nik, "[NIK]")):
                text = LONG_NUMBER.sub(lambda m: label if test(re.sub("[ -]", "", m[0])) else m[0], text)
            return text
    """,
    "`LONG_NUMBER.sub`, and only spaces and dashes": edit(
        "replace_long_numbers(label", "LONG_NUMBER.sub(label", r'r"\D"', '"[ -]"'
    ),
}

WRONG = {
    "eats every long number": (edit("else match[0]", 'else "[CARD]"'), "That was no secret"),
    "eats order numbers": (
        edit("    return text", r'    return re.sub(r"\d{5}", "[PHONE]", text)'),
        "That was no secret",
    ),
    "loses the spaces": (edit("else match[0]", "else digits"), "as it was written"),
    "only the first email": (edit('"[EMAIL]", text)', '"[EMAIL]", text, count=1)'), "every email"),
    "keeps the dashes": (edit(r'r"\D"', '" "'), "bare digits"),
    "no NIK": (edit("looks_like_nik(digits)", "False"), "then for a NIK"),
    "American phones": (edit('"ID"', '"US"'), '"ID"'),
    "first phone first": (edit("reversed(list(", "list(list("), "last match to the first"),
    "replaces by value": (
        edit(
            'text[: phone.start] + "[PHONE]" + text[phone.end :]',
            'text.replace(phone.raw_string, "[PHONE]")',
        ),
        "Replace by position",
    ),
    "cards before emails": (
        edit(
            'replace_long_numbers(label, EMAIL.sub("[EMAIL]", text))',
            'EMAIL.sub("[EMAIL]", replace_long_numbers(label, text))',
        ),
        "every email first",
    ),
    "no card over 16 digits": (
        edit("if passes_luhn", "if len(digits) <= 16 and passes_luhn"),
        "whatever its length",
    ),
    "a flag passed as the count": (
        edit('"[EMAIL]", text)', '"[EMAIL]", text, re.IGNORECASE)'),
        "is a count",
    ),
    "at most a hundred emails": (edit('"[EMAIL]", text)', '"[EMAIL]", text, 100)'), "however many"),
    "only the start of a long text": (
        edit('Matcher(text, "ID")', 'Matcher(text[:10_000], "ID")'),
        "however many",
    ),
    "gives up after a hundred other numbers": (
        edit('"ID")', '"ID", max_tries=100)'),
        "however many",
    ),
    "normalises the text": (
        edit("    return text", '    return __import__("unicodedata").normalize("NFC", text)'),
        r"cafe\u0301",
    ),
    "asks for a NIK first": (
        edit("if passes_luhn(digits)", "if passes_luhn(digits) and not looks_like_nik(digits)"),
        "for a card first",
    ),
    "any possible phone number": (
        edit('"ID")', '"ID", leniency=phonenumbers.Leniency.POSSIBLE)'),
        "That was no secret",
    ),
    "only the usual card lengths": (
        edit("if passes_luhn", "if len(digits) in (15, 16, 19) and passes_luhn"),
        "whatever its length",
    ),
}

CLAUSES = {
    "A match of `EMAIL`, whole": ("emails", "cards before emails"),
    "that passes Luhn": ("cards", "no card over 16 digits"),
    "Any other `LONG_NUMBER`": ("identity numbers", "asks for a NIK first"),
    "looks like a NIK": ("identity numbers", "no NIK"),
    "that `phonenumbers` finds": ("phones", "American phones"),
    "Everything else stays exactly": ("everything else stays", "loses the spaces"),
    "several secrets of one kind": ("emails", "a flag passed as the count"),
    "at its own position": ("one secret inside another", "replaces by value"),
}
