"""Updating keeps all that a learner added, and none of an earlier edition's text."""

from collections import Counter
from copy import deepcopy
from random import Random

import nbformat
import pytest

from autograder.notebooks.cells import is_demonstration
from autograder.notebooks.editions import outlived, recorded
from autograder.notebooks.merging import merge
from support.course import COURSE
from support.editions import next_edition
from support.edits import Learner
from support.notebooks import code_cell, position, solutions, solved

LESSON = COURSE.lesson("03")
NEXT = next_edition(LESSON.master)
SET_UP = 1
DEMONSTRATION = next(i for i, cell in enumerate(LESSON.master["cells"]) if is_demonstration(cell))


def sources(notebook):
    return [cell["source"] for cell in notebook["cells"]]


def after_update(place, change):
    """That cell's text in the next edition, without and with the learner's change."""
    notebook = solved(LESSON)
    cell = notebook["cells"][place]
    cell["source"] = change(cell["source"])
    merged = merge(notebook, NEXT)
    return tuple(n["cells"][position(n, cell["id"])]["source"] for n in (NEXT, merged))


def test_an_untouched_lesson_becomes_the_new_one():
    assert merge(LESSON.master, NEXT) == NEXT


def test_so_does_one_that_lost_its_ids_and_is_two_editions_old():
    blank, last = deepcopy(LESSON.master), deepcopy(NEXT)
    for cell in blank["cells"]:
        cell.update(id="", metadata={})
    last["cells"][0]["source"] = "# 03. Jendela"
    record = recorded(recorded(recorded("", LESSON.master), NEXT), last)
    last["metadata"]["autograder"] = {"earlier": outlived(record, last)}
    assert merge(blank, last) == last


@pytest.mark.parametrize("master", [LESSON.master, NEXT], ids=["same text", "new text"])
def test_answers_and_added_cells_stay_as_typed(master):
    answer = f"%pip install rich\n{solutions(LESSON)['split_turns']}"
    added = ['check("window_memory", seed=7)', 'check("window_memory")', "%matplotlib inline", ""]
    notebook = solved(LESSON, split_turns=answer)
    at = position(notebook, "check_window_memory") + 1
    notebook["cells"][at:at] = map(code_cell, added)
    answers = solutions(LESSON) | {"split_turns": answer}
    expected = [answers.get(cell["id"], cell["source"]) for cell in master["cells"]]
    at = position(master, "check_window_memory") + 1
    assert sources(merge(notebook, master)) == expected[:at] + added + expected[at:]


@pytest.mark.parametrize(
    ("place", "above", "below"),
    [
        (0, "", "\n\nMy own sentence."),
        (0, "Read this twice.\n", ""),
        (SET_UP, "", "\nLIMIT = 4  # why"),
        (SET_UP, "%pip install rich\n", ""),
        (DEMONSTRATION, "# I wonder\n", '\n# look\nprint("x")'),
    ],
)
def test_lines_added_to_a_course_cell_stay_around_its_new_text(place, above, below):
    new, merged = after_update(place, lambda source: above + source + below)
    assert new != LESSON.master["cells"][place]["source"]
    assert merged == above + new + below


def test_a_changed_statement_stays_whole_and_overrides_the_new_one():
    mine = "chat = conversation(\n    20\n)  # enough?"
    new, merged = after_update(SET_UP, lambda text: text.replace("chat = conversation(20)", mine))
    assert merged == f"{new}\n\n{mine}"


def test_a_note_in_a_cell_that_the_course_dropped_stays():
    notebook = solved(LESSON)
    [dropped] = [c for c in notebook["cells"] if c["id"] not in {n["id"] for n in NEXT["cells"]}]
    dropped["source"] += "\n# my note"
    assert "# my note" in sources(merge(notebook, NEXT))


def test_no_stub_comes_back_to_override_an_answer():
    notebook = solved(LESSON)
    answer = notebook["cells"].pop(position(notebook, "split_turns"))
    notebook["cells"][SET_UP]["source"] += f"\n{answer['source']}"
    assert "\n".join(sources(merge(notebook, NEXT))).count("def split_turns") == 1


@pytest.mark.parametrize("seed", range(40))
def test_random_edits_lose_no_line(seed):
    def lines(notebook):
        return Counter(line for source in sources(notebook) for line in source.split("\n") if line)

    learner = Learner(LESSON, Random(seed))
    learner.edit_at_random()
    merged = merge(learner.notebook, NEXT)
    nbformat.validate(merged)
    assert len({cell["id"] for cell in merged["cells"]}) == len(merged["cells"])
    lost = lines(learner.notebook) - lines(merged)
    assert set(lost) <= set(lines(LESSON.master)) - set(lines(NEXT))


def test_records_merge_by_union():
    first = recorded("", LESSON.master)
    both = recorded(first, NEXT)
    shuffled = "".join(reversed(both.splitlines(keepends=True))) + first
    assert recorded(shuffled, NEXT) == shuffled
    assert outlived(shuffled, NEXT) == outlived(both, NEXT) != {}
