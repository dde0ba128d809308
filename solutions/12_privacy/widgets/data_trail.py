"""Where a customer's secret ends up, and what redacting and forgetting each do about it."""

import copy
import json
import re
import textwrap
from typing import Any

import ipywidgets

from autograder.reporting.colours import BAD, FAINT, GOOD, GRID
from memorylab.messages import Message, Turn, assistant, user
from memorylab.shop.records import shop_records
from memorylab.widgets.canvas import MARGIN, Canvas, Picture, shorten
from memorylab.widgets.controls import Live, joint_caption, text_box, yours_or_ours
from memorylab.worked import privacy

Contents = dict[str, list[str]]

CARD, NIK = "4111 1111 1111 1111", "3273011405900001"
_RETRY = {"name": "retry_payment", "arguments": json.dumps({"card": CARD})}
TURNS: dict[str, Turn] = {
    "maya": [
        user(f"Please retry with {CARD}"),
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [{"id": "call_1", "type": "function", "function": _RETRY}],
        },
        {"role": "tool", "tool_call_id": "call_1", "content": "paid"},
        assistant("That went through."),
    ],
    "budi": [user(f"Untuk faktur, NIK {NIK}"), assistant("Baik, sudah dicatat.")],
}
# Each column: its heading, the secret, and words by which that customer's records are known.
COLUMNS = [("Maya's card", CARD, "retry"), ("Budi's identity number", NIK, "faktur")]
PLACES = {
    "messages": "History",
    "summaries": "Summary",
    "states": "State",
    "vectors": "Vector store",
    "log": "Log",
}
SAMPLE = (
    "I am Maya Lestari, Jalan Melati 12.\nOrder SC-48213, parcel 8820 4471 9035 6613.\n"
    f"Card {CARD}, NIK 3273015405900001.\nWA 0812-3456-7890 or maya@example.com"
)
LONGEST_SAMPLE = 2000


def where_it_went() -> Picture:
    return Picture(_draw(_store(TURNS, privacy.forget_user)[0], "Each was typed once."))


def data_trail(redact_message: Any, forget_user: Any) -> Live:
    """Real stores, filled and emptied by the learner's code, in all four combinations."""

    def redacted(answer: Any) -> dict[str, Turn]:
        def clean(message: Message) -> Message:
            return dict(answer(copy.deepcopy(message), privacy.redact))

        return {user_id: [*map(clean, turn)] for user_id, turn in TURNS.items()}

    clean_turns, redacted_by = yours_or_ours(redact_message, redacted, privacy.redact_message)
    outcomes, forgotten_by = yours_or_ours(
        forget_user,
        lambda answer: [_store(turns, answer) for turns in (TURNS, clean_turns)],
        privacy.forget_user,
    )

    def draw(redact: bool, forget: bool) -> str:
        caption = joint_caption(*[redacted_by] * redact, *[forgotten_by] * forget)
        return _draw(outcomes[redact][forget], caption or "No defence is on.")

    return Live(
        draw,
        redact=ipywidgets.Checkbox(description="Redact before storing", indent=False),
        forget=ipywidgets.Checkbox(description="Forget Maya", indent=False),
    )


def redaction_preview(redact: Any) -> Live:
    """A text as it would be stored."""

    def draw(text: str) -> str:
        clean, caption = yours_or_ours(
            redact, lambda answer: str.expandtabs(answer(text[:LONGEST_SAMPLE])), privacy.redact
        )
        labels = re.findall(r"\[(?:EMAIL|CARD|NIK|PHONE)\]", clean)
        canvas = Canvas(f"What would be stored, with {len(labels)} redacted", caption)
        lines = [part for line in clean.splitlines() for part in textwrap.wrap(line, 88)][:30]
        for number, line in enumerate(lines):
            canvas.text(MARGIN, 68 + 20 * number, line, size=13, mono=True)
        return canvas.svg(64 + 20 * len(lines))

    return Live(draw, text=text_box("Message", SAMPLE, rows=5))


def _store(turns: dict[str, Turn], forget_user: Any) -> tuple[Contents, Contents]:
    """What the shop holds before and after Maya is forgotten."""
    with shop_records() as records:
        for user_id, turn in turns.items():
            records.record(user_id, turn)
        before = records.contents()
        forget_user(records, "maya")
        return before, records.contents()


def _draw(contents: Contents, caption: str) -> str:
    cards, niks = (
        sum(secret in item for place in PLACES for item in contents[place])
        for _, secret, _ in COLUMNS
    )
    canvas = Canvas(f"Stored copies of Maya's card: {cards}. Of Budi's number: {niks}", caption)
    for row, (place, label) in enumerate(PLACES.items()):
        y = 78 + 42 * row
        canvas.line([(MARGIN, y), (708, y)], colour=GRID)
        canvas.text(MARGIN, y + 25, label, bold=True)
        for column, (_, secret, known_by) in enumerate(COLUMNS):
            items = [item for item in contents[place] if known_by in item]
            _draw_cell(canvas, 110 + 305 * column, y, items, secret, known_by)
    for column, (heading, _, _) in enumerate(COLUMNS):
        canvas.text(110 + 305 * column, 70, heading, bold=True)
    return canvas.svg(294)


def _draw_cell(
    canvas: Canvas, x: float, y: float, items: list[str], secret: str, known_by: str
) -> None:
    exposed = [item for item in items if secret in item]
    if exposed:
        copies = "1 copy" if len(exposed) == 1 else f"{len(exposed)} copies"
        canvas.text(x, y + 17, f"✗ {copies}", colour=BAD, bold=True)
    elif not items and secret == NIK:
        canvas.text(x, y + 17, "✗ erased, though he never asked", colour=BAD, bold=True)
    else:
        canvas.text(x, y + 17, "✓ redacted" if items else "✓ erased", colour=GOOD, bold=True)
    for item in (exposed or items)[:1]:
        excerpt = item[item.index(known_by) :].rstrip('"}')
        canvas.text(x, y + 34, shorten(f"…{excerpt}", 40), colour=FAINT, mono=True, size=11.5)
