"""Stock formgrader, in a real browser, and stock feedback, on a submission that we graded."""

import csv
import subprocess
import sys
from contextlib import contextmanager

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from autograder.classroom.folder import Classroom
from autograder.cli import main
from support import lms, sources
from support.browser import TOKEN, free_port, wait_until_serving
from support.classes import grade, hand_in, nbgrader_environment, needs_sandbox, new_course
from support.course import COURSE
from support.notebooks import solutions, solved

pytestmark = needs_sandbox
LESSON = COURSE.lesson("03")
BUFFER = solutions(LESSON)["window_memory"].replace("maxlen=max_turns", "")
SCRIPT = "<script>window.pwned = true</script>"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("course"))
    notebook = solved(
        LESSON, window_memory=BUFFER, q_window_forgets=f"q_window_forgets = {SCRIPT!r}"
    )
    notebook["cells"].append({"cell_type": "markdown", "id": "", "source": SCRIPT})
    hand_in(course, "budi", LESSON, notebook)
    (course.submitted("budi", LESSON) / "timestamp.txt").write_text("2027-03-01 17:00:00 UTC")
    assert grade(course).students["budi"]["score"] < 100
    return course


@pytest.fixture
def formgrader(course, tmp_path):
    with serving(course, tmp_path) as address:
        yield address


@contextmanager
def serving(course, tmp_path):
    port = free_port()
    private = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"]
    settings = dict.fromkeys(private, str(tmp_path)) | {"JUPYTER_TOKEN": TOKEN}
    command = [sys.executable, "-m", "jupyter_server", "--allow-root", f"--port={port}"]
    with subprocess.Popen(
        command, env=nbgrader_environment() | settings, cwd=course.root
    ) as server:
        try:
            wait_until_serving(f"http://127.0.0.1:{port}/api", server)
            yield f"http://127.0.0.1:{port}/formgrader"
        finally:
            server.terminate()


def test_generate_feedback_shows_our_verdicts(course):
    command = [sys.executable, "-m", "nbgrader", "generate_feedback", LESSON.name]
    subprocess.run(command, cwd=course.root, env=nbgrader_environment(), check=True)
    page = (course.root / "feedback/budi" / LESSON.name / f"{LESSON.name}.html").read_text("utf-8")
    assert "It keeps growing" in page
    assert SCRIPT not in page
    assert not list(course.root.glob("feedback/**/*.json"))  # our result holds the hidden seed
    with course.gradebook() as gradebook:
        submission = gradebook.find_submission(LESSON.name, "budi")
        assert f"{submission.score} / {submission.max_score}" in page


def test_a_mark_entered_in_formgrader_survives_a_regrade_and_reaches_the_export(
    course, formgrader, chromium, tmp_path
):
    with chromium.new_page(extra_http_headers={"Authorization": f"token {TOKEN}"}) as page:
        page.set_default_timeout(60_000)
        page.route("https://**/*", lambda request: request.abort())  # its MathJax comes from a CDN
        page.goto(f"{formgrader}/gradebook/{LESSON.name}/{LESSON.name}")
        page.get_by_role("link", name="Submission #1").click()
        card = page.locator(".autograder-card[data-status=failed]").first
        expect(card).to_contain_text("It keeps growing")
        page.wait_for_function("formgrader.grades?.loaded && formgrader.comments?.loaded")
        assert page.evaluate("window.pwned") is None
        entries = {
            "#check_window_memory": "3",
            "#check_q_window_forgets": "1",
            "#window_memory-comment": "Explained well in person.",
        }
        for field, value in entries.items():
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(field, value)
                page.locator(field).blur()

    regraded = grade(course, "--force").students["budi"]
    assert regraded["score"] == 100
    assert "Explained well in person." in regraded["exercises"]["window_memory"]["feedback"]
    sheet = tmp_path / "grades.csv"
    CliRunner().invoke(main, ["class", "export", str(course.root), "--output", str(sheet)])
    [row] = csv.DictReader(sheet.read_text("utf-8-sig").splitlines())
    assert float(row["score"]) == 100


def test_a_course_of_ones_own_from_init_to_the_exported_sheet(chromium, tmp_path):
    """Each kind of edit, an added lesson and own numbers, graded in the sandbox."""
    teacher = lms.Teacher(tmp_path / "course")
    assert teacher("init", "--lessons=3", "--variants").exit_code == 0
    sources.edit(teacher.root, *sources.EVERY_EDIT)
    assert teacher("add-lesson", "newest").exit_code == 0
    course = Classroom.open(teacher.root)
    answers = {
        "putrimaya_1": {"reflect": sources.ESSAY + SCRIPT},
        "santosobudi_2": {"reflect": "YOUR ANSWER HERE", "double": "def double(x): return 4"},
    }
    files = {
        f"{who}_{n}_work.ipynb": sources.with_own_numbers(teacher.root, who, lesson, **own)
        for who, own in answers.items()
        for n, lesson in enumerate(course.lessons, 7)
    }
    sheet = lms.canvas_rows({1: "Putri, Maya", 2: "Santoso, Budi"}, points="100.00")
    assert teacher.collect(files, sheet).exit_code == 0
    graded = teacher.grade("--jobs=1")
    assert graded["maya-putri"]["pending"] == ["reflect", "draw"]
    assert graded["budi-santoso"]["exercises"]["check_double"]["points"] == 0
    assert [row[6] for row in teacher.export(sheet, "--column=Window").rows[-2:]] == ["", ""]

    marks = {
        "maya-putri": {"#reflect": "4", "#draw": "2", "#reflect-comment": "Say why, too."},
        "budi-santoso": {"#draw": "0", "#double-comment": "That is only one case."},
    }
    with (
        serving(course, tmp_path) as formgrader,
        chromium.new_page(extra_http_headers={"Authorization": f"token {TOKEN}"}) as page,
    ):
        page.set_default_timeout(60_000)
        page.route("https://**/*", lambda request: request.abort())
        for student, entries in marks.items():
            with course.gradebook() as gradebook:
                work = gradebook.find_submission_notebook(LESSON.name, LESSON.name, student).id
            page.goto(f"{formgrader}/submissions/{work}/")
            page.wait_for_function("formgrader.grades?.loaded && formgrader.comments?.loaded")
            assert page.evaluate("window.pwned") is None
            assert (sources.ESSAY in page.inner_text("body")) == (student == "maya-putri")
            for field, value in entries.items():
                with page.expect_response(lambda response: response.request.method == "PUT"):
                    page.fill(field, value)
                    page.locator(field).blur()

    most = sum(
        e["max_points"]
        for e in graded["maya-putri"]["exercises"].values()
        if e["part"] == "practical"
    )
    export = teacher.export(sheet, "--column=Window")
    assert export.exit_code == 0, export.output
    expected = [100 - lost / most * 100 * 35 / 75 for lost in (1, 4 + 5 + 2)]
    assert [float(row[6]) for row in export.rows[-2:]] == pytest.approx(expected, abs=0.011)
    assert "Say why, too." in teacher.page("maya-putri")
    assert "That is only one case." in teacher.page("budi-santoso")
