"""Works out which master cell each submitted cell stands for."""

import re
from dataclasses import dataclass

from memorylab.notebooks.cells import Cell, answer_id, check_id, definition_pattern, grade_id


@dataclass
class Match:
    cell: Cell
    place: int | None  # in the master; None for a cell that the learner added


def match_cells(submitted: list[Cell], master: list[Cell]) -> list[Match]:
    """Know each cell by its nbgrader id, then by its cell id, then by its content."""
    by_id = {cell["id"]: place for place, cell in enumerate(master)}
    by_source = {cell["source"].strip(): place for place, cell in enumerate(master)}
    checks = {found: place for place, cell in enumerate(master) if (found := check_id(cell))}

    def place_of(cell: Cell) -> int | None:
        source = cell["source"].strip()
        call = re.fullmatch(r"check\([\"'](\w+)[\"'][^\n]*\)", source)
        clues = (
            by_id.get(grade_id(cell)),
            by_id.get(cell["id"]),
            by_id.get(str(cell["metadata"].get("id"))),  # where Colab keeps it
            by_source.get(source),
            checks.get(call[1]) if call else None,
        )
        return next((place for place in clues if place is not None), None)

    matches = [Match(cell, place_of(cell)) for cell in submitted]
    for place, cell in enumerate(master):
        if exercise_id := answer_id(cell):
            _adopt_definitions(matches, master, place, checks[exercise_id])
    return matches


def is_stub(match: Match, master: list[Cell]) -> bool:
    if match.place is None:
        return False
    return bool(match.cell["source"].split() == master[match.place]["source"].split())


def _adopt_definitions(matches: list[Match], master: list[Cell], place: int, check: int) -> None:
    """Count a cell as this answer when it defines the answer's name, even without the metadata."""
    defines = definition_pattern(master[place]).search

    def is_free(match: Match) -> bool:
        if match.cell["cell_type"] != "code" or match.place == place:
            return False
        if match.place is None:
            return True
        original = master[match.place]  # perhaps another answer's cell, copied and typed over
        return bool(answer_id(original)) and not definition_pattern(original).search(
            match.cell["source"]
        )

    # Past the exercise's check, a definition only reuses the name, unless it is the only one.
    later = [i for i, m in enumerate(matches) if m.place is not None and m.place > place]
    end = max([*later[:1], *(i for i in later if matches[i].place == check)], default=len(matches))
    found = [i for i, m in enumerate(matches) if is_free(m) and defines(m.cell["source"])]
    in_time = [i for i in found if i < end]
    answered = any(
        m.place == place and defines(m.cell["source"]) and not is_stub(m, master) for m in matches
    )
    for i in in_time if in_time or answered else found:
        matches[i].place = place
