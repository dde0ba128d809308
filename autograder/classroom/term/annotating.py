"""The notebook that formgrader and nbgrader's feedback show: the work, with each verdict."""

import textwrap

from autograder.checking.verdict import Verdict
from autograder.grading.job import GradedLesson
from autograder.notebooks.cells import Cell, Notebook, graded_id, is_course_cell, kind_of
from autograder.notebooks.files import tidy_cell
from autograder.reporting.html import card
from autograder.reporting.wording import STATUS_WORDS


def annotated(graded: GradedLesson) -> Notebook:
    verdicts = {verdict.id: verdict for verdict in graded.verdicts}

    def annotate(cell: Cell) -> Cell:
        if verdict := verdicts.get(graded_id(cell) or ""):
            flags = cell["metadata"]["nbgrader"] | {"points": verdict.max_points}
            cell = cell | {"metadata": cell["metadata"] | {"nbgrader": flags}}
            if kind_of(cell) in (None, "test"):
                return cell | {"outputs": [_output(verdict)]}
        if wording := graded.wording(cell["metadata"].get("autograder", {}).get("shows", "")):
            data = {"text/markdown": wording, "text/plain": wording}
            return cell | {
                "outputs": [{"output_type": "display_data", "data": data, "metadata": {}}]
            }
        is_safe = cell["cell_type"] == "code" or is_course_cell(cell) or kind_of(cell) == "task"
        return cell if is_safe else _as_comment(cell)

    return graded.notebook | {"cells": [annotate(cell) for cell in graded.notebook["cells"]]}


def _output(verdict: Verdict) -> dict[str, object]:
    text = f"{STATUS_WORDS[verdict.status]}: {verdict.title}\n{verdict.feedback}".strip()
    data = card("verdict.html", text, verdict=verdict, next_step="")._repr_mimebundle_()
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _as_comment(cell: Cell) -> Cell:
    """Formgrader would run a script in a student's Markdown, with the power to change marks."""
    lines = [
        part for line in cell["source"].splitlines() for part in textwrap.wrap(line, 90) or [""]
    ]
    source = "\n".join(f"# {line}" for line in lines)
    return tidy_cell(cell | {"cell_type": "code", "source": source})
