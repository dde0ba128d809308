"""The words and marks that every kind of report uses."""

STATUS_WORDS = {
    "passed": "Passed",
    "failed": "Not yet",
    "not_attempted": "Not attempted",
    "error": "Crashed",
    "timeout": "Did not finish",
    "not_graded": "Not graded",
}
STATUS_MARKS = {
    "passed": "✓",
    "failed": "✗",
    "not_attempted": "○",
    "error": "✗",
    "timeout": "✗",
    "not_graded": "–",
}


def figure(points: float) -> str:
    return f"{round(points, 2):g}"
