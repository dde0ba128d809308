"""Each promise of docs/isolation.md, on files, listeners and servers that the test makes."""

import errno
import os
import platform
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from textwrap import dedent

import psutil
import pytest

import memorylab
from autograder.running.child import Child, Limits, Stopped
from autograder.running.isolation import quotas
from autograder.running.isolation.sandbox import Sandbox
from memorylab import servers
from memorylab.paths import DATA, ROOT
from support.classes import needs_sandbox
from support.course import COURSE
from support.waiting import all_gone, eventually

pytestmark = needs_sandbox
LESSON = COURSE.lesson("03")
AMONG_OUR_FILES = DATA / "conversations"


@pytest.fixture(scope="module")
def sandbox():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INSTRUCTORS_KEY", "made-up")
        with Sandbox([LESSON]) as sandbox:
            yield sandbox


@contextmanager
def notebook(sandbox):
    """Gives a function that runs a cell, and returns what it raised, or None."""
    with sandbox.launch(LESSON) as child:

        def run(source, **limits):
            return child.ask(Limits(**limits), "run_cell", source=dedent(source))

        run("import os, socket, subprocess, threading, time; from pathlib import Path")
        yield run


@pytest.fixture
def run(sandbox):
    with notebook(sandbox) as run:
        yield run


@pytest.mark.parametrize("kind", ["tcp", "file", "abstract"])
def test_no_listener_can_be_reached(run, kind, tmp_path):
    family = socket.AF_INET if kind == "tcp" else socket.AF_UNIX
    places = {"tcp": ("127.0.0.1", 0), "file": f"{tmp_path}/s", "abstract": f"\0lab-{os.getpid()}"}
    with socket.create_server(places[kind], family=family) as listener:
        error = run(f"socket.socket({family.value}).connect({listener.getsockname()!r})")
        assert error.startswith(("OSError", "FileNotFoundError", "ConnectionRefusedError"))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
        with socket.socket(family) as from_outside:
            from_outside.connect(listener.getsockname())


def test_the_instructors_files_are_absent(run, tmp_path):
    (tmp_path / "secret.key").write_text("made-up")
    assert run(f"open('{tmp_path}/secret.key')").startswith("FileNotFoundError")


@pytest.mark.parametrize(
    "folder",
    [
        LESSON.source,
        LESSON.folder / "keys.py",
        LESSON.folder / "known_answers",
        COURSE.notebooks,
        ROOT / "tests",
    ],
)
def test_solutions_and_keys_are_absent(run, folder):
    assert run(f"assert not Path({str(folder)!r}).exists()") is None
    assert folder.exists()
    assert run(f"assert list(Path({str(DATA)!r}).glob('*'))") is None


def test_working_versions_run_but_have_no_source(run):
    assert run("from memorylab.worked.window import WindowMemory; WindowMemory('', 1)") is None
    assert run(f"open('{memorylab.__path__[0]}/worked/window.py')").startswith("FileNotFound")


def test_a_course_that_lies_among_our_own_files_is_hidden(run):
    is_empty = f"assert not os.listdir({str(AMONG_OUR_FILES)!r})"
    assert run(is_empty).startswith("AssertionError")
    with Sandbox([LESSON], private=[AMONG_OUR_FILES]) as other, notebook(other) as run_there:
        assert run_there(f"import os; {is_empty}") is None


def test_the_instructors_environment_is_absent(run):
    assert run("assert 'made-up' not in Path('/proc/self/environ').read_text()") is None


def test_it_has_no_privileges_and_sees_no_other_process(run):
    assert run("assert os.getuid() != 0") is None
    assert run(r"assert 'CapPrm:\t' + '0' * 16 in Path('/proc/self/status').read_text()") is None
    assert run("assert [name for name in os.listdir('/proc') if name.isdigit()] == ['1']") is None
    assert run(f"os.kill({os.getpid()}, 0)").startswith("ProcessLookupError")
    assert run("import ctypes; assert ctypes.CDLL(None).umount2(b'/proc', 2) == -1") is None
    assert run("assert subprocess.run(['unshare', '--user', 'true']).returncode == 1") is None


def test_it_holds_no_descriptor_but_its_own_line(run):
    source = """
        links = [Path(f'/proc/self/fd/{n}') for n in range(100)]
        targets = {str(link.readlink()) for link in links if link.is_symlink()} - {'/dev/null'}
        assert len(targets) == 1, targets
    """
    assert run(source) is None


def test_it_can_write_only_to_its_own_disk(run):
    source = """
        mounts = {line.split()[1] for line in open('/proc/mounts')}
        writable = {m for m in mounts if os.path.isdir(m) and os.access(m, os.W_OK)}
        assert writable == {'/scratch', '/tmp', '/dev/shm'}, writable
    """
    assert run(source) is None


def test_nothing_passes_from_one_notebook_to_the_next(sandbox):
    places = "['left', '/tmp/left', '/dev/shm/left', '/scratch/left']"
    with notebook(sandbox) as first:
        assert first(f"[Path(place).touch() for place in {places}]; os.left = 1") is None
    with notebook(sandbox) as second:
        assert second(f"assert not any(map(os.path.exists, {places}))") is None
        assert second("os.left").startswith("AttributeError")


