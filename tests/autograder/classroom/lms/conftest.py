import shutil

import pytest

from autograder.classroom.folder import Classroom
from support.classes import new_course


@pytest.fixture(scope="session")
def untouched_course(tmp_path_factory):
    return new_course(tmp_path_factory.mktemp("untouched"), "2-3")


@pytest.fixture
def course(untouched_course, tmp_path):
    """Lessons 02 and 03, with nothing handed in."""
    return Classroom.open(shutil.copytree(untouched_course.root, tmp_path / "Kelas é"))
