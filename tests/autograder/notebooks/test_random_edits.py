"""What passed for the learner, run from top to bottom, passes in the grader.

EDIT_SEQUENCES=500 tries that many sequences of edits in all.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import nbformat
import pytest

from autograder.grading.job import grade_notebook
from autograder.notebooks.cells import answer_id, check_id
from support.course import COURSE
from support.edits import Learner

LESSONS = ["02", "03", "04", "09"]
SEQUENCES = int(os.environ.get("EDIT_SEQUENCES", "12"))


@pytest.fixture
def top_to_bottom(tmp_path):
    script = Path(__file__).parents[2] / "support" / "top_to_bottom.py"
    with subprocess.Popen(
        [sys.executable, "-P", script],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=tmp_path,
        env=os.environ | {"IPYTHONDIR": str(tmp_path)},
    ) as process:

        def run(cells):
            sources = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
            print(json.dumps(sources), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield run


@pytest.mark.timeout(120 + 10 * SEQUENCES)
@pytest.mark.parametrize("number", LESSONS)
def test_what_passed_for_the_learner_passes(number, top_to_bottom, launcher_for):
    lesson, passes, broken = COURSE.lesson(number), 0, []
    for seed in range(-(-SEQUENCES // len(LESSONS))):
        learner = Learner(lesson, Random(f"{number} {seed}"))
        edits = learner.edit_at_random()
        statuses = top_to_bottom(learner.cells)
        graded = grade_notebook(learner.notebook, lesson, launcher_for(lesson))
        for verdict in graded.verdicts:
            seen = [s for s in statuses.get(verdict.id, []) if s != "not_attempted"]
            if "passed" in (seen[-1:] if verdict.part == "concept" else seen):
                passes += 1
                if verdict.status != "passed":
                    broken.append((seed, edits, verdict.id, verdict.feedback))
        nbformat.validate(graded.notebook)
        for kind in (answer_id, check_id):
            found = filter(None, map(kind, graded.notebook["cells"]))
            assert sorted(found) == sorted(lesson.exercise_ids), (seed, edits)
    print(f"Lesson {number}: {passes} passes compared, {len(broken)} lost")
    assert passes and not broken
