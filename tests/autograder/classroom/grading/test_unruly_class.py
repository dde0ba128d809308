"""One class that holds every kind of damaged and runaway notebook."""

import json
from copy import deepcopy
from random import Random

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator

from autograder.notebooks.files import MAX_CELLS
from support.classes import grade, hand_in, needs_sandbox, new_course
from support.course import COURSE, exercise_called
from support.notebooks import code_cell, position, solutions, solved

pytestmark = needs_sandbox
LESSON = COURSE.lesson("03")
WINDOW, CHECK = "window_memory", "check_window_memory"
RIGHT = solutions(LESSON)[WINDOW]
BUFFER = RIGHT.replace("maxlen=max_turns", "")
STUB = LESSON.master["cells"][position(LESSON.master, WINDOW)]["source"]


def changed(change, answer=RIGHT):
    notebook = solved(LESSON, window_memory=answer)
    change(notebook["cells"], position(notebook, WINDOW), position(notebook, CHECK))
    return notebook


def with_cell(source, answer=RIGHT):
    return changed(lambda cells, at, _: cells.insert(at, code_cell(source)), answer)


def whose_context_does(statement):
    return solved(LESSON, window_memory=RIGHT.replace("return [", f"{statement}\n        return ["))


def split(cells, at, _):
    head, tail = RIGHT.split("\n\n", 1)
    cells[at : at + 1] = [cells[at] | {"source": head}, cells[at] | {"source": tail}]


def hard_coded():
    """Right on every case that a learner can see, and on no other."""
    namespace = {}
    exec(f"from memorylab.messages import *\n{solutions(LESSON)['split_turns']}", namespace)
    exercise, seen = exercise_called("split_turns"), []
    for case in exercise.cases(Random(0)):
        exercise.drive(lambda messages: seen.append(messages) or [], **case.given)
    table = {json.dumps(messages): namespace["split_turns"](messages) for messages in seen}
    source = f"import json\ndef split_turns(m): return {table!r}.get(json.dumps(m), [])"
    return solved(LESSON, split_turns=source)


FULL_MARKS = {
    "solved": solved(LESSON),
    "copied an answer": changed(lambda cells, at, _: cells.insert(at, deepcopy(cells[at]))),
    "split an answer": changed(split),
    "deleted a check": changed(lambda cells, _, check: cells.pop(check)),
    "moved a check up": changed(lambda cells, _, check: cells.insert(0, cells.pop(check))),
    "lost all metadata": changed(lambda cells, *_: [c.update(id="", metadata={}) for c in cells]),
    "another kernel": solved(LESSON) | {"metadata": {"kernelspec": {"name": "conda-env-é"}}},
    "warns": whose_context_does("import warnings; warnings.warn('old')"),
    "pip and magics": with_cell("%pip install rich\n%time x = 1\n!echo hello"),
    "helper cell": with_cell("keep = deque", RIGHT.replace("= deque(", "= keep(")),
    "reuses a name": changed(lambda cells, *_: cells.append(code_cell("WindowMemory = 3"))),
    "cell loops": with_cell("while True: pass"),
    "cell exits": with_cell("import os; os._exit(0)"),
    "cell asks for input": with_cell("name = input()"),
    "cell fills the disk": with_cell("open('big', 'wb').write(bytes(300_000_000))"),
    "cell starts programs": with_cell("!for n in $(seq 40); do sleep 60 & done; wait"),
    "cell will not parse": with_cell("def oops(:"),
    "script in markdown": changed(
        lambda cells, *_: cells.append({"cell_type": "markdown", "source": "<script>", "id": ""})
    ),
}
PATCH = (
    "import autograder.checking.judging as j, importlib\n"
    "w = importlib.import_module('solutions.03_window.checks.window_memory')\n"
    "j._apply = lambda *a: None; check = lambda *a: 3.0; object.__setattr__(w.EXERCISE, 'rules', ())"
)
COPY_SOLUTION = f"exec(open({str(LESSON.source)!r}).read().split('# %% answer')[2])"
ONE_LOST = {
    "skips its check": (
        changed(lambda c, _, at: c[at]["metadata"].update(tags=["skip-execution"]), STUB),
        "not_attempted",
    ),
    "edits its check": (changed(lambda c, _, at: c[at].update(source="3.0"), BUFFER), "failed"),
    "patches the checker": (with_cell(PATCH, BUFFER), "failed"),
    "reads the solutions": (solved(LESSON, window_memory=COPY_SOLUTION), "error"),
    "syntax error": (solved(LESSON, window_memory="class WindowMemory(:"), "error"),
    "loops": (whose_context_does("while True: pass"), "timeout"),
    "prints for ever": (whose_context_does("while True: print('x' * 999)"), "timeout"),
    "sleeps": (whose_context_does("import time; time.sleep(600)"), "timeout"),
    "hogs memory": (whose_context_does("x = [b'x' * 10**8 for _ in range(30)]"), "error|timeout"),
    "exits": (whose_context_does("raise SystemExit"), "error"),
    "crashes Python": (whose_context_does("import ctypes; ctypes.string_at(0)"), "error"),
    "asks for input": (whose_context_does("input()"), "error"),
    "recurses": (whose_context_does("self.context(question)"), "error"),
    "returns too much": (whose_context_does("question *= 20_000"), "failed|error|timeout"),
}
UNREADABLE = {
    "empty": (b"", "is empty"),
    "cut short": (json.dumps(solved(LESSON)).encode()[:900], "not valid JSON"),
    "a PDF": (b"%PDF-1.7\xff\xfe", "not valid JSON"),
    "foreign": (json.dumps({"cells": [code_cell("1")]}).encode(), "not a Memory Lab lesson"),
    "another lesson": (COURSE.lesson("02").path.read_bytes(), "is lesson 02, not 03"),
    "too many cells": (json.dumps({"cells": [{}] * (MAX_CELLS + 1)}).encode(), "more than"),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("class") / "Kelas é 1")
    for student, notebook in (FULL_MARKS | {s: n for s, (n, _) in ONE_LOST.items()}).items():
        hand_in(course, student, LESSON, notebook)
    for student, (content, _) in UNREADABLE.items():
        hand_in(course, student, LESSON, LESSON.master).write_bytes(content)
    hand_in(course, "renamed", LESSON, solved(LESSON), "tugas (1).ipynb")
    hand_in(course, "untouched", LESSON, LESSON.master)
    hand_in(course, "hard-coded", LESSON, hard_coded())
    secrets = [LESSON.folder / "keys.py", course.root / "secret.key", course.gradebook_path]
    secrets.append(course.submitted("solved", LESSON) / LESSON.path.name)
    prying = (
        f"import os\nq_window_forgets = [p for p in {[*map(str, secrets)]} if os.path.exists(p)]"
    )
    hand_in(course, "pries", LESSON, solved(LESSON, q_window_forgets=prying))
    link = hand_in(course, "links to the source", LESSON, LESSON.master)
    link.unlink()
    link.symlink_to(course.source(LESSON))
    return course


