"""Each lesson, built and run in the pseudo-language, shows no English outside the marks."""

import re

import nbformat
import pytest
from click.testing import CliRunner
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient

from autograder.building.source import solved_notebook
from autograder.language import OPEN, PSEUDO, using_language
from autograder.notebooks.cells import check_id, is_demonstration
from memorylab import PRICES
from memorylab.cli import main
from memorylab.layers.ranking import WEIGHTS
from memorylab.shop.knowledge import labelled_queries
from memorylab.widgets.recall import QUESTIONS, SAID
from support.course import COURSE
from support.pseudo import is_english, passages, untranslated

# What a menu or a heading takes from the story, or from code. A picture marks the rest itself.
STORY = {*PRICES, *WEIGHTS, *QUESTIONS, *SAID, *(query.text for query in labelled_queries())}
STORY |= {"tom", "Maya", "Tom", "Budi", "LIMIT", "turn", "position", "role", "body", "high", "low"}
# The arena's words are the same with one customer and one budget, and it takes a tenth of the time.
QUICKER = """%reset -f
import memorylab.widgets.arena as _arena
_arena.CUSTOMERS, _arena.arena.__defaults__ = ("maya",), (None, (250,))
"""


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    """One for all the lessons, which then import each library once."""
    manager = AsyncKernelManager()
    run_sync(manager.start_kernel)(cwd=tmp_path_factory.mktemp("lessons"))
    yield manager
    run_sync(manager.shutdown_kernel)(now=True)


def run(notebook, kernel):
    """All but the score, and the checks after the first: other tests read those in this language."""
    slow = [notebook.cells[-1], *[cell for cell in notebook.cells if check_id(cell)][1:-1]]
    cells = [cell for cell in notebook.cells if cell not in slow]
    notebook.cells = [nbformat.v4.new_code_cell(QUICKER), *cells]
    client = NotebookClient(notebook, km=kernel, skip_cells_with_tag="(none)")
    try:
        return client.execute()
    finally:
        client.kc.stop_channels()


def words_shown(notebook):
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            yield from passages(output.get("data", {}).get("text/html", ""))
    saved = notebook.metadata.get("widgets", {}).get("application/vnd.jupyter.widget-state+json")
    for widget in saved["state"].values():
        state = widget["state"]
        yield from (state.get("description", ""), state.get("placeholder", ""))
        yield from state.get("_options_labels", [])


def without_story(text):
    if text in STORY:
        return ""
    return next((text.replace(s, "") for s in STORY if s.count(" ") > 1 and s in text), text)


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.name)
def test_a_lesson_shows_only_marked_words(lesson, kernel):
    english = solved_notebook(lesson)
    with using_language(PSEUDO):
        notebook = solved_notebook(lesson)
    assert [cell.id for cell in notebook.cells] == [cell.id for cell in english.cells]
    prose = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    assert [text for text in prose if not text.startswith(OPEN) or untranslated(text)] == []

    # A demonstration is translated whole, with the labels that it gives to its controls.
    demonstrations = "\n".join(cell.source for cell in notebook.cells if is_demonstration(cell))
    given = set(re.findall(r'"([^"\n]+)"', demonstrations))
    shown = set(words_shown(run(notebook, kernel))) - given
    assert any(OPEN in text for text in shown)
    assert [text for text in shown if is_english(without_story(text))] == []
    assert [text for text in shown if "nothing to draw" in text] == []


def test_a_missed_label_is_found_and_the_storys_words_are_not():
    page = '<p>tokens</p><td><span translate="no">My parcel is late</span></td><th>⟦turn⟧</th>'
    assert [*filter(is_english, passages(page))] == ["tokens"]


@pytest.mark.parametrize("command", ["doctor", "update missing", "reset 01 missing", "--help"])
def test_the_command_prints_only_marked_words(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with using_language(PSEUDO):
        printed = CliRunner().invoke(main, command.split(), terminal_width=999).output
    assert OPEN in printed
    # Click's own lines, and the commands that the doctor prescribes.
    ours = re.sub(r"(?m)(Usage:|  --help|  --version|(?<=Run: ⟧)).*$|^  \w+(?=  )", "", printed)
    assert [found for part in re.split(f"(?={OPEN})", ours) for found in untranslated(part)] == []
