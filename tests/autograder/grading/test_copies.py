from types import SimpleNamespace

import pytest

from autograder.grading.copies import choose_copy
from support.course import COURSE
from support.notebooks import answered, solved

LESSON = COURSE.lesson("03")
BLANK, BEGUN, FULL = LESSON.master, answered(LESSON, {"split_turns": "x = 1"}), solved(LESSON)


@pytest.mark.parametrize(
    ("chosen", "other"),
    [
        (("a.ipynb", BEGUN, 1), ("03_window.ipynb", BLANK, 2)),
        (("a.ipynb", BEGUN, 2), ("03_window.ipynb", FULL, 1)),
        (("lab/03_window.ipynb", BEGUN, 0), ("old.ipynb", FULL, 0)),
        (("a.ipynb", FULL, 0), ("b.ipynb", BEGUN, 0)),
        (("v10.ipynb", FULL, 0), ("v9.ipynb", FULL, 0)),
    ],
)
def test_work_then_upload_then_name_then_answers_then_version(chosen, other):
    copies = [
        SimpleNamespace(name=name, notebook=notebook.copy, order=order)
        for name, notebook, order in (chosen, other)
    ]
    assert choose_copy(copies, LESSON) is choose_copy(copies[::-1], LESSON) is copies[0]
