"""Checkout states for the cases."""

from random import Random

from autograder.checking.exercise import Given
from solutions.shared.awkward import PAST_A_THOUSAND

STEPS = ("cart", "address", "payment", "done")
EMPTY_PROFILE = {"name": None, "phone": None, "address": None}


def full_state(random: Random, step: str) -> Given:
    skus = random.sample(["gayo-250g", "toraja-250g", "kintamani-1kg", "bajawa-250g"], 2)
    return {
        "schema_version": 1,
        "step": step,
        "profile": {
            "name": random.choice(["Maya", "Budi", "Sari"]),
            "phone": f"0812-555-{random.randint(1000, 9999)}",
            "address": f"Jl. Braga {random.randint(1, 99)}, Bandung",
        },
        "cart": [{"sku": sku, "quantity": random.randint(2, 19)} for sku in skus],
    }


def long_cart() -> list[Given]:
    """Every legal quantity, in more items than any round limit allows."""
    return [{"sku": f"s{n}", "quantity": 1 + n % 20} for n in range(PAST_A_THOUSAND)]
