from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from memorylab.worked.privacy import redact

from . import _secrets as secrets
from ._secrets import card, email, grouped, mobile, nik


def cases(random: Random) -> list[Case]:
    order, parcel = f"SC-{random.randint(10_000, 99_999)}", secrets.tracking_number(random)
    amex, address, phone = card(random, "37", 15), email(random), mobile(random, mark="")
    situations = [
        ("emails", "Write to {}, or to {}.", [email(random), email(random).upper()]),
        ("emails", "It is {}", [f"{mobile(random, mark='')}@example.com"]),
        ("emails", "Or {}", [f"{card(random)}@example.com"]),
        ("inside", "Not {}, but {}.", [address, f"ibu.{address}"]),
        ("inside", "Is it {0} or {1}? It is {0}.", [phone[:-1], phone]),
        ("cards", "A long one: {}", [card(random, length=19)]),
        ("cards", "My card is {}.", [card(random)]),
        ("cards", "Try {} 12/29 or {}", [grouped(card(random)), grouped(card(random), "-")]),
        ("cards", "Amex: {}", [f"{amex[:4]} {amex[4:10]} {amex[10:]}"]),
        ("niks", "NIK saya {}, istri saya {}.", [nik(random), grouped(nik(random, woman=True))]),
        ("niks", "It passes Luhn too: {}", [nik(random, luhn=True)]),
        ("phones", "WA saya {}.", [mobile(random)]),
        (
            "phones",
            "Call {}, or {} after six.",
            [mobile(random, "+62 ", " "), mobile(random, mark="")],
        ),
        ("phones", "Office {}, abroad {}.", ["(022) 4204567", "+65 8123 4567"]),
        ("phones", "{}, {}, then {}.", [email(random), card(random), mobile(random)]),
        ("harmless", f"Order {order} cost Rp 1,850,000 on 2027-01-14.\n  Terima kasih ☕ ", []),
        ("harmless", f"Parcel {parcel}, also written {grouped(parcel)}.", []),
        ("harmless", "", []),
    ]
    texts = [(kind, text.format(*values)) for kind, text, values in situations]
    return [Case(kind, f"For {text!r}:", {"text": text}) for kind, text in texts]


def drive(answer: Any, text: str) -> str:
    result = answer(text)
    if not isinstance(result, str):
        raise WrongResult(f"`redact` returned {brief(result)}, not a string.")
    return result


def _judge(advice: str) -> Any:
    def right_text(given: Given, seen: Any) -> Finding:
        expected = redact(given["text"])
        if seen == expected:
            return None
        likely = "Spaces and line breaks stay too." if seen.split() == expected.split() else advice
        return f"It returned {seen[:200]!r}; expected {expected!r}. {likely}"

    return right_text


EXERCISE = Exercise(
    id="redact",
    name="redact",
    title="Redact a text",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        rule("emails", "emails")(
            _judge("Replace every email first, as one may hold a phone or card number.")
        ),
        rule("cards", "cards", if_crash="The two tests take bare digits.")(
            _judge("Test the bare digits of each `LONG_NUMBER` with Luhn, whatever its length.")
        ),
        rule("identity numbers", "niks")(
            _judge("Test the bare digits for a card first, and then for a NIK.")
        ),
        rule("phones", "phones")(
            _judge(
                'Use `PhoneNumberMatcher(text, "ID")`, and replace every match, from any country. '
                "Each replacement moves the text after it, so work from the last match to the first."
            )
        ),
        rule("one secret inside another", "inside")(
            _judge(
                "`str.replace` also changes a longer secret that holds this one. Replace by position."
            )
        ),
        rule("everything else stays", "harmless", guard=True)(
            _judge(
                "That was no secret. A number that fails both tests goes back as it was written."
            )
        ),
    ),
    hints=(
        "Make three passes: emails, then long numbers, then phones.",
        "Give `LONG_NUMBER.sub` a function like `describe`. To keep a number, return `match[0]`.",
        "Put the phone matches in a list, and cut each one out by `start` and `end`, last first.",
    ),
    off_limits=("memorylab.worked.privacy:redact",),
    warm_up=secrets.warm_up,
)
