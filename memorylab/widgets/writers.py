"""Two workers change one record, in an order that the learner chooses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from autograder.reporting.colours import BLUE, FAINT, GRID, ORANGE
from memorylab.widgets.canvas import MARGIN, WIDTH, Canvas, Fill
from memorylab.widgets.controls import Live, choice, slider

_MOST_STEPS = 9
_STEP_HEIGHT = 24
_LANES = {"A": (MARGIN, Fill(BLUE)), "B": (244, Fill(ORANGE, "M0 6l6-6"))}
_STORE_LEFT = 490


@dataclass
class Record:
    items: tuple[str, ...]
    version: int = 1

    def write(self, items: tuple[str, ...]) -> None:
        self.items, self.version = items, self.version + 1


# Each design is a generator that stops after every step, so that another worker can cut in.
def _write_back(record: Record, item: str) -> Iterator[str]:
    copy = record.items
    yield f"reads version {record.version}"
    yield f"adds {item} to its copy"
    record.write((*copy, item))
    yield "writes its copy back"


def _one_step(record: Record, item: str) -> Iterator[str]:
    yield "gets ready"
    yield f"turns {item} into JSON"
    record.write((*record.items, item))
    yield "asks the store to append it"


def _if_unchanged(record: Record, item: str) -> Iterator[str]:
    while True:
        copy, version = record.items, record.version
        yield f"reads version {version}"
        yield f"adds {item} to its copy"
        if record.version == version:
            record.write((*copy, item))
            yield f"saves, as it is still version {version}"
            return
        yield f"is refused: it is now version {record.version}"


Design = Callable[[Record, str], Iterator[str]]
_SUBJECTS: dict[str, tuple[tuple[str, str, str], dict[str, Design]]] = {
    "history": (
        ("greeting", "question", "photo"),
        {"read, add, write back": _write_back, "append in one step": _one_step},
    ),
    "state": (
        ("cart", "address", "phone"),
        {"read, change, write back": _write_back, "save only if unchanged": _if_unchanged},
    ),
}


def draw_race(design: Design, items: tuple[str, str, str], head_start: int) -> str:
    record = Record(items[:1])
    first = (("A", step) for step in design(record, items[1]))
    second = (("B", step) for step in design(record, items[2]))
    order = chain(islice(first, head_start), second, first)
    steps = [(worker, step, record.items, record.version) for worker, step in order]

    lost = [item for item in items if item not in record.items]
    outcome = (
        f"✗ The {lost[0]} is lost, and nobody sees an error" if lost else "✓ Both changes are kept"
    )
    canvas = Canvas(outcome, "Time runs downwards.")
    for worker, (left, _) in _LANES.items():
        canvas.text(left, 66, f"Worker {worker}", bold=True, size=13)
    canvas.text(_STORE_LEFT, 66, "In the store", bold=True, size=13)
    for number, (worker, step, stored, version) in enumerate(steps):
        left, fill = _LANES[worker]
        y = 74 + number * _STEP_HEIGHT
        canvas.line([(MARGIN, y), (WIDTH - MARGIN, y)], colour=GRID)
        canvas.boxes([(left, y + 6, 18, 13)], fill)
        canvas.text(left + 24, y + 17, step)
        changed = version != (steps[number - 1][3] if number else 1)
        canvas.text(_STORE_LEFT, y + 17, f"v{version}", colour=FAINT)
        canvas.text(_STORE_LEFT + 24, y + 17, ", ".join(stored), bold=changed)
    longest = _MOST_STEPS if design is _if_unchanged else len(steps)
    return canvas.svg(84 + longest * _STEP_HEIGHT)


def two_writers(subject: str = "history") -> Live:
    """A race over a "history" or a "state"."""
    items, designs = _SUBJECTS[subject]
    return Live(
        lambda design, head_start: draw_race(designs[design], items, head_start),
        design=choice("Design", list(designs)),
        head_start=slider("B starts after step", 1, 0, 3),
    )
