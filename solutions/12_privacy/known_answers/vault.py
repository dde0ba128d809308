from autograder.known_answers import edit

RIGHT = {
    "setdefault and get": """
        class Vault:
            def __init__(self, keys):
                self.service = keys

            def seal(self, user_id, text):
                key = self.service.setdefault(user_id, Fernet.generate_key())
                return Fernet(key).encrypt(bytes(text, "utf-8"))

            def unseal(self, user_id, token):
                key = self.service.get(user_id)
                return key and str(Fernet(key).decrypt(token), "utf-8")
    """,
    "makes its own random key": "import base64, secrets\n"
    + """
class Vault:
    def __init__(self, keys):
        self.keys = keys

    def seal(self, user_id, text):
        try:
            return Fernet(self.keys[user_id]).encrypt(text.encode())
        except KeyError:
            self.keys[user_id] = base64.urlsafe_b64encode(secrets.token_bytes(32))
            return self.seal(user_id, text)

    def unseal(self, user_id, token):
        try:
            return Fernet(self.keys[user_id]).decrypt(token).decode()
        except KeyError:
            return None
""",
    "remembers ciphers by their key": edit(
        "class Vault:",
        "import functools\ncipher = functools.cache(Fernet)\nclass Vault:",
        "Fernet(self.keys[user_id]).encrypt",
        "cipher(self.keys[user_id]).encrypt",
    ),
}

WRONG = {
    "a new key each time": (
        edit("if user_id not in self.keys:\n            self", "if True:\n            self"),
        "made only once",
    ),
    "one key for all": (
        edit("Fernet.generate_key()", "next(iter(self.keys.values()), Fernet.generate_key())"),
        "a key each",
    ),
    "a key made from the id": (
        edit("Fernet.generate_key()", 'user_id.encode().ljust(43, b"A") + b"="'),
        "never be destroyed",
    ),
    "not encrypted": (
        edit("Fernet(self.keys[user_id]).encrypt(text.encode())", "text.encode()"),
        "Is it a Fernet token",
    ),
    "a private copy of the keys": (
        edit("self.keys = keys", "self.keys = dict(keys)"),
        "no key for this user",
    ),
    "returns bytes": (edit(".decode()", ""), "then decode"),
    "crashes without a key": (edit("return None", "pass"), "expected None"),
    "unseal makes a key": (
        edit("return None", 'return self.seal(user_id, "") and None'),
        "Only `seal` makes keys",
    ),
    "hides tampering": (
        edit(
            "return Fernet(self.keys[user_id]).decrypt(token).decode()",
            "try: return Fernet(self.keys[user_id]).decrypt(token).decode()\n"
            "        except InvalidToken: return None",
        ),
        "Let `InvalidToken` through",
    ),
    "remembers each cipher": (
        edit(
            "Fernet(self.keys[user_id]).encrypt",
            "vars(self).setdefault(user_id, Fernet(self.keys[user_id])).encrypt",
        ),
        "keep no copy",
    ),
    "tokens expire": (edit("decrypt(token)", "decrypt(token, ttl=86400)"), "no `ttl`"),
    "drops a byte order mark": (
        edit(".decode()", '.decode("utf-8-sig")'),
        r"expected '\ufeffHello'",
    ),
    "UTF-16": (
        edit("text.encode()", 'text.encode("utf-16")', ".decode()", '.decode("utf-16")'),
        "in UTF-8",
    ),
    "cuts a long text": (edit("text.encode()", "text[:10_000].encode()"), "the whole text"),
    "strips the id": (
        edit("-> bytes:", "-> bytes:\n        user_id = user_id.strip()"),
        "under the exact id",
    ),
    "remembers what it opened": (
        edit(
            "return Fernet(self.keys[user_id]).decrypt(token).decode()",
            "if (user_id, token) not in vars(self):\n"
            "            vars(self)[user_id, token] = Fernet(self.keys[user_id]).decrypt(token)\n"
            "        return vars(self)[user_id, token].decode()",
        ),
        "present key did not make that token",
    ),
    "one key service for all vaults": (edit("self.keys = keys", "Vault.keys = keys"), "`unseal`"),
    "at most a thousand keys": (
        edit(
            "-> bytes:",
            "-> bytes:\n        if len(self.keys) > 1000: del self.keys[next(iter(self.keys))]",
        ),
        "Leave every other key",
    ),
    "not a Fernet key": (
        edit(
            "Fernet.generate_key()",
            'b"key"',
            "Fernet(self.keys[user_id]).encrypt(text.encode())",
            'b"token"',
        ),
        "does not open the token",
    ),
}

CLAUSES = {
    "which other code also reads and changes": ("follows the key service", "remembers each cipher"),
    "there and nowhere else": ("encrypted under the user's key", "a private copy of the keys"),
    "returns the Fernet token": ("encrypted under the user's key", "not encrypted"),
    "in UTF-8": ("encrypted under the user's key", "UTF-16"),
    "generates a key": ("a random key for each user", "a key made from the id"),
    "`unseal` returns the text": ("opens again", "drops a byte order mark"),
    "however old the token is": ("follows the key service", "tokens expire"),
    "it returns `None`": ("a destroyed key stays destroyed", "crashes without a key"),
    "makes no key": ("a destroyed key stays destroyed", "unseal makes a key"),
    "raises `InvalidToken`": ("refuses a bad token", "hides tampering"),
}
