"""Replays a repaired notebook in a worker, and judges each exercise wherever it is checked."""

import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn

from pydantic import TypeAdapter, ValidationError

from autograder.checking.assertions import Trial, without_details
from autograder.checking.driving import Outcome
from autograder.checking.exercise import Exercise, Given
from autograder.checking.judging import examine
from autograder.checking.verdict import Status, Verdict, readable, verdict_on
from autograder.course import Lesson
from autograder.errors import Unavailable
from autograder.language import _
from autograder.notebooks.cells import Cell, is_course_cell
from autograder.running.child import Child, Died, Limits, Stopped
from autograder.running.launchers import Launcher
from autograder.running.second_worker import Restart, SecondWorker
from autograder.running.steps import Judge, Run, Step, Test, counting, is_open, steps

_TRACE = TypeAdapter(list[Outcome])
_RESTART = TypeAdapter(Restart)
_MAX_RESTARTS_IN_A_CHECK = 100
_MAX_CHECKS_IN_A_STATEMENT = 200
_MISSING_NAME = re.compile(r"NameError: name '(\w+)' is not defined")


class _OutOfTime(Exception):
    pass


class _CannotRestart(Exception):
    pass


@dataclass
class Replay:
    lesson: Lesson
    cells: list[Cell]
    seeds: Sequence[int]
    limits: Limits
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    _wanted: list[str] = field(default_factory=list)
    _faults: dict[Run, tuple[Status, str]] = field(default_factory=dict)
    _dropped: set[Run | Test] = field(default_factory=set)
    _judged: set[object] = field(default_factory=set)  # the points at which that has been done
    _seconds_used: float = 0  # by earlier workers
    _has_died: bool = False
    _with_hidden_tests: bool = False
    _second: SecondWorker = field(init=False)

    def run(self, launcher: Launcher) -> None:
        self._wanted = [found for found in self.lesson.exercise_ids if found not in self.verdicts]
        plan, self._second = self._plan(), SecondWorker(launcher, self.lesson)
        self._follow(launcher, plan)
        self._run_hidden_tests(launcher, [step for step in plan if not isinstance(step, Judge)])

    def _run_hidden_tests(self, launcher: Launcher, plan: list[Step]) -> None:
        """In a worker of their own, from which no text reaches the feedback."""
        tests = [
            step
            for step in plan
            if isinstance(step, Test) and step.exercise_id in self.lesson.hidden_tests
            if step not in self._dropped and self.verdicts[step.exercise_id].status != "not_graded"
        ]
        if not tests:
            return
        self._wanted, notes = [test.exercise_id for test in tests], [*self.notes]
        visible = {exercise_id: self.verdicts.pop(exercise_id) for exercise_id in self._wanted}
        self._judged, self._seconds_used, self._with_hidden_tests = set(), 0, True
        self._follow(launcher, plan[: plan.index(tests[-1]) + 1])
        self.notes = notes
        for exercise_id, shown in visible.items():
            whole = self.verdicts[exercise_id]
            is_explained = shown.message and not whole.points and whole.status != "not_graded"
            self.verdicts[exercise_id] = shown if is_explained else without_details(whole)

    def _follow(self, launcher: Launcher, plan: list[Step]) -> None:
        """Start again without whatever hung or died, until nothing is left to judge."""
        while plan and plan[-1] not in self._judged:
            try:
                with launcher.launch(self.lesson) as child, closing(self._second):
                    self._replay(child, plan)
                return
            except Stopped:
                continue
            except _OutOfTime:
                limit = self.limits.notebook_seconds
                message = _(t"The cells above used all of the notebook's {limit:g} seconds.")
                self._settle_rest("timeout", message)
                return
            except (Unavailable, OSError, _CannotRestart) as error:
                self._settle_rest("not_graded", str(error))
                return

    def _plan(self) -> list[Step]:
        """The steps, as far as the last that could lead to a verdict."""
        plan = [s for s in steps(self.cells) if isinstance(s, Run) or s.exercise_id in self._wanted]
        own = (s for s in plan if isinstance(s, Run) and not is_course_cell(s.cell))
        if not any(re.search(r"\bcheck\b", step.code) for step in own):
            while plan and isinstance(plan[-1], Run):
                plan.pop()
        return plan

    def _settle_rest(self, status: Status, message: str) -> None:
        for exercise_id in set(self._wanted) - self.verdicts.keys():
            self.verdicts[exercise_id] = verdict_on(
                self.lesson.exercise(exercise_id), status, message
            )

    def _replay(self, child: Child, plan: list[Step]) -> None:
        child.seconds_used = self._seconds_used
        only_course_code_so_far = True
        for step in plan:
            only_course_code_so_far &= isinstance(step, Run) and is_course_cell(step.cell)
            try:
                self._watch_clock(child)
                if isinstance(step, Judge):
                    self._judge(child, step, step)
                elif step in self._dropped:
                    continue
                elif isinstance(step, Test):
                    self._test(child, step)
                else:
                    self._run(child, step)
            finally:
                self._seconds_used = child.seconds_used
                if only_course_code_so_far and isinstance(step, Run) and step in self._faults:
                    failed = _("The lesson's own set-up failed.")
                    raise Unavailable(f"{failed} {self._faults[step][1]}")

    def _watch_clock(self, child: Child) -> None:
        if child.seconds_used > self.limits.notebook_seconds:
            raise _OutOfTime

    def _run(self, child: Child, step: Run) -> None:
        reply = self._ask(child, step, "run_cell", source=step.source, is_python=step.is_python)
        calls = 0
        while isinstance(reply, dict):  # it has called `check`, and waits there
            self._watch_clock(child)
            calls += 1
            if calls > _MAX_CHECKS_IN_A_STATEMENT:
                self._drop(step, Stopped("timeout", _("The code kept calling `check`.")))
            if reply.get("check") in self._wanted and self.lesson.has_check(reply["check"]):
                self._judge(child, Judge(reply["check"]), (step, calls))
            reply = self._ask(child, step, "resume")
        if reply:
            self._faults[step] = "error", _(t"The code raised {reply}.")

    def _test(self, child: Child, step: Test) -> None:
        """It runs again after a restart, since a later cell may need what it defines."""
        hidden = self.lesson.hidden_tests if self._with_hidden_tests else {}
        trial = Trial.of(hidden.get(step.exercise_id, step.visible))
        exercise, ended = self.lesson.exercise(step.exercise_id), None
        try:
            verdict = trial.verdict(exercise, child.ask(self.limits, "run_test", **vars(trial)))
        except Stopped as stopped:
            self._excuse_first_death(stopped)
            self._dropped.add(step)
            verdict, ended = verdict_on(exercise, stopped.status, str(stopped)), stopped
        self._judged.add(step)
        self.verdicts.setdefault(step.exercise_id, verdict)
        if ended:
            raise ended

    def _ask(self, child: Child, step: Run, action: str, **arguments: object) -> Any:
        try:
            return child.ask(self.limits, action, **arguments)
        except Stopped as stopped:
            self._excuse_first_death(stopped)
            self._drop(step, stopped)

    def _drop(self, step: Run, stopped: Stopped) -> NoReturn:
        self._dropped.add(step)
        self._faults[step] = stopped.status, str(stopped)
        opening = readable(step.code.strip().partition("\n")[0], limit=40)
        note = (
            _(t"left out the cell `{opening}`")
            if step.code == step.cell["source"]
            else _(t"left out the statement `{opening}`")
        )
        self.notes.append(f"{note} ({stopped})")
        raise stopped

    def _judge(self, child: Child, step: Judge, point: object) -> None:
        exercise_id, earlier = step.exercise_id, self.verdicts.get(step.exercise_id)
        if point in self._judged or not is_open(earlier, asked=step.asked):
            return
        exercise, ended = self.lesson.exercise(exercise_id), None
        try:
            verdict = examine(
                exercise,
                partial(self._drive, child, exercise_id),
                self.seeds,
                self.lesson.course.hooks,
            )
            verdict = self._explained(exercise, verdict)
        except Stopped as stopped:
            self._excuse_first_death(stopped)
            verdict, ended = verdict_on(exercise, stopped.status, str(stopped)), stopped
        self._judged.add(point)
        self.verdicts[exercise_id] = counting(earlier, verdict)
        if ended:
            raise ended

    def _explained(self, exercise: Exercise, verdict: Verdict) -> Verdict:
        """A statement's failure is reported on the answers that lack a name because of it."""
        if verdict.status == "not_attempted":
            fault = self._fault_of(exercise.name) or next(
                (fault for run, fault in self._faults.items() if run.cell["id"] == exercise.id),
                None,
            )
            if fault and "NotImplementedError" not in fault[1]:
                failed = _("Your answer cell did not run to its end.")
                verdict = verdict_on(exercise, fault[0], f"{failed} {fault[1]}")
        for name in dict.fromkeys(_MISSING_NAME.findall(verdict.feedback)):
            if fault := self._fault_of(name):
                cause = _(t"`{name}` is missing, because the code that defines it failed.")
                verdict.message = readable(f"{verdict.message} {cause} {fault[1]}".strip())
        return verdict

    def _fault_of(self, name: str) -> tuple[Status, str] | None:
        faults = reversed(self._faults.items())
        return next((fault for run, fault in faults if name in run.names.binds), None)

    def _excuse_first_death(self, stopped: Stopped) -> None:
        """The machine may have killed the worker. If the code did, it will do so again."""
        if isinstance(stopped, Died) and not self._has_died:
            self._has_died = True
            raise stopped

    def _drive(self, child: Child, exercise_id: str, givens: list[Given]) -> list[Outcome]:
        copies = not self._second.shares_files
        reply = child.ask(
            self.limits, "drive", exercise_id=exercise_id, givens=givens, copies_files=copies
        )
        try:
            reply = self._serve_restarts(child, reply)
            trace = _TRACE.validate_python(reply)
        except ValidationError:
            trace = []
        if len(trace) != len(givens):
            raise Stopped("error", _("The code interfered with the check."))
        return trace

    def _serve_restarts(self, child: Child, reply: Any) -> Any:
        """The worker waits while the second one runs, and pays for its time."""
        deadline = child.seconds_used + self.limits.wall_seconds
        for _restart in range(_MAX_RESTARTS_IN_A_CHECK):
            if not isinstance(reply, dict):
                break
            if child.seconds_used > deadline:
                limit = f"{self.limits.wall_seconds:g} seconds"
                raise Stopped("timeout", f"was still running after {limit}")
            before = self._second.seconds_used
            try:
                result = self._second.call(_RESTART.validate_python(reply), self.limits)
            except (Unavailable, OSError) as error:  # ends this worker too, which is still waiting
                raise _CannotRestart(str(error)) from error
            finally:
                child.seconds_used += self._second.seconds_used - before
            reply = child.ask(self.limits, "restarted", result=result)
        return reply
