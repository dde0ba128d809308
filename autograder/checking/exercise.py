"""What an exercise is made of: seeded cases, a driver, rules and hints."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from random import Random
from typing import Any

Given = dict[str, Any]


@dataclass(frozen=True)
class Case:
    kind: str  # what it probes; a rule picks its cases by this
    call: str  # the situation in the learner's terms; feedback opens with it
    given: Given  # plain JSON; `drive` receives it as keyword arguments
    # Smaller cases, the smallest first. Feedback shows the last one that fails in the same way.
    simpler: Callable[[], Iterable[Case]] | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Failure:
    message: str  # what came back, what was expected, then the likely mistake
    draw: Callable[[], str] | None = None  # an SVG, drawn only if it will be shown


Finding = Failure | str | None
Judge = Callable[[Given, Any], Finding]


@dataclass(frozen=True)
class Rule:
    """A named, pure test of one case's `given` and what its driver saw."""

    name: str
    judge: Judge
    on: tuple[str, ...] = ()
    guard: bool = False
    if_crash: str = ""
    weight: int = 1

    @property
    def id(self) -> str:
        """The same in every language."""
        return "_".join(re.findall(r"\w+", self.name.lower()))


def rule(
    name: str, *on: str, guard: bool = False, if_crash: str = "", weight: int = 1
) -> Callable[[Judge], Rule]:
    """Make a rule of a function that returns None when the rule holds.

    on: the kinds of case that it judges; with none, every case.
    guard: doing nothing would satisfy it, so it earns points only once another rule holds.
    if_crash: the likely mistake when the answer raises on one of its cases.
    weight: its share of the points. Raise it for the rules that are the heart of the exercise.
    """
    return lambda judge: Rule(name, judge, on, guard, if_crash, weight)


@dataclass(frozen=True)
class Exercise:
    id: str
    name: str  # what the learner defines
    title: str
    points: float
    cases: Callable[[Random], list[Case]]
    # (answer, **given) -> plain data, of the type that it is annotated to return.
    drive: Callable[..., Any]  # the only step that runs the answer
    rules: tuple[Rule, ...]  # the most basic first: its failure is the one shown
    hints: tuple[str, ...]
    part: str = "practical"  # a key of `parts` in course.toml
    off_limits: tuple[str, ...] = ()  # "module:name" of the course's own versions of the answer
    needs: tuple[str, ...] = ()  # servers; `drive` also receives `<name>_url` for each
    restarts: bool = False  # whether `drive` calls `restart.restarted`
    warm_up: Callable[[], object] | None = None  # slow imports, kept off the learner's clock
    explanation: str = ""  # shown after a pass
    # Adds to the verdict, given what the driver saw in the first case.
    conclude: Callable[[Any, Any], None] | None = None

    def points_for(self, held: Iterable[Rule]) -> float:
        share = sum(rule.weight for rule in held) / sum(rule.weight for rule in self.rules)
        return round(self.points * share, 2)
