"""Runs an answer on its cases and records what came back. Nothing is judged here."""

import io
import json
import pkgutil
import reprlib
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from types import FunctionType
from typing import Any, Literal
from unittest import mock

from pydantic import BaseModel

from autograder.checking.exercise import Given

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
    return json.loads(json.dumps(value, default=_plain))


def _plain(value: Any) -> object:
    if hasattr(value, "tolist"):  # NumPy
        return value.tolist()
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_none=True)
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    raise WrongResult(
        f"The result holds {brief(value)}, which is not plain data that JSON can carry."
    )


def drive_cases(
    drive: Callable[..., Any],
    namespace: Mapping[str, Any],
    name: str,
    givens: list[Given],
    off_limits: tuple[str, ...] = (),
) -> list[Outcome]:
    """Run `namespace[name]` on each case."""
    if name not in namespace:
        return [Outcome(kind="undefined") for _ in givens]
    with _forbidden(off_limits):
        return [_drive_one(drive, namespace[name], given) for given in givens]


def _drive_one(drive: Callable[..., Any], answer: Any, given: Given) -> Outcome:
    printed = _Printed()
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            outcome = Outcome(kind="returned", seen=snapshot(drive(answer, **snapshot(given))))
    except NotImplementedError as error:
        outcome = Outcome(kind="unwritten", detail=_learner_frames(error)[-1].name)
    except WrongResult as error:
        outcome = Outcome(kind="wrong_result", detail=str(error))
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # sys.exit() in an answer is a crash like any other
        borrowed = isinstance(error, PermissionError) and error.args == ("off limits",)
        outcome = Outcome(kind="borrowed" if borrowed else "crashed", detail=describe(error))
    outcome.printed = printed.getvalue()
    return outcome


def describe(error: BaseException) -> str:
    """An exception on one line, with the learner's own line that led to it."""
    if isinstance(error, SyntaxError):
        line = (error.text or "").strip()
        return f"{type(error).__name__}: {error.msg}, on line {error.lineno}: `{line}`"
    frame = _learner_frames(error)[-1]
    where = f", on line {frame.lineno}: `{frame.line}`" if _in_cell(frame) and frame.line else ""
    return f"{type(error).__name__}: {str(error)[:300]}{where}"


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


def _tripwire(*args: object, **kwargs: object) -> None:
    raise PermissionError("off limits")  # only builtins: this code runs in other modules' globals


@contextmanager
def _forbidden(references: tuple[str, ...]) -> Iterator[None]:
    """Make the course's own versions raise, under whatever name the answer imported them."""
    with ExitStack() as undo:
        for piece in map(pkgutil.resolve_name, references):
            if isinstance(piece, FunctionType):
                undo.callback(setattr, piece, "__code__", piece.__code__)
                piece.__code__ = _tripwire.__code__
                continue
            for name, member in list(vars(piece).items()):
                if isinstance(member, FunctionType):
                    undo.enter_context(mock.patch.object(piece, name, _tripwire))
        yield
