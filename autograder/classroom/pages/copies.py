"""What the report says about copying. None of it changes a score."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from autograder.classroom.pages.published import given_code
from autograder.classroom.pages.similarity import Pair, similar_pairs
from autograder.classroom.term.grades import LessonGrade
from autograder.course import Lesson
from autograder.manifest import QUESTIONS


@dataclass
class Copies:
    answers: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    _given: dict[str, list[str]] = field(default_factory=dict)
    _groups: set[tuple[Lesson, str]] = field(default_factory=set)
    _typed: dict[str | None, set[str]] = field(default_factory=lambda: defaultdict(set))

    def add(self, student: str, grade: LessonGrade) -> None:
        assert grade.counted
        lesson, group = grade.lesson, grade.counted.attempt.group
        if group and (lesson, group) in self._groups:
            return  # a group's members hand in the same work, so the first stands for them
        self._groups.add((lesson, group))
        for verdict in grade.counted.result.verdicts:
            if verdict.part == QUESTIONS and verdict.status in ("passed", "failed"):
                self._typed[verdict.variant and verdict.variant.partition(":")[2]].add(student)
            elif verdict.id in given_code(lesson) and verdict.id in grade.counted.result.answers:
                self.answers[verdict.id][student] = grade.counted.result.answers[verdict.id]
                self._given[verdict.id] = given_code(lesson)[verdict.id]

    @cached_property
    def similar(self) -> list[Pair]:
        return similar_pairs(self.answers, self._given)

    @property
    def same_numbers(self) -> dict[str, list[str]]:
        """By the text that they typed for their own numbers."""
        return {t: sorted(who) for t, who in self._typed.items() if t is not None and len(who) > 1}

    @property
    def lesson_numbers(self) -> list[str]:
        """Those who answered the numbers that the public lesson prints."""
        return sorted(self._typed.get(None, ()))
