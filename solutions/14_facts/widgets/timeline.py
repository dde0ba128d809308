"""One customer's facts over time, and the search that finds an old one."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from datetime import date, timedelta
from typing import Any, NamedTuple, get_args

from autograder.language import _, ngettext
from autograder.reporting.colours import BAD, BLUE, FAINT, GREY, GRID, INK
from memorylab.default_model import MODEL
from memorylab.messages import user
from memorylab.model.client import practice_client
from memorylab.shop.facts import Fact, open_facts
from memorylab.widgets.answers import yours_or_ours
from memorylab.widgets.blocks import Text, legend, note
from memorylab.widgets.controls import Live, date_slider, text_box, typed
from memorylab.widgets.drawing import Drawing
from memorylab.widgets.figure import Figure
from memorylab.widgets.picture import Picture
from memorylab.widgets.style import NARROWEST, Fill, shorten
from memorylab.widgets.table import Column, Table
from memorylab.words import terms

MESSAGES = [
    (date(2027, 1, 11), "I live in Bogor and I pay by bank transfer."),
    (date(2027, 1, 25), "My favourite coffee is Gayo."),
    (date(2027, 2, 15), "My sister has moved to Medan."),
    (date(2027, 3, 18), "Forget Bogor, Surabaya from now on."),
    (date(2027, 4, 5), "Gayo is still my favourite."),
    (date(2027, 4, 26), "I prefer Toraja now."),
    (date(2027, 5, 10), "I no longer pay by bank transfer."),
    (date(2027, 5, 20), "Please deliver next Tuesday."),
]
TYPED_ON = [date(2027, month, day) for month in (6, 7, 8) for day in (1, 15)]
FIRST_DAY, LAST_DAY = date(2027, 1, 1), date(2027, 8, 31)
ATTRIBUTES = get_args(Fact.model_fields["attribute"].annotation)

_CURRENT, _ENDED = Fill(BLUE), Fill(GREY, "M0 6l6-6")
_LEFT, _TOP, _LANE, _LETTER = 76, 6, 34, 6.5

type Answer = Callable[..., Any] | None
type Extracted = list[Fact] | ValueError


class Row(NamedTuple):
    attribute: str
    value: str
    start: date
    end: date | None


def draw_search(question: str) -> Figure:
    shared = [sorted(set(terms(question)) & set(terms(text))) for _day, text in MESSAGES]
    best = max(reversed(range(len(MESSAGES))), key=lambda index: len(shared[index]))
    request: Any = [user(MESSAGES[best][1]), user(question)]
    reply = practice_client().chat.completions.create(model=MODEL, messages=request)
    rows = [
        [
            Text(str(index + 1)),
            Text(text, bold=index == best, data=True),
            Text(", ".join(shared[index]) or "–", data=True),
        ]
        for index, (_day, text) in enumerate(MESSAGES)
    ]
    turn, answer = best + 1, reply.choices[0].message.content
    return Figure(
        _(t"For “{question}”, the search sends turn {turn}"),
        Table([*map(Column, (_("turn"), _("Maya says"), _("shared words")))], rows),
        Text(_("The bot answers:"), bold=True),
        Text(answer or "", data=True),
    )


def stale_search(question: str) -> Picture:
    return Picture(lambda: draw_search(question))


class History:
    """Runs each of the four answers on all the messages. The practice model does the reading."""

    def __init__(self, extract: Answer, reconcile: Answer, during: Answer, resolve: Answer) -> None:
        self._extract, self._reconcile = extract, reconcile
        self._during, self._resolve = during, resolve
        self._client = practice_client()
        self._read: dict[str, Extracted] = {}  # so that moving the slider calls no model

    def extracted(self, messages: list[tuple[date, str]]) -> list[Extracted]:
        def read(extract: Any, text: str) -> Extracted:
            try:
                facts = extract(self._client, text)
            except ValueError as error:
                return error
            return [Fact.model_validate(fact, from_attributes=True) for fact in facts]

        if new := [text for _day, text in messages if text not in self._read]:
            self._read |= yours_or_ours(
                self._extract, lambda f: {text: read(f, text) for text in new}, "extract_facts"
            )
        return [self._read[text] for _day, text in messages]

    def resolved(self, extracted: list[Extracted], days: list[date]) -> list[list[Fact]]:
        def dated(resolve: Any, fact: Fact, day: date) -> Fact:
            value = resolve(fact.value, day) if fact.attribute == "delivery_day" else fact.value
            return Fact(attribute=fact.attribute, value=value, is_true=fact.is_true)

        usable = [facts if isinstance(facts, list) else [] for facts in extracted]
        return yours_or_ours(
            self._resolve,
            lambda f: [
                [dated(f, x, day) for x in xs] for xs, day in zip(usable, days, strict=True)
            ],
            "resolve_day",
        )

    def store(
        self, db: sqlite3.Connection, facts: list[list[Fact]], days: list[date]
    ) -> tuple[list[list[str]], list[Row]]:
        """The actions for each message, and the rows at the end."""

        def run(reconcile: Any) -> tuple[list[list[str]], list[Row]]:
            actions = [
                [*map(str, reconcile(db, "maya", list(stated), day, turn))]
                for turn, (stated, day) in enumerate(zip(facts, days, strict=True), 1)
            ]
            stored = db.execute("SELECT attribute, value, valid_from, valid_to FROM facts")
            day_of = date.fromisoformat
            return actions, [Row(a, v, day_of(s), e and day_of(e)) for a, v, s, e in stored]

        return yours_or_ours(self._reconcile, run, "reconcile_facts")

    def true_on(self, db: sqlite3.Connection, day: date) -> list[tuple[str, str, str]]:
        def run(during: Any) -> list[tuple[str, str, str]]:
            found = {name: during(db, "maya", name, day, day) for name in ATTRIBUTES}
            return [(name, str(value), str(turn)) for name in found for value, turn in found[name]]

        return yours_or_ours(self._during, run, "facts_during")


def _chart(rows: list[Row], day: date) -> Drawing:
    bottom = _TOP + _LANE * len(ATTRIBUTES)
    chart = Drawing(bottom + 18)

    def x(when: date) -> float:
        share = (when - FIRST_DAY) / (LAST_DAY + timedelta(1) - FIRST_DAY)
        return _LEFT + (NARROWEST - _LEFT) * min(1, max(0, share))

    months = [_("Jan"), _("Feb"), _("Mar"), _("Apr"), _("May"), _("Jun"), _("Jul"), _("Aug")]
    for month, name in enumerate(months, 1):
        start = FIRST_DAY.replace(month=month)
        chart.line([(x(start), _TOP), (x(start), bottom)], colour=GRID)
        chart.text(x(start) + 3, bottom + 14, name, colour=FAINT)
    for lane, attribute in enumerate(ATTRIBUTES):
        y = _TOP + lane * _LANE + 17
        chart.text(0, y + 10, attribute, data=True)
        for row in (row for row in rows if row.attribute == attribute):
            left, right = x(row.start), x(row.end) - 1 if row.end else NARROWEST
            chart.boxes([(left, y, max(0, right - left), 12)], _ENDED if row.end else _CURRENT)
            if (letters := int((right - left) / _LETTER)) > 2:
                chart.text(left + 1, y - 4, shorten(row.value, letters), data=True)
    chart.line([(x(day), 0), (x(day), bottom + 2)], colour=INK, width=2, dashes="4 2")
    return chart


def _outcome(extracted: Extracted, facts: list[Fact], actions: list[str]) -> Text:
    if isinstance(extracted, ValueError):
        reason = shorten(str(extracted), 80)
        return Text(_(t"Reply not used: “{reason}”"), BAD)
    if not facts:
        return note(_("no facts"))
    pairs = [f"{action} ({fact.value})" for fact, action in zip(facts, actions, strict=False)]
    return Text(shorten(", ".join(pairs), 160), data=True)


def draw_timeline(history: History, day: date, lines: list[str]) -> Figure:
    messages = [*MESSAGES, *zip(TYPED_ON, lines, strict=False)]
    days = [sent for sent, _text in messages]
    extracted = history.extracted(messages)
    facts = history.resolved(extracted, days)
    with closing(open_facts()) as db:
        actions, rows = history.store(db, facts, days)
        true = history.true_on(db, day)

    count = len(true)
    figure = Figure(
        ngettext(t"On {day}, one fact is true", t"On {day}, {count} facts are true", count),
        _chart(rows, day),
        legend((_("current"), _CURRENT), (_("ended"), _ENDED)),
    )
    if true:
        columns = [*map(Column, (_("attribute"), _("value on this day"), _("source turn")))]
        figure.add(Table(columns, [[Text(cell, data=True) for cell in row] for row in true]))
    said = []
    for index, (sent, text) in enumerate(messages):
        ink = INK if sent <= day else FAINT
        cells = [
            str(index + 1),
            str(sent).replace("-", "\N{NON-BREAKING HYPHEN}"),
            shorten(text, 120),
        ]
        outcome = _outcome(extracted[index], facts[index], actions[index])
        said.append([*(Text(cell, ink, data=True) for cell in cells), outcome])
    figure.add(Table([*map(Column, (_("turn"), _("day"), _("Maya says"), _("actions")))], said))
    if len(lines) > (most := len(TYPED_ON)):
        figure.add(note(_(t"Only your first {most} messages fit on the timeline.")))
    return figure


def fact_timeline(
    extract_facts: Answer = None,
    reconcile_facts: Answer = None,
    facts_during: Answer = None,
    resolve_day: Answer = None,
    *,
    day: date = date(2027, 3, 1),
) -> Live:
    """Maya's facts on a chosen day. The course's version stands in for each answer not given."""
    history = History(extract_facts, reconcile_facts, facts_during, resolve_day)

    def draw(day: date, text: str) -> Figure:
        lines = [line.strip() for line in typed(text).splitlines() if line.strip()]
        return draw_timeline(history, day, lines)

    return Live(
        draw,
        day=date_slider(_("Date"), day, FIRST_DAY, LAST_DAY),
        text=text_box(_("New messages"), example=_("One on each line, in English")),
    )
