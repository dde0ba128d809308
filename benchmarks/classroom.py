"""`autograder class grade` beside stock `nbgrader autograde`, on one course in one run.

    python benchmarks/classroom.py              40 students; stock grades the first 3 of them
    python benchmarks/classroom.py --tenfold    40 and then 400 students: time and peak memory

Every student's notebooks are different: answers are drawn from the course's solutions and from
the known right and wrong answers of each lesson, and each has a helper cell of its own.
Both graders are timed as whole commands, start-up included. Processor time is read for the
whole machine, so run nothing else meanwhile.
"""

import argparse
import json
import multiprocessing
import os
import shutil
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

import psutil
from floor import floor_seconds

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from autograder.classroom.folder import Classroom
from autograder.classroom.term.gradebook import open_gradebook
from autograder.course import Lesson
from autograder.grading.learner import grade_paths
from autograder.notebooks.cells import Notebook
from support.answers import known, source_of
from support.classes import hand_in, nbgrader_environment, new_course
from support.course import COURSE
from support.notebooks import answered, code_cell, solutions

SHARE_WRONG = 0.15
SAMPLE_SECONDS = 5  # reading memory slows the processes that are read


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_mb: float  # of the command and all that it started, shared pages counted once
    output: str


def choices(lesson: Lesson) -> dict[str, tuple[list[str], list[str]]]:
    """Each exercise's right answers and wrong ones. A question's wrong answer is a guess."""
    found = {}
    for exercise, solution in solutions(lesson).items():
        right = [source_of(exercise, answer) for answer in known(exercise).right.values()]
        wrong = [source_of(exercise, answer) for answer, _ in known(exercise).wrong.values()]
        found[exercise] = [solution, *right], wrong or [f"{exercise} = -1"]
    return found


def attempt(
    lesson: Lesson, answers: dict[str, tuple[list[str], list[str]]], student: str
) -> Notebook:
    random = Random(f"{student} {lesson.name}")
    chosen = {
        exercise: random.choice(wrong if random.random() < SHARE_WRONG else right)
        + f"\n# {student}"
        for exercise, (right, wrong) in answers.items()
    }
    notebook = answered(lesson, chosen)
    notebook["cells"].append(code_cell(f"my_name = {student!r}") | {"id": "mine"})
    return notebook


def make_class(folder: Path, lessons: str | None, size: int) -> tuple[Classroom, list[str]]:
    course, students = new_course(folder, lessons), [f"s{number:03}" for number in range(size)]
    (course.root / "secret.key").write_text("the same hidden seeds in every run")
    for lesson in course.lessons:
        answers = choices(lesson)
        for student in students:
            hand_in(course, student, lesson, attempt(lesson, answers, student))
    return course, students


def timed(course: Classroom, *arguments: str) -> Run:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started, busy, peak = time.perf_counter(), busy_seconds(), 0
        command = psutil.Popen(
            [sys.executable, "-m", *arguments],
            cwd=course.root,
            env=nbgrader_environment(),
            stdout=output,
            stderr=errors,
        )
        while command.poll() is None:
            peak = max(peak, memory_of(command))
            with suppress(psutil.TimeoutExpired):
                command.wait(SAMPLE_SECONDS)
        seconds = time.perf_counter() - started
        if command.wait() != 0:
            errors.seek(0)
            sys.exit(f"{errors.read()}{' '.join(arguments)} failed.")
        output.seek(0)
        return Run(seconds, busy_seconds() - busy, peak / 2**20, output.read())


def busy_seconds() -> float:
    """Nobody waits for a worker, so no parent's count includes its time."""
    times = psutil.cpu_times()
    return float(times.user + times.nice + times.system)


def memory_of(command: psutil.Process) -> int:
    total = 0
    for process in [command, *command.children(recursive=True)]:
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total


def grade(course: Classroom, size: int) -> Run:
    run = timed(course, "autograder", "class", "grade", ".", "--json")
    scores = [student["score"] for student in json.loads(run.output)["students"].values()]
    print(
        f"class grade, {size} students: {run.seconds:.1f} s, {run.seconds / size:.2f} s a student, "
        f"peak {run.peak_mb:,.0f} MB; scores from {min(scores):g} to {max(scores):g}"
    )
    return run


def print_floor(course: Classroom, students: list[str], run: Run) -> None:
    answers = {lesson: choices(lesson) for lesson in course.lessons}
    notebooks = [(each, attempt(each, answers[each], who)) for who in students for each in answers]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        floor = pool.submit(floor_seconds, notebooks).result() / len(students)
    total = run.cpu_seconds / len(students)
    print(
        f"Processor time a student: {total:.2f} s, of which {floor:.2f} s is in the answers and "
        f"their servers. Our overhead is {1 - floor / total:.0%}"
    )


def points(course: Classroom, students: list[str]) -> dict[tuple[str, str], float | None]:
    with open_gradebook(course) as gradebook:
        return {
            (student, exercise): entry.auto
            for student in students
            for lesson in course.lessons
            for exercise, entry in gradebook.entries(lesson, student)[student].items()
        }


def on_the_fixed_seed(course: Classroom, student: str, exercise: str) -> float:
    report = grade_paths(COURSE, [course.submitted(student, COURSE.lesson_of(exercise))])
    return next(verdict.points for verdict in report.verdicts if verdict.id == exercise)


def beside_stock(course: Classroom, students: list[str], sample: list[str]) -> None:
    stock = Classroom.open(shutil.copytree(course.root, course.root.with_name("stock")))
    for student in students[len(sample) :]:
        shutil.rmtree(stock.root / "submitted" / student)
    first = grade(course, len(students))
    ours = first.seconds / len(students)
    again = timed(course, "autograder", "class", "grade", ".", "--json")
    print(f"class grade again, with nothing to do: {again.seconds:.1f} s")
    run = timed(stock, "nbgrader", "autograde", "*", "--log-level=ERROR")
    theirs = run.seconds / len(sample)
    print(
        f"nbgrader autograde, {len(sample)} students: {run.seconds:.1f} s, {theirs:.1f} s a student"
    )
    print(f"{theirs / ours:.1f} times as fast, isolated and on two seeds to stock's one")
    mine, other = points(course, sample), points(stock, sample)
    unequal = [key for key in mine if mine[key] != other.get(key)]
    print(f"Equal points on {len(mine) - len(unequal)} of {len(mine)} exercises")
    for key in unequal:  # rightly so, if only the hidden seed shows up a wrong answer
        print(
            f"  {' '.join(key)}: {other.get(key)} in stock; here {mine[key]}, "
            f"and {on_the_fixed_seed(course, *key)} without the hidden seed"
        )
    print_floor(course, students, first)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--students", type=int, default=40)
    parser.add_argument("--stock", type=int, default=3, help="how many of them stock grades")
    parser.add_argument("--lessons", help="such as 1-4; by default, 01 to 13")
    parser.add_argument(
        "--tenfold", action="store_true", help="compare ten times the class instead"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        course, students = make_class(Path(folder, "class"), options.lessons, options.students)
        print(f"{len(course.lessons)} lessons, {len(os.sched_getaffinity(0))} cores")
        if not options.tenfold:
            beside_stock(course, students, students[: options.stock])
            return
        small = grade(course, len(students))
        course, students = make_class(Path(folder, "large"), options.lessons, 10 * len(students))
        large = grade(course, len(students))
        print(
            f"Ten times the class: {large.seconds / small.seconds:.1f} times the time, "
            f"{large.peak_mb / small.peak_mb:.2f} times the memory"
        )


if __name__ == "__main__":
    main()
