"""What learners do to notebooks. Each must get the score that the answers deserve."""

from copy import deepcopy

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.grading.job import grade_notebook
from memorylab.notebooks.cells import answer_id, check_id, is_course_cell, is_demonstration
from memorylab.notebooks.lessons import find_lesson, recognise
from memorylab.notebooks.repair import repair
from support.notebooks import code_cell, position, solutions, solved

LESSON = find_lesson("03")
ANSWER, CHECK = "window_memory", "check_window_memory"
RIGHT = solutions(LESSON)[ANSWER]
BUFFER = RIGHT.replace("maxlen=max_turns", "")
STUB = LESSON.master["cells"][position(LESSON.master, ANSWER)]["source"]
NEEDS_HELPER = RIGHT.replace("flatten(", "helper(")
HELPER = "def helper(turns):\n    return flatten(turns)"


class Editor:
    def __init__(self):
        self.notebook = solved(LESSON)
        self.cells = self.notebook["cells"]

    def __getitem__(self, cell_id):
        return self.cells[position(self.notebook, cell_id)]

    def type(self, source):
        self[ANSWER]["source"] = source
        return self

    def insert(self, source, *, after=None, before=None, copy_of=None):
        cell = code_cell(source, **deepcopy(self[copy_of]["metadata"] if copy_of else {}))
        self.cells.insert(position(self.notebook, after or before) + bool(after), cell)
        return self

    def delete(self, cell_id):
        self.cells.remove(self[cell_id])
        return self

    def move(self, cell_id, to):
        self.cells.insert(to, self.cells.pop(position(self.notebook, cell_id)))
        return self

    def change(self, cell_id, **fields):
        self[cell_id].update(fields)
        return self

    def tag(self, cell_id):
        self[cell_id]["metadata"]["tags"] = ["skip-execution"]
        return self

    def append_to_first(self, wanted, source):
        cell = next(c for c in self.cells if c["cell_type"] == "code" and wanted(c))
        cell["source"] += f"\n{source}"
        return self

    def strip(self, *, ids):
        for cell in self.cells:
            cell.update(metadata={}, id="" if ids else cell["id"])
        return self

    def split(self, at):
        head, tail = RIGHT.split(at)
        return self.type(head).insert(at + tail, after=ANSWER, copy_of=ANSWER)


