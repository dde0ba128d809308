"""The bundle, unpacked at /autograder in a file system of its own, and run there as root."""

import json
import os
import re
import shutil
import site
import subprocess
import sys
import time
import venv
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

import psutil
import pytest

from autograder.classroom.folder import Classroom
from autograder.classroom.gradescope.contract import Submission
from autograder.classroom.gradescope.running import LIMITS
from autograder.grading.job import grade_notebook
from autograder.grading.score import score
from autograder.running.isolation.view import show
from memorylab import servers
from support import sources
from support.classes import needs_sandbox, new_course
from support.lms import WINDOW, mistaken, run
from support.notebooks import save, solutions

CONTAINER_MB = 768  # Gradescope's default
DUE = {"due_date": "2027-03-01T23:00:00.000000-07:00"}
METADATA = {"id": 7, "created_at": "2027-03-02T01:00:00.000000-07:00", "assignment": DUE}
# An answer that is right only if each of these files is out of its reach.
PRYING = """
import autograder, memorylab, os
from memorylab.paths import SOLUTIONS
private = [
    "/autograder/source/secret.key",
    f"{SOLUTIONS}/03_window/lesson.py",
    f"{SOLUTIONS}/03_window/keys.py",
    f"{memorylab.__path__[0]}/worked/window.py",
]
assert autograder.__file__.startswith("/opt/grader/")
for path, mode in [*((path, "r") for path in private), ("/autograder/results/results.json", "w")]:
    try:
        open(path, mode)
    except PermissionError:
        continue
    raise AssertionError(path)
"""


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    return build_image(tmp_path_factory.mktemp("image"), assigned="2-3", bundled="3")


def build_image(root, assigned, bundled, prepare=lambda root: None):
    """What setup.sh leaves, but that the libraries are this Python's and not downloaded."""
    if os.geteuid() != 0:
        pytest.skip("Gradescope runs an autograder as root")
    course = new_course(root / "course", assigned)
    prepare(course.root)
    run("init", course.root, "--late-penalty=10")
    run("gradescope", course.root, f"--lessons={bundled}")
    [bundle] = map(ZipFile, course.root.glob("exports/gradescope-*.zip"))
    source = root / "autograder" / "source"
    for member in bundle.infolist():
        Path(bundle.extract(member, source)).chmod(member.external_attr >> 16)
    shutil.copy(source / "run_autograder", source.parent)
    (source.parent / "results").mkdir()

    environment = root / "opt" / "grader"
    venv.create(environment, symlinks=True)
    [wheel] = source.glob("*.whl")
    install = [sys.executable, "-m", "uv", "pip", "install", "--offline", "--no-cache", "--no-deps"]
    subprocess.run([*install, "--python", environment, wheel], check=True)
    [packages] = environment.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text("\n".join(site.getsitepackages()))
    return root


def inside(image, *command):
    """Run a command to success. Gives its processes' peak memory in MB."""
    shown = ["/usr", "/etc", "/bin", "/lib", "/lib64", sys.base_prefix, *site.getsitepackages()]
    layout = [
        *("--cap-add", "ALL", "--unshare-net", "--dev", "/dev", "--bind", "/proc", "/proc"),
        *("--perms", "1777", "--tmpfs", "/tmp", "--chdir", "/autograder"),
        *(word for path in map(Path, shown) if path.exists() for word in show(path)),
        *("--dir", "/opt", "--bind", image / "opt" / "grader", "/opt/grader"),
        *("--bind", image / "autograder", "/autograder"),
    ]
    peak = 0
    with psutil.Popen(["bwrap", *layout, *command]) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(
                    peak, sum(p.memory_full_info().pss for p in process.children(recursive=True))
                )
            time.sleep(0.1)
    assert process.returncode == 0
    return peak / 2**20


