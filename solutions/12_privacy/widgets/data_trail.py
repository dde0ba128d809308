"""Where a customer's secret ends up, and what redacting and forgetting each do about it."""

import copy
import json
import re
from typing import Any

from autograder.language import N_, _, ngettext
from autograder.reporting.colours import BAD, FAINT, GOOD
from memorylab.course_versions import working_version
from memorylab.errors import BadInput
from memorylab.messages import Turn, assistant, user
from memorylab.shop.records import shop_records
from memorylab.widgets.answers import yours_or_ours
from memorylab.widgets.blocks import Text, note
from memorylab.widgets.controls import Live, text_box, tick_box, typed
from memorylab.widgets.figure import Figure
from memorylab.widgets.picture import Picture
from memorylab.widgets.style import shorten
from memorylab.widgets.table import Column, Table

Holdings = dict[str, dict[str, list[str]]]  # by place, then by customer

CARD, NIK = "4111 1111 1111 1111", "3273011405900001"
MAYA_WRITES = f"Please retry with {CARD}"
PLACES = {
    "messages": N_("History"),
    "summaries": N_("Summary"),
    "states": N_("State"),
    "vectors": N_("Vector store"),
    "log": N_("Log"),
}
SAMPLE = (
    "I am Maya Lestari, Jalan Melati 12.\nOrder SC-48213, parcel 8820 4471 9035 6613.\n"
    f"Card {CARD}, NIK 3273015405900001.\nWA 0812-3456-7890 or maya@example.com"
)


def _turns(text: str, secret: str) -> dict[str, Turn]:
    """The model copies Maya's secret into a tool call."""
    arguments = json.dumps({"card": secret}, ensure_ascii=False)
    call = {"name": "retry_payment", "arguments": arguments}
    return {
        "budi": [user(f"Untuk faktur, NIK {NIK}"), assistant("Baik, sudah dicatat.")],
        "maya": [
            user(text),
            {
                "role": "assistant",
                "content": None,
                "tool_calls": [{"id": "call_1", "type": "function", "function": call}],
            },
            {"role": "tool", "tool_call_id": "call_1", "content": "paid"},
            assistant("That went through."),
        ],
    }


def where_it_went() -> Picture:
    return Picture(
        lambda: _draw(_store(_turns(MAYA_WRITES, CARD)), CARD, _("Each was typed once."))
    )


def data_trail(redact_message: Any, forget_user: Any) -> Live:
    """Real stores, filled and emptied by the learner's code, with any message of Maya's."""

    def draw(text: str, secret: str, redact: bool, forget: bool) -> Figure:
        text, secret = typed(text), typed(secret)
        if not secret or secret not in text:
            raise BadInput(_("Copy the secret part of Maya's message into the second box."))
        turns = _turns(text, secret)

        def redacted(answer: Any) -> dict[str, Turn]:
            helper = working_version("redact")
            return {
                user_id: [dict(answer(copy.deepcopy(message), helper)) for message in turn]
                for user_id, turn in turns.items()
            }

        if redact:
            turns = yours_or_ours(redact_message, redacted, "redact_message")
        if forget:
            held = yours_or_ours(forget_user, lambda f: _store(turns, f), "forget_user")
        else:
            held = _store(turns)
        return _draw(held, secret, "" if redact or forget else _("No defence is on."))

    return Live(
        draw,
        text=text_box(_("Maya writes"), MAYA_WRITES, rows=1),
        secret=text_box(_("The secret in it"), CARD, rows=1),
        redact=tick_box(_("Redact before storing")),
        forget=tick_box(_("Forget Maya")),
    )


def redaction_preview(redact: Any) -> Live:
    """A text as it would be stored."""

    def draw(text: str) -> Figure:
        clean = yours_or_ours(redact, lambda answer: str.expandtabs(answer(typed(text))), "redact")
        count = len(re.findall(r"\[(?:EMAIL|CARD|NIK|PHONE)\]", clean))
        headline = _(t"What would be stored, with {count} redacted")
        return Figure(headline, Text(clean, mono=True, data=True))

    return Live(draw, text=text_box(_("Message"), SAMPLE, rows=5))


def _store(turns: dict[str, Turn], forget_user: Any = None) -> Holdings:
    """What the shop holds of each customer, after `forget_user` has been asked to erase Maya."""
    with shop_records() as records:
        records.record("budi", turns["budi"])
        his = records.contents()
        records.record("maya", turns["maya"])
        if forget_user:
            forget_user(records, "maya")
        held = records.contents()
    return {
        place: {
            "maya": [item for item in held[place] if item not in his[place]],
            "budi": [item for item in held[place] if item in his[place]],
        }
        for place in PLACES
    }


def _draw(held: Holdings, secret: str, remark: str) -> Figure:
    secrets = {"maya": secret, "budi": NIK}
    hers, his = (
        sum(_position(wanted, item) >= 0 for place in PLACES for item in held[place][customer])
        for customer, wanted in secrets.items()
    )
    rows = []
    for place, label in PLACES.items():
        cells = [_cells(customer, held[place][customer], s) for customer, s in secrets.items()]
        states, excerpts = zip(*cells, strict=True)
        rows += [[Text(_(label), bold=True), *states], [Text(), *excerpts]]
    headings = _("Maya's secret"), _("Budi's identity number")
    return Figure(
        _(t"Stored copies of Maya's secret: {hers}. Of Budi's: {his}"),
        *([note(remark)] if remark else []),
        Table([Column(), *(Column(heading, rest=0.5) for heading in headings)], rows),
    )


def _position(secret: str, item: str) -> int:
    """Where it is, as typed or as JSON writes it once or twice; or -1."""
    once = json.dumps(secret, ensure_ascii=False)[1:-1]
    return max(map(item.find, (secret, once, json.dumps(once, ensure_ascii=False)[1:-1])))


def _cells(customer: str, items: list[str], secret: str) -> tuple[Text, Text]:
    """What became of the secret, and the part of a record that shows it."""
    exposed = [item[start:] for item in items if (start := _position(secret, item)) >= 0]
    labelled = [
        item[found.start() :] for item in items if (found := re.search(r"\[[A-Z]+\]", item))
    ]
    if count := len(exposed):
        state = Text(ngettext(t"✗ {count} copy", t"✗ {count} copies", count), BAD, bold=True)
    elif not items and customer == "budi":
        state = Text(_("✗ wrongly erased"), BAD, bold=True)
    else:
        state = Text(_("✓ redacted") if items else _("✓ erased"), GOOD, bold=True)
    excerpt = shorten([*exposed, *labelled, ""][0].rstrip('"}'), 40)
    return state, Text(excerpt, FAINT, mono=True, data=True)
