"""Lesson 12: a vault that keeps each customer's key in the key service, and nowhere else."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any, Literal, TypedDict

from cryptography.fernet import Fernet, InvalidToken

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, Judge, rule
from autograder.checking.sequences import sequence_case
from autograder.language import _
from solutions.shared import awkward
from solutions.shared.mismatch import contrasted, escaped

_STEPS_DESCRIBED = 6

type _Topic = Literal["encrypted", "own keys", "opens", "refuses", "follows", "destroyed"]


class Step(TypedDict):
    # "seal", "unseal" or "alter" calls the vault. "destroy" and "replace" are other code, which
    # also seals the text after "replace". "elsewhere" seals in a vault with another key service.
    does: str
    user: str
    text: str
    token: int  # the number under which its token is kept, or was; a lost one skips the step
    vault: int  # which of two vaults on the one key service


class Call(TypedDict):
    keys: dict[str, str | None]  # those that changed, in hex; None if it is gone
    token: str  # in hex
    text: str | None  # what `unseal` returned, if it is a text
    outcome: str  # of `unseal`: the error's name, or else the result as Python writes it
    raised: bool


def _step(does: str, user: str, token: int = 0, text: str = "", vault: int = 0) -> Step:
    return {"does": does, "user": user, "text": text, "token": token, "vault": vault}


def _describe(steps: list[Step]) -> str:
    if (count := len(steps)) > _STEPS_DESCRIBED:
        return _(t"There are {count} steps.")
    return " ".join(f"({n}) {_describe_step(step)}" for n, step in enumerate(steps, 1))


def _describe_step(step: Step) -> str:
    user, text, token = escaped(step["user"]), escaped(step["text"]), step["token"]
    name = "AB"[step["vault"]]
    match step["does"]:
        case "seal":
            return _(t"Vault {name} seals {text} for {user}, as token {token}.")
        case "unseal":
            return _(t"Vault {name} unseals token {token} for {user}.")
        case "alter":
            return _(t"Vault {name} unseals an altered copy of token {token} for {user}.")
        case "destroy":
            return _(t"Other code destroys the key of {user}.")
        case "replace":
            return _(t"Other code gives {user} a new key. Token {token} is an old one of that key.")
    return _(t"A vault with other `keys` seals a text for {user}.")


def cases(random: Random) -> list[Case]:
    texts = [f"Jalan Melati {random.randint(1, 999)}, Bandung", " Café Señja ☕\n", ""]
    story = [
        *(_step("seal", "maya", n, text) for n, text in enumerate(texts, 1)),
        _step("seal", "budi", 4, texts[0]),
        _step("elsewhere", "maya"),
        *(_step("unseal", "maya", n, vault=vault) for vault in (0, 1) for n in (1, 2, 3)),
        _step("unseal", "budi", 4),
        *(_step("alter", "maya", n) for n in (1, 2, 3)),
        _step("unseal", "maya", 4),
        _step("destroy", "maya"),
        _step("unseal", "maya", 1),
        _step("alter", "maya", 1),
        _step("replace", "budi", 5, "Bogor"),
        _step("seal", "budi", 6, texts[0]),
        _step("unseal", "budi", 5),
        _step("unseal", "budi", 4),
        _step("seal", "maya", 7, texts[0]),
        _step("unseal", "maya", 7),
        _step("unseal", "maya", 1),
    ]
    unusual = [*(text.value for text in awkward.TEXTS), "a\0", awkward.long_text(Random(0))]
    sealed = [_step("seal", "maya", n, text) for n, text in enumerate(unusual, 1)]
    opened = [_step("unseal", "maya", step["token"]) for step in sealed]
    return [
        sequence_case("story", story, _describe, others=0),
        sequence_case("mixed", _mixed_steps(random), _describe, others=0),
        sequence_case("texts", sealed + opened, _describe, others=0),
        sequence_case("ids", _near_ids(), _describe, others=0),
        Case(
            "ids",
            _("The key service already holds more than a thousand keys."),
            {"steps": [sealed[1], opened[1]], "others": awkward.PAST_A_THOUSAND},
        ),
    ]


def _mixed_steps(random: Random) -> list[Step]:
    steps: list[Step] = []
    for number in range(1, 41):
        does = random.choices(["seal", "unseal", "destroy", "replace"], [3, 5, 1, 1])[0]
        made = [step["token"] for step in steps if step["does"] in ("seal", "replace")]
        token = random.choice(made[-4:] or [0]) if does == "unseal" else number
        user, text = random.choice(["maya", "budi"]), random.choice(["Bogor", "Medan"])
        steps.append(_step(does, user, token, text, random.randrange(2)))
    return steps


def _near_ids() -> list[Step]:
    steps = []
    for number, pair in enumerate(awkward.NEAR_IDS):
        (one, other), token = pair.value, 2 * number + 1
        steps += [
            _step("seal", one, token, "Bogor"),
            _step("unseal", other, token),
            _step("seal", other, token + 1, "Medan"),
            _step("unseal", other, token + 1),
            _step("destroy", one),
            _step("unseal", one, token + 1),
        ]
    return steps


def drive(answer: Any, steps: list[Step], others: int) -> list[Call]:
    keys = dict.fromkeys(map("customer{}".format, range(others)), Fernet.generate_key())
    vaults, tokens, calls = [answer(keys), answer(keys)], dict[int, bytes](), []
    for step in steps:
        does, user, number, vault = step["does"], step["user"], step["token"], vaults[step["vault"]]
        call: Call = {"keys": {}, "token": "", "text": None, "outcome": "", "raised": False}
        watched, before = keys, dict(keys)
        if does == "seal":
            tokens[number] = _sealed(vault, user, step["text"])
            call["token"] = tokens[number].hex()
        elif does == "elsewhere":
            watched, before = {}, {}
            _sealed(answer(watched), user, step["text"])
        elif does == "destroy":
            keys.pop(user, None)
        elif does == "replace":
            keys[user] = Fernet.generate_key()
            tokens[number] = Fernet(keys[user]).encrypt_at_time(step["text"].encode(), 0)
        elif number in tokens:
            token = _altered(tokens[number], number) if does == "alter" else tokens[number]
            _unseal(vault, user, token, call)
        call["keys"] = _changes(before, watched)
        calls.append(call)
    return calls


def _sealed(vault: Any, user: str, text: str) -> bytes:
    token = vault.seal(user, text)
    if not isinstance(token, bytes):
        result = brief(token)
        raise WrongResult(_(t"`seal` returned `{result}`, not bytes."))
    return token


def _altered(token: bytes, way: int) -> bytes:
    flipped = token[:40] + (b"B" if token[40:41] == b"A" else b"A") + token[41:]
    return (b"", flipped, token[:-9])[way % 3]


def _unseal(vault: Any, user: str, token: bytes, call: Call) -> None:
    try:
        result = vault.unseal(user, token)
    except NotImplementedError:
        raise
    except Exception as error:
        name = "InvalidToken" if isinstance(error, InvalidToken) else type(error).__name__
        call["outcome"], call["raised"] = name, True
    else:
        call["outcome"], call["text"] = brief(result), result if isinstance(result, str) else None


def _changes(before: dict[str, bytes], keys: dict[str, bytes]) -> dict[str, str | None]:
    new = {user: key for user, key in keys.items() if user not in before or before[user] != key}
    if not all(isinstance(key, bytes) for key in new.values()):
        found = brief(new)
        raise WrongResult(_(t"`keys` holds `{found}`. Keep each key itself there, as bytes."))
    changes: dict[str, str | None] = dict.fromkeys(before.keys() - keys.keys())
    return changes | {str(user): key.hex() for user, key in new.items()}


def _faults(steps: list[Step], calls: list[Call]) -> Iterator[tuple[int, _Topic, str]]:
    """Each disagreement with a model of the contract: its step's number, topic and message."""
    keys: dict[str, str | None] = {}
    used: dict[str | None, str] = {}  # every key so far, and whose it was
    opens: dict[str, dict[int, str]] = {}  # for each user with a key, the texts of their tokens
    made, changed_outside = set[int](), set[str]()
    for number, (step, call) in enumerate(zip(steps, calls, strict=False), 1):
        does, user, token = step["does"], step["user"], step["token"]
        found: list[tuple[_Topic, str | None]] = []
        if does in ("destroy", "replace"):
            opens.pop(user, None)
            changed_outside.add(user)
        if does in ("seal", "elsewhere"):
            found.append(("own keys", _reused_key(user, call, used)))
        if does == "seal":
            outside = user in changed_outside
            fault = _wrong_seal(step, call, keys.get(user), outside)
            found.append(("follows" if outside else "encrypted", fault))
        if does in ("seal", "replace"):
            opens.setdefault(user, {})[token] = step["text"]
            made.add(token)
        elif does in ("unseal", "alter") and token in made:
            found.append(_wrong_unseal(step, call, opens.get(user), user in changed_outside))
        if does != "elsewhere":
            keys |= call["keys"]
        used |= {key: owner for owner, key in call["keys"].items() if key}
        yield from ((number, topic, fault) for topic, fault in found if fault)


