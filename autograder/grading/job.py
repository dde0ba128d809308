"""Grading one notebook: the job that a laptop, a class and Gradescope all run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from autograder.checking.judging import FIXED_SEED
from autograder.checking.verdict import Verdict, verdict_on
from autograder.course import Lesson
from autograder.grading.responses import by_hand
from autograder.language import _, using_language
from autograder.notebooks.cells import Notebook
from autograder.notebooks.repair import repair
from autograder.running.child import Limits
from autograder.running.launchers import Launcher
from autograder.running.replay import Replay

DEFAULT_LIMITS = Limits()


@dataclass(frozen=True)
class GradedLesson:
    lesson: Lesson
    verdicts: list[Verdict]  # in the lesson's order
    repairs: list[str]
    notebook: Notebook  # as it was graded, after repair

    @property
    def begun(self) -> bool:
        return any(v.status not in ("not_attempted", "not_graded") for v in self.verdicts)

    @property
    def lost(self) -> bool:
        return any(v.status not in ("passed", "not_graded") for v in self.verdicts)

    @property
    def tally(self) -> str:
        passed = sum(verdict.status == "passed" for verdict in self.verdicts)
        total = len(self.verdicts)
        return _(t"{passed} of {total} passed") if self.begun else _("not begun")

    def wording(self, question_id: str) -> str:
        """A question, with the numbers that it was judged on. Of anything else, nothing."""
        if question_id not in self.lesson.questions or not self.lesson.has_check(question_id):
            return ""
        judged = sorted(self.verdicts, key=lambda verdict: verdict.id != question_id)
        variant = next((verdict.variant for verdict in judged if verdict.variant), None)
        return self.lesson.questions[question_id].worded_for(variant)

    def without(self, part: str) -> GradedLesson:
        return replace(self, verdicts=[v for v in self.verdicts if v.part != part])


def grade_notebook(
    submitted: Notebook,
    lesson: Lesson,
    launcher: Launcher,
    seeds: Sequence[int] = (FIXED_SEED,),
    limits: Limits = DEFAULT_LIMITS,
) -> GradedLesson:
    language = lesson.course.language_of(submitted)
    with using_language(language):
        repaired = repair(submitted, lesson.master_in(language))
        replay = Replay(lesson, repaired.notebook["cells"], seeds, limits)
        replay.verdicts |= by_hand(lesson, repaired.notebook)
        replay.run(launcher)
    verdicts = [replay.verdicts[exercise_id] for exercise_id in lesson.exercise_ids]
    return GradedLesson(lesson, verdicts, repaired.notes + replay.notes, repaired.notebook)


def missing_lesson(lesson: Lesson) -> GradedLesson:
    number = lesson.number
    message = _(t"There is no notebook for lesson {number}.")
    verdicts = [
        verdict_on(lesson.exercise(e), "not_attempted", message) for e in lesson.exercise_ids
    ]
    return GradedLesson(lesson, verdicts, [], lesson.master)
