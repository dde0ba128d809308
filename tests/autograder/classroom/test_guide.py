"""Runs every command of the instructors' guides, in order, on the files that they speak of."""

import re
import shlex
from pathlib import Path

from memorylab.paths import ROOT
from support import lms
from support.classes import needs_sandbox
from support.course import COURSE
from support.notebooks import save, solved


@needs_sandbox
def test_the_guide_works_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lms.write_csv(Path("gradebook.csv"), lms.canvas_rows({1: "Putri, Maya", 2: "Santoso, Budi"}))
    canvas = {
        "putrimaya_1_7_a.ipynb": solved(lms.WINDOW),
        "santosobudi_2_8_a.ipynb": lms.mistaken(),
    }
    lms.write_zip(Path("submissions.zip"), canvas)
    fourth = save(solved(COURSE.lesson("4")), Path("handed-in/s1_04_truncation.ipynb"))
    save(solved(lms.WINDOW), Path("handed-in/mputri.ipynb"))
    Path("by-email.ipynb").write_bytes(fourth.read_bytes())

    pages = ("instructors.md", "own-course.md")
    guide = "".join((ROOT / "docs" / page).read_text(encoding="utf-8") for page in pages)
    for command in "".join(re.findall(r"```sh\n(.*?)```", guide, re.DOTALL)).splitlines():
        assert command.startswith("autograder class ")
        result = lms.run(*shlex.split(command)[2:])
        assert result.exit_code == 0, f"{command}\n{result.output}"

    for promised in re.findall(r"`(course/\S+)`", guide):
        assert Path(promised).exists(), promised
    exports = Path("course/exports")
    assert lms.read_csv(exports / "canvas-03.csv")[3][6] == "20.00"
    budi, maya, _ = lms.read_csv(exports / "scores-03-04.csv")[1:]
    assert (maya[0], maya[3], budi[4]) == ("maya-putri", "100", "no")
