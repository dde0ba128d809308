"""Works out which of the course's cells each of a learner's cells began as."""

from dataclasses import dataclass

from autograder.notebooks.cells import Cell, Notebook, grade_id, is_course_cell
from autograder.notebooks.editions import Editions


@dataclass
class Match:
    cell: Cell
    origin: str | None  # the id of a cell of some edition; None for a cell that the learner added


def match_cells(cells: list[Cell], master: Notebook, editions: Editions) -> list[Match]:
    """Know each cell by its nbgrader id, then by its cell id, then by its text."""
    by_text = {cell["source"].strip(): cell["id"] for cell in master["cells"]}

    def by_id(cell: Cell) -> str | None:
        clues = (grade_id(cell), cell["id"], str(cell["metadata"].get("id")))  # the last is Colab's
        known = next((clue for clue in clues if clue and editions.knows(clue)), None)
        return known or (cell["id"] if is_course_cell(cell) else None)

    matches = [Match(cell, by_id(cell)) for cell in cells]
    taken = {match.origin for match in matches}
    for match in matches:
        if match.origin is None or not editions.knows(match.origin):
            source = match.cell["source"]
            origin = by_text.get(source.strip()) or editions.earlier_cell(source)
            if origin and origin not in taken:
                match.origin = origin
                taken.add(origin)
    return matches
