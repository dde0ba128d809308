"""Every solved lesson runs from top to bottom in a real kernel, demonstrations included."""

import re

import pytest

from autograder.building.build import generated_files, stale
from autograder.building.source import solved_notebook
from autograder.building.stills import execute, still_path, stills_of
from autograder.notebooks.cells import check_id
from support.course import COURSE
from support.notebooks import save, solved

each_lesson = pytest.mark.parametrize("name", COURSE.manifest.lessons)


@each_lesson
def test_generated_files_are_current(name):
    assert list(stale(generated_files(COURSE.lesson(name)))) == [], "run `autograder build`"


@each_lesson
def test_lesson_has_a_picture_three_questions_and_a_score(name):
    lesson = COURSE.lesson(name)
    sources = [cell["source"] for cell in lesson.master["cells"]]
    assert any(source.startswith("![Still: ") for source in sources)
    assert len(lesson.questions.keys() & lesson.exercise_ids) == 3
    assert sources[-1].startswith(f'finish("{lesson.number}"')
    assert not any("SOLUTION" in source for source in sources)


@each_lesson
def test_solved_lesson_runs_and_passes(name, tmp_path):
    lesson = COURSE.lesson(name)
    save(solved(lesson), tmp_path / lesson.path.name)
    executed = execute(solved_notebook(COURSE.lesson(name)), tmp_path)

    code = [cell for cell in executed.cells if cell.cell_type == "code"]
    assert [o.text for cell in code for o in cell.outputs if o.get("name") == "stderr"] == []
    for cell in filter(check_id, code):
        assert re.match("Passed|Not graded", cell.outputs[-1].data["text/plain"]), cell.outputs
    assert "Score: 100 of 100, a pass" in code[-1].outputs[0].data["text/plain"]

    varies = {
        still_path(cell, lesson) for cell in code if "varies" in cell.metadata.get("tags", [])
    }
    steady = {path: svg for path, svg in stills_of(executed, lesson).items() if path not in varies}
    assert list(stale(steady)) == [], "run `autograder build --pictures`"
