"""What learners do to notebooks. Each must get the score that the answers deserve."""

from copy import deepcopy

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.grading.job import grade_notebook
from autograder.notebooks.cells import answer_id, check_id, is_course_cell, is_demonstration
from autograder.notebooks.repair import has_work, repair
from support.course import COURSE
from support.editions import next_edition
from support.notebooks import code_cell, position, solutions, solved

LESSON = COURSE.lesson("03")
ANSWER, CHECK = "window_memory", "check_window_memory"
RIGHT = solutions(LESSON)[ANSWER]
BUFFER = RIGHT.replace("maxlen=max_turns", "")
STUB = LESSON.master["cells"][position(LESSON.master, ANSWER)]["source"]
NEEDS_HELPER = RIGHT.replace("flatten(", "helper(")
SPLIT = solutions(LESSON)["split_turns"]
CALL = 'check("window_memory")'
HEAD, CONTEXT = RIGHT.split("    def context")
CONTEXT = "    def context" + CONTEXT
NEEDS_JSON = RIGHT.replace("list(turn)", "json.loads(json.dumps(turn))")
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

    def as_text(self, source, cell_type, *, after, copy_of=None):
        self.insert(source, after=after, copy_of=copy_of)
        self.cells[position(self.notebook, after) + 1]["cell_type"] = cell_type
        return self

    def gather(self, into):
        """All the answers in one cell."""
        for exercise_id in LESSON.exercise_ids:
            if exercise_id != into["id"]:
                self.delete(exercise_id)
        into["source"] = "\n\n".join(solutions(LESSON).values())
        return self

    def above_split_turns(self, lines):
        return self.change("split_turns", source=f"{lines}\n{SPLIT}")


STILL_RIGHT = {
    "merged into its check": lambda e: e.change(CHECK, source=f"{RIGHT}\n\n{CALL}").delete(ANSWER),
    "merged with its check": lambda e: e.type(f"{RIGHT}\n\n{CALL}").delete(CHECK),
    "an answer in the set-up": lambda e: e.append_to_first(is_course_cell, SPLIT).delete(
        "split_turns"
    ),
    "an answer in the set-up, above its stub": lambda e: e.type(STUB).append_to_first(
        is_course_cell, RIGHT
    ),
    "an answer in a demonstration": lambda e: e.delete(ANSWER).append_to_first(
        is_demonstration, RIGHT
    ),
    "a wrong raw copy": lambda e: e.as_text(BUFFER, "raw", after=ANSWER, copy_of=ANSWER),
    "a wrong Markdown copy": lambda e: e.as_text(BUFFER, "markdown", after=ANSWER, copy_of=ANSWER),
    "a guarded import in the set-up": lambda e: e.type(NEEDS_JSON).append_to_first(
        is_course_cell, "try:\n    import ujson as json\nexcept ImportError:\n    import json"
    ),
    "a second try and its check in one cell": lambda e: e.type(BUFFER).insert(
        f"{RIGHT}\n{CALL}", after=CHECK
    ),
    "a second try, not checked": lambda e: e.type(BUFFER).insert(RIGHT, after=CHECK),
    "a worse second try, checked": lambda e: e.insert(f"{BUFFER}\n{CALL}", after=CHECK),
    "checked in a loop, and then spoilt": lambda e: e.type(
        f"{RIGHT}\nfor name in ['window_memory']:\n    check(name, seed=3)\n{BUFFER}"
    ),
    "a question answered again": lambda e: e.change(
        "q_window_forgets", source="q_window_forgets = 1"
    ).insert("q_window_forgets = 9; check('q_window_forgets')", after="check_q_window_forgets"),
    "all in one answer cell": lambda e: e.gather(e["split_turns"]),
    "all in one new cell": lambda e: e.insert("", before="split_turns").gather(e[""]),
    "Colab's drive": lambda e: e.above_split_turns(
        'from google.colab import drive\ndrive.mount("/content/drive")'
    ),
    "a continued magic": lambda e: e.above_split_turns("%pip install --no-index \\\n    tiktoken"),
    "an unused import": lambda e: e.above_split_turns("import seaborn"),
    "an unused import beside a used one": lambda e: e.type(f"import seaborn, json\n{NEEDS_JSON}"),
    "an unused import in a timed cell": lambda e: e.type(f"%%time\nimport seaborn\n{RIGHT}"),
    "a statement that ends the process": lambda e: e.above_split_turns("import os; os._exit(1)"),
    "a missing name beside a used one": lambda e: e.type(
        f"from json import absent, dumps\n{RIGHT.replace('list(turn)', 'dumps(turn) and list(turn)')}"
    ),
    "a star import above the set-up": lambda e: e.insert(
        "from platform import *", before=e.cells[1]["id"]
    ),
    "a future import": lambda e: e.type(f"from __future__ import annotations\n{RIGHT}"),
    "await": lambda e: e.type(f"import asyncio\nawait asyncio.sleep(0)\n{RIGHT}"),
    "a note between the halves": lambda e: e.split("    def context").as_text(
        "Now `context`.", "markdown", after=ANSWER
    ),
    "a split after the indentation": lambda e: e.split("def context"),
    "a split inside a statement": lambda e: e.split("*flatten"),
    "a method added later": lambda e: e.type(HEAD).insert(
        f"{CONTEXT}\n    WindowMemory.context = context", after=ANSWER
    ),
    "a method added below the check": lambda e: e.type(HEAD).insert(
        f"{CONTEXT}\n    setattr(WindowMemory, 'context', context)", after=CHECK
    ),
    "a class continued as its own subclass": lambda e: e.type(HEAD).insert(
        f"class WindowMemory(WindowMemory):\n{CONTEXT}", after=ANSWER
    ),
    "an indented answer": lambda e: e.delete(ANSWER).insert(
        "  " + RIGHT.replace("\n", "\n  "), after="split_turns"
    ),
    "names from demonstrations": lambda e: e.type(
        RIGHT.replace("list(turn)", "list(turn) if sliced and BadRequestError else []")
    ),
    "an answer in a file": lambda e: e.type("from mine import *").insert(
        f"%%writefile mine.py\nfrom collections import deque\nfrom memorylab.messages import *\n{RIGHT}",
        before=ANSWER,
    ),
    "a name of the set-up, used above it": lambda e: e.insert(
        "user = 'me'", before=e.cells[1]["id"]
    ),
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
    assert COURSE.recognise(notebook, "renamed.ipynb") == LESSON
    graded = grade_notebook(notebook, LESSON, launcher_for(LESSON))
    lost = {v.id: v.feedback for v in graded.verdicts if v.points < v.max_points}
    assert list(lost) == ([ANSWER] if damage in STILL_WRONG else []), lost


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.name)
def test_a_clean_notebook_is_left_alone(lesson):
    for notebook in (solved(lesson), lesson.master):
        repaired = repair(notebook, lesson.master)
        assert (repaired.notebook, repaired.notes) == (notebook, [])


