from collections.abc import Callable
from random import Random
from typing import Any

from cryptography.fernet import Fernet, InvalidToken

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule


def cases(random: Random) -> list[Case]:
    texts = [f"Jalan Melati {random.randint(1, 999)}, Bandung", " Café Señja ☕\n", ""]
    return [Case("story", "", {"texts": texts})]


def _outcome(unseal: Callable[..., object], *arguments: object) -> dict[str, str]:
    try:
        return {"returned": repr(unseal(*arguments))}
    except NotImplementedError:
        raise
    except Exception as error:
        return {"raised": type(error).__name__}


def drive(answer: Any, texts: list[str]) -> dict[str, Any]:
    keys: dict[str, bytes] = {}
    vault = answer(keys)
    tokens = [vault.seal("maya", text) for text in texts]
    budis = vault.seal("budi", texts[0])
    if not all(isinstance(token, bytes) for token in [*tokens, budis]):
        raise WrongResult(f"`seal` returned {brief(tokens[0])}, not bytes.")
    if not all(isinstance(key, bytes) for key in keys.values()):
        raise WrongResult(f"`keys` holds {brief(keys)}. Keep each key itself there, as bytes.")
    elsewhere: dict[str, bytes] = {}
    answer(elsewhere).seal("maya", texts[0])
    altered = tokens[0][:40] + (b"B" if tokens[0][40:41] == b"A" else b"A") + tokens[0][41:]
    seen: dict[str, Any] = {
        "keys": {user_id: key.hex() for user_id, key in keys.items()},
        "derived": elsewhere.get("maya") == keys.get("maya"),
        "tokens": [token.hex() for token in tokens],
        "opened": [_outcome(v.unseal, "maya", t) for v in (vault, answer(keys)) for t in tokens],
        "altered": _outcome(vault.unseal, "maya", altered),
        "another user's": _outcome(vault.unseal, "maya", budis),
    }
    keys.pop("maya", None)
    seen["shredded"] = _outcome(vault.unseal, "maya", tokens[0])
    seen["owners"] = list(keys)
    keys["budi"] = Fernet.generate_key()
    replaced = Fernet(keys["budi"])
    seen["old"] = _outcome(vault.unseal, "budi", replaced.encrypt_at_time(b"Bogor", 0))
    seen["new"] = _outcome(lambda: replaced.decrypt(vault.seal("budi", "Bogor")).decode())
    return seen


def _told(outcome: dict[str, str]) -> str:
    return " ".join(outcome.copy().popitem())[:120]


@rule("encrypted under the user's key", weight=2, if_crash="Fernet takes bytes: `text.encode()`.")
def encrypted(given: Given, seen: Any) -> Finding:
    if "maya" not in seen["keys"]:
        return "After `seal`, `keys` has no key for Maya. Store it there, under her id."
    fernet = Fernet(bytes.fromhex(seen["keys"]["maya"]))
    for text, token in zip(given["texts"], seen["tokens"], strict=True):
        try:
            inside = fernet.decrypt(bytes.fromhex(token))
        except InvalidToken:
            return (
                "Maya's key does not open a token sealed for her. "
                "Is it a Fernet token, and is her key made only once?"
            )
        if inside != text.encode():
            return f"The token of {text!r} holds {brief(inside)}. Encrypt the whole text, in UTF-8."
    return None


@rule("a random key for each user")
def own_keys(given: Given, seen: Any) -> Finding:
    if len(set(seen["keys"].values())) != 2:
        return "Maya and Budi need a key each, or destroying hers would destroy his."
    if seen["derived"]:
        return (
            "A second vault made the same key for Maya, so it can never be destroyed. Generate it."
        )
    return None


@rule("opens again", weight=2)
def opens(given: Given, seen: Any) -> Finding:
    for text, outcome in zip(given["texts"] * 2, seen["opened"], strict=True):
        if outcome != {"returned": repr(text)}:
            return (
                f"`unseal` {_told(outcome)}; expected {text!r}. Decrypt with her key, then decode."
            )
    return None


@rule("refuses a bad token")
def refuses(given: Given, seen: Any) -> Finding:
    for kind in ("altered", "another user's"):
        if seen[kind] != {"raised": "InvalidToken"}:
            return f"With a token that is {kind}, `unseal` {_told(seen[kind])}. Let `InvalidToken` through."
    return None


@rule("follows the key service")
def follows(given: Given, seen: Any) -> Finding:
    if seen["new"] != {"returned": "'Bogor'"}:
        return (
            "Other code replaced Budi's key, and `seal` did not use the new one. "
            "Look in `keys` at every call, and keep no copy."
        )
    if seen["old"] != {"returned": "'Bogor'"}:
        return (
            "Other code replaced Budi's key. Given a token that it sealed years ago, "
            f"`unseal` {_told(seen['old'])}; expected 'Bogor'. "
            "Use the key that is in `keys` now, and set no `ttl`."
        )
    return None


@rule("a destroyed key stays destroyed", guard=True)
def shredded(given: Given, seen: Any) -> Finding:
    if "maya" in seen["owners"]:
        return "Maya's key was destroyed, and `unseal` made her a new one. Only `seal` makes keys."
    if seen["shredded"] == {"returned": "None"}:
        return None
    return (
        f"Maya's key was destroyed, and `unseal` {_told(seen['shredded'])}; expected None. "
        "Look in `keys` at every call, and keep no copy."
    )


EXERCISE = Exercise(
    id="vault",
    name="Vault",
    title="A vault with a key for each customer",
    points=2,
    cases=cases,
    drive=drive,
    rules=(encrypted, own_keys, opens, refuses, follows, shredded),
    hints=(
        "In `seal`, put `Fernet.generate_key()` in `self.keys` only if the user is not there yet.",
        "Fernet works on bytes: `text.encode()` on the way in, and `.decode()` on the way out.",
    ),
)
