"""Lesson 12's solved `redact`, which people copy."""

import re
from random import Random

import pytest

from memorylab.layers.cards import looks_like_nik, passes_luhn
from memorylab.worked import privacy
from memorylab.worked.privacy import redact
from support.course import COURSE, exercise_called

secrets = COURSE.module("12_privacy.checks._secrets")

GAPS = [
    *" -._/,\t\n\u00a0\u2007\u2009\u202f\u200b\u3000\u2011\u2013\u2212\u00b7",
    "  ",
    " - ",
    ". ",
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Order SC-1001 5555 5555 5555 4444", "Order SC-1001 [CARD]"),
        ("Order SC-4821 4111 1111 1111 1111", "Order SC-4821 [CARD]"),
        ("4111\u00a01111\u00a01111\u00a01111", "[CARD]"),
        ("4111.1111.1111.1111", "[CARD]"),
        ("3273.0114.0590.0001", "[NIK]"),
        ("NIK 327301 140590 0001", "NIK [NIK]"),
        ("3782.822463.10005", "[CARD]"),
        ("1001 5555 5555 5555 4444 123", "1001 [CARD] 123"),
        ("VISA-5555-5555-5555-4444 12/29", "VISA-[CARD] 12/29"),
        ("0812 3456 7890 5555 5555 5555 4444", "[PHONE] [CARD]"),
        # The first four groups could be a NIK, and the last four a card.
        ("4821 4111 1111 1111 1111", "[CARD]"),
    ],
)
def test_a_secret_is_found_beside_a_number_and_with_any_separator(text, expected):
    assert redact(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Orders SC-1001 SC-4821 SC-48213 cost Rp 1.850.000 on 05.01.2027.",
        "Bags 4111, 1111, 1111, 1111.",
        "Parcel 8820.4471.9035.6613",
    ],
)
def test_other_numbers_stay(text):
    assert redact(text) == text


def draw_secret(random):
    digits, label = random.choice(
        [(secrets.card(random, random.choice("45")), "[CARD]"), (secrets.nik(random), "[NIK]")]
    )
    return re.findall("....", digits), label


def written(random, groups):
    return groups[0] + "".join(random.choice(GAPS) + group for group in groups[1:])


def test_an_order_number_beside_a_secret_always_stays():
    random = Random(1)
    for _ in range(1000):
        groups, label = draw_secret(random)
        order = f"SC-{random.randint(1000, random.choice([9999, 99_999]))}"
        text = random.choice([f"Order {order} {{}}.", f"{{}} {order}"])
        assert redact(text.format(written(random, groups))) == text.format(label)


def test_no_digit_of_a_secret_survives_among_other_numbers():
    random, exact = Random(2), 0
    for _ in range(1000):
        groups, label = draw_secret(random)
        before, after = (
            [str(n) for n in random.sample(range(1000, 10_000), random.randint(0, 2))]
            for _ in range(2)
        )
        text = " ".join([*before, written(random, groups), *after])
        left, right = re.fullmatch(r"([\d ]*)\[.+\]([\d ]*)", redact(text)).groups()
        assert " ".join([*before, ""]).startswith(left), text
        assert " ".join(["", *after]).endswith(right), text

        run = [*before, *groups, *after]
        readings = ["".join(run[start : start + 4]) for start in range(len(run) - 3)]
        if sum(passes_luhn(digits) or looks_like_nik(digits) for digits in readings) == 1:
            assert redact(text) == " ".join([*before, label, *after])
            exact += 1
    assert exact > 500


def test_the_check_asks_no_more_than_plain_sub_with_spaces_and_dashes(monkeypatch):
    texts = [
        case.given["text"]
        for seed in range(100)
        for case in exercise_called("redact").cases(Random(seed))
    ]
    expected = [redact(text) for text in texts]
    plain = r"(?<!\d)(?:\d{15,19}|\d{4}(?:[ -]\d{4}){3}|\d{4}[ -]\d{6}[ -]\d{5})(?!\d)"
    monkeypatch.setattr(privacy, "replace_long_numbers", re.compile(plain).sub)
    assert [redact(text) for text in texts] == expected
