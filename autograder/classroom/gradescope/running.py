"""What run_autograder runs: grades /autograder/submission and writes results.json."""

import json
import sys
import time
from dataclasses import replace
from pathlib import Path

from autograder.classroom.archives import files_in
from autograder.classroom.folder import Classroom
from autograder.classroom.gradescope.contract import Submission, results
from autograder.classroom.gradescope.unprivileged import UnprivilegedLauncher, lock_away
from autograder.classroom.scoring import StudentReport, penalised_report
from autograder.classroom.sorting import Sorted, choice_note
from autograder.classroom.term.results import seeds_for
from autograder.course import Lesson, current_course
from autograder.grading.job import grade_notebook, missing_lesson
from autograder.notebooks.cells import Notebook
from autograder.notebooks.files import read_notebook, write_whole
from autograder.running.child import Limits

AUTOGRADER = Path("/autograder")
# By default a container has 768 MB, half a core and 600 seconds.
LIMITS = Limits(cpu_seconds=10, wall_seconds=30, memory_mb=400)
SECONDS = 500
SECONDS_KEPT_A_LESSON = 20


def main() -> None:
    lock_away(AUTOGRADER, current_course())
    classroom = Classroom.open(AUTOGRADER / "source")
    if "--try-out" in sys.argv:
        _try_out(classroom)
        return
    output = AUTOGRADER / "results" / "results.json"
    output.unlink(missing_ok=True)
    metadata = AUTOGRADER / "submission_metadata.json"
    submission = Submission.model_validate_json(
        metadata.read_bytes() if metadata.exists() else "{}"
    )
    notes: list[str] = []
    report = _grade(classroom, _handed_in(classroom, notes), submission)
    if report.not_graded:  # Gradescope shows a failed run, where a score would pass for a zero
        sys.exit(f"The grader failed, so there is no score.\n{report.as_text()}")
    write_whole(output, json.dumps(results(report, notes), indent=1))


def _handed_in(classroom: Classroom, notes: list[str]) -> dict[Lesson, Notebook]:
    with files_in(AUTOGRADER / "submission") as files:
        found, notebooks = Sorted.of(classroom.course, files), {}
        notes += [*found.unusable.values(), *found.of_other_lessons(classroom.lessons)]
        for lesson in filter(found.copies.__contains__, classroom.lessons):
            copy, passed_over = found.chosen(lesson)
            notebooks[lesson] = copy.notebook()
            if passed_over:
                notes.append(choice_note(copy, passed_over))
        return notebooks


def _grade(
    classroom: Classroom, work: dict[Lesson, Notebook], submission: Submission
) -> StudentReport:
    deadline, graded = time.monotonic() + SECONDS, {}
    with UnprivilegedLauncher([*work] or classroom.lessons[:1]) as launcher:
        for done, (lesson, notebook) in enumerate(work.items(), 1):
            # Feedback names the hidden seed and students may try again, so each attempt has its own.
            seeds = seeds_for(classroom.secret, str(submission.id), lesson)
            spare = deadline - time.monotonic() - SECONDS_KEPT_A_LESSON * (len(work) - done)
            allowed = min(LIMITS.notebook_seconds, max(spare, SECONDS_KEPT_A_LESSON / 2))
            limits = replace(LIMITS, notebook_seconds=round(allowed))
            graded[lesson] = grade_notebook(notebook, lesson, launcher, seeds, limits)
            lesson.course.hooks.stop_servers()  # the next lesson needs their memory
    lessons = [graded.get(lesson) or missing_lesson(lesson) for lesson in classroom.lessons]
    days = {lesson.name: submission.days_late for lesson in classroom.lessons}
    return penalised_report(classroom.settings, lessons, days)


def _try_out(classroom: Classroom) -> None:
    """Fail while the image is built, and not on a student's work, if anything is amiss."""
    from autograder.building.source import solved_notebook

    solved: dict[Lesson, Notebook] = {
        lesson: read_notebook(path) if path.exists() else solved_notebook(lesson)
        for lesson in classroom.lessons
        for path in [classroom.source(lesson)]
    }
    report = _grade(classroom, solved, Submission())
    print(report.as_text())
    if report.supposing(1).total != 100:
        sys.exit("The course's own solutions do not earn full marks in this image.")


if __name__ == "__main__":
    main()
