"""Two workers change one record, in an order that the learner chooses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from autograder.language import N_, _
from autograder.reporting.colours import BLUE
from memorylab.widgets.blocks import Text, note
from memorylab.widgets.controls import Live, choice, slider
from memorylab.widgets.figure import Figure
from memorylab.widgets.style import HATCHED, Fill
from memorylab.widgets.table import Column, Table

_WORKERS = {"A": Fill(BLUE), "B": HATCHED}


@dataclass
class Record:
    items: tuple[str, ...]
    version: int = 1

    def write(self, items: tuple[str, ...]) -> None:
        self.items, self.version = items, self.version + 1


# Each design is a generator that stops after every step, so that another worker can cut in.
def _write_back(record: Record, item: str) -> Iterator[str]:
    copy, version = record.items, record.version
    yield _(t"reads version {version}")
    yield _(t"adds {item} to its copy")
    record.write((*copy, item))
    yield _("writes its copy back")


def _one_step(record: Record, item: str) -> Iterator[str]:
    yield _("gets ready")
    yield _(t"turns {item} into JSON")
    record.write((*record.items, item))
    yield _("asks the store to append it")


def _if_unchanged(record: Record, item: str) -> Iterator[str]:
    while True:
        copy, version = record.items, record.version
        yield _(t"reads version {version}")
        yield _(t"adds {item} to its copy")
        if record.version == version:
            record.write((*copy, item))
            yield _(t"saves, as it is still version {version}")
            return
        version = record.version
        yield _(t"is refused: it is now version {version}")


Design = Callable[[Record, str], Iterator[str]]
_SUBJECTS: dict[str, tuple[tuple[str, str, str], dict[Design, str]]] = {
    "history": (
        (N_("greeting"), N_("question"), N_("photo")),
        {_write_back: N_("read, add, write back"), _one_step: N_("append in one step")},
    ),
    "state": (
        (N_("cart"), N_("address"), N_("phone")),
        {_write_back: N_("read, change, write back"), _if_unchanged: N_("save only if unchanged")},
    ),
}


def draw_race(design: Design, items: tuple[str, ...], head_start: int) -> Figure:
    record = Record(items[:1])
    first = (("A", step) for step in design(record, items[1]))
    second = (("B", step) for step in design(record, items[2]))
    rows, seen = [], record.version
    for worker, step in chain(islice(first, head_start), second, first):
        lanes = [Text(step, key=fill) if w == worker else Text() for w, fill in _WORKERS.items()]
        stored = Text(", ".join(record.items), bold=record.version != seen)
        seen = record.version
        rows.append([*lanes, note(f"v{seen}"), stored])

    headline = _("✓ Both changes are kept")
    if lost := next((item for item in items if item not in record.items), None):
        headline = _(t"✗ The {lost} is lost, and nobody sees an error")
    headings = [_("Worker A"), _("Worker B"), "", _("In the store")]
    return Figure(headline, note(_("Time runs downwards.")), Table([*map(Column, headings)], rows))


def two_writers(subject: str = "history") -> Live:
    """A race over a "history" or a "state"."""
    items, designs = _SUBJECTS[subject]
    return Live(
        lambda design, head_start: draw_race(design, tuple(map(_, items)), head_start),
        design=choice(_("Design"), [(_(label), design) for design, label in designs.items()]),
        head_start=slider(_("B starts after step"), 1, 0, 3),
    )
