"""The seeds on which a student is graded."""

import hmac

from autograder.checking.judging import FIXED_SEED
from autograder.course import Lesson


def seeds_for(secret: str, student: str, lesson: Lesson) -> tuple[int, int]:
    """The seed that learners see, and a hidden one.

    Feedback names the hidden seed, so each lesson has its own, and none reveals the secret.
    """
    digest = hmac.digest(secret.encode(), f"{lesson.name}/{student}".encode(), "sha256")
    return FIXED_SEED, FIXED_SEED + 1 + int.from_bytes(digest[:4]) // 2
