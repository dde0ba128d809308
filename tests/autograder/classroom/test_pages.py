"""The feedback pages and the report, as their readers meet them."""

import html
import json
import re
from random import Random

import pytest

from autograder import check
from autograder.language import CLOSE, OPEN, PSEUDO, using_language
from support.lms import WINDOW, mistaken
from support.notebooks import solutions, solved

COMMENT = "Line one: `a < b` & $x$\n\n    indented <b>twice</b>\nÉ ☕"


@pytest.fixture
def marked(teacher):
    work = {
        "maya/a.ipynb": mistaken(q_window_length="q_window_length = ("),
        "budi/a.ipynb": mistaken(),
    }
    teacher.collect(work | {f"{'x' * 60}/a.ipynb": "{"})
    teacher.grade()
    for exercise in ("window_memory", "q_window_length"):
        teacher.mark("maya", exercise, 0.5, COMMENT)
    teacher("report")
    return teacher


def test_a_comment_is_for_its_student_alone(marked):
    report = (marked.root / "exports" / "report-03.html").read_text(encoding="utf-8")
    assert "Line one" in marked.page("maya")
    assert "Line one" not in marked.page("budi") + report
    assert "Marked by hand" not in report


def test_pages_fit_a_phone_and_show_a_comment_as_typed(marked, chromium):
    marked("feedback")
    pages = [marked.root / "exports/report-03.html", marked.root / "feedback/maya/feedback-03.html"]
    with chromium.new_page(viewport={"width": 360, "height": 740}) as page:
        for path in pages:
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path.name
        assert page.locator(".comment").first.inner_text() == COMMENT


def test_report_and_export_cover_the_same_lessons(teacher):
    teacher("init", "--lessons=2-4")
    teacher.collect({"maya/a.ipynb": solved(WINDOW)})
    teacher.grade()
    assert all("Lessons: 03." in teacher(command).output for command in ("report", "export"))


def test_what_a_page_says_of_unreadable_work_is_marked_for_translation(marked):
    with using_language(PSEUDO):
        body = marked.page("x" * 60).partition("<body>")[2]
    unmarked = re.sub(f"<[^>]+>|{OPEN}[^{CLOSE}]*{CLOSE}", " ", body)
    assert unmarked.split() == ["x" * 60, WINDOW.number, *WINDOW.title.split()]


def test_replaying_the_hidden_seed_shows_the_same_failure(teacher, monkeypatch):
    namespace, shown = {}, []
    exec(f"from memorylab.messages import *\n{solutions(WINDOW)['split_turns']}", namespace)
    seen = [case.given["messages"] for case in WINDOW.exercise("split_turns").cases(Random(0))]
    table = {json.dumps(messages): namespace["split_turns"](messages) for messages in seen}
    source = f"import json\ndef split_turns(m): return {table!r}.get(json.dumps(m), [])"
    teacher.collect({"maya/a.ipynb": solved(WINDOW, split_turns=source)})
    feedback = teacher.grade()["maya"]["exercises"]["split_turns"]["feedback"]
    [seed] = set(re.findall(r"seed=(\d+)", html.unescape(teacher.page("maya"))))

    exec(source, namespace)
    monkeypatch.setattr("autograder.interactive.checks.display", shown.append)
    check("split_turns", seed=int(seed), answer=namespace["split_turns"])
    assert feedback in shown[0].text
