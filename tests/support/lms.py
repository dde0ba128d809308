"""Downloads and grade sheets, as each LMS writes them, and an instructor who uses them."""

import csv
import io
import json
import shlex
from zipfile import ZIP_DEFLATED, ZipFile

from click.testing import CliRunner

from autograder.classroom.folder import Classroom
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


class Teacher:
    """An instructor at the command line. `graded` is whose work the last `grade` ran."""

    def __init__(self, root, graded=()):
        self.root, self.folder, self.graded = root, root.parent, graded

    def __call__(self, command, *arguments):
        return run(command, self.root, *arguments)

    def _sheet(self, sheet):
        if isinstance(sheet, list):
            sheet = write_csv(self.folder / "sheet.csv", sheet)
        return ["--sheet", sheet] if sheet else []

    def collect(self, files, sheet=None, *options):
        download = write_zip(self.folder / "download.zip", files)
        return self("collect", download, *self._sheet(sheet), *options)

    def grade(self, *options):
        """Each student's entry in the JSON."""
        self.result = self("grade", "--json", *options)
        return json.loads(self.result.stdout)["students"]

    def scores(self, *options):
        return {student: entry["score"] for student, entry in self.grade(*options).items()}

    def export(self, sheet=None, *options, delimiter=","):
        """The finished command, with what it wrote as `.rows`."""
        path = self.folder / "exported.csv"
        path.unlink(missing_ok=True)
        result = self("export", *self._sheet(sheet), "--output", path, *options)
        result.rows = read_csv(path, delimiter) if path.exists() else None
        return result

    def follow(self, result, about="", **blanks):
        """Run the command that another has printed."""
        lines = [x for x in result.output.splitlines() if about in x and ": autograder class" in x]
        words = shlex.split(lines[0].partition(": autograder class")[2])
        return run(*(blanks.get(word, word) for word in words))

    def mark(self, student, exercise, points=None, comment=None, extra=None, lesson=WINDOW):
        """As Formgrader does."""
        with Classroom.open(self.root).gradebook() as gradebook:
            where = lesson.name, lesson.name, student
            grade = gradebook.find_grade(f"check_{exercise}", *where)
            grade.manual_score, grade.extra_credit = points, extra
            gradebook.find_comment(exercise, *where).manual_comment = comment
            gradebook.db.commit()

    def marked(self, student, exercise):
        with Classroom.open(self.root).gradebook() as gradebook:
            where = WINDOW.name, WINDOW.name, student
            points = gradebook.find_grade(f"check_{exercise}", *where).manual_score
            return points, gradebook.find_comment(exercise, *where).manual_comment

    def page(self, student):
        self("feedback")
        [path] = (self.root / "feedback" / student).glob("*.html")
        return path.read_text(encoding="utf-8")
