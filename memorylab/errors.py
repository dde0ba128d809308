"""What the kit raises. They are the grader's own classes, so that it reports them in one line."""

from autograder.errors import BadInput, Unavailable

__all__ = ["BadInput", "Unavailable"]
