import shutil
from contextlib import contextmanager

import pytest

from autograder.classroom.folder import Classroom
from support.classes import new_course
from support.lms import Teacher, run


@pytest.fixture(scope="session")
def in_process(launcher_for):
    """Within it `class grade` works in this process, which saves seconds, and lists whom it graded."""
    from autograder.classroom.grading import pool, run  # late: the sandbox's tests do without

    @contextmanager
    def in_process():
        students = []

        def run_jobs(jobs, conditions, processes):
            students[:] = [job.student for job in jobs]
            for job in jobs:
                yield pool._run_safely(job, launcher_for(job.lesson), conditions)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(run, "run_jobs", run_jobs)
            yield students

    return in_process


@pytest.fixture(scope="session")
def untouched_course(tmp_path_factory):
    return new_course(tmp_path_factory.mktemp("untouched"), "2-3")


@pytest.fixture
def course(untouched_course, tmp_path):
    """Lessons 02 and 03, with nothing handed in."""
    return Classroom.open(shutil.copytree(untouched_course.root, tmp_path / "Kelas é"))


@pytest.fixture(scope="session")
def late_after_first_of_march(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("dated")).root
    run("init", root, "--due=3=2027-03-01", "--timezone=UTC", "--late-penalty=10")
    return root


@pytest.fixture
def teacher(late_after_first_of_march, tmp_path, in_process):
    """Runs the commands on a course of lesson 03, which loses 10% a day after 1 March 2027."""
    with in_process() as graded:
        yield Teacher(shutil.copytree(late_after_first_of_march, tmp_path / "course"), graded)