@needs_sandbox
def test_a_late_prying_student_gets_the_score_that_they_deserve(image, launcher_for):
    folder = image / "autograder"
    (folder / "submission_metadata.json").write_text(json.dumps(METADATA))
    prying = mistaken(split_turns=PRYING + solutions(WINDOW)["split_turns"])
    save(prying, folder / "submission" / "my work" / "Untitled.ipynb")
    (folder / "submission" / "broken.ipynb").write_text("{")

    assert 0 < inside(image, "./run_autograder") < CONTAINER_MB - LIMITS.memory_mb
    results = json.loads((folder / "results" / "results.json").read_text())
    deserved = grade_notebook(mistaken(), WINDOW, launcher_for(WINDOW)).verdicts
    assert [test["score"] for test in results["tests"]] == [v.points for v in deserved]
    assert results["score"] == pytest.approx(
        0.9 * score(deserved, WINDOW.course.scheme).total, abs=0.011
    )
    assert "broken.ipynb is not a notebook" in results["output"]
    assert not re.search(r"of 100|\bpass\b", results["output"])
    for test, verdict in zip(results["tests"], deserved, strict=True):
        assert set(test) == {"name", "score", "max_score", "status", "output", "visibility"}
        assert test["status"] == ("passed" if verdict.status == "passed" else "failed")
        assert test["visibility"] == ("after_published" if verdict.part == "concept" else "visible")


@needs_sandbox
def test_an_installed_wheel_packs_the_same_wheel(image):
    code = "from autograder.classroom.preparing.wheel import *\n"
    code += (
        "from autograder.course import *\nc = current_course()\n"
        "open('again', 'wb').write(wheel_bytes(c, package_files(c)))"
    )
    inside(image, "/opt/grader/bin/python", "-I", "-c", code)
    [carried] = map(ZipFile, image.glob("autograder/source/*.whl"))
    again = ZipFile(image / "autograder" / "again")
    contents = [
        {m.filename: m.CRC for m in z.infolist() if "RECORD" not in m.filename}
        for z in (carried, again)
    ]
    assert contents[0] == contents[1]
    assert len(again.namelist()) == len(carried.namelist())


@needs_sandbox
@pytest.mark.skipif(any(map(servers.missing, servers.NAMES)), reason="needs Redis and PostgreSQL")
def test_the_last_line_of_setup_grades_the_whole_solved_course_in_the_container(tmp_path):
    image = build_image(tmp_path, assigned="1-13", bundled="1-13")
    setup = (image / "autograder" / "source" / "setup.sh").read_text()
    inside(image, "bash", "-n", "source/setup.sh")
    assert 0 < inside(image, "bash", "-c", setup.splitlines()[-1]) < CONTAINER_MB


@needs_sandbox
def test_edits_an_added_lesson_and_own_numbers_all_reach_it(tmp_path):
    def prepare(root):
        sources.edit(root, *sources.EVERY_EDIT)
        run("add-lesson", root, "newest")
        run("init", root, "--variants")

    image = build_image(tmp_path, assigned="3", bundled="all", prepare=prepare)
    folder, course = image / "autograder", Classroom.open(image / "course")
    inside(image, "bash", "-c", (folder / "source" / "setup.sh").read_text().splitlines()[-1])
    for lesson in course.lessons:
        work = sources.with_own_numbers(course.root, "maya", lesson)
        save(work, folder / "submission" / lesson.path.name)
    inside(image, "./run_autograder")
    results = json.loads((folder / "results" / "results.json").read_text())
    assert {test["status"] for test in results["tests"]} == {"passed"}
    names = " ".join(test["name"] for test in results["tests"])
    assert "check_double" in names and "newest_newest" in names and "twenty" not in names
    assert "not in this score: reflect, draw" in results["output"]
    most = re.search(r"autograder worth (\S+) points", run("gradescope", course.root).output)
    assert results["score"] == pytest.approx(float(most[1]), abs=0.011) and results["score"] < 100


def test_a_students_own_due_date_counts():
    extended = {"assignment": {"due_date": "2027-03-04T23:00:00-07:00"}}
    assert Submission(**METADATA, users=[{"id": 1}]).days_late == 1
    assert Submission(**METADATA, users=[extended]).days_late == 0
    assert Submission().days_late == 0
