"""Lesson 09: a model that refuses any state the checkout should never be in."""

import json
from contextlib import suppress
from random import Random
from typing import Any, TypedDict

from pydantic import BaseModel, ValidationError

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, Rule
from autograder.language import _
from solutions.shared import awkward
from solutions.shared.mismatch import mismatch

from ._states import EMPTY_PROFILE, STEPS, full_state, long_cart

DEFAULTS = {"schema_version": 1, "step": "cart", "profile": EMPTY_PROFILE, "cart": []}


class Seen(TypedDict):
    refusal: str | None
    state: dict[str, Any]  # empty if it was refused


def _case(kind: str, call: str, state: Given, mistake: str | None = None) -> Case:
    """With a `mistake`, the state must be refused, and that is what to say if it is not."""
    return Case(kind, call, {"state": state, "mistake": mistake})


def cases(random: Random) -> list[Case]:
    full = full_state(random, "payment")
    return [
        _case("valid", _("A new checkout is `{}`."), {}),
        *(_case("valid", _(t"A full state is at `{s}`."), full | {"step": s}) for s in STEPS),
        *_field_cases(random, full),
        *_extra_key_cases(full),
        *_step_cases(full),
        *_awkward_cases(),
    ]


def _with_item(full: Given, **changes: object) -> Given:
    item = full["cart"][0]
    return full | {"cart": [item, item | {"sku": "V60-filters"} | changes]}


def _field_cases(random: Random, full: Given) -> list[Case]:
    def case(call: str, state: Given, mistake: str | None = None) -> Case:
        return _case("field", call, state, mistake)

    bounds = _("Is the quantity a whole number from 1 to 20?")
    required, wrong_type = _("It has no default."), _("Does the field have the type in the table?")
    as_written = _("Keep that field as it was written for you.")
    steps, first = _("Is it one of the four?"), full | {"step": "cart"}
    return [
        *(case(_(t"A quantity is {n}."), _with_item(full, quantity=n)) for n in (1, 20)),
        *(
            case(_(t"A quantity is {n!r}."), _with_item(full, quantity=n), bounds)
            for n in (0, 21, -random.randint(1, 9), 2.5, 1.000001, "two", None)
        ),
        case(_("An item has no `sku`."), full | {"cart": [{"quantity": 1}]}, required),
        case(_("An item has no quantity."), full | {"cart": [{"sku": "v60"}]}, required),
        *(
            case(_(t"A `sku` is {sku!r}."), _with_item(full, sku=sku), _("It must be a string."))
            for sku in (["v60"], None, 60)
        ),
        *(
            case(_(t"The step is {step!r}."), full | {"step": step}, steps)
            for step in ("shipping", "Payment", "pay", "payments", "done ", "", None)
        ),
        *(
            case(_(t"`schema_version` is {version!r}."), {"schema_version": version}, as_written)
            for version in (2, 0, None)
        ),
        case(_("The profile is None."), first | {"profile": None}, wrong_type),
        case(_("The cart is None."), first | {"cart": None}, wrong_type),
        case(_("The profile is a text."), first | {"profile": "Maya"}, wrong_type),
        case(_("The name is a list."), first | {"profile": {"name": ["Maya"]}}, wrong_type),
        case(_("The cart is one item, in no list."), first | {"cart": full["cart"][0]}, wrong_type),
        case(_("An item is a text."), first | {"cart": ["v60"]}, wrong_type),
        case(_("An item is None."), first | {"cart": [None]}, wrong_type),
    ]


def _extra_key_cases(full: Given) -> list[Case]:
    states = {
        _("The state has a key `discount`."): full | {"discount": 100},
        _("An item has a key `price`."): _with_item(full, price=0),
        _("The profile has a key `vip`."): full | {"profile": full["profile"] | {"vip": 1}},
        _("The state has a key `note`, whose value is None."): {"note": None},
        _("The state has a key `address`, outside the profile."): {"address": "Bogor"},
    }
    mistake = _('Does that model have `extra="forbid"`? Each model needs its own.')
    return [_case("extra", call, state, mistake) for call, state in states.items()]


