"""Runs an answer on its cases and records what came back. Nothing is judged here."""

import io
import json
import reprlib
import traceback
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from autograder.checking.borrowing import Originals, watching_for
from autograder.checking.exercise import Given
from autograder.checking.result_limits import OverLimit, texts_within_limits
from autograder.language import _

PRINTED_LIMIT = 1500


class Outcome(BaseModel):
    """What happened in one case. A trace is a list of these."""

    kind: Literal["returned", "wrong_result", "crashed", "unwritten", "borrowed", "undefined"]
    seen: Any = None
    detail: str = ""
    printed: str = ""


class WrongResult(Exception):
    """Raised by a driver when an answer returns the wrong kind of thing. Says what, in full."""


def brief(value: object) -> str:
    """A value, short enough to quote in feedback."""
    shortener = reprlib.Repr()
    shortener.maxstring = shortener.maxother = 70
    shortener.maxlevel = 3
    return shortener.repr(value)


def snapshot(value: object) -> Any:
    """A plain copy of a value as it is now, which the answer cannot change afterwards."""
    texts_within_limits(value, _plain)
    return json.loads(json.dumps(value, default=_plain))


def _plain(value: Any) -> object:
    if hasattr(value, "tolist"):  # NumPy
        return value.tolist()
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_none=True)
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    part = brief(value)
    raise WrongResult(_(t"The result holds {part}, which is not plain data that JSON can carry."))


def drive_cases(
    drive: Callable[..., Any],
    namespace: Mapping[str, Any],
    name: str,
    givens: list[Given],
    originals: Originals | None = None,
) -> list[Outcome]:
    """Run `namespace[name]` on each case."""
    if name not in namespace:
        return [Outcome(kind="undefined") for _given in givens]
    with watching_for(originals, namespace) as borrowed:
        trace = [_drive_one(drive, namespace[name], given) for given in givens]
    return [Outcome(kind="borrowed") for _given in givens] if borrowed else trace


def _drive_one(drive: Callable[..., Any], answer: Any, given: Given) -> Outcome:
    printed = _Printed()
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            seen = drive(answer, **json.loads(json.dumps(given, default=_plain)))
            outcome = Outcome(kind="returned", seen=snapshot(seen))
    except NotImplementedError as error:
        outcome = Outcome(kind="unwritten", detail=_learner_frames(error)[-1].name)
    except (WrongResult, OverLimit) as error:
        outcome = Outcome(kind="wrong_result", detail=str(error))
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # sys.exit() in an answer is a crash like any other
        outcome = Outcome(kind="crashed", detail=describe(error))
    outcome.printed = printed.getvalue()
    return outcome


def describe(error: BaseException) -> str:
    """An exception on one line, with the learner's own line that led to it."""
    if isinstance(error, SyntaxError):
        message, number, line = error.msg, error.lineno, (error.text or "").strip()
    else:
        frame = _learner_frames(error)[-1]
        message, number = _message_of(error)[:300], frame.lineno
        line = frame.line or "" if _in_cell(frame) else ""
    raised = f"{type(error).__name__}: {message}"
    return _(t"{raised}, on line {number}: `{line}`") if line else raised


def _message_of(error: BaseException) -> str:
    try:
        return " ".join(str(error).split())
    except Exception:  # it holds a number too long to print, or has a `__str__` of its own
        return "..."


def _learner_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if _in_cell(frame)] or frames


def _in_cell(frame: traceback.FrameSummary) -> bool:
    # IPython and ipykernel give cells file names that do not exist on disk.
    return not frame.filename.startswith("<frozen") and not Path(frame.filename).is_file()


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, PRINTED_LIMIT - self.tell())])
        return len(text)
