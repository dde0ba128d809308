"""Notices when an answer runs the course's own version of it, however it got hold of that.

While a check runs, `sys.monitoring` reports each function's first call, and then no more of them.
A function is known by its code, so no name, copy or wrapper hides it.
"""

import os
import site
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from types import CodeType
from typing import Any

from autograder.checking import cell_history
from autograder.checking.code_objects import functions_in, is_function, outline
from autograder.checking.exercise import Exercise

_FREE_TOOL_IDS = (4, 3)  # Python reserves the others for debuggers, coverage and profilers


class Originals:
    """The course's versions of one answer: those that can be imported, and the lesson's own."""

    def __init__(self, exercise: Exercise, source: Path, *course_code: Path) -> None:
        """source: the solved lesson. course_code: the folders of the course and its packages."""
        self.name, self._source = exercise.name, source
        self._importable = [
            code
            for module, _, name in (reference.partition(":") for reference in exercise.off_limits)
            for code in _functions_of(find_spec(module))
            if _is_part_of(code, name)
        ]
        self._places = {(code.co_filename, code.co_qualname) for code in self._importable}
        self._names = {code.co_qualname for code in self._importable}
        self._outlines = set(map(outline, self._importable))
        libraries = [Path(os.__file__).parent, *site.getsitepackages(), site.getusersitepackages()]
        folders = [*libraries, *course_code]
        self._installed = ("<frozen ", *(f"{folder}{os.sep}" for folder in folders))

    @cached_property
    def _all(self) -> list[CodeType]:
        """Read late, since an answer that was typed never needs the lesson's source."""
        solved = _functions_of_file(self._source)
        return self._importable + [code for code in solved if _is_part_of(code, self.name)]

    def are_at(self, code: CodeType) -> bool:
        return (code.co_filename, code.co_qualname) in self._places

    def were_copied_to(self, code: CodeType, module: Mapping[str, Any]) -> bool:
        """Whether a function that the learner did not type was made from one of these."""
        if not is_function(code):
            return False
        named = _is_part_of(code, self.name) or code.co_qualname in self._names
        installed = code.co_filename.startswith(self._installed)
        # Libraries write `__init__` and its like at run time, much as a person would.
        if not named and code.co_name.startswith("__"):
            return False
        if not named and installed and outline(code) not in self._outlines:
            return False
        if cell_history.was_typed(code):
            return False
        if code in self._all:
            return True
        if installed and code in _functions_of(module.get("__spec__")):
            return False
        if outline(code) in map(outline, self._all):
            return True
        # With the answer's name, it came from a text that is neither a cell nor the learner's file.
        return named and (installed or not Path(code.co_filename).is_file())


originals_of = cache(Originals)


@contextmanager
def watching_for(
    originals: Originals | None, namespace: Mapping[str, Any]
) -> Iterator[list[CodeType]]:
    """Gives a list that gains each original that is called. The call also raises."""
    called: list[CodeType] = []
    if originals is None:
        yield called
        return
    cells_are_known = cell_history.is_known_for(namespace)

    def on_start(code: CodeType, offset: int) -> object:
        if originals.are_at(code) or (
            cells_are_known and originals.were_copied_to(code, sys._getframe(1).f_globals)
        ):
            # A widget that is moved during the check runs in one of the kernel's own threads.
            if type(threading.current_thread()).__module__.startswith("ipykernel."):
                return None
            called.append(code)
            raise PermissionError(f"{code.co_qualname} is the course's own")
        return sys.monitoring.DISABLE

    monitoring = sys.monitoring
    tool = next(tool for tool in _FREE_TOOL_IDS if monitoring.get_tool(tool) is None)
    monitoring.use_tool_id(tool, __name__)
    try:
        monitoring.register_callback(tool, monitoring.events.PY_START, on_start)
        monitoring.restart_events()  # what an earlier check allowed, this one may not
        monitoring.set_events(tool, monitoring.events.PY_START)
        yield called
    finally:
        monitoring.free_tool_id(tool)


def _is_part_of(code: CodeType, name: str) -> bool:
    return f"{code.co_qualname}.".startswith(f"{name}.")


def _functions_of(spec: Any) -> list[CodeType]:
    """As the module's file has them, whatever has been done to the module since."""
    with suppress(AttributeError, ImportError, OSError):
        return list(functions_in(spec.loader.get_code(spec.name)))
    return []


@cache
def _functions_of_file(source: Path) -> list[CodeType]:
    with suppress(OSError, SyntaxError):  # where it is hidden, an answer cannot read it either
        return list(functions_in(compile(source.read_bytes(), source, "exec", dont_inherit=True)))
    return []