def _step_cases(full: Given) -> list[Case]:
    no_cart = _("Every step after `cart` needs an item.")
    no_address = _("That step needs an address.")
    found = []

    def add(call: str, state: Given, mistake: str | None = None) -> None:
        found.append(_case("step", call, state, mistake))

    def without(field: str, step: str) -> Given:
        return {key: value for key, value in full.items() if key != field} | {"step": step}

    add(_("The step is `address`, with none given yet."), without("profile", "address"))
    add(_("The step is `cart`, with items and no address."), without("profile", "cart"))
    add(_("The step is `cart`, with an address and no items."), full | {"step": "cart", "cart": []})
    for step in STEPS[1:]:
        at_step = full | {"step": step}
        least = {"profile": EMPTY_PROFILE | {"address": "7"}, "cart": full["cart"][:1]}
        add(_(t"The step is `{step}`, with an address but no name or phone."), at_step | least)
        add(_(t"The step is `{step}`, with an empty cart."), at_step | {"cart": []}, no_cart)
        add(_(t"The step is `{step}`, and `cart` is not given."), without("cart", step), no_cart)
    for step in STEPS[2:]:
        for address in (None, ""):
            state = full | {"step": step, "profile": full["profile"] | {"address": address}}
            add(_(t"The step is `{step}`, and the address is {address!r}."), state, no_address)
        call = _(t"The step is `{step}`, and `profile` is not given.")
        add(call, without("profile", step), no_address)
    return found


def _awkward_cases() -> list[Case]:
    long = awkward.long_text(Random(0))
    skus = ["v60", "v60", "V60", "7", long, *(text.value for text in awkward.TEXTS if text.value)]
    items = [{"sku": sku, "quantity": 1} for sku in skus]
    profile = {"name": " zoe\u0308 o'neil ", "phone": "007", "address": f" {long}\n"}
    cart = long_cart()
    size = len(cart)
    return [
        _case("field", _("The product codes are unusual, and one is repeated."), {"cart": items}),
        _case("field", _("The profile holds unusual texts."), {"profile": profile, "cart": []}),
        _case("field", _(t"The cart has {size:,} items."), {"cart": cart}),
    ]


def drive(answer: Any, state: Given, mistake: str | None) -> Seen:
    if not (isinstance(answer, type) and issubclass(answer, BaseModel)):
        raise WrongResult(
            _("`CheckoutState` should be a class that inherits from pydantic's BaseModel.")
        )
    # A refused field hides the validator, and so would hide that it is not written yet.
    with suppress(ValidationError):
        answer.model_validate_json("{}")
    try:
        validated = answer.model_validate_json(json.dumps(state))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "state"
        return {"refusal": f"{place}: {first['msg']}", "state": {}}
    if not isinstance(validated, answer):
        result = brief(validated)
        raise WrongResult(_(t"Validation gave `{result}`. Does your validator `return self`?"))
    fields = set(answer.model_fields)  # a computed field accepts no key, so it does no harm
    if not state:
        _refuse_shared_defaults(validated, answer.model_validate_json("{}"))
    return {"refusal": None, "state": validated.model_dump(mode="json", include=fields)}


def _refuse_shared_defaults(one: BaseModel, other: BaseModel) -> None:
    for field, value in one:
        can_change = isinstance(value, list) or (
            isinstance(value, BaseModel) and not value.model_config.get("frozen")
        )
        if can_change and value is getattr(other, field, None):
            raise WrongResult(
                _(t"Two new checkouts share one `{field}`. Each needs an empty one of its own.")
            )


def judge(given: Given, seen: Seen) -> Finding:
    refusal = seen["refusal"]
    if mistake := given["mistake"]:
        return None if refusal else _("It was accepted.") + " " + mistake
    if refusal:
        return _(t"That is valid, but it was refused: `{refusal}`.")
    if unknown := seen["state"].keys() - DEFAULTS.keys():
        field = brief(min(unknown))
        return _(t"The state has a field {field}, so it accepts a key that is not in the table.")
    difference = mismatch(seen["state"], DEFAULTS | given["state"], "state")
    advice = _("Keep each value as it is given, and use the table's default for the others.")
    return difference and f"{difference} {advice}"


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
