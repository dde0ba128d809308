"""Reads times as an LMS writes them in any language, or as a spreadsheet rewrote them."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from autograder.errors import BadInput

# Where the day, the month and the year stand.
DATE_ORDERS = {"day-first": (0, 1, 2), "month-first": (1, 0, 2), "year-first": (2, 1, 0)}
CLOCK = re.compile(r"(?<![\d./-])\d\d?\s?[:.h]\s?\d\d(?![\d./-])")
_SHORT_DATE = re.compile(r"(?<![\d/.-])(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d)(?!\d)")
_DAY_COUNT = re.compile(r"\d{5}[.,]\d+")  # a spreadsheet's time, without its format
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_YEARS = range(2020, 2100)  # any other is a misreading


def read_times(texts: Collection[str], zone: ZoneInfo, order: str | None) -> dict[str, datetime]:
    """Those that can be read. Short dates need an order, unless they fit only one."""
    found, unread = {}, []
    order = order or _only_order(texts)
    for text in filter(None, set(texts)):
        if _DAY_COUNT.fullmatch(text):
            seconds = round(float(text.replace(",", ".")) * 86400)
            found[text] = _SPREADSHEET_EPOCH + timedelta(seconds=seconds)
        elif CLOCK.search(text):  # a day alone does not say whether it was late
            with suppress(ValueError):
                spelt = _SHORT_DATE.sub(lambda short: _iso_date(short, order), text)
                try:
                    found[text] = datetime.fromisoformat(spelt)
                except ValueError:
                    unread.append((text, spelt))
    if unread:
        from dateparser import DateDataParser  # it takes a second to load

        strict = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
        parser = DateDataParser(settings=strict, try_previous_locales=True)
        for text, spelt in sorted(unread):
            with_colon = re.sub(r"(?<=\s)(\d\d?)\.(?=\d\d$)", r"\1:", spelt)  # as in Indonesian
            if moment := parser.get_date_data(with_colon).date_obj:
                found[text] = moment
    return {
        text: moment if moment.tzinfo else moment.replace(tzinfo=zone)
        for text, moment in found.items()
        if moment.year in _YEARS
    }


def _iso_date(short: re.Match[str], order: str) -> str:
    day, month, year = (int(short[place + 1]) for place in DATE_ORDERS[order])
    return f"{datetime(year + 2000 * (year < 100), month, day):%Y-%m-%d}"


def _only_order(texts: Collection[str]) -> str:
    shorts = [short for text in sorted(texts) if (short := _SHORT_DATE.search(text))]
    fitting = {}
    for order in ("day-first", "month-first"):
        with suppress(ValueError):
            fitting[tuple(_iso_date(short, order) for short in shorts)] = order
    if len(fitting) != 1:
        raise BadInput(
            f"{shorts[0].string!r} could be day first or month first. "
            "Add --dates day-first, --dates month-first or --dates year-first."
        )
    return fitting.popitem()[1]
