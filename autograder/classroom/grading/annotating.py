"""The notebook that formgrader and nbgrader's feedback show: the work, with each verdict."""

from autograder.checking.verdict import Verdict
from autograder.grading.job import GradedLesson
from autograder.notebooks.cells import Cell, Notebook, check_id, is_course_cell
from autograder.notebooks.files import tidy_cell
from autograder.reporting.html import card
from autograder.reporting.wording import STATUS_WORDS


def annotated(graded: GradedLesson) -> Notebook:
    verdicts = {verdict.id: verdict for verdict in graded.verdicts}

    def annotate(cell: Cell) -> Cell:
        if exercise_id := check_id(cell):
            return cell | {"outputs": [_output(verdicts[exercise_id])]}
        return cell if cell["cell_type"] == "code" or is_course_cell(cell) else _as_comment(cell)

    return graded.notebook | {"cells": [annotate(cell) for cell in graded.notebook["cells"]]}


def _output(verdict: Verdict) -> dict[str, object]:
    text = f"{STATUS_WORDS[verdict.status]}: {verdict.title}\n{verdict.feedback}".strip()
    data = card("verdict.html", text, verdict=verdict, next_step="")._repr_mimebundle_()
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _as_comment(cell: Cell) -> Cell:
    """Formgrader would run a script in a student's Markdown, with the power to change marks."""
    source = "\n".join(f"# {line}" for line in cell["source"].splitlines())
    return tidy_cell(cell | {"cell_type": "code", "source": source})
