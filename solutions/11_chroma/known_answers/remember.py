from autograder.known_answers import edit

DIGEST = "hashlib.sha256(json.dumps([user_id, text]).encode()).hexdigest()"

RIGHT = {
    "a named UUID, added once": """
        def remember(collection, user_id, text):
            key = str(uuid.uuid5(uuid.NAMESPACE_OID, repr((user_id, text))))
            if not collection.get(key)["ids"]:
                collection.add(key, embed([text])[0].tolist(), {"user_id": user_id, "v": 1}, text)
    """,
    "a digest of the text after the user": edit(
        DIGEST, 'f"{user_id}:{hashlib.md5(text.encode()).hexdigest()}"'
    ),
    "the JSON itself as the id": edit(DIGEST, "json.dumps([user_id, text], ensure_ascii=False)"),
    "the user's length first, and 64 bits": edit(
        DIGEST, 'hashlib.sha1(f"{len(user_id)}:{user_id}{text}".encode()).hexdigest()[:16]'
    ),
}

WRONG = {
    "ids from hash()": (edit(DIGEST, "str(hash((user_id, text)))"), "`hash()` changes"),
    "ids shared between users": (edit("[user_id, text]", "[text]"), "Put the user in the id"),
    "shared, and added": (
        edit("[user_id, text]", "[text]", "upsert", "add"),
        "Put the user in the id",
    ),
    "random ids": (edit(DIGEST, "uuid.uuid4().hex"), "Is the id random"),
    "a counter": (edit(DIGEST, "str(collection.count())"), "or a counter"),
    "the start of the text": (edit("[user_id, text]", "[user_id, text[:40]]"), "the whole text"),
    "parts run together": (edit("json.dumps([user_id, text])", "(user_id + text)"), "read alike"),
    "no owner": (edit('{"user_id": user_id}', '{"user": user_id}'), '"user_id"'),
    "no vector": (edit("embeddings=embed([text]),", ""), "no model of its own"),
    "another text's vector": (
        edit("embed([text])", "embed([user_id + ' said ' + text])"),
        "Embed the text alone",
    ),
    "joined by a line break": (
        edit("json.dumps([user_id, text])", r'"\n".join([user_id, text])'),
        r"Joined by '\n'",
    ),
    "tidies the text": (edit("[user_id, text]", "[user_id, text.lower()]"), "only in case"),
    "names the collection": (
        edit("[user_id, text]", "[collection.name, user_id, text]"),
        "another collection",
    ),
    "normalises both parts": (
        edit(
            "json.dumps([user_id, text])",
            'json.dumps([__import__("unicodedata").normalize("NFC", p) for p in (user_id, text)])',
        ),
        "accent as a separate character",
    ),
    "a short digest": (edit(DIGEST, f'user_id + ":" + {DIGEST}[:8]'), "Keep the whole digest"),
    "a checksum": (
        edit(DIGEST, 'str(__import__("zlib").crc32(json.dumps([user_id, text]).encode()))'),
        "CRC-32",
    ),
    "sorts the parts": (edit("[user_id, text]", "sorted([user_id, text])"), "Keep their order"),
    "a salt for each process": (
        edit(
            "def remember",
            "SALT = uuid.uuid4().hex\ndef remember",
            "[user_id, text]",
            "[SALT, user_id, text]",
        ),
        "after a restart",
    ),
    "a list of what is stored": (
        edit(
            "def remember",
            "DONE = set()\ndef remember",
            "    collection.upsert(",
            "    if record_id in DONE: return\n    DONE.add(record_id)\n    collection.upsert(",
        ),
        "keep no list of your own",
    ),
    "no document": (edit("documents=[text],", ""), "in `documents`"),
    "cuts the document": (edit("documents=[text]", "documents=[text[:10_000]]"), "the whole text"),
    "embeds only the start": (edit("embed([text])", "embed([text[:1000]])"), "all of it"),
    "strips the owner": (edit('"user_id": user_id', '"user_id": user_id.strip()'), "unchanged"),
    "keeps a hundred": (
        edit(
            "    collection.upsert(",
            '    theirs = collection.get(where={"user_id": user_id})["ids"]\n'
            "    if len(theirs) >= 100: collection.delete(theirs[:1])\n    collection.upsert(",
        ),
        "None may be dropped",
    ),
    "a short digest of the user, then a whole one of the text": (
        edit(
            "json.dumps([user_id, text]).encode()).hexdigest()",
            "user_id.encode()).hexdigest()[:8] + hashlib.sha256(text.encode()).hexdigest()",
        ),
        "Keep the whole digest",
    ),
}

CLAUSES = {
    "`text` as its document": ("a whole record", "cuts the document"),
    "the text's vector": ("a whole record", "another text's vector"),
    "in its metadata": ("a whole record", "no owner"),
    "in any process": ("the same id after a restart", "a salt for each process"),
    "any collection": ("the same id after a restart", "names the collection"),
    "again adds nothing": ("no duplicates", "random ids"),
    "A different user": ("different memories stay apart", "ids shared between users"),
    "a different text": ("different memories stay apart", "the start of the text"),
    "whatever characters": ("different memories stay apart", "normalises both parts"),
}
