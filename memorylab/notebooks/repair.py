"""Rebuilds a learner's notebook on its master. Every grading route and `update` share this."""

import ast
import re
import warnings
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass

from memorylab.notebooks.cells import (
    Cell,
    Notebook,
    answer_id,
    check_id,
    definition_pattern,
    grade_id,
    is_course_cell,
)
from memorylab.notebooks.files import tidy_cell
from memorylab.notebooks.matching import Match, is_stub, match_cells

# These set up the learner's own machine. Elsewhere they are slow, or fail and stop their cell.
_SET_UP_LINE = re.compile(
    r"^([ \t]*)([%!][ \t]*(?:\S*python\S* -m |\{sys\.executable\} -m )?"
    r"(?:pip3?|conda|mamba|uv|matplotlib|(?:re)?load_ext|autoreload)\b.*|pip install .*)$",
    re.MULTILINE,
)
_DEFINITIONS = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef | ast.Assign


@dataclass(frozen=True)
class Repaired:
    notebook: Notebook
    notes: list[str]  # what had to be put right, for the instructor


def repair(submitted: Notebook, master: Notebook) -> Repaired:
    """Course cells come from the master; answers and added cells keep their order."""
    originals: list[Cell] = master["cells"]
    matches = match_cells([tidy_cell(cell) for cell in submitted["cells"]], originals)
    notes = _damage(matches, originals, submitted)
    matches = _without_spare_stubs(_rejoined(matches, originals), originals)
    cells = _Assembly(matches, originals, notes).cells
    return Repaired(deepcopy(master | {"cells": cells}), list(dict.fromkeys(notes)))


def has_work(notebook: Notebook, master: Notebook) -> bool:
    """Whether the learner has answered anything or added a cell of their own."""
    own = [cell for cell in repair(notebook, master).notebook["cells"] if not is_course_cell(cell)]
    untouched = [cell["source"].split() for cell in master["cells"]]
    return any(cell["source"].split() not in untouched for cell in own)


class _Assembly:
    """Walks the submitted cells, letting the master's cells in around them."""

    def __init__(self, matches: list[Match], master: list[Cell], notes: list[str]) -> None:
        self.cells: list[Cell] = []
        self._master, self._notes = master, notes
        self._waiting = list(range(len(master)))
        answers = [m for m in matches if m.place is not None and answer_id(master[m.place])]
        self._pieces_left = Counter(answer_id(master[m.place or 0]) for m in answers)
        self._carriers = _carriers(answers, master)
        for match in matches:
            self._take(match)
        self._admit_up_to(len(master))

    def _take(self, match: Match) -> None:
        cell, place = match.cell, match.place
        if place is None:
            # An unknown course cell comes from another version of the lesson.
            self._add(self._own_definitions(cell, self._master) if is_course_cell(cell) else cell)
        elif exercise_id := answer_id(self._master[place]):
            self._admit_up_to(place)
            self._pieces_left[exercise_id] -= 1
            if self._carriers[place] is match:
                self.cells.append(self._master[place] | {"source": self._portable(cell["source"])})
            else:
                self._add(cell)
        else:
            original = self._master[place]
            edits = self._own_definitions(cell, [original])
            if check_id(original):
                self._add(edits)  # they ran before the check did
            if not self._pieces_left[check_id(original)]:
                self._admit_up_to(place)
            if not check_id(original):
                self._add(edits)

    def _admit_up_to(self, last: int) -> None:
        for place in [place for place in self._waiting if place <= last]:
            original = self._master[place]
            if self._pieces_left[check_id(original)]:
                continue  # a check waits for the last piece of its answer
            self._waiting.remove(place)
            if place not in self._carriers:
                self.cells.append(original)

    def _add(self, cell: Cell) -> None:
        source = self._portable(cell["source"]) if cell["cell_type"] == "code" else cell["source"]
        if source.strip():
            fresh: Cell = {"id": f"added-{len(self.cells)}", "metadata": {}, "source": source}
            self.cells.append(cell | fresh)

    def _portable(self, source: str) -> str:
        source, count = _SET_UP_LINE.subn(r"\1pass  # \2", source)
        if count:
            self._notes.append("switched off lines that install or load software")
        return source

    def _own_definitions(self, cell: Cell, originals: list[Cell]) -> Cell:
        """What the learner imported or defined inside a course cell, as a cell of its own."""
        if cell["cell_type"] != "code" or any(cell["source"] == c["source"] for c in originals):
            return cell | {"source": ""}
        code = [c["source"] for c in originals if c["cell_type"] == "code"]
        known = {ast.unparse(s) for source in code for s in _statements(source)}
        own = [
            s for s in _statements(cell["source"]) if isinstance(s, _DEFINITIONS | ast.AnnAssign)
        ]
        try:
            kept = [text for text in map(ast.unparse, own) if text not in known]
        except RecursionError, ValueError:
            kept = []
        if kept:
            self._notes.append("kept definitions that were typed into a course cell")
        return cell | {"source": "\n".join(kept)}


