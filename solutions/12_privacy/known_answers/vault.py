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
        "no key for Maya",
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
}
