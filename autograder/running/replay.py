"""Replays a repaired notebook in a worker, and judges each exercise at its check's position."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from pydantic import TypeAdapter, ValidationError

from autograder.checking.catalogue import find_exercise
from autograder.checking.driving import Outcome
from autograder.checking.exercise import Given
from autograder.checking.judging import DEMONSTRATIONS_ARE_SKIPPED, examine
from autograder.checking.verdict import Status, Verdict, readable, verdict_on
from autograder.running.child import Child, Died, Limits, Stopped
from autograder.running.launchers import Launcher
from memorylab.errors import Unavailable
from memorylab.notebooks.cells import Cell, answer_id, check_id, is_course_cell, is_demonstration
from memorylab.notebooks.lessons import Lesson

_TRACE = TypeAdapter(list[Outcome])


@dataclass
class Replay:
    lesson: Lesson
    cells: list[Cell]
    seeds: Sequence[int]
    limits: Limits
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    _cell_faults: dict[str, tuple[Status, str]] = field(default_factory=dict)
    _dropped: set[str] = field(default_factory=set)
    _seconds_used: float = 0
    _has_died: bool = False

    def run(self, launcher: Launcher) -> None:
        """Start again without whatever hung or died, until every exercise has a verdict."""
        while self._unjudged():
            try:
                with launcher.launch(self.lesson) as child:
                    self._replay(child)
            except Stopped:
                continue
            except (Unavailable, OSError) as error:
                self._settle_rest("not_graded", str(error))

    def _unjudged(self) -> list[str]:
        return [found for found in self.lesson.exercise_ids if found not in self.verdicts]

    def _settle_rest(self, status: Status, message: str) -> None:
        for exercise_id in self._unjudged():
            self.verdicts[exercise_id] = verdict_on(find_exercise(exercise_id), status, message)

    def _replay(self, child: Child) -> None:
        only_course_code_so_far = True
        for cell in self.cells:
            if not self._unjudged():
                return
            if cell["cell_type"] != "code" or is_demonstration(cell) or cell["id"] in self._dropped:
                continue
            if self._seconds_used > self.limits.notebook_seconds:
                limit = f"{self.limits.notebook_seconds:g} seconds"
                self._settle_rest("timeout", f"The cells above used all of the notebook's {limit}.")
                return
            only_course_code_so_far &= is_course_cell(cell)
            started = child.seconds_waited
            try:
                if exercise_id := check_id(cell):
                    self._check(child, exercise_id)
                else:
                    self._run_cell(child, cell)
            finally:
                self._seconds_used += child.seconds_waited - started
                if only_course_code_so_far and (fault := self._cell_faults.get(cell["id"])):
                    raise Unavailable(f"The lesson's own set-up {fault[1]}.")

    def _run_cell(self, child: Child, cell: Cell) -> None:
        try:
            if error := child.ask(self.limits, "run_cell", source=cell["source"]):
                self._cell_faults[cell["id"]] = "error", f"raised {error}"
        except Stopped as stopped:
            self._excuse_first_death(stopped)
            self._dropped.add(cell["id"])
            self._cell_faults[cell["id"]] = stopped.status, str(stopped)
            opening = readable(cell["source"].strip().partition("\n")[0], limit=40)
            which = f"the answer to {cell['id']}" if answer_id(cell) else f"the cell `{opening}`"
            self.notes.append(f"left out {which}, which {stopped}")
            raise

    def _check(self, child: Child, exercise_id: str) -> None:
        if exercise_id in self.verdicts:
            return
        exercise = find_exercise(exercise_id)
        try:
            verdict = examine(exercise, partial(self._drive, child, exercise_id), self.seeds)
        except Stopped as stopped:
            self._excuse_first_death(stopped)
            message = f"Your code {stopped}."
            self.verdicts[exercise_id] = verdict_on(exercise, stopped.status, message)
            raise
        fault = self._cell_faults.get(exercise_id)  # an answer cell's id is its exercise's
        if fault and verdict.status == "not_attempted" and "NotImplementedError" not in fault[1]:
            advice = f" {DEMONSTRATIONS_ARE_SKIPPED}" if "NameError" in fault[1] else ""
            verdict = verdict_on(exercise, fault[0], f"Your answer cell {fault[1]}.{advice}")
        self.verdicts[exercise_id] = verdict

    def _excuse_first_death(self, stopped: Stopped) -> None:
        """The machine may have killed the worker. If the code did, it will do so again."""
        if isinstance(stopped, Died) and not self._has_died:
            self._has_died = True
            raise stopped

    def _drive(self, child: Child, exercise_id: str, givens: list[Given]) -> list[Outcome]:
        reply = child.ask(self.limits, "drive", exercise_id=exercise_id, givens=givens)
        try:
            trace = _TRACE.validate_python(reply)
        except ValidationError:
            trace = []
        if len(trace) != len(givens):
            raise Stopped("error", "interfered with the check")
        return trace
