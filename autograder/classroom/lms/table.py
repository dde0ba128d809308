"""Text tables and workbooks, read so that they can be written back as CSV."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook

from autograder.errors import BadInput
from autograder.notebooks.files import write_whole

MAX_BYTES = 20_000_000
_MAX_UNPACKED_BYTES = 10 * MAX_BYTES
_ROWS_ABOVE_THE_HEADER = 10  # a title may have been typed there
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FORMULA = re.compile(r"\s*[=+\-@]")
_HARMLESS = re.compile(r"\s*[+-]?[\d.,]*\s*")


@dataclass
class Table:
    header: list[str]
    body: list[list[str]]
    delimiter: str = ","
    byte_order_mark: bool = True  # without one, Excel garbles accented names
    verbatim: int | None = None  # a column of the instructor's own words, which the LMS reads back

    def titled(self, *titles: str) -> int | None:
        """The column with the first of these titles that is present."""
        header = [plain_title(title) for title in self.header]
        for title in filter(None, map(plain_title, titles)):
            if header.count(title) > 1:
                shown = self.header[header.index(title)]
                raise BadInput(f"Two columns of the sheet are titled {shown!r}. Rename one.")
            if title in header:
                return header.index(title)
        return None

    def values(self, column: int | None) -> set[str]:
        return {cell(row, column) for row in self.body} - {"", "-"}

    def save(self, path: Path) -> None:
        text = io.StringIO()
        rows = (
            [value if n == self.verbatim else _as_text(value) for n, value in enumerate(row)]
            for row in (self.header, *self.body)
        )
        csv.writer(text, delimiter=self.delimiter).writerows(rows)
        write_whole(path, "\ufeff" * self.byte_order_mark + text.getvalue())


def cell(row: list[str], column: int | None) -> str:
    return row[column].strip() if column is not None and column < len(row) else ""


def plain_title(title: str) -> str:
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", title)).casefold()


def number(text: str) -> float | None:
    """A grade or a maximum. `1,000` could be one or a thousand, so it is neither."""
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text) and not text.startswith("100"):
        return None
    found = re.fullmatch(r"(-?\d+|\d{1,3}(?:[.,\s']\d{3})+(?=[.,]))(?:[.,](\d+))?", text)
    return float(f"{re.sub(r'[^-0-9]', '', found[1])}.{found[2] or 0}") if found else None


def _as_text(value: str) -> str:
    """Keep a spreadsheet from running a name as a formula."""
    return f"'{value}" if _FORMULA.match(value) and not _HARMLESS.fullmatch(value) else value


def readings(path: Path) -> Iterator[Table]:
    """Each way to read the file. Its titles tell which sheet, delimiter and header were meant."""
    if not path.is_file():
        raise BadInput(f"{path} is not a file.")
    if path.stat().st_size > MAX_BYTES:
        raise BadInput(f"{path} is over {MAX_BYTES // 10**6} MB, too large for a grade sheet.")
    data = path.read_bytes()
    read = _workbook if data.startswith((_ZIP, _OLD_EXCEL)) else _text
    for all_rows, delimiter, marked in read(data, path):
        rows = [row for row in all_rows if "".join(row).strip()]
        for start, header in enumerate(rows[:_ROWS_ABOVE_THE_HEADER]):
            body = [row for row in rows[start + 1 :] if row != header]
            yield Table(header, body, delimiter, marked)


def _text(data: bytes, path: Path) -> Iterator[tuple[list[list[str]], str, bool]]:
    decoded = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS).best()
    if decoded is None:
        raise BadInput(f"{path} cannot be read as text. Save it as CSV UTF-8, or as .xlsx.")
    csv.field_size_limit(MAX_BYTES)  # Moodle's worksheet holds students' online text
    for delimiter in ",;\t|":
        lines = io.StringIO(str(decoded).lstrip("\ufeff"), newline="")
        yield list(csv.reader(lines, delimiter=delimiter)), delimiter, decoded.bom


def _workbook(data: bytes, path: Path) -> Iterator[tuple[list[list[str]], str, bool]]:
    try:
        members = ZipFile(path).infolist() if data.startswith(_ZIP) else []
        if sum(member.file_size for member in members) > _MAX_UNPACKED_BYTES:
            raise BadInput(f"{path} unpacks to over {_MAX_UNPACKED_BYTES // 10**6} MB.")
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
            yield [[_shown(value) for value in row] for row in rows], ",", False
    except (CalamineError, BadZipFile) as error:
        raise BadInput(f"{path} cannot be read as a workbook: {error}.") from error


def _shown(value: object) -> str:
    if isinstance(value, date):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    return f"{value:.15g}" if isinstance(value, float) else str(value)
