"""`autograder grade` and `finish` use the sandbox where there is one, and say where there is none."""

import json
import pickle

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.interactive import finishing, tracking
from autograder.mode import mode
from autograder.running.isolation import sandbox, view
from memorylab.servers import programs, stop
from support.classes import needs_sandbox
from support.course import COURSE
from support.notebooks import answered, save, solutions, solved

LESSON = COURSE.lesson("03")
CURE = "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"


def grade(*arguments):
    result = CliRunner().invoke(main, ["grade", *map(str, arguments)], catch_exceptions=False)
    result.report = json.loads(result.stdout) if "--json" in arguments else None
    return result


@pytest.fixture
def finish(tmp_path, monkeypatch):
    def finish(number):
        shown = []
        monkeypatch.setattr(finishing, "display", shown.append)
        finishing.finish(number)
        return shown[0]

    monkeypatch.setattr(tracking, "FOLDER", tmp_path)
    monkeypatch.setattr(mode, "handout", False)
    monkeypatch.setattr(mode, "replaying", False)
    return finish


def reading_its_neighbour(folder):
    """A notebook with one answer that is right only if it can read a file in its own folder."""
    (folder / "beside.txt").write_text("11")
    answer = f"q_window_length = int(open({str(folder / 'beside.txt')!r}).read())"
    return save(solved(LESSON, q_window_length=answer), folder / LESSON.path.name)


@needs_sandbox
def test_the_notebooks_folder_is_hidden_unless_that_is_waived(tmp_path, finish):
    path = reading_its_neighbour(tmp_path)
    isolated, waived = grade(path, "--json"), grade(path, "--json", "--no-isolation")
    assert (isolated.report["isolated"], isolated.stderr) == (True, "")
    assert "FileNotFoundError" in isolated.report["exercises"]["q_window_length"]["feedback"]
    assert (waived.report["isolated"], waived.report["score"], waived.stderr) == (False, 100, "")
    assert f"Score: {isolated.report['score']:g} of 100" in finish("03").text


@needs_sandbox
@pytest.mark.parametrize("inside", ["work", "."])
def test_work_that_lies_among_pythons_own_files_is_hidden(inside, tmp_path, monkeypatch):
    shown = view._shown(COURSE) | {tmp_path}
    monkeypatch.setattr(view, "_shown", lambda course: shown)
    tmp_path.chmod(0o755)
    path = tmp_path / inside / "mine.ipynb"
    save(solved(LESSON, q_window_length=f"q_window_length = open({str(path)!r}) and 11"), path)
    path.chmod(0o644)
    report = grade(path, "--json").report
    assert (report["isolated"], report["exercises"]["q_window_length"]["points"]) == (True, 0)
    assert report["exercises"]["split_turns"]["status"] == "passed"


@needs_sandbox
@pytest.mark.parametrize(
    ("program", "advice"),
    [
        (None, "apt install bubblewrap"),
        (
            "#!/bin/sh\necho 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted' >&2",
            CURE,
        ),
        ("#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2", CURE),
        ("not a program", "Exec format error"),
    ],
)
def test_without_a_sandbox_it_grades_and_says_so(program, advice, tmp_path, monkeypatch):
    stand_in = tmp_path / "bwrap"
    stand_in.write_text(program or "")
    stand_in.chmod(0o755)
    monkeypatch.setattr(sandbox, "find_program", lambda name: program and str(stand_in))
    result = grade(save(solved(LESSON), tmp_path / "work.ipynb"), "--json")
    assert (result.exit_code, result.report["score"], result.report["isolated"]) == (0, 100, False)
    [line] = result.stderr.splitlines()
    assert line.startswith("Not isolated")
    assert advice in line


def test_a_refusal_keeps_its_words_between_processes():
    refusal = pickle.loads(pickle.dumps(sandbox.NoSandbox("a cause", "A cure.")))
    assert "a cause. A cure. To run it" in str(refusal)


def test_there_is_no_pass_when_no_code_could_be_graded(tmp_path, monkeypatch, finish):
    lesson = COURSE.lesson("08")
    stop()
    monkeypatch.setattr(programs, "_search_path", list)
    questions = {name: text for name, text in solutions(lesson).items() if name.startswith("q_")}
    path = save(answered(lesson, questions), tmp_path / lesson.path.name)
    as_json, as_text, card = grade(path, "--json"), grade(path), finish("08")
    assert (as_json.exit_code, as_text.exit_code, as_json.report["passed"]) == (1, 1, False)
    for said in (as_json.report["notes"][0], as_text.stdout, card.html):
        assert "None of the code could be graded" in said
    assert "not yet a pass" in card.html