@pytest.mark.skipif(bool(servers.missing("redis")), reason="Redis is not installed")
def test_an_earlier_students_database_is_closed_and_empty(sandbox):
    with servers.workspace("redis") as old, notebook(sandbox) as first:
        assert first(f"import redis; redis.from_url({old!r}).set('answer', 1)") is None
    with servers.workspace("redis") as new, notebook(sandbox) as second:
        assert second(f"import redis; assert redis.from_url({new!r}).keys() == []") is None
        assert second(f"redis.from_url({old!r}).keys()").startswith("AuthenticationError")
    servers.stop()


@pytest.mark.skipif(bool(servers.missing("postgres")), reason="PostgreSQL is not installed")
def test_an_earlier_students_tables_are_gone(sandbox):
    query = "import psycopg; psycopg.connect({!r}, autocommit=True).execute({!r})"
    with servers.workspace("postgres") as old, notebook(sandbox) as first:
        assert first(query.format(old, "CREATE TABLE answer ()")) is None
    with servers.workspace("postgres") as new, notebook(sandbox) as second:
        assert second(query.format(new, "TABLE answer")).startswith("UndefinedTable")
        assert second(query.format(old, "SELECT 1")).startswith("OperationalError")
    servers.stop()


def test_disk_is_limited(run):
    write = "Path('/tmp/big').write_bytes(bytes({}))"
    assert run(write.format(1_000_000)) is None
    assert "No space left" in run(write.format(quotas.DISK_BYTES + 1))
    assert "No space left" in run(f"[open(str(n), 'w').close() for n in range({quotas.FILES})]")


def test_threads_and_processes_are_limited(run):
    sleeper = "threading.Thread(target=time.sleep, args=[60], daemon=True)"
    assert "can't start new thread" in run(f"[{sleeper}.start() for _ in range({quotas.TASKS})]")
    assert run("subprocess.run('true')").startswith("BlockingIOError")


@pytest.mark.parametrize(
    ("source", "limit", "reason"),
    [
        ("while True: print('x' * 1000)", {"cpu_seconds": 0.2}, "still running"),
        ("time.sleep(60)", {"wall_seconds": 0.2}, "still waiting"),
        ("held = b'x' * 400_000_000; time.sleep(9)", {"memory_mb": 300}, "300 MB of memory"),
        ("os.system('sleep 9 & sleep 9 & sleep 9')", {"processes": 3}, "more than 3 processes"),
        ("os.system('yes &'); time.sleep(60)", {"cpu_seconds": 0.2}, "still running"),
    ],
)
def test_time_memory_and_processes_are_limited(run, source, limit, reason):
    with pytest.raises(Stopped, match=reason):
        run(source, **limit)


def test_calls_that_escape_the_limits_are_refused(run):
    assert (
        run("import ctypes; assert ctypes.CDLL(None).memfd_create(b'unmeasured', 0) == -1") is None
    )
    assert run("import ctypes; assert ctypes.CDLL(None).shmget(0, 4096, 0o1600) == -1") is None
    assert run("socket.socket(socket.AF_VSOCK)").startswith("PermissionError")
    # The kernel ignores the high bits of the family, so the filter must too.
    number = {"x86_64": 41, "aarch64": 198}[platform.machine()]
    call = f"ctypes.CDLL(None, use_errno=True).syscall({number}, ctypes.c_long(2**32 + 40), 1, 0)"
    assert run(f"assert ({call}, ctypes.get_errno()) == (-1, {errno.EPERM})") is None
    assert run("socket.socketpair()") is None


def test_a_worker_that_is_killed_as_it_begins_is_replaced(sandbox, monkeypatch):
    ask = Child.ask

    def killed_first(child, *arguments, **named):
        monkeypatch.undo()
        child.kill()
        return ask(child, *arguments, **named)

    monkeypatch.setattr(Child, "ask", killed_first)
    with notebook(sandbox) as run:
        assert run("os.getpid()") is None


def test_nothing_is_left_running(sandbox):
    def sleepers():
        return [p for p in psutil.Process().children(recursive=True) if p.name() == "sleep"]

    with notebook(sandbox) as run:
        assert run("os.system('setsid sleep 600 &')") is None
        started = eventually(sleepers)
    eventually(lambda: all_gone(started), seconds=10)


if os.name == "posix" and os.geteuid() == 0:  # anybody else has just shown this

    def test_all_of_this_holds_for_an_ordinary_user():
        """Python may live in root's home, so that user gets a view in which only Python is there."""
        view = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", Path.home()]
        for path in {Path(sys.base_prefix), Path(sys.prefix), ROOT}:
            view += ["--dir", path.parent, "--ro-bind", path, path]
        user = ["setpriv", "--reuid=4242", "--regid=4242", "--clear-groups"]
        tests = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__]
        tests += ["-k", "not tables"]  # PostgreSQL does not start for a user without a name
        result = subprocess.run([*view, *user, *tests], cwd=ROOT, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
