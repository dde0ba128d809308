"""Readies an IPython shell to run a learner's cells away from their machine."""

import re
import threading
from collections.abc import Callable
from typing import Any

from autograder.course import Lesson
from autograder.mode import mode

_SET_UP_MAGICS = "pip conda mamba micromamba uv matplotlib load_ext reload_ext autoreload"
_INSTALLER = re.compile(
    r"\s*(?:\S*python\S* -m |\{sys\.executable\} -m |sudo )?"
    r"(?:pip3?|conda|(?:micro)?mamba|uv|apt(?:-get)?)\b"
)


def switch_off_set_up(shell: Any) -> None:
    """Installing and loading software was for the learner's machine. Here it is slow, or worse."""

    def unless_installing(run: Callable[..., object]) -> Callable[..., object]:
        return lambda command, **how: None if _INSTALLER.match(command) else run(command, **how)

    for name in _SET_UP_MAGICS.split():
        shell.register_magic_function(lambda line: None, magic_name=name)
    shell.system = unless_installing(shell.system)
    shell.ask_exit = lambda: None


def on_check(shell: Any, lesson: Lesson, judge: Callable[[str], None]) -> None:
    """From now on, the learner's own calls of `check` go to `judge`."""
    seen: dict[str, object] = {}
    judging = False

    def called(exercise_id: str) -> None:
        nonlocal judging
        is_code = exercise_id in lesson.coding_ids
        answer = shell.user_ns.get(lesson.exercise(exercise_id).name if is_code else exercise_id)
        if judging or threading.current_thread() is not threading.main_thread():
            return
        if exercise_id in seen and seen[exercise_id] is answer:
            return  # a loop over seeds
        seen[exercise_id], judging = answer, True
        try:
            judge(exercise_id)
        finally:
            judging = False

    shell.events.register("pre_execute", seen.clear)
    mode.replaying, mode.on_check = True, called
