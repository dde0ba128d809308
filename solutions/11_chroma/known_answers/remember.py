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
}
