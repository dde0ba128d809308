"""Applies an exercise's rules to a trace. No learner code runs here."""

import hashlib
import marshal
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from random import Random

from autograder.checking.driving import Outcome
from autograder.checking.exercise import Case, Exercise, Failure, Given, Rule
from autograder.checking.result_limits import JudgingTooSlow, judging_time_limit
from autograder.checking.traces import of_declared_shape
from autograder.checking.verdict import RuleResult, Verdict, readable, verdict_on
from autograder.errors import Unavailable
from autograder.hooks import Hooks
from autograder.language import _, current_language
from autograder.manifest import QUESTIONS

FIXED_SEED = 0
# The search for a simpler failing case changes the feedback alone, never the points.
SIMPLIFYING_SECONDS = 0.4
_CANDIDATES_A_ROUND = 200
_PICTURE_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class _Run:
    seed: int
    case: Case
    outcome: Outcome
    held: set[Rule]  # those known to hold for this case and result


type _Runner = Callable[[list[tuple[int, Case]]], list[_Run]]


class _BrokenRule(Exception):
    """A rule raised on a trace of the declared shape, which is the course's fault."""


class _Panic(Exception):
    """A library's native code gave up on a value, which Rust does with a BaseException."""


def examine(
    exercise: Exercise,
    drive: Callable[[list[Given]], list[Outcome]],
    seeds: Sequence[int],
    hooks: Hooks,
) -> Verdict:
    """Check one exercise. `drive` runs the answer on the cases, in this process or another."""
    cases = [(seeds[0], case) for case in _cases(exercise, seeds[0], current_language())]
    for seed in seeds[1:]:
        cases += [(seed, case) for case in _fresh_cases(exercise, seed, [c for _s, c in cases])]
    try:
        with ExitStack() as servers:
            urls = {f"{n}_url": servers.enter_context(hooks.open_server(n)) for n in exercise.needs}

            def run(cases: list[tuple[int, Case]]) -> list[_Run]:
                trace = drive([case.given | urls for _seed, case in cases])
                return [
                    _run_of(exercise, seed, case, outcome)
                    for (seed, case), outcome in zip(cases, trace, strict=True)
                ]

            runs = run(cases)
            if verdict := _unjudgeable(exercise, [r.outcome for r in runs]):
                return verdict
            with judging_time_limit():
                return _judge(exercise, runs, run)
    except JudgingTooSlow:
        message = _(
            "Your code's result took too long to check. Is it much larger than it should be?"
        )
        return verdict_on(exercise, "failed", message)
    except _Panic as panic:
        library_said = str(panic)
        message = _(
            t"Your code's result could not be checked, as it broke a library: {library_said}"
        )
        return verdict_on(exercise, "failed", message)
    except (Unavailable, _BrokenRule) as error:
        verdict = verdict_on(exercise, "not_graded", str(error))
        verdict.rule_raised = isinstance(error, _BrokenRule)
        return verdict


def _run_of(exercise: Exercise, seed: int, case: Case, outcome: Outcome) -> _Run:
    """Rules are pure, and most of a class returns the same. What has held is not judged again."""
    held = _held_for(exercise, case.given, outcome)
    if not held:  # only a result of the declared shape ever reaches a rule
        outcome = of_declared_shape(exercise, case.given, outcome)
    return _Run(seed, case, outcome, held)


def _held_for(exercise: Exercise, given: Given, outcome: Outcome) -> set[Rule]:
    if outcome.kind == "returned":
        # Unlike `==`, this tells 1 from True. Version 2 writes equal values alike.
        with suppress(ValueError):
            digest = hashlib.sha256(marshal.dumps((given, outcome.seen), 2)).digest()
            return _held(exercise, current_language(), digest)
    return set()


@lru_cache(maxsize=8192)
def _held(exercise: Exercise, language: str, digest: bytes) -> set[Rule]:
    return set()


@lru_cache(maxsize=256)
def _cases(exercise: Exercise, seed: int, language: str) -> list[Case]:
    return exercise.cases(Random(seed))


def _fresh_cases(exercise: Exercise, seed: int, earlier: list[Case]) -> list[Case]:
    """A further seed is there to defeat hard-coding, for which one new case a rule is enough."""
    new = [case for case in _cases(exercise, seed, current_language()) if case not in earlier]
    needed = [
        next((case for case in new if case.kind in rule.on or not rule.on), None)
        for rule in exercise.rules
    ]
    return [case for case in new if case in needed]


