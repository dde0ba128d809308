"""The grader knows no lesson: it builds, checks and grades a course on another subject."""

import io
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from babel.messages.pofile import read_po, write_po

from autograder.building.source import solved_notebook
from autograder.building.stills import execute
from autograder.course import COURSE_SETTING, open_course
from autograder.known_answers import known_answers, source_of
from autograder.notebooks.cells import check_id
from autograder.notebooks.files import read_notebook, write_whole
from autograder.notebooks.merging import merge
from support.classes import needs_sandbox
from support.course import COURSE
from support.notebooks import answered, save, solved

GEOMETRY = Path(__file__).parent.parent / "courses" / "geometry"
ADDS = "def area(width, height):\n    return width + height"
CAPPED = "def perimeter(sides):\n    return sum(min(side, 99) for side in sides)"


def autograder(*arguments):
    command = [sys.executable, "-m", "autograder", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture
def lesson(tmp_path, monkeypatch):
    folder = shutil.copytree(GEOMETRY, tmp_path / "geometry")
    monkeypatch.setenv(COURSE_SETTING, str(folder))
    built = autograder("build")
    assert built.returncode == 0, built.stderr
    return open_course(folder).lesson("1")


def test_it_is_checked_in_a_kernel_that_never_imports_the_kit(lesson, tmp_path):
    save(solved(lesson), tmp_path / lesson.path.name)
    notebook = solved_notebook(lesson)
    notebook.cells.append(nbformat.v4.new_code_cell("import sys; 'memorylab' in sys.modules"))
    *cells, finish, kit_imported = execute(notebook, tmp_path).cells
    verdicts = [cell.outputs[0].data["text/plain"] for cell in filter(check_id, cells)]
    assert [verdict.partition(":")[0] for verdict in verdicts] == ["Passed"] * 3
    assert "Score: 100 of 100, a pass" in finish.outputs[0].data["text/plain"]
    assert kit_imported.outputs[0].data["text/plain"] == "False"


@needs_sandbox
def test_it_is_graded_as_a_class(lesson, tmp_path):
    classroom = tmp_path / "class"
    save(solved(lesson), tmp_path / "work" / "ana.ipynb")
    save(solved(lesson, area=ADDS, perimeter=CAPPED), tmp_path / "work" / "ben.ipynb")
    save(solved(lesson, perimeter="def perimeter(sides): pass"), tmp_path / "work" / "cy.ipynb")
    for command in (
        ["init", classroom, "--install=ask"],
        ["collect", classroom, tmp_path / "work"],
    ):
        done = autograder("class", *command)
        assert done.returncode == 0, done.stderr
    students = json.loads(autograder("class", "grade", classroom, "--json").stdout)["students"]
    assert {name: (s["score"], s["passed"]) for name, s in students.items()} == {
        "ana": (100, True),
        "ben": (20, False),
        "cy": (80, True),
    }
    assert "It returned" in students["ben"]["exercises"]["perimeter"]["feedback"]
    assert (
        "not of the shape asked for: None" in students["cy"]["exercises"]["perimeter"]["feedback"]
    )


def test_a_fault_in_a_rule_is_no_zero(lesson, tmp_path):
    check = lesson.folder / "checks" / "area.py"
    check.write_text(check.read_text().replace('given["width"]', 'given["widht"]'))
    graded = autograder("grade", save(solved(lesson), tmp_path / "mine.ipynb"), "--json")
    area = json.loads(graded.stdout)["exercises"]["area"]
    assert area["status"] == "not_graded"
    assert "KeyError('widht')" in area["feedback"]


def translate(folder, **instead):
    """Every sentence in capitals, which stands in for a language."""
    for path in folder.rglob("*id.po"):
        catalogue = read_po(io.BytesIO(path.read_bytes()), "id")
        for message in filter(lambda message: message.id, catalogue):
            message.string = instead.get(message.id, message.id.upper())
        with path.open("wb") as file:
            write_po(file, catalogue)


def test_it_is_translated_and_the_same_answers_earn_the_same(lesson, tmp_path):
    manifest = lesson.course.root / "course.toml"
    manifest.write_text(f'languages = ["en", "id"]\n{manifest.read_text()}')
    autograder("build")
    assert "'Multiply.' has no translation" in autograder("build", "--check").stdout
    translate(lesson.course.root, Area="{luas}")
    assert "'Area' has other placeholders" in autograder("build", "--check").stdout
    translate(lesson.course.root)
    autograder("build")
    assert autograder("build", "--check").returncode == 0

    translated = read_notebook(lesson.path_in("id"))
    assert [c["id"] for c in translated["cells"]] == [c["id"] for c in lesson.master["cells"]]
    work = merge(solved(lesson, area=ADDS), translated)
    assert work["cells"][0]["source"] == "# 01. SHAPES"
    graded = autograder("grade", save(work, tmp_path / "mine.ipynb"), "--json")
    report = json.loads(graded.stdout)
    assert (report["score"], report["repairs"]) == (40, {})
    assert report["exercises"]["area"]["feedback"].startswith("[THE PRODUCT]")

    lesson.source.write_text(lesson.source.read_text().replace("a rectangle", "an oblong"))
    assert (
        "oblong.' has no translation"
        in autograder("build").stdout + autograder("build", "--check").stdout
    )


def test_a_lesson_is_added_as_the_contributing_page_says(tmp_path, monkeypatch):
    folder = shutil.copytree(COURSE.root, tmp_path / COURSE.root.name)
    shutil.copytree(COURSE.notebooks, tmp_path / COURSE.notebooks.name)
    page = (COURSE.root.parent / "docs" / "contributing.md").read_text("utf-8")
    for name, code in re.findall(r"`(solutions/\S+\.py)`:\n\n```python\n(.*?)```", page, re.DOTALL):
        write_whole(tmp_path / name, code)
    manifest, last = folder / "course.toml", f'"{COURSE.lessons[-1].name}",'
    manifest.write_text(
        manifest.read_text("utf-8").replace(last, f'{last} "20_questions",'), "utf-8"
    )
    monkeypatch.setenv(COURSE_SETTING, str(folder))
    assert autograder("build", 20).returncode == 0

    lesson = open_course(folder).lesson("20")
    answers = known_answers(lesson, "last_question")
    for answer, status in (
        (answers.right["searches backwards"], "passed"),
        ("last_question = len", "failed"),
    ):
        notebook = answered(lesson, {"last_question": source_of(answer, "")})
        report = json.loads(
            autograder("grade", save(notebook, tmp_path / "mine.ipynb"), "--json").stdout
        )
        assert report["exercises"]["last_question"]["status"] == status


def test_no_file_of_the_grader_names_a_lesson_an_exercise_or_a_memory_library():
    ids = [e for lesson in COURSE.lessons for e in lesson.exercise_ids if "_" in e]
    names = [
        *COURSE.manifest.lessons,
        *ids,
        "memory.?lab",
        "chroma",
        "redis",
        "postgres",
        "tiktoken",
    ]
    pattern = re.compile("|".join([*names, "openai", "capstone"]), re.IGNORECASE)
    files = [
        p for p in COURSE.packages[0].rglob("*") if p.is_file() and p.suffix not in (".pyc", ".po")
    ]
    assert {str(p): m[0] for p in files if (m := pattern.search(p.read_text("utf-8")))} == {}
