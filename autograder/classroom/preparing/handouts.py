"""A lesson as a class gets it: stamped with the version, and silent about its questions."""

import json
from collections.abc import Mapping

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.building.source import solved_notebook
from autograder.classroom.preparing.wheel import wheel_name
from autograder.course import Lesson
from autograder.notebooks.cells import COURSE_ID_PREFIX

NOTICE_ID, SWITCH_ID = COURSE_ID_PREFIX + "notice", COURSE_ID_PREFIX + "handout"

_NOTICE = """\
> **Class handout, {course}.** {how_to_start}
>
> Hand this file in when you have finished. Exercises are checked as you go. \
Questions say only that they are answered: their verdicts come with your feedback."""

_FROM_THE_WHEEL = """\
Install it once, in the folder that holds your instructor's file `{wheel}`. \
The course runs on Python 3.14. If you have another version, these commands download 3.14 for you:
>
> ```sh
> python3 -m venv .uv
> .uv/bin/pip install uv
> .uv/bin/uv venv --python 3.14 .venv
> .uv/bin/uv pip install {wheel} --python .venv
> ```
>
> Then open this file with `.venv/bin/jupyter lab`. \
On Windows, write `py` for `python3`, and `\\Scripts\\` for `/bin/`."""

_AGAIN = """
>
> Your instructor added this lesson. If you installed that file before, get the new one, and run \
the last command again with `--reinstall` at its end."""

_FROM_A_COMMAND = """\
It needs Python 3.14. Install it once:
>
> ```sh
> {command}
> ```
>
> Then open this file with `jupyter lab`."""

# One statement, which `repair` knows by HANDOUT_CALL.
_SWITCH = """\
try:
    import autograder
except ImportError:
    print("The course is not installed in this kernel. The note above says how to install it.")
else:
    autograder.handout({points})"""


def stamp(lesson: Lesson, install: str) -> dict[str, str]:
    """What the course generated a source from."""
    fingerprint = lesson.course.stamp(lesson.master)["fingerprint"]
    return {"version": lesson.course.version, "fingerprint": fingerprint, "install": install}


def source_notebook(lesson: Lesson, install: str) -> NotebookNode:
    """The solved handout, for nbgrader's source/."""
    course = lesson.course
    install = "" if lesson.is_added else install  # only the wheel has an added lesson's checks
    how_to_start = (
        _FROM_A_COMMAND.format(command=install)
        if install
        else _FROM_THE_WHEEL.format(wheel=wheel_name(course))
    )
    how_to_start += _AGAIN if lesson.is_added else ""
    notice = _NOTICE.format(
        course=f"{course.title} {course.version}".strip(), how_to_start=how_to_start
    )
    notebook = solved_notebook(lesson)
    notebook.cells[1:1] = [_locked(new_markdown_cell(notice), NOTICE_ID), switch_cell({})]
    course.stamp(notebook)["handout"] = stamp(lesson, install)
    return notebook


def switch_cell(points: Mapping[str, float]) -> NotebookNode:
    source = _SWITCH.format(points=f"points={json.dumps(points)}" if points else "")
    return _locked(new_code_cell(source), SWITCH_ID)


def _locked(cell: NotebookNode, cell_id: str) -> NotebookNode:
    cell.id = cell_id
    flags = {"grade": False, "solution": False, "task": False, "locked": True}
    cell.metadata.nbgrader = {"schema_version": 3, "grade_id": cell.id, **flags}
    return cell
