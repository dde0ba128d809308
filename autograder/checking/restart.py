"""A real restart, for a check that asks whether an answer's work outlasts its process.

Give the exercise `restarts=True`, and call `restarted` from its driver:

    def read_back(answer: Any, path: str, key: str) -> str:  # runs after the restart
        return answer(path).get(key)

    def drive(answer: Any, key: str) -> str:
        with TemporaryDirectory() as folder:
            answer(f"{folder}/notes.db").put(key, "Gayo")
            return restarted(read_back, answer, path=f"{folder}/notes.db", key=key)

`read_back` runs in a second process, with another hash seed and another seed for `random`. Its
`answer` has just been made by running the statements of the notebook that the answer needs.

- The function stands at the top level of a module. Its arguments and its result are plain data.
- It sees the check's servers, and the files in the working folder and in `tempfile`'s, at the
  same paths. The driver sees what it writes there. In the sandbox the files are copied both
  ways, so keep them small, and afterwards do not use a file or database that was open before.
- No patch and no object of the driver's exists there. What the function leaves open is dropped.
- All the calls for one notebook share one second process, so a call costs a few milliseconds.
  Each call runs the source again, so globals start anew, but a library's own caches do not.
- Earlier cases have already moved this process's counters on. To catch ids that start again at
  each restart, make some in one call and more in a second call.
- If the function raises, the case ends as if the driver had raised. Prefer raising `WrongResult`
  there to returning a sign of failure, because a case that raises gets a second opinion: it is
  run whole in the second process, with no restart. If it fails there too, the fault may lie in
  our choice of statements, so the case is run here with no restart, and that outcome counts.
- With no restart, `restarted` calls the function here, with the driver's `answer`. That also
  happens when the answer has no source to run. A right answer must pass that way too.
- `restarts=True` has the second process import the lesson's libraries, and call each exercise's
  `warm_up`, before the learner's clock starts.
"""

import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from autograder.checking.borrowing import Originals
from autograder.checking.driving import Outcome, drive_cases, snapshot
from autograder.checking.exercise import Exercise, Given
from autograder.checking.needed_source import Source, source_of

# (source, "module:function" or "" for the driver, its arguments) -> what happened there,
# or None if it could not be tried.
type SecondProcess = Callable[[Source, str, Given], Outcome | None]

_call_there: Callable[[Callable[..., Any], Given], Outcome | None] | None = None


class _FailedThere(BaseException):
    """Not an Exception, so that no driver takes it for one of the answer's."""

    def __init__(self, outcome: Outcome | None) -> None:
        self.outcome = outcome


def restarted[T](function: Callable[..., T], answer: Any, /, **data: Any) -> T:
    """`function(answer, **data)`, after a restart."""
    if _call_there is None:
        return cast("T", snapshot(function(answer, **snapshot(data))))
    outcome = _call_there(function, snapshot(data))
    if outcome is None or outcome.kind != "returned":
        raise _FailedThere(outcome)
    sys.stdout.write(outcome.printed)
    return cast("T", outcome.seen)


def drive_with_restarts(
    exercise: Exercise,
    namespace: Mapping[str, Any],
    givens: list[Given],
    originals: Originals | None,
    second_process: SecondProcess,
    demonstrations: Collection[str] = (),
) -> list[Outcome]:
    """`drive_cases`, for a driver that may restart. demonstrations: cells not to run again."""
    driver = _Driver(exercise, namespace.get(exercise.name), givens, second_process, demonstrations)
    trace = drive_cases(driver.drive, namespace, exercise.name, givens, originals)
    if any(outcome.kind == "borrowed" for outcome in trace):
        return trace
    return [driver.failures.get(number, outcome) for number, outcome in enumerate(trace, 1)]


@dataclass
class _Driver:
    exercise: Exercise
    answer: Any
    givens: list[Given]
    second_process: SecondProcess
    demonstrations: Collection[str]

    def __post_init__(self) -> None:
        self.failures: dict[int, Outcome] = {}  # in the second process, by the number of the case
        self._cases = 0
        self._can_restart = True

    @cached_property
    def _source(self) -> Source | None:
        return source_of(self.answer, self.exercise.name, self.demonstrations)

    def drive(self, answer: Any, /, **given: Any) -> Any:
        self._cases += 1
        if self._can_restart:
            try:
                with self._restarts():
                    return self.exercise.drive(answer, **given)
            except _FailedThere as failed:
                given = snapshot(self.givens[self._cases - 1])  # the driver may have changed it
                if failed.outcome and self._is_the_answers_fault(failed.outcome, given):
                    self.failures[self._cases] = failed.outcome
                    return None
                self._can_restart = failed.outcome is not None
        return self.exercise.drive(answer, **given)

    def _is_the_answers_fault(self, failure: Outcome, given: Given) -> bool:
        if failure.kind == "borrowed":
            return True
        with_no_restart = self._call(self.exercise.drive, given)
        return with_no_restart is not None and with_no_restart.kind == "returned"

    def _call(self, function: Callable[..., Any], data: Given) -> Outcome | None:
        if self._source is None:
            return None
        is_driver = function is self.exercise.drive  # which may be a closure or a partial
        reference = "" if is_driver else f"{function.__module__}:{function.__qualname__}"
        return self.second_process(self._source, reference, data)

    @contextmanager
    def _restarts(self) -> Iterator[None]:
        global _call_there
        before, _call_there = _call_there, self._call
        try:
            yield
        finally:
            _call_there = before
