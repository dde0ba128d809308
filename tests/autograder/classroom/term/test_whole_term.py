"""A seeded term on each LMS, against a reference model that knows who everybody is."""

import shutil
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cache
from math import ceil
from random import Random

import pytest

from autograder.classroom.grading import pool, run
from autograder.notebooks.files import notebook_text
from support.classes import new_course
from support.course import COURSE
from support.lms import MOODLE_ENGLISH, Teacher
from support.notebooks import solved

LESSONS = [COURSE.lesson(number) for number in "1234"]
DUE = datetime(2027, 3, 1, 23, 59, 59)
CORRUPT = -1


def questions(lesson):
    return [each for each in lesson.exercise_ids if each not in lesson.coding_ids]


@cache
def notebook(lesson, blanks):
    """Solved, but for its first few questions."""
    left = {question: f"{question} = ..." for question in questions(lesson)[:blanks]}
    return '{"cells": [' if blanks == CORRUPT else notebook_text(solved(lesson, **left))


@dataclass
class Student:
    number: int
    first: str
    last: str
    email: str
    group: str = ""
    # The rest is for the assignment in hand.
    uploads: list = field(default_factory=list)  # of how many blanks, and when
    extension: int = 0
    marked: bool = False  # their first question, which they left blank, has full marks
    cell: str = ""
    corrected: bool = False

    @property
    def name(self):
        return f"{self.first} {self.last}"


def expected(student, lesson, lms, policy):
    """The reference model: the grade out of 100, or None if there is none to export."""
    weights, count = COURSE.scheme.weights, len(questions(lesson))
    share = weights["concept"] / (weights["concept"] + weights["practical"])
    scores = []
    for blanks, time in student.uploads:
        days = max(0, ceil((time - DUE) / timedelta(days=1)) - student.extension)
        days = int(time > DUE and not student.extension) if lms.only_flags else days
        lost = max(0, blanks - student.marked) / count * share
        scores.append(None if blanks == CORRUPT else 100 * (1 - lost) * (1 - days / 10))
    readable = [score for score in scores if score is not None]
    return scores[-1] if policy == "latest" and scores else max(readable, default=None)


class Moodle:
    only_flags, has_groups, tells_extensions, column = False, True, True, 5

    def sheet(self, students, week):
        rows = [[*MOODLE_ENGLISH[:3], "ID number", *MOODLE_ENGLISH[3:], "Group"]]
        for s in students:
            until = DUE + timedelta(days=s.extension)
            extension = f" - Extension granted until: {until:%A, %d %B %Y, %I:%M %p}"
            time = f"{s.uploads[-1][1]:%A, %d %B %Y, %I:%M %p}" if s.uploads else "-"
            who = [f"Participant {1000 * week + s.number}", s.name, s.email, f"S{s.number}"]
            status = "Submitted for grading" + extension * bool(s.extension)
            rows.append([*who, status, s.cell, "100.00", "Yes", time, "-", "", s.group])
        return rows

    def files(self, s, week):
        owner = f"{s.group}_{1000 * week + int(s.group[5:]) + 7}" if s.group else ""
        folder = owner or f"{s.name}_{1000 * week + s.number}"
        return {f"{folder}_assignsubmission_file/a.ipynb": s.uploads[-1][0]}


class Canvas:
    only_flags, has_groups, tells_extensions, column = True, True, False, 4

    def sheet(self, students, week):
        header = ["Student", "ID", "SIS Login ID", "Group", f"Week ({week})"]
        rows = [[f"{s.last}, {s.first}", s.number, s.email, s.group, s.cell] for s in students]
        return [header, ["Points Possible", "", "", "", "100.00"], *rows]

    def files(self, s, week):
        (blanks, time), label = (
            s.uploads[-1],
            (s.group or s.last + s.first).replace(" ", "").lower(),
        )
        upload = 10**5 * week + 10**3 * len(s.uploads) + s.number
        return {f"{label}_{'LATE_' * (time > DUE)}{s.number}_{upload}_a.ipynb": blanks}


class Blackboard:
    only_flags, has_groups, tells_extensions, column = False, False, False, 3

    def sheet(self, students, week):
        header = ["Last Name", "First Name", "Username", f"Week [Total Pts: 100 Score] |{week}"]
        return [header, *([s.last, s.first, f"u_{s.number}", s.cell] for s in students)]

    def files(self, s, week):
        name = f"Week_{week}_u_{s.number}_attempt"
        return {f"{name}_{time:%Y-%m-%d-%H-%M-%S}_a.ipynb": blanks for blanks, time in s.uploads}


class Brightspace:
    only_flags, has_groups, tells_extensions, column = False, False, False, 4

    def sheet(self, students, week):
        header = ["OrgDefinedId", "Last Name", "First Name", "Email"]
        header += [f"Week {week} Points Grade <Numeric MaxPoints:100>", "End-of-Line Indicator"]
        return [
            header,
            *([f"#S{s.number}", s.last, s.first, s.email, s.cell, "#"] for s in students),
        ]

    def files(self, s, week):
        name = f"{9000 + s.number}-{week} - {s.name}"
        return {f"{name} - {time:%b %d, %Y %I%M %p}/a.ipynb": blanks for blanks, time in s.uploads}


