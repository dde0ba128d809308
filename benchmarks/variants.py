"""What a classmate's question answers earn under `--variants`, through the class commands.

Each student types their own email, and hands in the right answers for the next student's numbers.
One more student hands in their own, to show that those earn every point.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from autograder.classroom.folder import Classroom
from autograder.course import Lesson
from autograder.manifest import QUESTIONS
from autograder.notebooks.files import notebook_text, read_notebook, write_whole
from autograder.notebooks.own_numbers import CELL_ID


def run(*arguments: object) -> str:
    command = [sys.executable, "-m", "autograder", "class", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def answered(classroom: Classroom, lesson: Lesson, student: str, answers_of: str) -> str:
    handout = read_notebook(classroom.release(lesson))
    cells = {cell["id"]: cell for cell in handout["cells"]}
    [salt] = re.findall(r'salt="(\w+)"', cells[CELL_ID]["source"])
    cells[CELL_ID]["source"] = cells[CELL_ID]["source"].replace('""', f'"{student}@example.edu"')
    for asked in lesson.questions.values():
        key = lesson.keys[asked.id](**asked.numbers(f"{salt}:{answers_of}@example.edu"))
        cells[asked.id]["source"] = f"{asked.id} = {key.answer!r}"
    return notebook_text(handout)


@click.command()
@click.option("--students", default=20)
def main(students: int) -> None:
    copied = {f"s{n}": f"s{(n + 1) % students}" for n in range(students)}
    with tempfile.TemporaryDirectory() as temporary:
        root, inbox = Path(temporary, "course"), Path(temporary, "handed-in")
        run("init", root, "--variants")
        classroom = Classroom.open(root)
        for student, classmate in (copied | {"honest": "honest"}).items():
            for lesson in (lesson for lesson in classroom.lessons if lesson.questions):
                text = answered(classroom, lesson, student, classmate)
                write_whole(inbox / student / lesson.path.name, text)
        run("collect", root, inbox)
        graded = json.loads(run("grade", root, "--json", "--jobs=1"))["students"]
    shares = {
        student: 100 * part["earned"] / part["out_of"]
        for student, report in graded.items()
        for part in [report["parts"][QUESTIONS]]
    }
    count = sum(entry["part"] == QUESTIONS for entry in graded["honest"]["exercises"].values())
    print(f"{count} questions. Own answers: {shares.pop('honest'):.1f}% of their points.")
    mean, least, most = (f(shares.values()) for f in (statistics.mean, min, max))
    print(f"A classmate's answers: {mean:.1f}% on average, from {least:.1f}% to {most:.1f}%.")


if __name__ == "__main__":
    main()
