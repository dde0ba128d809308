"""Applies an exercise's rules to a trace. No learner code runs here."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from autograder.checking.driving import Outcome, brief
from autograder.checking.exercise import Case, Exercise, Failure, Given, Rule
from autograder.checking.verdict import RuleResult, Verdict, readable, verdict_on
from memorylab.errors import Unavailable

FIXED_SEED = 0


@dataclass(frozen=True)
class _Run:
    seed: int
    case: Case
    outcome: Outcome


def examine(
    exercise: Exercise, drive: Callable[[list[Given]], list[Outcome]], seeds: Sequence[int]
) -> Verdict:
    """Check one exercise. `drive` runs the answer on the cases, in this process or another."""
    cases = [(seeds[0], case) for case in _cases(exercise, seeds[0])]
    for seed in seeds[1:]:
        cases += [(seed, case) for case in _fresh_cases(exercise, seed, [c for _, c in cases])]
    try:
        with ExitStack() as servers:
            urls = {f"{name}_url": _open(name, servers) for name in exercise.needs}
            trace = drive([case.given | urls for _, case in cases])
    except Unavailable as error:
        return verdict_on(exercise, "not_graded", str(error))
    runs = [_Run(seed, case, outcome) for (seed, case), outcome in zip(cases, trace, strict=True)]
    return _unjudgeable(exercise, trace) or _judge(exercise, runs)


@lru_cache(maxsize=256)
def _cases(exercise: Exercise, seed: int) -> list[Case]:
    return exercise.cases(Random(seed))


def _fresh_cases(exercise: Exercise, seed: int, earlier: list[Case]) -> list[Case]:
    """A further seed is there to defeat hard-coding, for which one new case a rule is enough."""
    new = [case for case in _cases(exercise, seed) if case not in earlier]
    needed = [
        next((case for case in new if case.kind in rule.on or not rule.on), None)
        for rule in exercise.rules
    ]
    return [case for case in new if case in needed]


def _open(server: str, stack: ExitStack) -> str:
    from memorylab.servers import workspace

    return stack.enter_context(workspace(server))


def _unjudgeable(exercise: Exercise, trace: list[Outcome]) -> Verdict | None:
    kinds = {outcome.kind for outcome in trace}
    if "borrowed" in kinds:
        message = (
            f"This hands in the course's own `{exercise.name}`, which earns nothing. "
            "That one is there for later lessons: write yours here."
        )
        return verdict_on(exercise, "failed", message)
    if "undefined" in kinds:
        message = f"`{exercise.name}` is not defined. Run your answer cell, and keep that name."
        return verdict_on(exercise, "not_attempted", message)
    if kinds == {"unwritten"}:
        todo = (
            "Replace `...` with your answer"
            if exercise.part == "concept"
            else f"Write your code in `{trace[0].detail}` in place of `raise NotImplementedError()`"
        )
        return verdict_on(exercise, "not_attempted", f"{todo}, then run that cell and this one.")
    return None


def _judge(exercise: Exercise, runs: list[_Run]) -> Verdict:
    named = {kind for rule in exercise.rules for kind in rule.on}
    verdict = verdict_on(exercise, "failed")
    for rule in exercise.rules:
        found = _first_failure(rule, runs, named)
        if found is None:
            verdict.rules.append(RuleResult(name=rule.name, held=True))
            continue
        run, failure = found
        message = readable(f"{run.case.call} {failure.message}".strip())
        if run.seed != FIXED_SEED:
            message += f' Replay it with `check("{exercise.id}", seed={run.seed})`.'
        verdict.rules.append(RuleResult(name=rule.name, held=False, message=message))
        verdict.printed = verdict.printed or readable(run.outcome.printed)
        if failure.draw and not verdict.picture:
            verdict.picture = readable(failure.draw(), limit=1_000_000)
        if run.outcome.kind == "crashed":
            verdict.status = "error"

    held = [r for r, result in zip(exercise.rules, verdict.rules, strict=True) if result.held]
    if any(not rule.guard for rule in held):
        share = sum(rule.weight for rule in held) / sum(rule.weight for rule in exercise.rules)
        verdict.points = round(exercise.points * share, 2)
    if len(held) == len(exercise.rules):
        verdict.status, verdict.message = "passed", exercise.explanation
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


def _apply(rule: Rule, run: _Run) -> Failure | None:
    outcome = run.outcome
    if outcome.kind == "misfit":
        return Failure(outcome.detail)
    if outcome.kind == "unwritten":
        return Failure(f"`{outcome.detail}` still raises NotImplementedError.")
    if outcome.kind != "returned":
        advice = rule.if_crash
        if outcome.detail.startswith("NameError"):
            advice = "Is it spelt right, and defined above the check?"
        return Failure(f"Your code raised {outcome.detail.rstrip('.')}. {advice}".strip())
    try:
        finding = rule.judge(run.case.given, outcome.seen)
    except TypeError, LookupError, AttributeError, ValueError, ArithmeticError, RecursionError:
        # The trace comes from the learner's process, so it can have any shape at all.
        return Failure(f"The result is not of the shape asked for: {brief(outcome.seen)}.")
    return Failure(finding) if isinstance(finding, str) else finding