def _unjudgeable(exercise: Exercise, trace: list[Outcome]) -> Verdict | None:
    kinds, name = {outcome.kind for outcome in trace}, exercise.name
    if "borrowed" in kinds:
        message = _(
            t"This hands in the course's own `{name}`, which earns nothing. "
            t"That one is there for later lessons: write yours here."
        )
        return verdict_on(exercise, "failed", message)
    if "undefined" in kinds:
        message = _(t"`{name}` is not defined. Run your answer cell, and keep that name.")
        return verdict_on(exercise, "not_attempted", message)
    if kinds == {"unwritten"}:
        function = trace[0].detail
        message = (
            _("Replace `...` with your answer, then run that cell and this one.")
            if exercise.part == QUESTIONS
            else _(
                t"Write your code in `{function}` in place of `raise NotImplementedError()`, "
                t"then run that cell and this one."
            )
        )
        return verdict_on(exercise, "not_attempted", message)
    return None


def _judge(exercise: Exercise, runs: list[_Run], runner: _Runner) -> Verdict:
    named = {kind for rule in exercise.rules for kind in rule.on}
    verdict = verdict_on(exercise, "failed")
    deadline = time.monotonic() + SIMPLIFYING_SECONDS
    for rule in exercise.rules:
        found = _first_failure(rule, runs, named)
        verdict.rules.append(result := RuleResult(id=rule.id, name=_(rule.name), held=not found))
        if found is None:
            continue
        run, failure = _simplest(rule, *found, runner, deadline)
        result.message = readable(f"{run.case.call} {failure.message}".strip())
        if run.seed != FIXED_SEED:
            call = f'check("{exercise.id}", seed={run.seed})'
            result.message += " " + _(t"Replay it with `{call}`.")
        verdict.printed = verdict.printed or readable(run.outcome.printed)
        if failure.draw and not verdict.picture:
            picture = _in_rule(rule, failure.draw)
            if len(picture) <= _PICTURE_CHARACTERS:
                verdict.picture = readable(picture, limit=_PICTURE_CHARACTERS)
        if run.outcome.kind == "crashed":
            verdict.status = "error"

    held = [r for r, result in zip(exercise.rules, verdict.rules, strict=True) if result.held]
    if any(not rule.guard for rule in held):
        verdict.points = exercise.points_for(held)
    if len(held) == len(exercise.rules):
        verdict.status, verdict.message = "passed", _(exercise.explanation)
    if exercise.conclude and runs[0].outcome.kind == "returned":
        exercise.conclude(verdict, runs[0].outcome.seen)
    return verdict


def _first_failure(rule: Rule, runs: list[_Run], named: set[str]) -> tuple[_Run, Failure] | None:
    if rule.on:
        mine = [run for run in runs if run.case.kind in rule.on]
    else:
        # A crash on an edge case costs the rule that names that case, and not all the others.
        mine = [r for r in runs if r.outcome.kind == "returned" or r.case.kind not in named] or runs
    for run in mine:
        if failure := _apply(rule, run):
            return run, failure
    return None


def _simplest(
    rule: Rule, run: _Run, failure: Failure, runner: _Runner, deadline: float
) -> tuple[_Run, Failure]:
    """Cut a failing case down, for as long as a simpler one fails the rule in the same way."""
    while run.case.simpler:
        for case in islice(run.case.simpler(), _CANDIDATES_A_ROUND):
            if time.monotonic() > deadline:
                return run, failure
            [tried] = runner([(run.seed, case)])
            if tried.outcome.kind == run.outcome.kind and (again := _apply(rule, tried)):
                run, failure = tried, again
                break
        else:
            break
    return run, failure


def _apply(rule: Rule, run: _Run) -> Failure | None:
    outcome = run.outcome
    if outcome.kind == "wrong_result":
        return Failure(outcome.detail)
    if outcome.kind == "unwritten":
        function = outcome.detail
        return Failure(_(t"`{function}` still raises NotImplementedError."))
    if outcome.kind != "returned":
        error, advice = outcome.detail.rstrip("."), _(rule.if_crash)
        if error.startswith(NameError.__name__):
            advice = _("Is it spelt right, and defined above the check?")
        return Failure(f"{_(t'Your code raised {error}.')} {advice}".strip())
    if rule in run.held:
        return None
    finding = _in_rule(rule, lambda: rule.judge(run.case.given, outcome.seen))
    if finding is None:
        run.held.add(rule)
    return Failure(finding) if isinstance(finding, str) else finding


def _in_rule[T](rule: Rule, step: Callable[[], T]) -> T:
    try:
        return step()
    except Exception as fault:
        name, error = _(rule.name), repr(fault)
        raise _BrokenRule(
            _(
                t"The check's own rule “{name}” failed with {error}. That is a fault of the "
                t"course, not of your answer. Please report it."
            )
        ) from fault
    except KeyboardInterrupt, SystemExit, JudgingTooSlow:
        raise
    except BaseException as panic:
        raise _Panic(str(panic)[:200]) from panic
