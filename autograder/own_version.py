"""What a class's package holds in place of the course's answer to an exercise."""

import sys
from functools import cache
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from autograder.language import _
from autograder.reporting.html import card


class NotInPackage(NotImplementedError):
    """The student has not written the piece that a demonstration needs."""


def _show_calmly(shell: Any, kind: type, error: NotInPackage, *rest: Any, **options: Any) -> None:
    display(card("note.html", str(error)))


def _carry_on(result: Any) -> None:
    """So that Run All does not stop at the demonstration."""
    if result and isinstance(result.error_in_exec, NotInPackage):
        result.error_in_exec = None


@cache
def _prepare_kernel() -> None:
    if shell := get_ipython():
        shell.set_custom_exc((NotInPackage,), _show_calmly)
        shell.events.register("post_run_cell", _carry_on)


class OwnVersion:
    """Runs the function or class of this name that the student's notebook defines."""

    def __init__(self, name: str) -> None:
        self.__name__ = name
        _prepare_kernel()

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        try:
            return self._found()(*arguments, **keywords)
        except NotImplementedError:
            raise self._missing() from None

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("_"):  # libraries probe for these
            raise AttributeError(attribute)
        return getattr(self._found(), attribute)

    def __mro_entries__(self, bases: object) -> tuple[Any, ...]:
        return (self._found(),)

    def _found(self) -> Any:
        found = vars(sys.modules["__main__"]).get(self.__name__)
        if found is None or isinstance(found, OwnVersion):
            raise self._missing()
        return found

    def _missing(self) -> NotInPackage:
        name = self.__name__
        return NotInPackage(
            _(t"This needs your own `{name}`. In a class, the course's version is not installed.")
        )
