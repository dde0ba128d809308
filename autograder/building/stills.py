"""Stills of the widgets, so that a lesson shows its pictures before any cell has run."""

import base64
import html
import os
import re
import tempfile
from itertools import pairwise
from pathlib import Path

from nbformat import NotebookNode

from autograder.course import Lesson
from autograder.errors import BadInput
from autograder.language import ENGLISH, _, current_language
from autograder.mode import DRAWING_STILLS


def still_path(cell: NotebookNode, lesson: Lesson) -> Path:
    language = current_language()
    return (
        lesson.folder
        / "stills"
        / ("" if language == ENGLISH else language)
        / f"{cell.metadata.still}.svg"
    )


def embed_stills(notebook: NotebookNode, lesson: Lesson) -> None:
    """Put each widget's still at the top of the text cell below it, inside the notebook."""
    for cell, below in pairwise(notebook.cells):
        if "still" not in cell.metadata:
            continue
        if below.cell_type != "markdown":
            raise BadInput(f"The widget {cell.metadata.still} needs a text cell below it.")
        if still_path(cell, lesson).exists():
            svg = still_path(cell, lesson).read_text(encoding="utf-8")
            label = html.unescape(re.findall(r'aria-label="([^"]*)"', svg)[0])
            alt = re.sub(r"[\[\]$`*_<>\\]", "", label)
            data = base64.b64encode(svg.encode()).decode()
            below.source = (
                f"![{_(t'Still: {alt}')}](data:image/svg+xml;base64,{data})\n\n{below.source}"
            )


def execute(notebook: NotebookNode, folder: Path) -> NotebookNode:
    """Run every cell in a real kernel, demonstrations included."""
    from nbclient import NotebookClient

    resources = {"metadata": {"path": str(folder)}}
    client = NotebookClient(
        notebook, resources=resources, skip_cells_with_tag="(none)", store_widget_state=False
    )
    return client.execute(env=os.environ | {DRAWING_STILLS: "1"})


def stills_of(executed: NotebookNode, lesson: Lesson) -> dict[Path, str]:
    stills = {}
    for cell in executed.cells:
        if "still" in cell.metadata:
            drawn = [
                o.data["image/svg+xml"]
                for o in cell.outputs
                if "image/svg+xml" in o.get("data", {})
            ]
            if not drawn:
                raise BadInput(f"The widget {cell.metadata.still} drew nothing.")
            stills[still_path(cell, lesson)] = drawn[-1] + "\n"
    return stills


def redraw_stills(solved: NotebookNode, lesson: Lesson) -> dict[Path, str]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        return stills_of(execute(solved, Path(folder)), lesson)
