"""The days that a question asks about, such as "in March" or "last week"."""

import re
from calendar import monthrange
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from itertools import islice

Period = tuple[date, date]  # the first day and the last


def _numbered(names: str) -> dict[str, int]:
    return {name: n for n, same in enumerate(names.split(), start=1) for name in same.split("/")}


_MONTHS = _numbered(
    "january/jan/januari february/feb/februari march/mar/maret april/apr may/mei june/jun/juni "
    "july/jul/juli august/aug/agustus september/sep/sept october/oct/oktober november/nov "
    "december/dec/desember"
)
_WEEKDAYS = _numbered(
    "monday/senin tuesday/selasa wednesday/rabu thursday/kamis friday/jumat saturday/sabtu sunday"
)
_COUNTS = _numbered(
    "a/one/satu two/dua three/tiga four/empat five/lima six/enam seven/tujuh eight/delapan "
    "nine/sembilan ten/sepuluh"
)
_UNITS = _numbered("day/hari week/minggu/pekan month/bulan year/tahun")
_DAY, _WEEK, _MONTH = 1, 2, 3
_YEARS_SEARCHED = 10  # for a date that has no year

_YEAR = r"(?<![\w-])(?:19|20)\d\d(?![\w-])"
_UNIT, _NAMED_DAY = "|".join(_UNITS), "|".join(_WEEKDAYS)
_ISO_DATE = re.compile(r"\b(\d{4})-(\d\d)(?:-(\d\d))?\b")
_NAMED_MONTH = re.compile(
    r"(?:\b(?P<lead>in|of|last|this|during|since|early|late|mid|and|or)[ -]"
    r"|\b(?P<before>\d\d?)(?:st|nd|rd|th)? (?:of )?)?"
    rf"\b(?P<month>{'|'.join(_MONTHS)})\b"
    r"(?: (?P<after>\d\d?)(?:st|nd|rd|th)?\b)?"
    rf"(?:,? ?(?:of )?(?P<year>{_YEAR}))?"
)
_RELATIVE = re.compile(
    rf"\b(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)}) (?P<counted>{_UNIT})s? (?:ago|(?:yang )?lalu)\b"
    rf"|\b(?:last (?P<last>{_UNIT})|(?P<lalu>{_UNIT}) (?:lalu|kemarin))\b"
    rf"|\b(?:this (?P<this>{_UNIT})|(?P<ini>{_UNIT}) ini)\b"
    r"|\b(?P<yesterday>yesterday|kemarin)\b|\btoday\b"
)
# "Can you deliver on Friday?" does not ask about last Friday, but "What did I say on Friday?" does.
_MAY_BE_AHEAD = re.compile(
    rf"\b(?:today|this (?:{_UNIT})|(?:{_UNIT}) ini|(?:on|hari) (?:{_NAMED_DAY}))\b"
)
_PAST = re.compile(r"\b(?:did|was|were|had|have|has|said|told|\w{3,}ed|tadi|sudah|lalu|kemarin)\b")
_WEEKDAY = re.compile(rf"\b(?:last|on|hari) ({_NAMED_DAY})\b")


def periods_named(
    question: str, today: date, has_records: Callable[[Period], bool] = lambda period: True
) -> list[Period]:
    """Reads English, Indonesian and ISO dates. With no year, a date is its latest with records."""
    text = question.casefold()
    if not _PAST.search(text):
        text = _MAY_BE_AHEAD.sub("", text)
    relative = list(_relative(text, today))
    whole_years = [first.year for first, last in relative if (last - first).days > 31]
    if months := list(_months(text, today, whole_years[:1], has_records)):
        return months
    years = [(date(year, 1, 1), date(year, 12, 31)) for year in map(int, re.findall(_YEAR, text))]
    return relative + years


def _months(
    text: str, today: date, named_years: list[int], has_records: Callable[[Period], bool]
) -> Iterator[Period]:
    for year, month, day in _ISO_DATE.findall(text):
        yield from _in_years([int(year)], int(month), int(day or 0))
    for match in _NAMED_MONTH.finditer(text):
        if len(match["month"]) == 3 and match[0] == match["month"] != "mei":
            continue  # "May I?" and "Jan called" name no month
        month, day = _MONTHS[match["month"]], int(match["before"] or match["after"] or 0)
        if years := [int(match["year"])] if match["year"] else named_years:
            yield from _in_years(years, month, day)
        else:
            latest = today.year - (match["lead"] == "last" and month == today.month)
            each = _in_years(range(latest, latest - _YEARS_SEARCHED, -1), month, day)
            yield from islice((p for p in each if p[0] <= today and has_records(p)), 1)


def _in_years(years: Iterable[int], month: int, day: int) -> Iterator[Period]:
    for year in years:
        with suppress(ValueError):  # 31 February
            yield (date(year, month, day),) * 2 if day else _month(year, month)


def _relative(text: str, today: date) -> Iterator[Period]:
    for name in _WEEKDAY.findall(text):
        day = today - timedelta((today.isoweekday() - _WEEKDAYS[name]) % 7 or 7)
        yield day, day
    for match in _RELATIVE.finditer(text):
        unit = next(filter(None, match.group("counted", "last", "lalu", "this", "ini")), "day")
        if count := match["count"]:
            yield _ago(today, _COUNTS.get(count) or int(count), _UNITS[unit])
        else:
            yield _ago(today, int(any(match.group("last", "lalu", "yesterday"))), _UNITS[unit])


def _ago(today: date, count: int, unit: int) -> Period:
    """The calendar day, week, month or year that lies `count` of them back."""
    if unit == _DAY:
        return today - timedelta(count), today - timedelta(count)
    if unit == _WEEK:
        monday = today - timedelta(today.weekday(), weeks=count)
        return monday, monday + timedelta(6)
    if unit == _MONTH:
        year, month = divmod(today.year * 12 + today.month - 1 - count, 12)
        return _month(year, month + 1)
    return date(today.year - count, 1, 1), date(today.year - count, 12, 31)


def _month(year: int, month: int) -> Period:
    return date(year, month, 1), date(year, month, monthrange(year, month)[1])