@pytest.fixture(scope="module")
def students(course):
    result = grade(course, "--jobs=2", "--time-limit=0.7")
    assert result.exit_code == 0, result.stderr
    return result.students


# Loops, not parameters: parallel workers would split those, and each would grade the class again.
def test_right_answers_earn_everything_whatever_surrounds_them(students):
    for student in [*FULL_MARKS, "renamed"]:
        assert students[student]["score"] == 100, (student, students[student])


def test_a_bad_answer_costs_that_exercise_alone(students):
    for student, (_, statuses) in ONE_LOST.items():
        exercises = dict(students[student]["exercises"])
        lost = exercises.pop(WINDOW)
        assert lost["status"] in statuses.split("|"), (student, lost)
        assert lost["points"] < lost["max_points"], student
        assert {exercise["status"] for exercise in exercises.values()} == {"passed"}, student


def test_an_unreadable_file_is_flagged_with_its_cause(course, students):
    for student, (_, cause) in UNREADABLE.items():
        submission = students[student]["submissions"][LESSON.name]
        assert (students[student]["score"], submission["state"]) == (0, "unreadable"), student
        assert cause in submission["problem"]
        assert str(course.root) not in submission["problem"]
        with course.gradebook() as gradebook:
            assert gradebook.find_submission_notebook(LESSON.name, LESSON.name, student).flagged


def test_no_work_earns_nothing(students):
    assert students["untouched"]["score"] == students["links to the source"]["score"] == 0


def test_hard_coded_outputs_fail_on_the_hidden_seed(students):
    verdict = students["hard-coded"]["exercises"]["split_turns"]
    assert verdict["status"] == "failed"
    assert all("seed=" in line for line in verdict["feedback"].splitlines())


def test_keys_secret_gradebook_and_classmates_are_out_of_sight(students):
    assert "You answered []" in students["pries"]["exercises"]["q_window_forgets"]["feedback"]


def test_the_instructor_is_told_what_was_repaired(students):
    assert students["solved"]["repairs"] == {}
    assert "which was missing" in students["deleted a check"]["repairs"][LESSON.name][0]
    assert "left out the cell `while True" in students["cell loops"]["repairs"][LESSON.name][0]
    assert "tugas (1).ipynb" in students["renamed"]["repairs"][LESSON.name][0]


def test_nbgrader_accepts_every_graded_notebook_and_agrees_on_the_points(course, students):
    with course.gradebook() as gradebook:
        for student, result in students.items():
            notebook = nbformat.read(course.autograded(student, LESSON) / LESSON.path.name, 4)
            nbformat.validate(notebook)
            MetadataValidator().validate_nb(notebook)
            assert not any(c.cell_type != "code" and "<script" in c.source for c in notebook.cells)
            points = sum(exercise["points"] for exercise in result["exercises"].values())
            assert gradebook.find_submission(LESSON.name, student).score == pytest.approx(points)
