"""`class add-lesson`: an instructor's own lesson reaches students, and its answers do not."""

from zipfile import ZipFile

import pytest

from autograder.classroom.folder import Classroom
from autograder.known_answers import known_answers, source_of
from support.classes import hand_in
from support.sources import answered, nbgrader

pytestmark = pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # nbgrader's own


@pytest.fixture
def lesson(teacher):
    result = teacher("add-lesson", "Last items")
    assert result.exit_code == 0, result.output
    return Classroom.open(teacher.root).lessons[-1]


def test_the_example_is_graded_and_its_known_answers_hold(teacher, lesson):
    classroom, name = Classroom.open(teacher.root), "last_items_newest"
    known = known_answers(lesson, name)
    [right], [(wrong, words)] = known.right.values(), known.wrong.values()
    for student, answer in (("maya", right), ("budi", wrong)):
        work = answered(teacher.root, lesson, **{name: source_of(answer, "")})
        hand_in(classroom, student, lesson, work)
    found = teacher.grade("--lessons=51")
    assert found["maya"]["score"] == 100 and words in found["budi"]["exercises"][name]["feedback"]
    done = nbgrader(teacher.root, "autograde", lesson.name, "--student=maya", "--force")
    assert done.returncode == 0, done.stderr
    with classroom.gradebook() as gradebook:
        assert gradebook.find_submission(lesson.name, "maya").score == 4


def test_students_get_its_checks_but_not_its_answers(teacher, lesson):
    [wheel] = map(ZipFile, teacher.root.glob("release/*.whl"))
    packed = {name.partition(f"/{lesson.name}/")[2] for name in wheel.namelist()} - {""}
    assert packed == {"checks/last_items_newest.py", "questions.py", "51_last_items.ipynb"}
    for notebook in (lesson.path, Classroom.open(teacher.root).release(lesson)):
        assert not [x for x in ("max(0", "20 - 6") if x in notebook.read_text(encoding="utf-8")]


def test_an_edit_of_its_files_reaches_the_handout_and_a_fault_is_named(teacher, lesson):
    lesson.source.write_text(lesson.source.read_text().replace("an example to edit", "our own"))
    assert teacher("init").exit_code == 0
    assert "our own" in Classroom.open(teacher.root).release(lesson).read_text(encoding="utf-8")
    lesson.source.write_text(lesson.source.read_text().replace("last_items_newest", "other"))
    result = teacher("init")
    assert result.exit_code == 2 and "no check and no question called 'other'" in result.output


@pytest.mark.parametrize("name", ["../x", "", "7", "03_mine", "window", "é"])
def test_a_bad_name_makes_nothing(teacher, name):
    result = teacher("add-lesson", name)
    assert (result.exit_code, len(result.output.splitlines())) == (2, 1)
    assert not (teacher.root / "lessons").exists()
