"""`memorylab start`, `update`, `reset` and `doctor`."""

import pytest
from click.testing import CliRunner

from autograder.interactive import progress
from autograder.notebooks.editions import first_id
from autograder.notebooks.files import read_notebook
from memorylab.cli import main
from memorylab.launcher import jupyter
from support.course import COURSE
from support.notebooks import code_cell, position, save, solved

LESSON = COURSE.lesson("03")


def memorylab(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def opened(monkeypatch):
    """The lessons that JupyterLab was asked to open. The browser tests run the real one."""
    lessons = []
    monkeypatch.setattr(
        jupyter, "open_lab", lambda folder, lesson, **_: lessons.append(lesson.number)
    )
    return lessons


def test_start_never_overwrites_and_resumes(tmp_path, opened):
    memorylab("start", tmp_path)
    assert sorted(path.stem for path in tmp_path.iterdir()) == [
        found.name for found in COURSE.lessons
    ]
    work = save(solved(LESSON), tmp_path / LESSON.path.name).read_bytes()
    (tmp_path / "02_buffer.ipynb").write_text("damaged, but mine")
    (tmp_path / "04_truncation.ipynb").unlink()
    progress.save(tmp_path, LESSON, progress.Progress())

    assert "(1 copied)" in memorylab("start", tmp_path).stdout
    assert (tmp_path / LESSON.path.name).read_bytes() == work
    assert (tmp_path / "02_buffer.ipynb").read_text() == "damaged, but mine"
    assert opened == ["01", "03"]


def test_start_refuses_the_masters_folder(opened):
    result = memorylab("start", LESSON.path.parent)
    assert (result.exit_code, opened) == (2, [])
    assert "Choose another folder" in result.stderr


def test_update_keeps_answers_added_cells_and_progress(tmp_path, opened):
    old = solved(LESSON)
    old["metadata"]["memorylab"]["fingerprint"] = "an earlier edition"
    title = "# 03. An earlier title"
    old["cells"][0].update(id=f"course-{first_id(title)}", source=title)
    old["cells"].insert(position(old, "window_memory"), code_cell("mine = 1"))
    before = save(old, tmp_path / LESSON.path.name).read_bytes()
    hinted = progress.Progress(exercises={"split_turns": progress.Attempt(hints_seen=2)})
    progress.save(tmp_path, LESSON, hinted)
    assert "A newer version of 03" in memorylab("start", tmp_path).stdout

    assert "Updated 03_window" in memorylab("update", tmp_path).stdout
    expected = [cell["source"] for cell in solved(LESSON)["cells"]]
    expected.insert(position(LESSON.master, "window_memory"), "mine = 1")
    assert [c["source"] for c in read_notebook(tmp_path / LESSON.path.name)["cells"]] == expected
    assert (tmp_path / "earlier copies" / "03_window (1).ipynb").read_bytes() == before
    assert progress.load(tmp_path, LESSON) == hinted
    assert "Updated" not in memorylab("update", tmp_path).stdout


@pytest.fixture
def home(tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    monkeypatch.chdir(home)
    return home


def outdated(folder, notebook=None):
    notebook = notebook or solved(LESSON)
    notebook["metadata"]["memorylab"]["fingerprint"] = "0" * 16
    return save(notebook, folder / LESSON.path.name)


def test_update_takes_the_current_folder_and_then_the_default(home, tmp_path, monkeypatch):
    mine, default = outdated(tmp_path / "mine"), outdated(home / "memory-lab-lessons")
    monkeypatch.chdir(mine.parent)
    assert str(mine.parent) in memorylab("update").stdout
    assert read_notebook(mine) == solved(LESSON) != read_notebook(default)
    monkeypatch.chdir(home)
    assert str(default.parent) in memorylab("update").stdout
    assert read_notebook(default) == solved(LESSON)


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [([], "Name your folder"), (["lesons"], "does not exist"), (["."], "holds no lessons")],
)
def test_update_never_makes_a_folder(arguments, problem, home):
    result = memorylab("update", *arguments)
    assert (result.exit_code, list(home.iterdir())) == (2, [])
    assert problem in result.stderr


def test_update_keeps_attachments_outputs_and_tags(tmp_path):
    notebook = solved(LESSON)
    printed = [{"output_type": "stream", "name": "stdout", "text": "half a character: \ud800"}]
    sketch = {"cell_type": "markdown", "id": "sketch", "metadata": {"tags": ["mine"]}}
    sketch |= {"source": "![sketch](attachment:image.png)"}
    sketch |= {"attachments": {"image.png": {"image/png": "aGVsbG8="}}}
    ran = code_cell("print(1)") | {"id": "ran", "outputs": printed, "execution_count": 4}
    notebook["cells"][3:3] = [sketch, ran]
    notebook["cells"][0]["attachments"] = sketch["attachments"]
    answer = notebook["cells"][position(notebook, "split_turns")]
    answer["metadata"]["tags"], answer["outputs"] = ["hard"], printed
    path = outdated(tmp_path, notebook)
    assert "Updated" in memorylab("update", tmp_path).stdout
    assert read_notebook(path, whole=True)["cells"] == notebook["cells"]


def test_reset_keeps_every_old_copy(tmp_path):
    path = tmp_path / LESSON.path.name
    for attempt in ("first", "second"):
        path.write_text(attempt)
        assert memorylab("reset", "3", tmp_path).exit_code == 0
        assert read_notebook(path) == LESSON.master
    kept = sorted((tmp_path / "earlier copies").iterdir())
    assert [copy.read_text() for copy in kept] == ["first", "second"]
    assert "There is no lesson '99'" in memorylab("reset", "99", tmp_path).stderr


def test_progress_of_format_1_opens(tmp_path):
    stored = '{"format": 1, "exercises": {"split_turns": {"status": "passed", "hints_seen": 1}}}'
    (tmp_path / ".memorylab").mkdir()
    (tmp_path / ".memorylab" / "03_window.json").write_text(stored)
    assert progress.load(tmp_path, LESSON).remaining(LESSON) == LESSON.exercise_ids[1:]


def test_doctor_says_what_is_missing_and_how_to_get_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = memorylab("doctor")
    assert result.exit_code == 0
    assert "ready    The chat model: the practice model" in result.stdout
    assert "optional Redis" in result.stdout
    assert "install" in result.stdout.partition("optional Redis")[2].splitlines()[1]
