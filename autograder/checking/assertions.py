"""An instructor's ordinary nbgrader test cell, which runs among the learner's own names."""

import ast
import secrets
from builtins import compile, eval, exec
from dataclasses import dataclass
from typing import Any

from autograder.checking.exercise import Exercise
from autograder.checking.verdict import Status, Verdict, verdict_on
from autograder.language import _


def cell_exercise(grade_id: str, points: float, part: str) -> Exercise:
    """A graded cell that has no driver and no rules: a test, or one that a person marks."""
    return Exercise(grade_id, grade_id, grade_id, points, lambda random: [], dict, (), (), part)


@dataclass(frozen=True)
class Trial:
    """One run of a test cell. Only a reply that repeats the token shows that it ran to its end."""

    python: str
    token: str

    @classmethod
    def of(cls, python: str) -> Trial:
        return cls(python, secrets.token_hex(8))

    def verdict(self, exercise: Exercise, reply: object) -> Verdict:
        match reply:
            case {"token": self.token, "result": result}:
                # As in nbgrader, a cell that ends on a number earns that many points.
                is_partial = type(result) in (int, float) and 0 <= result < exercise.points
                verdict = verdict_on(exercise, "failed" if is_partial else "passed")
                verdict.points = round(result, 2) if is_partial else exercise.points
                return verdict
            case {"raised": "NotImplementedError"}:
                return verdict_on(exercise, "not_attempted")
            case {"raised": str(kind), "message": str(message), "line": int(number)}:
                lines = self.python.split("\n")
                line = lines[number - 1].strip() if 0 < number <= len(lines) else ""
                status: Status = "failed" if kind == "AssertionError" else "error"
                error = f"{kind}: {message}" if message else kind
                return verdict_on(exercise, status, _(t"The test `{line}` raised {error}."))
        return verdict_on(exercise, "error", _("The test did not run to its end."))


def without_details(verdict: Verdict) -> Verdict:
    """Whatever a hidden test raised may quote it."""
    if verdict.status in ("passed", "not_attempted", "not_graded"):
        return verdict
    return verdict.model_copy(update={"message": _("Your code did not pass the hidden tests.")})


def run_trial(namespace: dict[str, Any], python: str, token: str) -> dict[str, object]:
    """The learner's side."""
    file = f"<test {token}>"
    try:
        body = ast.parse(python).body
        last = body[-1].value if body and isinstance(body[-1], ast.Expr) else None
        module = ast.Module(body[:-1] if last else body, [])
        exec(compile(module, file, "exec", optimize=0), namespace)
        result = eval(compile(ast.Expression(last), file, "eval"), namespace) if last else None
    except BaseException as error:  # sys.exit() ends a test early, like anything else
        place, line = error.__traceback__, 0
        while place:
            line = place.tb_lineno if place.tb_frame.f_code.co_filename == file else line
            place = place.tb_next
        words = [each[:300] for each in error.args if isinstance(each, str)]
        return {"raised": type(error).__name__, "message": " ".join(words), "line": line}
    return {"token": token, "result": result if isinstance(result, int | float) else None}
