"""`--variants`: each student's questions are shown, judged and reported with their own numbers."""

import json
import re

import pytest
from nbclient import NotebookClient
from nbformat import from_dict

from autograder.classroom.folder import Classroom
from autograder.notebooks.files import read_notebook
from autograder.notebooks.repair import has_work, repair
from support import sources
from support.classes import hand_in
from support.lms import WINDOW
from support.notebooks import code_cell, position, solved
from support.sources import named, nbgrader, salt_in, with_own_numbers

pytestmark = pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # nbgrader's own


@pytest.fixture
def classroom(teacher):
    assert teacher("init", "--variants").exit_code == 0
    return Classroom.open(teacher.root)


def test_the_handout_has_one_cell_for_the_id_and_none_of_the_usual_numbers(classroom):
    handout = read_notebook(classroom.release(WINDOW))
    text = "\n".join(cell["source"] for cell in handout["cells"])
    assert text.count("own_numbers(") == 1 and salt_in(handout) not in classroom.secret
    assert named(handout["cells"], "own_numbers")["metadata"].get("editable", True)
    for asked in WINDOW.questions.values():
        assert asked.worded_for(None)[:30] not in text and f'question("{asked.id}")' in text
    for master in (classroom.lessons[0].master, WINDOW.master):
        assert repair(handout, master).notes == [] and not has_work(handout, master)


def test_each_student_is_judged_on_the_id_that_they_typed(teacher, classroom):
    maya = with_own_numbers(teacher.root, "maya@x.edu")
    moved = with_own_numbers(teacher.root, "budi")
    moved["cells"].append(moved["cells"].pop(position(moved, "own_numbers")))
    by_name = with_own_numbers(teacher.root, "sari")
    call = f'me = "sari"\nautograder.own_numbers(me, salt="{salt_in(by_name)}")'
    by_name["cells"].insert(1, code_cell(call))
    named(by_name["cells"], "own_numbers")["source"] = maya["cells"][position(maya, "own_numbers")][
        "source"
    ].replace("maya@x.edu", "")
    work = {
        "maya": maya,
        "moved": moved,
        "by-name": by_name,
        "source": read_notebook(classroom.source(WINDOW)),
        "ordinary": solved(WINDOW),
        "copier": with_own_numbers(teacher.root, "copier", answers_of="maya@x.edu"),
    }
    for student, notebook in work.items():
        hand_in(classroom, student, WINDOW, notebook)
    found = teacher.grade()
    assert [student for student in work if found[student]["score"] != 100] == ["copier"]
    assert [student for student in work if found[student]["repairs"]] == ["ordinary"]

    wording = WINDOW.questions["q_window_forgets"].worded_for(f"{salt_in(maya)}:maya@x.edu")
    shown = json.loads((classroom.autograded("maya", WINDOW) / WINDOW.path.name).read_bytes())
    outputs = [output["data"] for cell in shown["cells"] for output in cell.get("outputs", [])]
    assert wording in [data.get("text/markdown") for data in outputs]
    asked = re.findall(r'class="question">(.*?)</div>', teacher.page("maya"), re.DOTALL)
    assert re.findall(r"\d+", asked[1]) == re.findall(r"\d+", wording)


def test_a_kernel_shows_the_numbers_that_stock_nbgrader_judges(teacher, classroom):
    maya = with_own_numbers(teacher.root, "maya")
    cells = [c for c in maya["cells"] if re.search(r"own_numbers|\.question\(", c["source"])]
    ran = NotebookClient(from_dict(maya | {"cells": cells})).execute()
    assert [cell.outputs[0].data["text/markdown"] for cell in ran.cells[1:]] == [
        asked.worded_for(f"{salt_in(maya)}:maya") for asked in WINDOW.questions.values()
    ]
    maya["cells"].append(maya["cells"].pop(position(maya, "own_numbers")))
    hand_in(classroom, "maya", WINDOW, maya)
    done = nbgrader(teacher.root, "autograde", WINDOW.name)
    assert done.returncode == 0, done.stderr
    with classroom.gradebook() as gradebook:
        submission = gradebook.find_submission(WINDOW.name, "maya")
        assert submission.score == submission.max_score


def test_turning_them_on_and_off_keeps_the_edits_and_the_earlier_handouts(teacher):
    before = sources.answered(teacher.root)
    sources.edit(teacher.root, sources.more_points, sources.prose)
    assert teacher("init", "--variants").exit_code == 0
    during = with_own_numbers(teacher.root, "maya")
    assert "week three" in during["cells"][0]["source"]
    assert teacher("init", "--no-variants").exit_code == 0
    after = sources.answered(teacher.root)
    assert [c["source"] for c in after["cells"][3:]] == [c["source"] for c in before["cells"][3:]]
    hand_in(Classroom.open(teacher.root), "maya", WINDOW, during)
    maya = teacher.grade()["maya"]
    assert (maya["score"], maya["repairs"]) == (100, {})
