"""Installing the course, the advice on it, and the course outside a checkout and without fork."""

import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from uv import find_uv_bin

from autograder.classroom.gradescope.bundle import installed_versions
from autograder.environment import find_program
from memorylab import installing
from memorylab.launcher import doctor
from memorylab.paths import ROOT
from support.course import COURSE
from support.notebooks import save, solved

# Loaded by every interpreter that the test starts, the grader's workers included.
WITHOUT_UNIX = """
import builtins, os, signal, socket, sys

for module, names in (
    (os, "fork forkpty setsid killpg getuid geteuid"),
    (signal, "SIGALRM SIGCHLD alarm setitimer"),
    (socket, "send_fds recv_fds"),
):
    for name in names.split():
        delattr(module, name)

def no_unix_import(name, scope=None, *rest, _import=builtins.__import__, **options):
    ours = (scope or {}).get("__package__") or ""
    if name in ("fcntl", "resource", "pwd", "grp", "pty", "termios"):
        if ours.startswith(("memorylab", "autograder")):
            raise ModuleNotFoundError(name)
    return _import(name, scope, *rest, **options)

builtins.__import__ = no_unix_import
open(os.path.join(os.path.dirname(__file__), f"started-{os.getpid()}"), "w").close()
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A wheel of the course, installed into a folder of its own."""
    target = tmp_path_factory.mktemp("wheel") / "site é"
    install = [find_uv_bin(), "pip", "install", "--quiet", "--no-deps", "--python", sys.executable]
    subprocess.run([*install, "--no-build-isolation", "--target", target, ROOT], check=True)
    return target


def test_a_wheel_does_the_main_job_without_unix(installed, tmp_path):
    hooks = tmp_path / "hooks"
    hooks.mkdir()
    (hooks / "sitecustomize.py").write_text(WITHOUT_UNIX)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (installed, hooks)))}
    environment["PATH"] = ""  # such a machine has no bubblewrap either
    environment.pop("TIKTOKEN_CACHE_DIR")

    def python(*arguments):
        options = {"env": environment, "cwd": tmp_path, "capture_output": True, "text": True}
        result = subprocess.run([sys.executable, *arguments], **options)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    root = python("-c", "from memorylab.paths import ROOT; print(ROOT)")
    assert Path(root.strip()).is_relative_to(installed)
    folder = tmp_path / "Kursus saya é"
    folder.mkdir()
    save(solved(COURSE.lesson("02")), folder / COURSE.lesson("02").path.name)
    python("-m", "memorylab", "update", folder)
    lessons = [COURSE.lesson(number) for number in ("01", "07", "13")]
    assert all((folder / lesson.path.name).exists() for lesson in lessons)

    exiting = "import os\ndef conversation_cost(messages, price): os._exit(1)"
    files = [
        save(solved(one, conversation_cost=exiting), folder / one.path.name) for one in lessons
    ]
    started = len(list(hooks.glob("started-*")))
    report = json.loads(python("-m", "autograder", "grade", *files, "--json"))
    assert report["isolated"] is False
    exercises = report["exercises"]
    assert [name for name, found in exercises.items() if found["status"] != "passed"] == [
        "conversation_cost"
    ]
    assert len(list(hooks.glob("started-*"))) >= started + 5, "each worker is a new interpreter"


def test_an_installed_copy_refuses_to_build(installed, tmp_path):
    environment = os.environ | {"PYTHONPATH": str(installed)}
    command = [sys.executable, "-m", "autograder", "build", "--check"]
    result = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 2
    assert "does not see your edits" in result.stderr


def test_an_installed_copy_is_restored_from_where_it_came_from(installed, tmp_path):
    environment = os.environ | {"PYTHONPATH": str(installed)}
    code = "from memorylab.installing import how_to_restore; print(how_to_restore())"
    advice = subprocess.check_output([sys.executable, "-c", code], env=environment, cwd=tmp_path)
    assert shlex.split(advice.decode())[-1] == ROOT.as_uri()


