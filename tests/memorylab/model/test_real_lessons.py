"""Lessons on a real model. `pytest -m real_model` opts in, with the `local` extra."""

import re
import subprocess
import sys

import psutil
import pytest

from autograder.building.source import solved_notebook
from autograder.building.stills import execute
from autograder.notebooks.files import notebook_text
from memorylab.model.setting import LOCAL_MODEL, SETTING
from support.browser import free_port, wait_until_serving
from support.course import COURSE
from support.notebooks import save, solved

pytestmark = pytest.mark.real_model


@pytest.fixture(scope="module")
def real_model():
    port = free_port()
    command = [sys.executable, "-m", "memorylab", "serve-model", "--port", str(port)]
    server = psutil.Popen(command, stdout=subprocess.DEVNULL)
    try:
        wait_until_serving(f"http://127.0.0.1:{port}/health", server)
        yield f"{LOCAL_MODEL}@http://127.0.0.1:{port}/v1"
    finally:
        if server.poll() is None:
            for process in [*server.children(), server]:
                process.terminate()
            server.wait()


@pytest.mark.parametrize("number", ["01", "05", "06"])
def test_solved_lesson_runs_on_a_real_model(number, real_model, monkeypatch, tmp_path):
    monkeypatch.setenv(SETTING, real_model)
    lesson = COURSE.lesson(number)
    save(solved(lesson), tmp_path / lesson.path.name)
    executed = execute(solved_notebook(lesson), tmp_path)
    (tmp_path / "executed.json").write_text(notebook_text(executed), encoding="utf-8")

    outputs = [output for cell in executed.cells for output in cell.get("outputs", [])]
    shown = "\n".join(o.get("text") or o.data.get("text/plain", "") for o in outputs)
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert re.search(rf"{LOCAL_MODEL} so far: \d+ calls, [\d,]+ tokens in and [1-9]", shown)
    assert "Score: 100 of 100" in shown
