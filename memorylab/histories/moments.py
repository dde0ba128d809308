"""Dates and times, in the ways that exports write them."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from dateutil import parser

from memorylab.errors import BadInput

TIME_KEYS = ("createdat", "createtime", "timestamp", "datetime", "sentat", "created", "date")
_YEAR_LAST = re.compile(r"(?<![\d./:-])(\d\d?)([./-])(\d\d?)\2(?:\d{4}|\d\d)\b")
_SINCE_1970 = re.compile(r"\d{9,10}(\.\d*)?|(?P<milliseconds>\d{12,13})")
_UNLIKE_DAYS = datetime(2000, 1, 1), datetime(2004, 3, 3)


def read_moments(written: Sequence[tuple[int, str]], day_first: bool | None) -> list[datetime]:
    """Each (line, text) as a moment. A file writes all of its days and months in one order."""
    pairs = [
        (line, text, int(found[1]), int(found[3]))
        for line, text in written
        if (found := _YEAR_LAST.search(text))
    ]
    if day_first is None:
        day_first = next((a > 12 for *_, a, b in pairs if max(a, b) > 12), None)
    for line, text, first, second in pairs:
        if day_first is None and first != second:
            raise BadInput(
                f"line {line}: {text!r:.40} may give the day or the month first. "
                "Say which, with day_first=True or day_first=False."
            )
        if (second if day_first else first) > 12:
            order = "day" if day_first else "month"
            raise BadInput(f"line {line}: {text!r:.40} is not a date with the {order} first.")
    return [_moment(line, text, bool(day_first)) for line, text in written]


def _moment(line: int, text: str, day_first: bool) -> datetime:
    if number := _SINCE_1970.fullmatch(text):
        return datetime.fromtimestamp(float(text) / (1000 if number["milliseconds"] else 1), UTC)
    day_first = day_first and bool(_YEAR_LAST.search(text))  # 2026-03-04 is always in March
    try:
        # The parser fills what is missing from `default`, so a whole date is the same with both.
        moment: datetime
        moment, other = (parser.parse(text, default=d, dayfirst=day_first) for d in _UNLIKE_DAYS)
        if moment == other:
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    except ValueError, OverflowError:
        pass
    raise BadInput(f"line {line}: {text!r:.40} is not a date. Write it like 2026-03-02 14:30.")