def installer(folder, version, monkeypatch):
    """install.py's functions, in a folder whose .venv has lost its Python."""
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    (folder / ".python-version").write_text(version)
    (folder / ".venv").mkdir()
    (folder / ".venv" / "pyvenv.cfg").write_text("version = 3.11.7")
    return runpy.run_path(shutil.copy(ROOT / "install.py", folder))


def test_a_venv_of_another_python_is_replaced(tmp_path, monkeypatch):
    script = installer(tmp_path, (ROOT / ".python-version").read_text(), monkeypatch)
    assert not script["venv_fits"]()
    script["make_venv"](find_uv_bin(), tmp_path / "trial")
    assert script["venv_fits"]()


def test_without_the_right_python_one_sentence_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    script = installer(tmp_path, "3.99", monkeypatch)
    with pytest.raises(SystemExit, match=r"needs Python 3\.99, .* install it from"):
        script["make_venv"](find_uv_bin(), tmp_path / "trial")
    assert (tmp_path / ".venv" / "pyvenv.cfg").read_text() == "version = 3.11.7"


def text_files():
    suffixes = {".py", ".md", ".ipynb", ".toml", ".yml", ".sh", ".html", ".j2", ".po"}
    folders = ["autograder", "docs", "lessons", "memorylab", "solutions"]
    paths = [*ROOT.iterdir(), *(path for name in folders for path in (ROOT / name).rglob("*"))]
    return {path: path.read_text(encoding="utf-8") for path in paths if path.suffix in suffixes}


def test_nothing_installs_the_course_by_a_name_that_is_not_ours():
    by_name = re.compile(r"\b(?:install|add|uvx)\b[^\n`]*[ \"']memory[-_]lab(?![-\w/])", re.I)
    assert by_name.search('python -m pip install -U "memory-lab[local]"')
    assert not by_name.search("pip install memory_lab-1.0.0-py3-none-any.whl")
    assert [path for path, text in text_files().items() if by_name.search(text)] == []


@pytest.mark.parametrize("name", ["environment.yml", "docs/isolation.md", "pyproject.toml"])
def test_every_recipe_names_the_same_python(name):
    recipe = (ROOT / name).read_text(encoding="utf-8")
    named = re.findall(r'python(?:[=:]| = ">=|_version = ")(3\.\d+)', recipe)
    assert set(named) == {(ROOT / ".python-version").read_text().strip()}


@pytest.mark.parametrize("extra", ["agents", "langchain", "local"])
def test_the_advice_on_an_extra_installs_its_libraries_into_this_python(extra):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    words = shlex.split(installing.how_to_add(extra))
    assert words[:5] == ["Run:", sys.executable, "-m", "pip", "install"]
    wanted = project["optional-dependencies"][extra]
    assert set(map(Requirement, words[5:])) == set(map(Requirement, wanted))
    assert "pip" in [needed.name for needed in installing.requirements("memory-lab")]


def test_the_doctor_gives_one_command_for_missing_and_outdated_libraries(monkeypatch):
    needed = ["click>=999", "numpy>=1", "no-such-library>=1"]
    monkeypatch.setattr(doctor, "requirements", lambda package: map(Requirement, needed))
    problem = doctor.examine()[0].problem
    assert "no-such-library is not installed" in problem
    assert problem.endswith('-m pip install "click>=999" "no-such-library>=1"')


def test_a_program_is_looked_for_in_this_environment_and_then_on_the_path(tmp_path, monkeypatch):
    for name in ("autograder", "only-on-the-path"):
        (tmp_path / name).touch(mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert Path(find_program("autograder")).is_relative_to(sys.prefix)
    assert find_program("only-on-the-path") == str(tmp_path / "only-on-the-path")
    assert find_program("nowhere") is None


def test_gradescope_gets_a_pin_for_the_whole_tree_and_nothing_else():
    pinned = {pin.partition("==")[0] for pin in installed_versions("memory-lab")}
    assert {"openai", "pydantic-core", "psycopg-binary", "httptools"} <= pinned
    assert not {"memory-lab", "ruff", "langchain"} & pinned