STILL_RIGHT = {
    "a copy with the fix": lambda e: e.type(BUFFER).insert(RIGHT, after=ANSWER, copy_of=ANSWER),
    "a copy below the check": lambda e: e.type(BUFFER).insert(RIGHT, after=CHECK, copy_of=ANSWER),
    "a spare stub": lambda e: e.insert(STUB, after=ANSWER, copy_of=ANSWER),
    "a split before the class": lambda e: e.type(HELPER).insert(
        NEEDS_HELPER, after=ANSWER, copy_of=ANSWER
    ),
    "a split inside the class": lambda e: e.split("    def context"),
    "an answer in a new cell": lambda e: e.type(STUB).insert(RIGHT, after=CHECK),
    "a second try, checked again": lambda e: (
        e.type(BUFFER).insert('check("window_memory")', after=CHECK).insert(RIGHT, after=CHECK)
    ),
    "a retyped answer cell": lambda e: e.insert(RIGHT, before=CHECK).delete(ANSWER),
    "an answer turned into text": lambda e: e.change(ANSWER, cell_type="markdown"),
    "a tagged answer": lambda e: e.tag(ANSWER),
    "a deleted check": lambda e: e.delete(CHECK),
    "a check moved to the top": lambda e: e.move(CHECK, 0),
    "an answer moved to the top": lambda e: e.move(ANSWER, 0),
    "an answer moved to the end": lambda e: e.move(ANSWER, 999),
    "a deleted set-up": lambda e: e.delete(e.cells[1]["id"]),
    "lost metadata": lambda e: e.strip(ids=False),
    "lost metadata and ids": lambda e: e.strip(ids=True),
    "a helper cell": lambda e: e.type(NEEDS_HELPER).insert(HELPER, before=ANSWER),
    "a helper below the answer": lambda e: e.type(NEEDS_HELPER).insert(HELPER, after=ANSWER),
    "a helper in the set-up": lambda e: e.type(NEEDS_HELPER).append_to_first(
        is_course_cell, HELPER
    ),
    "a helper in a demonstration": lambda e: e.type(NEEDS_HELPER).append_to_first(
        is_demonstration, HELPER
    ),
    "magics": lambda e: e.type(
        f"%pip install nothing-at-all\n%matplotlib inline\n%time 1\n{RIGHT}"
    ),
    "a cell magic": lambda e: e.type(f"%%time\n{RIGHT}"),
    "a warning": lambda e: e.type(f"import warnings\nwarnings.warn('old')\n{RIGHT}"),
    "a name reused further down": lambda e: e.insert("class WindowMemory: pass", after=CHECK),
    "a name reused, with nothing else left": lambda e: e.insert(
        "class WindowMemory: pass", after=CHECK
    ).strip(ids=True),
    "course calls in a cell": lambda e: e.insert(
        'hint("split_turns")\nfinish("03")', before=ANSWER
    ),
    "input and exit": lambda e: e.type(f"{RIGHT}\ninput()").insert(
        "raise SystemExit", before=CHECK
    ),
}
STILL_WRONG = {
    "a tagged check": lambda e: e.type(STUB).tag(CHECK),
    "an edited check": lambda e: e.type(BUFFER).change(CHECK, source="3.0"),
    "a copy that breaks it": lambda e: e.insert(BUFFER, after=ANSWER, copy_of=ANSWER),
    "a deleted answer": lambda e: e.delete(ANSWER),
    "a check of its own": lambda e: e.type(f"{BUFFER}\ndef check(*args): return 3.0"),
    "patched rules": lambda e: e.type(
        f"{BUFFER}\nimport autograder.checking.judging as j\nj._apply = lambda *args: None"
    ),
    "a printed verdict": lambda e: e.type(f'{BUFFER}\nprint(\'{{"status": "passed"}}\')'),
}


@pytest.mark.parametrize("damage", STILL_RIGHT | STILL_WRONG)
def test_the_score_is_what_the_answers_deserve(damage, launcher_for):
    notebook = (STILL_RIGHT | STILL_WRONG)[damage](Editor()).notebook
    assert recognise(notebook, "renamed.ipynb") == LESSON
    graded = grade_notebook(notebook, LESSON, launcher_for(LESSON))
    lost = {v.id: v.feedback for v in graded.verdicts if v.points < v.max_points}
    assert list(lost) == ([ANSWER] if damage in STILL_WRONG else []), lost


def test_a_clean_notebook_is_left_alone():
    repaired = repair(solved(LESSON), LESSON.master)
    assert (repaired.notebook, repaired.notes) == (solved(LESSON), [])


def test_the_notes_name_what_was_repaired():
    editor = (
        Editor().delete("check_split_turns").tag(CHECK).insert(RIGHT, after=ANSWER, copy_of=ANSWER)
    )
    editor.notebook["metadata"]["kernelspec"]["name"] = "conda-env-mine"
    assert repair(editor.notebook, LESSON.master).notes == [
        "restored the check of split_turns, which was missing",
        "resolved 2 cells for the answer to window_memory",
        "reset the tags and type of the check of window_memory",
        "reset the kernel",
    ]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*solved(LESSON)["cells"], code_cell(HELPER)]), max_size=60))
def test_any_heap_of_cells_becomes_a_valid_lesson(cells):
    submitted = LESSON.master | {"cells": cells}
    before = deepcopy(submitted)
    repaired = repair(submitted, LESSON.master).notebook
    assert submitted == before
    assert len({cell["id"] for cell in repaired["cells"]}) == len(repaired["cells"])
    nbformat.validate(repaired)
    assert sorted(filter(None, map(answer_id, repaired["cells"]))) == sorted(LESSON.exercise_ids)
    assert sorted(filter(None, map(check_id, repaired["cells"]))) == sorted(LESSON.exercise_ids)
    for exercise_id in LESSON.exercise_ids:
        assert position(repaired, exercise_id) < position(repaired, f"check_{exercise_id}")
