"""What a learner wrote for each exercise, and whether a person has to mark it."""

from itertools import takewhile

from autograder.checking.verdict import Verdict, verdict_on
from autograder.course import Lesson
from autograder.notebooks.cells import Cell, Notebook, answer_id, is_demonstration, kind_of


def answers_in(notebook: Notebook) -> dict[str, str]:
    """Of a repaired notebook. A test's answer is the one above it, and a task's is all the work."""
    cells, answers, above = notebook["cells"], {}, ""
    for place, cell in enumerate(cells):
        if exercise_id := answer_id(cell):
            answers[exercise_id] = above = cell["source"]
        match kind_of(cell):
            case "answer":
                above = _with_neighbours(cells, place)
            case "manual":
                answers[cell["id"]] = _with_neighbours(cells, place)
            case "test":
                answers[cell["id"]] = above
            case "task":
                answers[cell["id"]] = "\n".join(sorted(c["source"] for c in cells if _is_work(c)))
    return answers


def by_hand(lesson: Lesson, repaired: Notebook) -> dict[str, Verdict]:
    """Nothing needs marking where the cell is as it was handed out, with no new cell beside it."""
    answers, verdicts = answers_in(repaired), {}
    for cell in lesson.master["cells"]:
        if kind_of(cell) in ("manual", "task"):
            written = answers[cell["id"]].split()
            is_blank = kind_of(cell) == "manual" and written in ([], cell["source"].split())
            exercise = lesson.exercise(cell["id"])
            verdicts[exercise.id] = verdict_on(exercise, "not_attempted" if is_blank else "pending")
    return verdicts


def _is_added(cell: Cell) -> bool:
    return str(cell["id"]).startswith("added-")


def _is_work(cell: Cell) -> bool:
    is_answer = answer_id(cell) or kind_of(cell) in ("answer", "manual")
    return _is_added(cell) or bool(is_answer and not is_demonstration(cell))


def _with_neighbours(cells: list[Cell], place: int) -> str:
    before = [*takewhile(_is_added, reversed(cells[:place]))][::-1]
    after = takewhile(_is_added, cells[place + 1 :])
    return "\n".join(cell["source"] for cell in (*before, cells[place], *after))
