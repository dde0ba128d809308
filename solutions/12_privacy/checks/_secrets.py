"""Made-up personal details, and harmless numbers that resemble them."""

from collections.abc import Callable
from functools import lru_cache
from random import Random

from memorylab.layers.cards import looks_like_nik, passes_luhn
from memorylab.worked.privacy import redact

# For the rules: every notebook of a class is judged on the same texts.
redacted = lru_cache(maxsize=1024)(redact)


def _digits(random: Random, count: int) -> str:
    return "".join(random.choices("0123456789", k=count))


def _draw(make: Callable[[], str], *, luhn: bool, nik: bool) -> str:
    while True:
        digits = make()
        if (passes_luhn(digits), looks_like_nik(digits)) == (luhn, nik):
            return digits


def card(random: Random, start: str = "4", length: int = 16) -> str:
    return _draw(lambda: start + _digits(random, length - len(start)), luhn=True, nik=False)


def nik(random: Random, *, woman: bool = False, luhn: bool = False) -> str:
    born = f"{random.randint(1, 28) + 40 * woman:02}{random.randint(1, 12):02}"
    return _draw(lambda: f"327301{born}9{_digits(random, 5)}", luhn=luhn, nik=True)


def tracking_number(random: Random, start: str = "4", length: int = 16) -> str:
    """Looks like a card, and fails both tests."""
    return _draw(lambda: start + _digits(random, length - len(start)), luhn=False, nik=False)


def grouped(digits: str, mark: str = " ") -> str:
    return mark.join(digits[start : start + 4] for start in range(0, len(digits), 4))


def mobile(random: Random, start: str = "0", mark: str = "-") -> str:
    return mark.join([f"{start}812", _digits(random, 4), _digits(random, 4)])


def email(random: Random) -> str:
    return f"{random.choice(['maya', 'budi.s', 'dewi+kopi'])}{_digits(random, 2)}@example.co.id"


def warm_up() -> None:
    redact("0812-3456-7890 or +65 8123 4567")  # loads those countries' numbering plans