def _reused_key(user: str, call: Call, used: dict[str | None, str]) -> str | None:
    owner = used.get(call["keys"].get(user))
    if owner is None:
        return None
    if owner == user:
        return _(
            "It made a key that this user had before, so it can never be destroyed. Generate it."
        )
    return _("Two users got the same key. They need a key each, so that one can be destroyed.")


def _wrong_seal(step: Step, call: Call, old_key: str | None, changed_outside: bool) -> str | None:
    user, changes = step["user"], call["keys"]
    key, no_copy = changes.get(user, old_key), _("Look in `keys` at every call, and keep no copy.")
    if key is None:
        likely = no_copy if changed_outside else _("Store it there, under the exact id.")
        return _("After `seal`, `keys` has no key for this user.") + " " + likely
    if old_key not in (None, key):
        return _("`seal` replaced the user's key, so older tokens are lost. Is it made only once?")
    if others := changes.keys() - {user}:
        other = brief(min(others))
        return _(t"`seal` also changed `keys[{other}]`. Leave every other key as it is.")
    with suppress(InvalidToken, ValueError):
        inside = Fernet(bytes.fromhex(key)).decrypt(bytes.fromhex(call["token"]))
        if inside == step["text"].encode():
            return None
        got, wanted = contrasted(inside.decode(errors="replace"), step["text"])
        return _(t"The token holds {got}; expected {wanted}. Encrypt the whole text, in UTF-8.")
    likely = no_copy if changed_outside else _("Is it a Fernet token, made with that key?")
    return _("The user's key in `keys` does not open the token.") + " " + likely


