"""The course outside a checkout, and on platforms without fork."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

from memorylab.notebooks.lessons import find_lesson
from memorylab.paths import ROOT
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
    environment.pop("TIKTOKEN_CACHE_DIR")

    def python(*arguments):
        options = {"env": environment, "cwd": tmp_path, "capture_output": True, "text": True}
        result = subprocess.run([sys.executable, *arguments], **options)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    root = python("-c", "from memorylab.paths import ROOT; print(ROOT)")
    assert Path(root.strip()).is_relative_to(installed)
    folder = tmp_path / "Kursus saya é"
    python("-m", "memorylab", "update", folder)
    lessons = [find_lesson(number) for number in ("01", "07", "13")]
    assert all((folder / lesson.path.name).exists() for lesson in lessons)

    exiting = "import os\ndef conversation_cost(messages, price): os._exit(1)"
    files = [
        save(solved(one, conversation_cost=exiting), folder / one.path.name) for one in lessons
    ]
    started = len(list(hooks.glob("started-*")))
    exercises = json.loads(python("-m", "autograder", "grade", *files, "--json"))["exercises"]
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
