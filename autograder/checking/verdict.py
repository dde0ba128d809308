"""The result of checking one exercise."""

from typing import Literal

from pydantic import BaseModel

from autograder.checking.exercise import Exercise
from autograder.language import _

Status = Literal["passed", "failed", "not_attempted", "error", "timeout", "not_graded", "pending"]


class RuleResult(BaseModel):
    id: str = ""
    name: str
    held: bool
    message: str = ""


class Verdict(BaseModel):
    id: str
    title: str
    part: str
    status: Status
    points: float = 0
    max_points: float
    message: str = ""
    rules: list[RuleResult] = []
    picture: str = ""  # SVG of the first failure that has one
    printed: str = ""  # what the answer printed in the first failing case
    variant: str | None = None  # of a question: `salt:text`, if the numbers were the learner's own
    rule_raised: bool = False  # why it is not graded, if so. A wrong answer can cause that

    def out_of(self, most: float) -> Verdict:
        """The same share of another number of points."""
        if most == self.max_points:
            return self
        points = round(most * self.points / self.max_points, 2) if self.max_points else 0
        return self.model_copy(update={"points": points, "max_points": most})

    @property
    def feedback(self) -> str:
        """Everything that there is to say, as plain text."""
        broken = {rule.message: rule.name for rule in reversed(self.rules) if not rule.held}
        lines = [f"[{name}] {message}" for message, name in reversed(broken.items())]
        return "\n".join(filter(None, [self.message, *lines]))


def verdict_on(exercise: Exercise, status: Status, message: str = "") -> Verdict:
    """A verdict that earns nothing."""
    return Verdict(
        id=exercise.id,
        title=_(exercise.title),
        part=exercise.part,
        status=status,
        max_points=exercise.points,
        message=readable(message),
    )


def readable(text: str, limit: int = 1500) -> str:
    """Text from a learner's code, made short enough to read and safe to store as UTF-8."""
    text = text[:limit] + ("…" if len(text) > limit else "")
    return text.encode(errors="replace").decode().replace("\0", "\\0")
