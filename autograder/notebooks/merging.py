"""Moves a learner's notebook to a newer edition. Only the course's own old text is ever removed."""

import re
from copy import deepcopy
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import count

from autograder.notebooks.cells import (
    COURSE_ID_PREFIX,
    DEMONSTRATION_TAG,
    Cell,
    Notebook,
    answer_id,
    check_id,
    defined_name,
)
from autograder.notebooks.editions import Editions
from autograder.notebooks.matching import Match, match_cells
from autograder.notebooks.statements import Statement, parses, statements

_VALID_ID = re.compile(r"[\w-]{1,64}", re.ASCII)


def merge(theirs: Notebook, master: Notebook) -> Notebook:
    editions = Editions(master)
    originals = {cell["id"]: cell for cell in master["cells"]}
    places = {cell_id: place for place, cell_id in enumerate(originals)}
    matches = _one_of_each(match_cells(theirs["cells"], master, editions))

    # Each of the course's cells takes along the learner's cells below it.
    groups: list[tuple[int, list[Cell]]] = [(-1, [])]
    for match in matches:
        if match.origin in originals:
            cell = _updated(match.cell, originals[match.origin], editions)
            groups.append((places[cell["id"]], [cell]))
        else:
            groups[-1][1].extend(_outside_the_lesson(match, editions))
    if editions.has_order([m.origin for m in matches if m.origin and editions.knows(m.origin)]):
        groups.sort(key=lambda group: group[0])  # the learner moved nothing, but the course may
    for cell in _missing(matches, master):
        place = places[cell["id"]]
        above = max(range(len(groups)), key=lambda i: (groups[i][0] < place, groups[i][0]))
        groups.insert(above + 1, (place, [cell]))

    cells = _with_ids([cell for _, group in groups for cell in group])
    metadata = master["metadata"] | theirs["metadata"]
    for key, ours in master["metadata"].items():
        if key != "kernelspec":  # our own records; a handout's have more in them than the master's
            metadata[key] = (metadata[key] if isinstance(metadata[key], dict) else {}) | ours
    return deepcopy(master | {"cells": cells, "metadata": metadata})


def _one_of_each(matches: list[Match]) -> list[Match]:
    """Further copies of a course's cell are the learner's own."""
    first: dict[str | None, Match] = {}
    for match in sorted(matches, key=lambda match: match.cell["id"] != match.origin):
        first.setdefault(match.origin, match)
    return [match if first[match.origin] is match else Match(match.cell, None) for match in matches]


def _missing(matches: list[Match], master: Notebook) -> list[Cell]:
    """Not an answer or a check that stands in another cell: a stub would override the answer."""
    present = {match.origin for match in matches}
    code = [match.cell["source"] for match in matches if match.cell["cell_type"] == "code"]
    found = [statement for source in code for statement in statements(source)]
    bound = {name for statement in found for name in statement.names.binds}
    checked = {statement.checks for statement in found if statement.checks}
    return [
        cell
        for cell in master["cells"]
        if cell["id"] not in present
        and not (answer_id(cell) and defined_name(cell) in bound)
        and check_id(cell) not in checked
    ]


def _updated(cell: Cell, original: Cell, editions: Editions) -> Cell:
    cell_id, source = original["id"], cell["source"]
    if editions.has_text(cell_id, source):
        source = original["source"]
        if source != cell["source"] and cell["cell_type"] == "code":
            cell = cell | {"outputs": [], "execution_count": None}
    elif editions.has_changed(cell_id) and not answer_id(original):
        source = _merged_text(cell, cell_id, original["source"], editions)
    tags = cell["metadata"].get("tags")
    own_tags = [tag for tag in tags if tag != DEMONSTRATION_TAG] if isinstance(tags, list) else []
    metadata = {key: value for key, value in cell["metadata"].items() if key != "tags"}
    metadata |= original["metadata"]
    if own_tags:
        course_tags = metadata.get("tags", [])
        metadata["tags"] = course_tags + [tag for tag in own_tags if tag not in course_tags]
    return cell | {"id": cell_id, "source": source, "metadata": metadata}


def _outside_the_lesson(match: Match, editions: Editions) -> list[Cell]:
    """A cell that the learner added, or what they added to one that the course has dropped."""
    cell, origin = match.cell, match.origin
    if origin is None or cell.get("attachments"):
        return [cell]
    if editions.has_text(origin, cell["source"]):
        return []
    if not origin.startswith(COURSE_ID_PREFIX) or not editions.knows(origin):
        return [cell]
    source = _merged_text(cell, origin, "", editions)
    return [cell | {"source": source}] if source else []


@dataclass(frozen=True)
class _Passage:
    """A line, or all the lines of a statement, which would not run if editions were mixed in it."""

    gap: str  # the blank lines above it
    text: str
    statements: tuple[Statement, ...]


def _passages(source: str, is_code: bool) -> list[_Passage] | None:
    """None for code whose statements cannot be traced to its lines."""
    source = source.strip("\n")
    lines = source.split("\n")
    found = statements(source) if is_code else ()
    as_python = "".join(statement.text for statement in found).removesuffix("\n")
    if found and (not parses(source) or as_python.count("\n") != len(lines) - 1):
        return None
    passages, gap, start = [], "", 0
    while start < len(lines):
        here, end = [], start + 1
        for statement in found:
            if start <= statement.span.start < end:
                here.append(statement)
                end = max(end, statement.span.stop)
        text, start = "\n".join(lines[start:end]), end
        if text.strip():
            passages.append(_Passage(gap, text, tuple(here)))
        gap = "" if text.strip() else f"{gap}{text}\n"
    return passages


def _merged_text(cell: Cell, cell_id: str, new_source: str, editions: Editions) -> str:
    """The new edition's text, with whatever the learner changed or added in its place."""
    is_code = cell["cell_type"] == "code"
    old, new = _passages(cell["source"], is_code), _passages(new_source, is_code)
    if old is None or new is None:
        return str(cell["source"])
    old_texts, new_texts = [p.text for p in old], [p.text for p in new]

    def is_outdated(passage: _Passage) -> bool:
        lines = filter(str.strip, passage.text.split("\n"))
        return (
            passage.text not in new_texts
            and all(editions.has_line(cell_id, line) for line in lines)
            and all(editions.has_statement(cell_id, found) for found in passage.statements)
        )

    merged: list[_Passage] = []
    for change, *span in SequenceMatcher(None, old_texts, new_texts, False).get_opcodes():
        theirs, ours = old[span[0] : span[1]], new[span[2] : span[3]]
        ours = [] if change == "equal" else [p for p in ours if p.text not in old_texts]
        # A statement that they changed comes after the course's version, and so overrides it.
        at = next((i for i, p in enumerate(theirs) if p.statements or is_outdated(p)), 0)
        merged += [*theirs[:at], *ours, *(p for p in theirs[at:] if not is_outdated(p))]
    return "\n".join(passage.gap + passage.text for passage in merged).lstrip("\n")


def _with_ids(cells: list[Cell]) -> list[Cell]:
    """Older notebooks have none, and a copied cell may repeat one."""
    taken, seen = {cell["id"] for cell in cells}, set[str]()
    fresh = (name for number in count(1) if (name := f"added-{number}") not in taken)
    for index, cell in enumerate(cells):
        if cell["id"] in seen or not _VALID_ID.fullmatch(cell["id"]):
            cells[index] = cell | {"id": next(fresh)}
        seen.add(cell["id"])
    return cells
