"""`--variants`: a source whose questions show each student's own numbers."""

import hmac
from collections.abc import Iterator

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.course import Lesson
from autograder.language import _
from autograder.notebooks.cells import COURSE_ID_PREFIX, answer_id
from autograder.notebooks.editions import first_id
from autograder.notebooks.own_numbers import CELL_ID


def salt_of(secret: str) -> str:
    """It stands in every handout, and tells nothing of the secret."""
    return hmac.digest(secret.encode(), b"variants", "sha256").hex()[:8]


def give_own_numbers(notebook: NotebookNode, lesson: Lesson, salt: str) -> None:
    """The solved answers are those of a student who types nothing."""
    cells: list[NotebookNode] = []
    for cell in notebook.cells:
        if asked := lesson.questions.get(answer_id(cell) or ""):
            key = lesson.keys[asked.id](**asked.numbers(f"{salt}:"))
            cell.source = f"{asked.id} = {key.answer!r}"
        is_first = all(other.id != CELL_ID for other in cells)
        is_question = cell.metadata.get("question") in lesson.questions
        cells += _asking(cell, lesson, salt if is_first else "") if is_question else [cell]
    notebook.cells = cells


def _asking(cell: NotebookNode, lesson: Lesson, salt: str) -> Iterator[NotebookNode]:
    """salt: only for the first question, above which the student types their id."""
    asked = lesson.questions[cell.metadata.question]
    opening = cell.source.removesuffix(asked.worded_for(None)).rstrip()
    heading, _gap, cell.source = opening.rpartition("\n\n")
    if heading:
        yield new_markdown_cell(heading, id=f"{cell.id}-heading")
    if salt:
        advice = _("Type your student id or email between the first quotes, then run this cell.")
        reason = _("It chooses your numbers in the questions, so do not change it afterwards.")
        call = f'import autograder\n\nautograder.own_numbers("", salt="{salt}")'
        metadata = {"deletable": False}
        yield new_code_cell(f"# {advice}\n# {reason}\n{call}", id=CELL_ID, metadata=metadata)
    yield cell
    # With an id that comes from its text, `repair` knows this cell under any master.
    source = f'import autograder\n\nautograder.question("{asked.id}")'
    metadata = {"deletable": False, "editable": False}
    shows = {"autograder": {"shows": asked.id}}
    yield new_code_cell(source, id=COURSE_ID_PREFIX + first_id(source), metadata=metadata | shows)
