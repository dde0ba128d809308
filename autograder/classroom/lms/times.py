"""Reads the time of a submission as Moodle's worksheet writes it, in the site's language."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from autograder.errors import BadInput


def read_time(text: str, zone: ZoneInfo) -> datetime:
    import dateparser

    advice = "Use the worksheet as Moodle wrote it, without saving it in a spreadsheet."
    if re.search(r"(?<![\d-])\d\d?[/.-]\d\d?[/.-]\d\d", text):
        raise BadInput(f"{text!r} could be day first or month first. {advice}")
    with_colon = re.sub(r"(?<=\s\d\d)\.(?=\d\d$)", ":", text)  # 09.15, as in Indonesian
    strict = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    moment: datetime | None = dateparser.parse(with_colon, settings=strict)
    if moment is None:
        raise BadInput(f"{text!r} cannot be read as a time. {advice}")
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)
