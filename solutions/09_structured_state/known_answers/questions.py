"""Each answer, found in another way than its key finds it."""

import re

from pydantic import ValidationError

from memorylab.worked.state import CheckoutState

from .. import questions


def q_refused_changes(changes):
    fields = {
        "pay": {"step": "payment"},
        "ask address": {"step": "address"},
        "empty": {"cart": []},
        "give address": {"profile": {"address": "Jl. Braga 12"}},
        "no address": {"profile": {"address": None}},
    }
    state, refused = {"cart": [{"sku": "GAYO", "quantity": 1}]}, []
    for number, change in enumerate(changes, 1):
        changed = state | (fields.get(change) or {"cart": [{"sku": "GAYO", "quantity": change}]})
        try:
            CheckoutState.model_validate(changed)
            state = changed
        except ValidationError:
            refused.append(number)
    return refused


def q_version_and_calls(version):
    read, calls = dict.fromkeys("ABC", version), 0
    for worker in "ABCBCC":
        calls += 1
        version += read[worker] == version
        read[worker] = version
    return [version, calls]


def q_vanishing_phone(order):
    wording = questions.q_vanishing_phone.wording(order=order)
    return re.search(r"\*\*(\w)\.\*\* The retry pairs", wording)[1]
