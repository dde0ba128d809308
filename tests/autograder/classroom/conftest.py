from contextlib import contextmanager

import pytest


@pytest.fixture(scope="session")
def in_process(launcher_for):
    """Within it `class grade` works in this process, which saves seconds, and lists whom it graded."""
    from autograder.classroom.grading import pool, run  # late: the sandbox's tests do without

    @contextmanager
    def in_process():
        students = []

        def mark_all(submissions, conditions, jobs):
            students[:] = [submission.student for submission in submissions]
            for submission in submissions:
                yield pool._mark_safely(submission, launcher_for(submission.lesson), conditions)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(run, "mark_all", mark_all)
            yield students

    return in_process
