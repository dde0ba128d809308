"""The learner's side: runs cells under IPython and drives answers, one request at a time.

Requests and replies are lines of JSON. A statement that calls `check` replies with the exercise's
id, and waits there while the grader drives the answer. This process never loads a question's key.
"""

import json
import os
import random
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from inspect import CO_COROUTINE
from pathlib import Path
from queue import SimpleQueue
from types import CodeType
from typing import IO, Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.checking import cell_history
from autograder.checking.assertions import run_trial
from autograder.checking.driving import describe, drive_cases
from autograder.checking.questions import read_answer
from autograder.checking.restart import drive_with_restarts
from autograder.course import COURSE_SETTING, Lesson, open_course, use_language
from autograder.mode import mode
from autograder.notebooks.statements import parse
from autograder.running.restarting import AfterRestart, ask_for_restart
from autograder.running.shell import on_check, switch_off_set_up
from autograder.running.surroundings import Files, write_files

_lesson: Lesson  # the one that this process grades, from `begin` on
_compiled: dict[str, CodeType | None] = {}


class _Shell(InteractiveShell):
    is_python = False  # whether the grader has already turned this source's magics into Python
    compiled: CodeType | None = None  # the first code that it has run since this was cleared

    def transform_cell(self, raw_cell: str) -> str:
        """IPython is slow to find that there are no magics."""
        is_python, self.is_python = self.is_python, False  # a magic may run a cell in its turn
        return raw_cell if is_python else str(super().transform_cell(raw_cell))

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """IPython compiles a cell just to find out."""
        code = options.get("transformed_cell") or raw_cell
        may_be = "await" in code or "async" in code
        return may_be and super().should_run_async(raw_cell, **options)

    async def run_code(self, code_obj: CodeType, *args: Any, **kwargs: Any) -> Any:
        self.compiled = self.compiled or code_obj
        with cell_history.running(code_obj):
            return await super().run_code(code_obj, *args, **kwargs)

    def showtraceback(self, *args: object, **kwargs: object) -> None:
        """Nobody would see it, and formatting one takes longer than a whole check."""


def warm_up(course: str, added: list[str], lessons: list[str], imports: str) -> None:
    """Do the slow imports now, before any learner's clock starts."""
    mode.replaying = True
    config = Config({"HistoryManager": {"enabled": False}})
    with tempfile.TemporaryDirectory() as profile:
        _Shell.instance(config=config, ipython_dir=profile).run_cell("pass", silent=True)
    switch_off_set_up(_Shell.instance())
    exec(imports, {})
    opened = open_course(Path(course), map(Path, added))
    opened.hooks.warm_up()
    for lesson in map(opened.lesson, lessons):
        for exercise in map(lesson.exercise, lesson.coding_ids):
            lesson.originals(exercise)  # remembered for every fork
            if exercise.warm_up:
                exercise.warm_up()


def begin(
    course: str,
    added: list[str],
    lesson: str,
    language: str,
    folder: str,
    files: Files,
    warm: dict[str, Any] | None,
) -> None:
    global _lesson
    _lesson = open_course(Path(course), map(Path, added)).lesson(lesson)
    os.environ[COURSE_SETTING] = course
    use_language(language)
    os.chdir(folder)
    if files:
        write_files(Path(folder), files)
    os.environ.update(HOME=folder, USERPROFILE=folder, TMPDIR=folder)
    tempfile.tempdir = folder
    sys.path.append(folder)  # as in Jupyter, a notebook can import a file that it wrote
    if warm:
        warm_up(**warm)
    random.seed(0)  # so that an answer that draws lots gets the same score when regraded


def run_cell(source: str, is_python: bool = False) -> str | None:
    """Run a cell or a statement, and say what it raised."""
    cell_history.record(source)
    _Shell.instance().is_python = is_python
    with _lesson.course.hooks.stand_ins():
        result = _Shell.instance().run_cell(source, silent=True)
    error = result.error_before_exec or result.error_in_exec
    return describe(error) if error else None


def run_test(python: str, token: str) -> dict[str, object]:
    with _lesson.course.hooks.stand_ins():
        return run_trial(_Shell.instance().user_ns, python, token)


def run_again(statement: str) -> None:
    """Each restart runs the same statements, and IPython takes longer than most of them."""
    shell = _Shell.instance()
    if (code := _compiled.get(statement)) and not code.co_flags & CO_COROUTINE:
        cell_history.record(statement)
        with _lesson.course.hooks.stand_ins(), suppress(BaseException):
            exec(code, shell.user_ns)
    else:
        shell.compiled = None
        run_cell(statement)
        _compiled[statement] = shell.compiled if len(parse(statement) or ()) == 1 else None


def drive(
    ask: Callable[[object], Any], exercise_id: str, givens: list[dict[str, Any]], copies_files: bool
) -> list[dict[str, Any]]:
    namespace = _Shell.instance().user_ns
    if exercise_id in _lesson.coding_ids:
        exercise = _lesson.exercise(exercise_id)
        second_process = partial(ask_for_restart, ask, exercise_id, copies_files)
        with _lesson.course.hooks.stand_ins():
            trace = drive_with_restarts(
                exercise, namespace, givens, _lesson.originals(exercise), second_process
            )
    else:
        trace = drive_cases(read_answer, namespace, exercise_id, givens)
    return [vars(outcome) for outcome in trace]


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    """Answer requests until the grader hangs up, with nobody at the other end of print or input."""
    with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123
        for stream in (0, 1, 2):
            os.dup2(nowhere.fileno(), stream)
    inbox: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        try:
            for line in requests:
                inbox.put(line)
        finally:
            os._exit(0)  # even from inside an endless loop: nothing outlives a killed grader

    encode, decode = json.JSONEncoder().encode, json.JSONDecoder().decode
    running = False

    def send(reply: object) -> None:
        replies.write(encode(reply).encode() + b"\n")
        replies.flush()

    def ask(request: object) -> Any:
        send(request)
        return decode(inbox.get().decode())[1]["result"]

    def obey() -> None:
        """Until told to resume the statement that called `check`."""
        nonlocal running
        while (request := decode(inbox.get().decode()))[0] != "resume":
            action, arguments = request
            running = action == "run_cell"
            send(actions[action](**arguments))
        running = True

    def pause_for_check(exercise_id: str) -> None:
        if running:
            send({"check": exercise_id})
            obey()

    begin(**decode(requests.readline().decode())[1])
    after_restart = AfterRestart(_lesson, _Shell.instance().user_ns, run_again)
    actions: dict[str, Any] = {
        "run_cell": run_cell,
        "run_test": run_test,
        "drive": partial(drive, ask),
        "run_afresh": after_restart.run_afresh,
        "call_afresh": after_restart.call,
    }
    on_check(_Shell.instance(), _lesson, pause_for_check)
    # Not sooner: on Windows, importing NumPy hangs while a thread waits on a pipe.
    threading.Thread(target=listen, daemon=True).start()
    send(None)
    obey()


if __name__ == "__main__":
    serve(os.fdopen(os.dup(sys.stdin.fileno()), "rb"), os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
