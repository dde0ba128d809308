"""nbgrader's own exchange, as on JupyterHub, with `class grade` in the middle."""

import getpass
import subprocess
import sys

from support.classes import nbgrader_environment
from support.lms import WINDOW, mistaken
from support.notebooks import save, solved


def test_release_fetch_submit_collect_grade_and_feedback(teacher, tmp_path):
    home, student = tmp_path / "student", getpass.getuser()
    home.mkdir()
    config = (
        "\nc = get_config()\nc.CourseDirectory.course_id = 'memory'\n"
        f"c.Exchange.root = {str(tmp_path / 'exchange')!r}\nc.Exchange.cache = {str(home / 'cache')!r}\n"
    )
    for folder in (teacher.root, home):
        with (folder / "nbgrader_config.py").open("a") as file:
            file.write(config)

    def nbgrader(folder, *commands):
        for command in commands:
            arguments = [sys.executable, "-m", "nbgrader", *command.split(), WINDOW.name]
            subprocess.run(arguments, cwd=folder, env=nbgrader_environment(), check=True)

    teacher("init", "--due=3=none")
    nbgrader(teacher.root, "release_assignment")
    nbgrader(home, "fetch_assignment")
    [fetched] = home.glob(f"{WINDOW.name}/*.ipynb")
    for notebook in (solved(WINDOW), mistaken()):
        save(notebook, fetched)
        nbgrader(home, "submit")
        nbgrader(teacher.root, "collect --update")
        assert (teacher.scores(), teacher.graded) == ({student: 100}, [student])

    nbgrader(teacher.root, "generate_feedback", "release_feedback")
    assert list(tmp_path.glob("exchange/memory/feedback/*.html"))
    teacher("feedback")
    nbgrader(teacher.root, "release_feedback")
    nbgrader(home, "fetch_feedback")
    [page] = home.glob(f"{WINDOW.name}/feedback/*/*.html")
    assert "This is attempt 1 of 2" in page.read_text(encoding="utf-8")
