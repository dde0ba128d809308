from autograder.known_answers import edit


def naming(name):
    return (
        f"import hashlib, re, uuid\ndef user_file(folder, user_id):\n    return folder / ({name})"
    )


RIGHT = {
    "Base32": naming(
        "__import__('base64').b32encode(hashlib.sha1(user_id.encode()).digest()).decode()"
    ),
    "64 bits": naming("hashlib.blake2b(user_id.encode(), digest_size=8).hexdigest()"),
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
    "32 bits of another digest": (
        naming("hashlib.sha3_256(user_id.encode()).hexdigest()[-8:]"),
        "bits",
    ),
    "a readable start and 40 bits": (
        naming(
            "re.sub('[^a-z]', '', user_id)[:40] + hashlib.sha512(user_id.encode()).hexdigest()[:10]"
        ),
        "bits",
    ),
    "a random salt": (
        "SALT = __import__('os').urandom(8)\n"
        + naming("hashlib.md5(SALT + user_id.encode()).hexdigest()"),
        "After a restart",
    ),
    "a safe id stays as it is": (
        naming(
            "user_id if re.fullmatch('[a-z0-9]{9,99}', user_id) "
            "else hashlib.md5(user_id.encode()).hexdigest()"
        ),
        "each would read the other's",
    ),
    "percent signs": (
        naming(
            "__import__('urllib.parse').parse.quote_plus(user_id[:9]) "
            "+ hashlib.md5(user_id.encode()).hexdigest()"
        ),
        "other characters",
    ),
    "a reserved start": (
        naming(
            "re.sub('[^a-z]', '', user_id)[:9] + '.' + hashlib.md5(user_id.encode()).hexdigest()"
        ),
        "reserved on Windows",
    ),
    "the first 1,000 characters": (
        edit("user_id.encode(", "user_id[:1000].encode("),
        "every character",
    ),
    "avoids a file that exists": (
        edit(
            "    return folder",
            "    digest += '-2' * any(folder.glob(digest + '*'))\n    return folder",
        ),
        "Do not look at the disk",
    ),
    "remembers the first folder": (
        edit("-> Path:", "-> Path:\n    folder = vars(user_file).setdefault(user_id, folder)"),
        "folder",
    ),
    "replaces half a character": (edit("surrogatepass", "replace"), "lone surrogate"),
}
CLAUSES = {
    "directly inside `folder`": ("a legal name inside the folder", "the id as it is"),
    "without touching the disk": ("a legal name inside the folder", "makes the folder"),
    "after a restart too": ("the same file every time", "hash()"),
    "Different ids never share a file": ("no two users share a file", "32 bits of another digest"),
    "The name is legal everywhere": ("a legal name inside the folder", "hex, of any length"),
}
