"""Checkout states for the cases."""

from random import Random

from autograder.checking.exercise import Given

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
