"""Lesson 09: a model that refuses any state the checkout should never be in."""

import json
from random import Random
from typing import Any

from pydantic import BaseModel, ValidationError

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Given, Rule

from ._states import EMPTY_PROFILE, STEPS, full_state

DEFAULTS = {"schema_version": 1, "step": "cart", "profile": EMPTY_PROFILE, "cart": []}


def cases(random: Random) -> list[Case]:
    full = full_state(random, "payment")
    item = full["cart"][0]

    def valid(kind: str, call: str, state: Given) -> Case:
        return Case(kind, call, {"state": state, "cause": None})

    def invalid(kind: str, call: str, cause: str, **changes: object) -> Case:
        return Case(kind, call, {"state": full | changes, "cause": cause})

    def with_item(**changes: object) -> list[Given]:
        return [item, item | {"sku": "V60-filters"} | changes]

    def with_address(address: str | None) -> Given:
        return {**full["profile"], "address": address}

    bounds = "Is the quantity a whole number from 1 to 20?"
    extra = 'Does that model have `extra="forbid"`? Each model needs its own.'
    no_cart, no_address = "Every step after `cart` needs an item.", "That step needs an address."
    return [
        valid("valid", "A new checkout is `{}`.", {}),
        *(valid("valid", f"A full state is at `{s}`.", full | {"step": s}) for s in STEPS),
        *(
            valid("field", f"A quantity is {n}.", full | {"cart": with_item(quantity=n)})
            for n in (1, 20)
        ),
        *(
            invalid("field", f"A quantity is {n!r}.", bounds, cart=with_item(quantity=n))
            for n in (0, 21, -random.randint(1, 9), 2.5, "two", None)
        ),
        invalid("field", "An item has no `sku`.", "It has no default.", cart=[{"quantity": 1}]),
        invalid("field", "An item has no quantity.", "It has no default.", cart=[{"sku": "v60"}]),
        invalid("field", "A `sku` is a list.", "It must be a string.", cart=with_item(sku=["v60"])),
        invalid("field", "The step is `shipping`.", "Is it one of the four?", step="shipping"),
        *(
            invalid(
                "field",
                f"The {field} is None.",
                "Is that in its type?",
                step="cart",
                **{field: None},
            )
            for field in ("profile", "cart")
        ),
        invalid("extra", "The state has a key `discount`.", extra, discount=100),
        invalid("extra", "An item has a key `price`.", extra, cart=with_item(price=0)),
        invalid(
            "extra",
            "The profile has a key `vip`.",
            extra,
            profile=with_address("Bogor") | {"vip": 1},
        ),
        valid(
            "step",
            "The step is `address`, with none given yet.",
            {"step": "address", "cart": [item]},
        ),
        *(
            valid(
                "step",
                f"The step is `{step}`, with an address but no name or phone.",
                full | {"step": step, "profile": EMPTY_PROFILE | {"address": "Bogor"}},
            )
            for step in STEPS[2:]
        ),
        *(
            invalid("step", f"The step is `{s}`, with an empty cart.", no_cart, step=s, cart=[])
            for s in STEPS[1:]
        ),
        *(
            invalid(
                "step",
                f"The step is `{step}`, and the address is {address!r}.",
                no_address,
                step=step,
                profile=with_address(address),
            )
            for step in STEPS[2:]
            for address in (None, "")
        ),
    ]


def drive(answer: Any, state: Given, cause: str | None) -> Given:
    if not (isinstance(answer, type) and issubclass(answer, BaseModel)):
        raise WrongResult(
            "`CheckoutState` should be a class that inherits from pydantic's BaseModel."
        )
    try:
        validated = answer.model_validate_json(json.dumps(state))
    except ValidationError as error:
        first = error.errors()[0]
        return {"refusal": f"{'.'.join(map(str, first['loc'])) or 'state'}: {first['msg']}"}
    if not isinstance(validated, answer):
        raise WrongResult(f"Validation gave {brief(validated)}. Does your validator `return self`?")
    return {"state": validated.model_dump(mode="json")}


def judge(given: Given, seen: Any) -> str | None:
    if given["cause"]:
        return None if "refusal" in seen else f"It was accepted. {given['cause']}"
    if "refusal" in seen:
        return f"That is valid, but it was refused ({seen['refusal']})."
    for field, expected in (DEFAULTS | given["state"]).items():
        if (found := seen["state"].get(field)) != expected:
            return f"Its `{field}` came out as {brief(found)}; expected {brief(expected)}."
    return None


EXERCISE = Exercise(
    id="checkout_state",
    name="CheckoutState",
    title="A validated state",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        Rule("valid states load", judge, ("valid",)),
        Rule("each field is checked", judge, ("field",)),
        Rule("no unknown keys", judge, ("extra",), guard=True),
        Rule(
            "each step has what it needs",
            judge,
            ("step",),
            if_crash="Raise ValueError in a validator: pydantic makes that a ValidationError.",
        ),
    ),
    hints=(
        "Write a small model for an item first. `Field(ge=1, le=20)` bounds a number, and "
        "`Literal[...]` lists the allowed steps.",
        '`extra="forbid"` belongs to one model only, so the item\'s model needs it too.',
        'A rule that spans fields goes in a `@model_validator(mode="after")` method. Raise '
        "ValueError for a missing cart or address, and end with `return self`.",
    ),
    off_limits=("memorylab.worked.state:CheckoutState.step_has_what_it_needs",),
)
