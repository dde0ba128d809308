"""Makes the learner's notebook from a solved one, with nbgrader's own preprocessors."""

import re
from copy import deepcopy

from nbformat import NotebookNode
from nbgrader.preprocessors import CheckCellMetadata, ClearSolutions, ComputeChecksums, LockCells

from autograder.manifest import QUESTIONS
from autograder.notebooks.cells import answer_id

AUTHORS_KEYS = ("export", "still", "question")  # of a cell's metadata; no learner needs them
_CLASS_BODY_STUB = re.compile(r"^    # YOUR CODE HERE\n    raise NotImplementedError\(\)", re.M)


def learner_notebook(solved: NotebookNode) -> NotebookNode:
    notebook = deepcopy(solved)
    for cell in notebook.cells:
        for key in AUTHORS_KEYS:
            cell.metadata.pop(key, None)
    for step in (LockCells(), ClearAnswers(), ComputeChecksums(), CheckCellMetadata()):
        notebook, _ = step.preprocess(notebook, {})
    return notebook


class ClearAnswers(ClearSolutions):
    """As ClearSolutions, but the blank of a question or a class body survives Run All."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: dict[str, object], cell_index: int
    ) -> tuple[NotebookNode, dict[str, object]]:
        cell, resources = super().preprocess_cell(cell, resources, cell_index)
        exercise_id, part = answer_id(cell), cell.metadata.get("autograder", {}).get("part")
        if part == QUESTIONS:
            cell.source = f"{exercise_id} = ...  # your answer"
        elif exercise_id and not re.search(r"^def ", cell.source, re.MULTILINE):
            cell.source = _CLASS_BODY_STUB.sub("    ...  # YOUR CODE HERE", cell.source)
        return cell, resources
