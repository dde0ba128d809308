"""The words and marks that every kind of report uses."""

from autograder.language import N_

STATUS_WORDS = {
    "passed": N_("Passed"),
    "failed": N_("Not yet"),
    "not_attempted": N_("Not attempted"),
    "error": N_("Crashed"),
    "timeout": N_("Did not finish"),
    "not_graded": N_("Not graded"),
    "pending": N_("Waiting to be marked"),
}
STATUS_MARKS = {
    "passed": "✓",
    "failed": "✗",
    "not_attempted": "○",
    "error": "✗",
    "timeout": "✗",
    "not_graded": "–",
    "pending": "–",
}


def figure(points: float) -> str:
    return f"{round(points, 2):g}"
