"""Making an answer forget what a new process would not know, without starting one.

A new process has the answer's definitions and nothing that it has remembered since. So we note
the state of everything its code can reach (globals, class attributes, closures, default
arguments, caches), and put that state back. It takes microseconds, and works without fork.
"""

import ast
import itertools
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from threading import local
from types import CellType, CodeType, FunctionType, SimpleNamespace
from typing import Any

_ABSENT = object()


def namespace_of(answer: object) -> dict[str, Any]:
    """The globals of a function, or of a class's methods."""
    members = [answer, *(m for cls in getattr(answer, "__mro__", ()) for m in vars(cls).values())]
    home = getattr(answer, "__module__", None)
    functions = (member for member in members if isinstance(member, FunctionType))
    return next((f.__globals__ for f in functions if f.__globals__.get("__name__") == home), {})


class Amnesia:
    """Notes an answer's state now. `strike` returns it to that state, as often as wanted."""

    def __init__(self, answer: object) -> None:
        self._home = getattr(answer, "__module__", "__main__")
        self._seen: dict[int, object] = {}
        self._restorers: list[Callable[[], object]] = []
        waiting = [answer]
        while waiting:
            thing = waiting.pop()
            if id(thing) not in self._seen:
                self._seen[id(thing)] = thing
                waiting += self._note(thing)

    def strike(self) -> None:
        for restore in self._restorers:
            restore()

    def _note(self, thing: Any) -> list[Any]:
        """Arrange to restore one thing, and return the things that it leads to."""
        restore = self._restorers.append
        if isinstance(thing, dict):
            restore(partial(_refill_dict, thing, _frozen(thing)))
            return list(thing.values())
        if isinstance(thing, list | deque | set):
            restore(partial(_refill, thing, list(thing)))
            return list(thing)
        if isinstance(thing, tuple):
            return list(thing)
        if isinstance(thing, CellType) and thing != CellType():
            restore(partial(_refill_cell, thing, thing.cell_contents))
            return [thing.cell_contents]
        if isinstance(thing, FunctionType):
            return self._note_function(thing)
        if isinstance(thing, type):
            if thing.__module__ != self._home:
                return []
            restore(partial(_refill_class, thing, _frozen(dict(vars(thing)))))
            return [*vars(thing).values(), *thing.__bases__]
        if isinstance(thing, staticmethod | classmethod):
            return [thing.__func__]
        if isinstance(thing, property):
            return [thing.fget]
        if hasattr(type(thing), "cache_clear") and thing.__module__ == self._home:
            restore(thing.cache_clear)
            return [thing.__wrapped__]
        if type(thing).__module__ == self._home or isinstance(thing, SimpleNamespace | local):
            return [type(thing), getattr(thing, "__dict__", None)]
        return []

    def _note_function(self, function: FunctionType) -> list[Any]:
        if function.__module__ != self._home:
            return []
        leads = [function.__closure__, function.__defaults__, function.__kwdefaults__]
        namespace = function.__globals__
        if namespace.get("__name__") == self._home:  # and not a library's decorator
            before = {name: namespace.get(name, _ABSENT) for name in _names(function.__code__)}
            self._restorers.append(partial(_rebind, namespace, _frozen(before)))
            leads += before.values()
        return [*leads, vars(function)]


class _Count:
    """Where an `itertools.count` stood. It cannot be wound back, only replaced."""

    def __init__(self, counter: itertools.count[Any]) -> None:
        self.arguments = ast.literal_eval(f"[{repr(counter).removeprefix('count')[1:-1]}]")


def _frozen(values: dict[Any, Any]) -> dict[Any, Any]:
    return {k: _Count(v) if isinstance(v, itertools.count) else v for k, v in values.items()}


def _thawed(value: Any) -> Any:
    return itertools.count(*value.arguments) if isinstance(value, _Count) else value


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _rebind(namespace: dict[str, Any], before: dict[str, Any]) -> None:
    for name, value in before.items():
        if value is _ABSENT:
            namespace.pop(name, None)
        else:
            namespace[name] = _thawed(value)


def _refill_dict(container: dict[Any, Any], before: dict[Any, Any]) -> None:
    _rebind(container, dict.fromkeys(container, _ABSENT) | before)


def _refill(container: Any, before: list[Any]) -> None:
    container.clear()
    (container.update if isinstance(container, set) else container.extend)(before)


def _refill_cell(cell: CellType, before: object) -> None:
    cell.cell_contents = before


def _refill_class(cls: type, before: dict[str, Any]) -> None:
    for name in vars(cls).keys() - before.keys():
        delattr(cls, name)
    for name, value in before.items():
        if vars(cls).get(name, _ABSENT) is not value:
            setattr(cls, name, _thawed(value))
