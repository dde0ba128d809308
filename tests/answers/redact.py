from support.answers import edit

RIGHT = {
    "replaces by value": r"""
        def redact(text):
            for email in EMAIL.findall(text):
                text = text.replace(email, "[EMAIL]")
            for number in LONG_NUMBER.findall(text):
                digits = "".join(filter(str.isdigit, number))
                if passes_luhn(digits) or looks_like_nik(digits):
                    text = text.replace(number, "[CARD]" if passes_luhn(digits) else "[NIK]")
            for match in phonenumbers.PhoneNumberMatcher(text, "ID"):
                text = text.replace(match.raw_string, "[PHONE]")
            return text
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
}