def _carriers(answers: list[Match], master: list[Cell]) -> dict[int, Match]:
    """The piece of each answer that keeps its nbgrader id: the last to define its name."""
    carriers: dict[int, Match] = {}
    for match in answers:
        assert match.place is not None
        defines = definition_pattern(master[match.place]).search(match.cell["source"])
        if defines or match.place not in carriers:
            carriers[match.place] = match
    return carriers


def _statements(source: str) -> list[ast.stmt]:
    without_magics = re.sub(r"^([ \t]*)[%!].*$", r"\1pass", source, flags=re.MULTILINE)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(without_magics).body
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return []


def _rejoined(matches: list[Match], master: list[Cell]) -> list[Match]:
    """Join an answer that was split in the middle of a class or function."""
    joined: list[Match] = []
    for match in matches:
        last = joined[-1] if joined else None
        if (
            last is not None
            and last.place is not None
            and answer_id(master[last.place])
            and match.place in (None, last.place)
            and match.cell["cell_type"] == "code"
        ):
            whole = f"{last.cell['source']}\n{match.cell['source']}"
            stands_alone = not match.cell["source"].strip() or _statements(match.cell["source"])
            if not stands_alone and _statements(whole):
                joined[-1] = Match(last.cell | {"source": whole}, last.place)
                continue
        joined.append(match)
    return joined


def _without_spare_stubs(matches: list[Match], master: list[Cell]) -> list[Match]:
    """Drop an untouched stub when the answer was written in another cell."""
    written = {
        m.place
        for m in matches
        if m.place is not None
        and answer_id(master[m.place])
        and not is_stub(m, master)
        and definition_pattern(master[m.place]).search(m.cell["source"])
    }
    return [m for m in matches if not (m.place in written and is_stub(m, master))]


def _damage(matches: list[Match], master: list[Cell], submitted: Notebook) -> list[str]:
    notes = []
    for place, original in enumerate(master):
        exercise_id = answer_id(original) or check_id(original)
        if not exercise_id:
            continue
        what = f"the {'answer to' if answer_id(original) else 'check of'} {exercise_id}"
        copies = [match.cell for match in matches if match.place == place]
        if not copies:
            notes.append(f"restored {what}, which was missing")
        elif len(copies) > 1:
            notes.append(f"resolved {len(copies)} cells for {what}")
        elif grade_id(copies[0]) != grade_id(original):
            notes.append("recognised cells that had lost their metadata")
        elif copies[0]["metadata"].get("tags") or copies[0]["cell_type"] != "code":
            notes.append(f"reset the tags and type of {what}")
        elif check_id(original) and copies[0]["source"].split() != original["source"].split():
            notes.append(f"restored {what}, which was edited")
    graded = [m.place for m in matches if m.place is not None and grade_id(master[m.place])]
    if graded != sorted(graded):
        notes.append("put each check back after its answer")
    kernel = submitted["metadata"].get("kernelspec")
    if isinstance(kernel, dict) and kernel.get("name") != "python3":
        notes.append("reset the kernel")
    return notes
