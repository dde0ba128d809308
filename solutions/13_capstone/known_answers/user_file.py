from autograder.known_answers import edit


def naming(name):
    return (
        f"import hashlib, re, uuid\ndef user_file(folder, user_id):\n    return folder / ({name})"
    )


RIGHT = {
    "a name-based UUID": naming("f'{uuid.uuid5(uuid.NAMESPACE_URL, user_id)}.db'"),
    "a readable start, then a digest": naming(
        "re.sub('[^a-z]', '', user_id)[:20] + '-' + hashlib.blake2s(user_id.encode()).hexdigest()"
    ),
}
WRONG = {
    "the id as it is": (naming("user_id + '.db'"), "used as a path"),
    "cleaned": (naming("'u' + re.sub(r'\\W', '_', user_id)[:100]"), "each would read the other's"),
    "hash()": (naming("f'{hash(user_id)}.db'"), "changes at every restart"),
    "random": (naming("uuid.uuid4().hex"), "two different files"),
    "lower case first": (naming("hashlib.md5(user_id.lower().encode()).hexdigest()"), "its case"),
    "hex, of any length": (naming("'u' + user_id.encode().hex()"), "too long"),
    "hash(), cut short": (naming("f'{hash(user_id) % 10**12}.db'"), "changes at every restart"),
    "eight digits": (naming("hashlib.sha256(user_id.encode()).hexdigest()[:8]"), "has twins"),
    "normalised first": (
        edit("user_id.encode(", "__import__('unicodedata').normalize('NFC', user_id).encode("),
        "every character",
    ),
    "makes the folder": (
        edit("    return folder", "    folder.mkdir(exist_ok=True)\n    return folder"),
        "leave the disk alone",
    ),
}
