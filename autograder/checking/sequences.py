"""Cases that are a sequence of steps, and can be cut down to the few that show a fault."""

from collections.abc import Callable, Iterator
from typing import Any

from autograder.checking.exercise import Case


def sequence_case[Step](
    kind: str, steps: list[Step], describe: Callable[[list[Step]], str], **given: Any
) -> Case:
    """A case whose driver receives `steps`, and whose rule compares with a model of the contract.

    The driver and the model must accept the steps with any of them left out.
    """

    def simpler() -> Iterator[Case]:
        return (sequence_case(kind, fewer, describe, **given) for fewer in shorter(steps))

    return Case(kind, describe(steps), given | {"steps": steps}, simpler)


def shorter[Step](steps: list[Step]) -> Iterator[list[Step]]:
    """The steps without a half, then without a quarter, and so on down to one step."""
    size = len(steps) // 2
    while size:
        for start in reversed(range(0, len(steps), size)):
            yield steps[:start] + steps[start + size :]
        size //= 2