@pytest.fixture(scope="module")
def untouched(tmp_path_factory):
    teacher = Teacher(new_course(tmp_path_factory.mktemp("term"), "1-4").root)
    teacher("init", "--due=2027-03-01", "--timezone=UTC", "--late-penalty=10")
    return teacher.root


@pytest.fixture(scope="module")
def results():
    return {}


@pytest.fixture
def teacher(untouched, tmp_path, monkeypatch, launcher_for, results):
    """These answers earn the same on any seed, so each different notebook is run only once."""
    seen = set()

    def run_jobs(jobs, conditions, processes):
        for job in jobs:
            assert (job.work, job.basis.seeds) not in seen, "an unchanged attempt was run again"
            seen.add((job.work, job.basis.seeds))
            if (key := (job.lesson, job.work.parent.name)) not in results:
                results[key] = pool._run_safely(job, launcher_for(job.lesson), conditions)
            result = results[key].result.model_copy(update={"basis": job.basis})
            yield replace(results[key], job=job, result=result)

    monkeypatch.setattr(run, "run_jobs", run_jobs)
    return Teacher(shutil.copytree(untouched, tmp_path / "course"))


def ids_of(teacher, students):
    """As `student list` shows them, by whichever of our numbers the LMS carries."""
    lines = teacher("student", "list").output.splitlines()
    known = {fact: line.partition(":")[0] for line in lines for fact in line.split(", ")}
    facts = ("number s{}", "canvas {}", "login u_{}")
    return {
        s.number: next(filter(None, (known.get(f.format(s.number)) for f in facts)))
        for s in students
    }


def hand_in(random, students, lesson, share):
    done = {}
    for student in students:
        owner = student.group or student.number
        if owner not in done:
            earliest = (
                student.uploads[-1][1] if student.uploads else DUE - timedelta(days=2, seconds=59)
            )
            others = [
                n for n in (0, 1, 2, CORRUPT) if all(n != each for each, _ in student.uploads)
            ]
            [blanks] = random.choices(others, [1 if n == CORRUPT else 4 for n in others])
            time = earliest + timedelta(hours=random.randrange(1, 70, 5), minutes=7)
            done[owner] = [(blanks, time)] * (random.random() < share)
        student.uploads += done[owner]


@pytest.mark.parametrize(
    ("lms", "policy"),
    [(Moodle(), "best"), (Canvas(), "best"), (Blackboard(), "latest"), (Brightspace(), "best")],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_every_exported_grade_agrees_with_the_model(teacher, lms, policy):
    random = Random(type(lms).__name__)
    firsts = ["Maya", "Budi", "José", "Yang", "Sari", "Chloé"]
    lasts = ["Putri", "Li", "Núñez", "Okafor"]
    names = [
        (first, f"{last}{ending}") for first in firsts for last in lasts for ending in ("", "son")
    ]
    names += [*random.sample(names, 11), ("Li", "Yang")]
    students = [Student(n, *name, f"s{n}@x.edu") for n, name in enumerate(names, 101)]
    assert len(students) == 60
    teacher("init", f"--attempt={policy}")
    for week, lesson in enumerate(LESSONS, 1):
        only = f"--lessons={lesson.number}"
        random.shuffle(students)
        for place, s in enumerate(students):
            s.uploads, s.marked, s.cell, s.corrected = [], False, "", False
            s.group = f"Team {place // 3}" if lms.has_groups and week == 2 else ""
            s.extension = random.choice([0, 0, 0, 1, 2])
            s.email = f"new{week}.{s.number}@x.edu" if random.random() < 0.1 else s.email
        for share in (0.85, 0.4):
            hand_in(random, students, lesson, share)
            senders = {s.group or s.number: s for s in students if s.uploads}.values()
            named = {name: blanks for s in senders for name, blanks in lms.files(s, week).items()}
            files = {name: notebook(lesson, blanks) for name, blanks in named.items()}
            result = teacher.collect(files, lms.sheet(students, week))
            for s in senders:  # only Brightspace's namesakes have to be told apart, once
                for name in [
                    name for name in lms.files(s, week) if f"placed: {name}" in result.output
                ]:
                    assert isinstance(lms, Brightspace)
                    assert sum(s.name == other.name for other in students) > 1 or "Li" in s.name
                    options = [f"--only={name}", f"--student=S{s.number}", only]
                    assert (
                        teacher.collect(files, lms.sheet(students, week), *options).exit_code == 0
                    )
            ids = ids_of(teacher, students)
            for s in students if not lms.tells_extensions and share > 0.5 else []:
                if s.extension:
                    teacher("extend", ids[s.number], only, f"--days={s.extension}")
            graded = teacher.grade(only)
            assert len(graded) == 60
            for s in random.sample(students, 8):
                shown = graded[ids[s.number]]["submissions"][lesson.name]["attempt"]
                if shown and s.uploads[shown - 1][0] > 0:
                    s.marked = True
                    teacher.mark(ids[s.number], questions(lesson)[0], 1, lesson=lesson)

            rows = teacher.export(lms.sheet(students, week), only).rows[-60:]
            for s, row in zip(students, rows, strict=True):
                grade = expected(s, lesson, lms, policy)
                if s.corrected or grade is None:
                    assert row[lms.column] == s.cell, s
                else:
                    assert float(row[lms.column]) == pytest.approx(grade, abs=0.011), s
                s.corrected = random.random() < 0.1
                s.cell = "12.34" if s.corrected else row[lms.column]
