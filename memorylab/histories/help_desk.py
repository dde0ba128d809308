"""A help desk's CSV: a header, then one message in each row."""

import csv
import io
from collections import defaultdict

from memorylab.errors import BadInput
from memorylab.histories.located_json import Located, located
from memorylab.histories.moments import TIME_KEYS, read_moments
from memorylab.histories.options import Options, plain
from memorylab.histories.owners import CONVERSATION_KEYS, OWNER_KEYS, value_of
from memorylab.histories.roles import is_role, role_of

_AUTHORS = ("author", "sender", "speaker", "from")
_SIDES = tuple(who + what for who in (*_AUTHORS, "actor", "user") for what in ("role", "type"))
# The names that each column may have, the likeliest first.
_COLUMNS = {
    "text": ("text", "body", "content", "message", "messagetext", "messagebody", "comment"),
    "role": ("role", *_SIDES, "direction"),
    "author": tuple(who + what for what in ("id", "email", "", "name") for who in _AUTHORS),
    "conversation": CONVERSATION_KEYS,
    "date": (*TIME_KEYS, "time"),
}
_TITLE_LINES = 20  # how far down the header may be


def conversations(text: str, options: Options) -> list[Located]:
    """Rows with the same ticket, or else the same customer and day, are one conversation."""
    if unknown := options.columns.keys() - _COLUMNS.keys():
        raise BadInput(f"line 1: `columns` takes {[*_COLUMNS]}, not {min(unknown)!r}.")
    names = _COLUMNS | {what: (plain(name),) for what, name in options.columns.items()}
    rows = [row for row in _rows(text, names, options) if value_of(row, names["text"])]
    dated = [(row.line, day) for row in rows if (day := value_of(row, names["date"]))]
    moments = dict(zip(dict(dated), read_moments(dated, options.day_first), strict=True))
    if len(moments) == len(rows):
        rows.sort(key=lambda row: moments[row.line])

    owner_keys = [plain(options.owner)] if options.owner else OWNER_KEYS
    grouped: dict[object, list[Located]] = defaultdict(list)
    for row in rows:
        author, side = value_of(row, names["author"]) or "", value_of(row, names["role"])
        is_named = author.casefold() in options.assistants
        role = role_of(author if is_named else side or author, row.line, options)
        day = moments[row.line].date().isoformat() if row.line in moments else None
        ticket, owner = value_of(row, names["conversation"]), value_of(row, owner_keys)
        if not (ticket or owner or options.one_person):
            raise BadInput(
                f"line {row.line}: no column says whose message this is. Name one with "
                'owner="...", or say one_person=True.'
            )
        message = located(row.line, **{key: row[key] for key in owner_keys if key in row})
        if role == "user" and not message and author and not is_role(author):
            message["user"] = author
        message.update(role=role, content=value_of(row, names["text"]), date=day)
        grouped[ticket or (owner, day)].append(message)
    return [located(messages[0].line, messages=messages) for messages in grouped.values()]


def _rows(text: str, names: dict[str, tuple[str, ...]], options: Options) -> list[Located]:
    """Each row under the header, by the plain names of its columns."""
    lines = io.StringIO(text).readlines()
    start, delimiter, header = _header(lines, names)
    for name in [*options.columns.values(), *filter(None, [options.owner])]:
        if plain(name) not in header:
            raise BadInput(f"line {start}: there is no column {name!r:.40}.")
    for name in {*OWNER_KEYS, *(name for known in names.values() for name in known)}:
        if header.count(name) > 1:
            raise BadInput(f"line {start}: two columns are called {name!r}. Rename one.")
    reader = csv.reader(lines[start:], delimiter=delimiter, strict=True, skipinitialspace=True)
    rows, line = [], start + 1
    try:
        for cells in ([cell.strip() for cell in cells] for cells in reader):
            if any(cells[len(header) :]):
                raise BadInput(
                    f"line {line}: the row has more cells than the header. "
                    f"Put quotes around a text that holds {delimiter!r}."
                )
            if list(map(plain, cells)) != header:  # joined exports repeat it
                rows.append(located(line, **dict(zip(header, cells, strict=False))))
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise BadInput(f"line {line}: not valid CSV ({error}).") from None
    return rows


def _header(lines: list[str], names: dict[str, tuple[str, ...]]) -> tuple[int, str, list[str]]:
    """Its line, its delimiter and its names."""
    for number, line in enumerate(lines[:_TITLE_LINES], start=1):
        for delimiter in ",;\t|":
            header = [plain(name) for name in next(csv.reader([line[:9999]], delimiter=delimiter))]
            if {*header} & {*names["text"]} and {*header} & {*names["role"], *names["author"]}:
                return number, delimiter, header
    raise BadInput(
        "line 1: no header has a column for the text and one for who wrote it. "
        'Name them, with columns={"text": "...", "role": "..."}.'
    )
