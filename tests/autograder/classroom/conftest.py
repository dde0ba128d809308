from contextlib import contextmanager

import pytest


@pytest.fixture(scope="session")
def warm_judge(launcher_for):
    """Within it `class grade` works in this process, which saves seconds, and lists whom it graded."""
    from autograder.classroom.grading import judges, run  # late: the sandbox's tests do without

    @contextmanager
    def warm_judge():
        students = []

        def mark_all(submissions, conditions, jobs):
            students[:] = [submission.student for submission in submissions]
            for submission in submissions:
                yield judges._mark_safely(submission, launcher_for(submission.lesson), conditions)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(run, "mark_all", mark_all)
            yield students

    return warm_judge