@pytest.mark.parametrize("damage", ["all in one new cell", "a second try, not checked"])
def test_each_answer_cell_holds_its_answer(damage):
    cells = repair(STILL_RIGHT[damage](Editor()).notebook, LESSON.master).notebook["cells"]
    answers = {answer_id(cell): cell["source"] for cell in cells if answer_id(cell)}
    assert list(answers) == LESSON.exercise_ids
    assert all(answers[e] == source for e, source in solutions(LESSON).items() if e != ANSWER)
    assert answers[ANSWER] in (RIGHT, BUFFER)


def verdict_after(editor, exercise_id, launcher_for):
    graded = grade_notebook(editor.notebook, LESSON, launcher_for(LESSON))
    [verdict] = [verdict for verdict in graded.verdicts if verdict.status != "passed"]
    assert verdict.id == exercise_id
    return verdict


def test_a_missing_import_is_reported_on_the_answer_that_uses_it(launcher_for):
    editor = Editor().type(NEEDS_JSON).above_split_turns("import absent as json")
    verdict = verdict_after(editor, ANSWER, launcher_for)
    assert verdict.status == "error"
    assert (
        "`json` is missing" in verdict.feedback and "No module named 'absent'" in verdict.feedback
    )


@pytest.mark.parametrize(
    "guesses",
    [
        "for q_window_forgets in range(20):\n    check('q_window_forgets')",
        "\n".join(f"q_window_forgets = {n}\ncheck('q_window_forgets')" for n in (8, 9, 10)),
    ],
)
def test_checking_every_option_of_a_question_earns_nothing(guesses, launcher_for):
    editor = Editor().change("q_window_forgets", source=guesses)
    assert verdict_after(editor, "q_window_forgets", launcher_for).status == "failed"


def test_nothing_is_installed(launcher_for, tmp_path):
    ran = tmp_path / "ran"
    lines = f"if True:\n    !pip --version > {ran}\n%pip --version > {ran}\n!echo > {ran}-echo"
    notebook = Editor().above_split_turns(lines).notebook
    assert not grade_notebook(notebook, LESSON, launcher_for(LESSON)).lost
    assert [path.name for path in tmp_path.iterdir()] == ["ran-echo"]


@pytest.mark.parametrize("ids", ["kept", "lost"])
def test_an_earlier_editions_text_is_not_work(ids):
    master = next_edition(LESSON.master)
    blank, done = deepcopy(LESSON.master), solved(LESSON)
    for cell in blank["cells"] + done["cells"] if ids == "lost" else []:
        cell.update(id="", metadata={})
    assert not has_work(blank, master) and has_work(done, master)
    assert repair(blank, master).notebook == master
    expected = [solutions(LESSON).get(cell["id"], cell["source"]) for cell in master["cells"]]
    assert [cell["source"] for cell in repair(done, master).notebook["cells"]] == expected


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
