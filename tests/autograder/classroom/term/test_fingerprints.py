"""A stored result is out of date only when something that could change it has changed."""

import pytest

from autograder.classroom.term import fingerprints
from memorylab.paths import ROOT
from support.course import COURSE


def inputs(number, monkeypatch):
    read = []
    monkeypatch.setattr(fingerprints, "of_files", lambda paths: read.extend(paths) or "")
    fingerprints.of_checks.__wrapped__(COURSE.lesson(number))
    return read


@pytest.mark.parametrize(
    ("file", "counts"),
    [
        ("solutions/03_window/checks/window_memory.py", True),
        ("solutions/shared/memories.py", True),
        ("memorylab/tokens.py", True),
        ("memorylab/shop/conversations.py", True),
        ("data/conversations/en.toml", True),
        ("autograder/checking/judging.py", True),
        ("solutions/02_buffer/checks/sendable.py", False),
        ("solutions/shared/chroma.py", False),
        ("solutions/03_window/known_answers/window_memory.py", False),
        ("solutions/03_window/lesson.py", False),
        ("memorylab/widgets/context.py", False),
        ("memorylab/launcher/doctor.py", False),
        ("data/knowledge_base.json", False),
        ("autograder/classroom/cli/group.py", False),
    ],
)
def test_what_a_result_of_lesson_03_depends_on(file, counts, monkeypatch):
    assert (ROOT / file).exists()
    assert (ROOT / file in inputs("03", monkeypatch)) == counts


def test_its_keys_count(monkeypatch):
    [keys] = COURSE.lesson("03").folder.glob("keys.*")
    assert keys in inputs("03", monkeypatch)


def test_its_set_up_counts_but_its_prose_does_not(monkeypatch):
    lesson = COURSE.lesson("03")
    heading, set_up = lesson.master["cells"][:2]
    before = fingerprints.of_checks.__wrapped__(lesson)
    monkeypatch.setitem(heading, "source", "# 03. Reworded")
    assert fingerprints.of_checks.__wrapped__(lesson) == before
    monkeypatch.setitem(set_up, "source", set_up["source"] + "\nchat = None")
    assert fingerprints.of_checks.__wrapped__(lesson) != before
