"""`memorylab export`, tried in an environment that has nothing else in it."""

import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest
from click.testing import CliRunner
from uv import find_uv_bin

import support.memories
from memorylab.cli import main
from memorylab.paths import ROOT
from support.course import COURSE
from support.memories import on_disk
from support.notebooks import code_cell, position, save, solutions, solved

LESSON = COURSE.lesson("13")
ANSWER = solutions(LESSON)["three_layer_memory"]
SERVER = Path(support.memories.__file__).with_name("chat_server.py")
CLEAN = {k: v for k, v in os.environ.items() if k not in ("TIKTOKEN_CACHE_DIR", "PYTHONPATH")}


def export(*arguments):
    return CliRunner().invoke(main, ["export", *map(str, arguments)], catch_exceptions=False)


def run(*command, cwd, env=CLEAN):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The exported folder, and the Python of a new environment that it is installed in."""
    folder, venv = tmp_path_factory.mktemp("package"), tmp_path_factory.mktemp("venv")
    assert export(folder).exit_code == 0
    python = venv / ("Scripts" if os.name == "nt" else "bin") / "python"
    run(find_uv_bin(), "venv", "--python", sys.executable, venv, cwd=folder)
    pinned = ["--constraints", ROOT / "constraints.txt"]
    run(find_uv_bin(), "pip", "install", "--python", python, *pinned, ".[test]", cwd=folder)
    return folder, python


def test_the_package_passes_its_own_tests_without_the_course_or_jupyter(installed):
    folder, python = installed
    assert "9 passed" in run(python, "-m", "pytest", cwd=folder)
    present = run(find_uv_bin(), "pip", "freeze", "--python", python, cwd=folder)
    assert not [name for name in ("memory-lab", "jupyter", "ipy", "chroma") if name in present]
    assert "Permission is hereby granted" in (folder / "LICENSE").read_text()


def test_the_readmes_example_runs(installed, tmp_path):
    folder, python = installed
    example = (folder / "README.md").read_text().split("```python")[1].split("```")[0]
    assert "Deliver my orders to Bogor." in run(python, "-c", example, cwd=tmp_path)


@contextmanager
def serving(python, folder):
    command = [python, "-P", SERVER, folder]
    with subprocess.Popen(command, env=CLEAN, stdout=subprocess.PIPE) as server:
        try:
            url = f"http://127.0.0.1:{int(server.stdout.readline())}"
            with httpx2.Client(base_url=url, trust_env=False, timeout=120) as client:
                yield lambda path, **body: client.post(path, json=body).raise_for_status().text
        finally:
            server.kill()


def test_it_serves_twenty_users_through_a_restart_and_an_erasure(installed, tmp_path):
    codes = {f"user{number}": f"GATE{number:02}" for number in range(20)}

    def visit(name):
        post("/say", user=name, text=f"My gate code is {codes[name]}.")
        for lot in range(3):
            post("/say", user=name, text=f"We brewed lot {lot}.")
        post("/goodbye", user=name)

    def recalled(name):
        request = post("/say", user=name, text="What is my gate code?")
        return [code for code in codes.values() for _ in range(request.count(code))]

    with serving(installed[1], tmp_path) as post, ThreadPoolExecutor(20) as pool:
        list(pool.map(visit, codes))
    with serving(installed[1], tmp_path) as post, ThreadPoolExecutor(20) as pool:
        assert list(pool.map(recalled, codes)) == [[code] for code in codes.values()]
        post("/forget", user="user0")
        assert list(pool.map(recalled, codes)) == [[], *([c] for c in [*codes.values()][1:])]
    assert b"GATE00" not in on_disk(tmp_path)


def test_a_learners_memory_is_exported_with_what_it_uses_and_nothing_else(installed, tmp_path):
    answer = ANSWER.replace("steps.share_budget", "share_budget").replace("// 500", "// PER_TURN")
    notebook = solved(LESSON, three_layer_memory=answer)
    own = code_cell("%pip install tea\nPER_TURN = 500\nSECRET = 'unused'\nraise SystemExit")
    notebook["cells"].insert(position(notebook, "three_layer_memory"), own)
    folder = tmp_path / "mine"
    assert export(folder, "--from", save(notebook, tmp_path / "13.ipynb")).exit_code == 0

    source = (folder / "src/chat_memory/memory.py").read_text()
    assert "def share_budget" in source
    assert "SECRET" not in source
    assert not (folder / "src/chat_memory/layers/memory.py").exists()
    assert "numpy" in str(tomllib.loads((folder / "pyproject.toml").read_text())["project"])
    mine_first = CLEAN | {"PYTHONPATH": str(folder / "src")}
    assert "4 passed" in run(installed[1], "-m", "pytest", cwd=folder, env=mine_first)


@pytest.mark.parametrize(
    ("notebook", "cause"),
    [
        (LESSON.master, "not finished"),
        (COURSE.lesson("03").master, "not a copy of 13_capstone"),
        (solved(LESSON, three_layer_memory=ANSWER + "\n    def ("), "syntax error"),
        (solved(LESSON, three_layer_memory=ANSWER + "\n    help = hint"), "needs the course"),
    ],
)
def test_a_notebook_that_cannot_be_exported_is_refused_with_nothing_written(
    tmp_path, notebook, cause
):
    done = export(tmp_path / "mine", "--from", save(notebook, tmp_path / "13.ipynb"))
    assert (done.exit_code, (tmp_path / "mine").exists()) == (2, False)
    assert cause in done.output


def test_a_folder_with_files_in_it_is_left_alone(tmp_path):
    (tmp_path / "README.md").write_text("Mine.")
    assert "is not empty" in export(tmp_path).output
    assert on_disk(tmp_path) == b"Mine."
