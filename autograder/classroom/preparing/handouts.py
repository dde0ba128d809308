"""A lesson as a class gets it: stamped with the version, and silent about its questions."""

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.building.source import solved_notebook
from autograder.classroom.preparing.wheel import INSTALLED, WHEEL_NAME
from memorylab.notebooks.cells import COURSE_ID_PREFIX
from memorylab.notebooks.lessons import Lesson

_NOTICE = """\
> **Class handout, Memory Lab {version}.** It needs Python 3.11 to 3.14. Install it once{where}:
>
> ```sh
> {command}
> ```
>
> Open this file with `jupyter lab`, and hand it in when you have finished. Exercises are checked \
as you go. Questions say only that they are answered: their verdicts come with your feedback."""

# `repair` keeps a bare import as the student's own work, but leaves this statement alone.
_SWITCH = """\
try:
    import autograder
except ImportError:
    print("Memory Lab is not installed in this kernel. The note above says how to install it.")
else:
    autograder.handout()"""


def stamp(lesson: Lesson, install: str) -> dict[str, str]:
    """Everything that a handout is made from. While it stays the same, so does the handout."""
    fingerprint = lesson.master["metadata"]["memorylab"]["fingerprint"]
    return {"version": INSTALLED.version, "fingerprint": fingerprint, "install": install}


def source_notebook(lesson: Lesson, install: str) -> NotebookNode:
    """The solved handout, for nbgrader's source/."""
    notice = _NOTICE.format(
        version=INSTALLED.version,
        where="" if install else ", from the file that your instructor provides",
        command=install or f"python -m pip install {WHEEL_NAME}",
    )
    notebook = solved_notebook(lesson.name)
    notebook.cells[1:1] = [
        _locked(new_markdown_cell(notice), "notice"),
        _locked(new_code_cell(_SWITCH), "handout"),
    ]
    notebook.metadata.memorylab.handout = stamp(lesson, install)
    return notebook


def _locked(cell: NotebookNode, name: str) -> NotebookNode:
    cell.id = COURSE_ID_PREFIX + name
    flags = {"grade": False, "solution": False, "task": False, "locked": True}
    cell.metadata.nbgrader = {"schema_version": 3, "grade_id": cell.id, **flags}
    return cell