def _wrong_unseal(
    step: Step, call: Call, opens: dict[int, str] | None, changed_outside: bool
) -> tuple[_Topic, str | None]:
    outcome, no_copy = call["outcome"], _("Look in `keys` at every call, and keep no copy.")
    did = (
        _(t"`unseal` raised {outcome}.") if call["raised"] else _(t"`unseal` returned `{outcome}`.")
    )
    if call["keys"]:
        return "destroyed", _("`unseal` changed `keys`. Only `seal` makes keys.")
    if opens is None:
        fault = _("This user has no key, so expected None.")
        return "destroyed", None if outcome == "None" else f"{did} {fault} {no_copy}"
    if step["does"] == "alter" or step["token"] not in opens:
        fault = _("The user's present key did not make that token. Let `InvalidToken` through.")
        return "refuses", None if outcome == "InvalidToken" else f"{did} {fault}"
    text = opens[step["token"]]
    if call["text"] == text:
        return "opens", None
    if call["text"] is None:
        wanted = brief(text)
        did += " " + _(t"Expected {wanted}.")
    else:
        got, wanted = contrasted(call["text"], text)
        did = _(t"`unseal` returned {got}; expected {wanted}.")
    if changed_outside:
        return "follows", did + " " + _("Use the key that is in `keys` now, and set no `ttl`.")
    return "opens", did + " " + _("Decrypt with the user's key, then decode as plain UTF-8.")


def _about(topic: _Topic) -> Judge:
    def judge(given: Given, seen: list[Call]) -> Finding:
        for number, found, fault in _faults(given["steps"], seen):
            if found == topic:
                return _(t"Step {number} went wrong.") + " " + fault
        return None

    return judge


EXERCISE = Exercise(
    id="vault",
    name="Vault",
    title="A vault with a key for each customer",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        rule(
            "encrypted under the user's key",
            "story",
            "mixed",
            "texts",
            "ids",
            weight=2,
            if_crash="Fernet takes bytes: `text.encode()`.",
        )(_about("encrypted")),
        rule("a random key for each user", "story", "mixed", "ids")(_about("own keys")),
        rule("opens again", "story", "mixed", "texts", "ids", weight=2)(_about("opens")),
        rule("refuses a bad token", "story", "mixed")(_about("refuses")),
        rule("follows the key service", "story", "mixed")(_about("follows")),
        rule("a destroyed key stays destroyed", "story", "mixed", "ids", guard=True)(
            _about("destroyed")
        ),
    ),
    hints=(
        "In `seal`, put `Fernet.generate_key()` in `self.keys` only if the user is not there yet.",
        "Fernet works on bytes: `text.encode()` on the way in, and `.decode()` on the way out.",
    ),
)
