"""Downloads and grade sheets, as Canvas and Moodle write them."""

import csv
import io
from zipfile import ZIP_DEFLATED, ZipFile

from click.testing import CliRunner

from autograder.cli import main
from autograder.notebooks.files import notebook_text
from support.answers import known, source_of
from support.course import COURSE
from support.notebooks import solved

BUFFER, WINDOW = COURSE.lesson("2"), COURSE.lesson("3")
MOODLE_ENGLISH = [
    *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"),
    *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
    "Feedback comments",
]


def run(*arguments):
    """An `autograder class` command."""
    return CliRunner().invoke(main, ["class", *map(str, arguments)], catch_exceptions=False)


def mistaken(mistake="a buffer", **changes):
    """Lesson 03, solved but for one known mistake."""
    answer = known("window_memory").wrong[mistake][0]
    return solved(WINDOW, window_memory=source_of("window_memory", answer), **changes)


def zipped(files, method=ZIP_DEFLATED):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, notebook_text(content) if isinstance(content, dict) else content)
    return buffer.getvalue()


def write_zip(path, files):
    path.write_bytes(zipped(files))
    return path


def write_csv(path, rows, delimiter=",", encoding="utf-8"):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


def read_csv(path, delimiter=","):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file, delimiter=delimiter))


def canvas_rows(students, points="20.00"):
    """students: each one's sortable name, by Canvas id."""
    return [
        [
            *("Student", "ID", "SIS User ID", "SIS Login ID", "Section"),
            *("Essay (901)", "Window memory (902)", "Current Score"),
        ],
        ["", "", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", "5.00", points, "(read only)"],
        *([name, str(n), f"00{n}", f"s{n}", "A", "4.50", "", "90"] for n, name in students.items()),
    ]


def moodle_rows(students, header=MOODLE_ENGLISH, prefix="Participant ", maximum="50.00"):
    """students: each one's name, email and time of submission, by participant number."""
    return [header] + [
        [f"{prefix}{n}", name, email, "Submitted", "", maximum, "Yes", time, "-", ""]
        for n, (name, email, time) in students.items()
    ]


def moodle_name(name, participant, file="work.ipynb"):
    return f"{name}_{participant}_assignsubmission_file/{file}"
