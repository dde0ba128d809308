"""Lesson 08 on a machine that has neither Redis nor PostgreSQL."""

from autograder.building.source import solved_notebook
from autograder.building.stills import execute
from autograder.notebooks.cells import check_id
from support.course import COURSE

HIDE_PROGRAMS = "import memorylab.servers.programs as p; p._search_path = list\n"


def test_every_cell_runs_and_the_exercises_are_not_graded(tmp_path):
    notebook = solved_notebook(COURSE.lesson("08_redis_postgres"))
    notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "code"][:-1]
    notebook.cells[0].source = HIDE_PROGRAMS + notebook.cells[0].source
    cells = execute(notebook, tmp_path).cells

    checks = {
        check_id(cell): cell.outputs[-1].data["text/plain"] for cell in cells if check_id(cell)
    }
    for exercise_id in ("redis_history", "postgres_history"):
        assert checks[exercise_id].startswith("Not graded")
        assert "conda install" in checks[exercise_id]
