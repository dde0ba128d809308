"""CSV files, read so that they can be written back as they came."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import BadInput
from autograder.notebooks.files import write_whole

MAX_BYTES = 20_000_000
_MARK = "\ufeff"
_FORMULA = re.compile(r"\s*[=+\-@]")
_HARMLESS = re.compile(r"\s*[+-]?[\d.,]*\s*")


@dataclass
class Table:
    rows: list[list[str]]
    delimiter: str = ","
    byte_order_mark: bool = True  # without one, Excel garbles accented names
    verbatim: int | None = None  # a column of the instructor's own words, which the LMS reads back

    def save(self, path: Path) -> None:
        text = io.StringIO()
        rows = (
            [cell if n == self.verbatim else _as_text(cell) for n, cell in enumerate(row)]
            for row in self.rows
        )
        csv.writer(text, delimiter=self.delimiter).writerows(rows)
        write_whole(path, _MARK * self.byte_order_mark + text.getvalue())


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running a name as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def readings(path: Path) -> Iterator[Table]:
    """The file as split by each delimiter in use. Its content tells which one was meant."""
    if not path.is_file():
        raise BadInput(f"{path} is not a file.")
    if path.stat().st_size > MAX_BYTES:
        raise BadInput(f"{path} is over {MAX_BYTES // 10**6} MB, too large for a grade sheet.")
    try:
        text = path.read_bytes().decode()
    except UnicodeDecodeError as error:
        raise BadInput(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from error
    csv.field_size_limit(MAX_BYTES)  # Moodle's worksheet holds students' online text
    for delimiter in ",;\t":
        lines = io.StringIO(text.removeprefix(_MARK), newline="")
        rows = [row for row in csv.reader(lines, delimiter=delimiter) if "".join(row).strip()]
        yield Table(rows, delimiter, text.startswith(_MARK))


def number(cell: str) -> float | None:
    """A grade or a maximum. Neither LMS groups thousands, so a comma is the decimal mark."""
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", cell) else None
