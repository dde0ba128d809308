"""Lesson 12: replacing each secret in a text, and nothing else.

The solved `redact` does more than the contract asks. So here the groups of a number are joined by
one space or dash, and no other group of digits stands beside it.
"""

from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, Judge, rule
from autograder.language import N_, _
from solutions.shared import awkward
from solutions.shared.mismatch import contrasted

from . import _secrets as secrets
from ._secrets import card, email, grouped, mobile, nik, tracking_number

PHONES = 101  # each takes `phonenumbers` time, so only just past the round number
_QUOTED = 200  # characters

type _Situation = tuple[str, str, list[str]]  # a kind, a template and the values for it


def cases(random: Random) -> list[Case]:
    situations = [*_ordinary(random), *_awkward(Random(0))]
    texts = [(kind, text.format(*values) if values else text) for kind, text, values in situations]
    return [Case(kind, _describe(text), {"text": text}) for kind, text in texts]


def _describe(text: str) -> str:
    if (size := len(text)) > _QUOTED:
        return _(t"The text has {size:,} characters.")
    return _(t"The text is {text!a}.")


def _ordinary(random: Random) -> list[_Situation]:
    order, parcel = f"SC-{random.randint(10_000, 99_999)}", tracking_number(random)
    amex, address, phone = card(random, "37", 15), email(random), mobile(random, mark="")
    abroad = mobile(random, "+62 ", " ")
    return [
        ("emails", "Write to {}, or to {}.", [email(random), email(random).upper()]),
        ("emails", "It is {}", [f"{mobile(random, mark='')}@example.com"]),
        ("emails", "Or {}", [f"{card(random)}@example.com"]),
        ("inside", "Not {}, but {}.", [address, f"ibu.{address}"]),
        ("inside", "Is it {0} or {1}? It is {0}.", [phone[:-1], phone]),
        ("cards", "A long one: {}", [card(random, length=19)]),
        ("cards", "My card is {}.", [card(random)]),
        ("cards", "Try {} until 12/29, or {}", [grouped(card(random)), grouped(card(random), "-")]),
        ("cards", "Amex: {}", [f"{amex[:4]} {amex[4:10]} {amex[10:]}"]),
        ("niks", "NIK saya {}, istri saya {}.", [nik(random), grouped(nik(random, woman=True))]),
        ("niks", "It passes Luhn too: {}", [nik(random, luhn=True)]),
        ("phones", "WA saya {}.", [mobile(random)]),
        ("phones", "Call {}, or {} after six.", [abroad, mobile(random, mark="")]),
        ("phones", "Office {}, abroad {}.", ["(022) 4204567", "+65 8123 4567"]),
        ("phones", "{}, {}, then {}.", [email(random), card(random), mobile(random)]),
        ("harmless", f"Order {order} cost Rp 1,850,000 on 2027-01-14.\n  Terima kasih ☕ ", []),
        ("harmless", f"Parcel {parcel}, also written {grouped(parcel)}.", []),
        ("harmless", "", []),
    ]


def _awkward(random: Random) -> list[_Situation]:
    """The same for every seed."""
    many, number, parcel = awkward.PAST_A_HUNDRED, card(random), tracking_number(random)
    identity, unusual = nik(random), " | ".join(text.value for text in awkward.TEXTS)
    lengths = [card(random, start, size) for start, size in (("9", 15), ("5", 17), ("2", 18))]
    near_misses = [
        grouped(parcel, "-"),
        card(random, length=14),
        card(random, length=20),
        tracking_number(random, identity[:15], 17),
        tracking_number(random, "3273011413"),  # there is no month 13
    ]
    each_kind, short = [mobile(random), number, email(random)], card(random, "37", 15)
    filler = "The parcel is on its way. " * (awkward.LONG_TEXT // 26)
    return [
        ("emails", "{} {} {}", ["a@x.id", "b@x.id", "c@x.id"]),
        ("emails", "<{}>, or {}", ["zo\xeb_1@kopi-senja.id", f"+6281234567890.{identity}@x.id"]),
        ("emails", " ".join(f"a{n}@x.id" for n in range(many)), []),
        ("cards", "{}, or {}, or else no{}.", lengths),
        ("cards", "Card {0}, again {0}, or {1}", [number, grouped(number)]),
        ("cards", "It starts with zeros: {}", [card(random, "0000")]),
        ("cards", "; or ".join([number] * many), []),
        ("niks", "NIK {0}, again {0} and {1}", [identity, grouped(identity, "-")]),
        ("niks", filler + "NIK {}", [identity]),
        ("inside", "Not {}, but {}.", [short, card(random, short)]),
        ("inside", "Is it {0} or {1}? It is {0}.", ["0812-3456-7890", "0812-3456-789"]),
        ("phones", "{} ☕\r\nkartu {}\nsurel {}\n", each_kind),
        ("phones", "Ibu {}\nAyah {}", ["+44 20 7946 0958", "0812.3456.7890"]),
        ("phones", " or ".join(mobile(random, mark="") for _number in range(PHONES)), []),
        ("phones", filler + "WA {}, kartu {}, surel {}", each_kind),
        ("harmless", "Parcel " + ", and ".join(near_misses), []),
        ("harmless", "Parcel {0}, card {1}, parcel {0}, card {1}", [parcel, number]),
        ("harmless", "Card {}, parcel {}.", [number, tracking_number(random, number, 18)]),
        ("phones", "Room 12 or " * PHONES + "call {}", [mobile(random)]),
        ("emails", "a@x.id", []),
        ("harmless", "Rp 1850000, kode pos 40111, jam 10.30, @kopi, maya@home, [CARD]", []),
        ("harmless", f"\ufeff{unusual}\n", []),
        ("emails", "{} {} {}", [unusual, email(random), unusual]),
    ]


def drive(answer: Any, text: str) -> str:
    result = answer(text)
    if not isinstance(result, str):
        value = brief(result)
        raise WrongResult(_(t"`redact` returned `{value}`, not a string."))
    return result


def _judge(advice: str) -> Judge:
    def right_text(given: Given, seen: str) -> Finding:
        expected = secrets.redacted(given["text"])
        if seen == expected:
            return None
        if seen.split() == expected.split():
            likely = _("Spaces and line breaks stay too.")
        elif len(given["text"]) > _QUOTED:
            likely = _("Replace every secret, however many there are, and keep all the other text.")
        else:
            likely = _(advice)
        got, wanted = contrasted(seen, expected)
        return _(t"It returned {got}; expected {wanted}.") + " " + likely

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
            _judge(
                N_(
                    "Replace every email first, as one may hold a phone or card number. "
                    "The third argument of a pattern's `sub` is a count: leave it out."
                )
            )
        ),
        rule("cards", "cards", if_crash="The two tests take bare digits.")(
            _judge(N_("Test the bare digits of each `LONG_NUMBER` with Luhn, whatever its length."))
        ),
        rule("identity numbers", "niks")(
            _judge(N_("Test the bare digits for a card first, and then for a NIK."))
        ),
        rule("phones", "phones")(
            _judge(
                N_(
                    'Use `PhoneNumberMatcher(text, "ID")`, and replace every match, from any country. '
                    "Each replacement moves the text after it, so work from the last match to the first."
                )
            )
        ),
        rule("one secret inside another", "inside")(
            _judge(
                N_(
                    "`str.replace` also changes a longer secret that holds this one. Replace by position."
                )
            )
        ),
        rule("everything else stays", "harmless", guard=True)(
            _judge(
                N_(
                    "That was no secret. A number that fails both tests goes back as it was written."
                )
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
