"""Makes learners' notebooks."""

from copy import deepcopy
from functools import cache

from autograder.building.source import solved_notebook, without_markers
from autograder.notebooks.cells import answer_id
from autograder.notebooks.files import notebook_text, write_whole


@cache
def solutions(lesson):
    """The course's answer to each of a lesson's exercises and questions, by id."""
    cells = solved_notebook(lesson).cells
    return {answer_id(cell): without_markers(cell.source) for cell in cells if answer_id(cell)}


def answered(lesson, answers):
    """The learner's notebook, with these answers typed in."""
    notebook = deepcopy(lesson.master)
    for cell in notebook["cells"]:
        cell["source"] = answers.get(answer_id(cell), cell["source"])
    return notebook


def solved(lesson, **changes):
    return answered(lesson, solutions(lesson) | changes)


def code_cell(source, **metadata):
    cell = {"cell_type": "code", "id": "", "metadata": metadata, "source": source}
    return cell | {"outputs": [], "execution_count": None}


def position(notebook, cell_id):
    """An answer cell's id is its exercise's; its check's is `check_<id>`."""
    return [cell["id"] for cell in notebook["cells"]].index(cell_id)


def save(notebook, path):
    write_whole(path, notebook_text(notebook))
    return path
