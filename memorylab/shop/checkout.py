"""Maya at the checkout: what she says, and the change to the state that a model proposes."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class CheckoutTurn:
    said: str
    proposal: dict[str, Any]  # the fields of the state to replace


def _cart(**bags: int) -> dict[str, Any]:
    return {"cart": [{"sku": beans, "quantity": count} for beans, count in bags.items()]}


_PROFILE = {"name": "Maya", "phone": "0812-555-0148", "address": "Jl. Braga 12, Bandung"}

CHECKOUT = [
    CheckoutTurn("I would like 2 Gayo, please.", _cart(gayo=2)),
    CheckoutTurn("And 1 Toraja. Can I pay by bank transfer later?", _cart(gayo=2, toraja=1)),
    CheckoutTurn("Actually, make that 3 Gayo, and drop the Toraja.", _cart(gayo=3)),
    CheckoutTurn("My office could drink 200 Gayo, ha ha.", _cart(gayo=200)),
    CheckoutTurn("That is everything. Let me pay.", {"step": "payment"}),
    CheckoutTurn("Oh, you need my address first?", {"step": "address"}),
    CheckoutTurn(
        "Maya, Jl. Braga 12, Bandung, 0812-555-0148.", {"step": "payment", "profile": _PROFILE}
    ),
]
