"""Carries an instructor's edits over to what the course now generates: a three-way merge."""

from copy import deepcopy
from difflib import SequenceMatcher

from nbformat import NotebookNode

from autograder.building.lessons import ClearAnswers
from autograder.classroom.preparing.handouts import NOTICE_ID, SWITCH_ID
from autograder.classroom.preparing.sources import flagged_kind, name_of
from autograder.notebooks.cells import Notebook
from autograder.notebooks.editions import Editions


def upgraded(
    theirs: NotebookNode, base: list[NotebookNode], new: NotebookNode
) -> tuple[NotebookNode, list[str]]:
    """The merged source, and its conflicts. base: the generated cells that they began with."""
    old, ours = {cell.id: cell for cell in base}, {cell.id: cell for cell in new.cells}
    places = {cell_id: place for place, cell_id in enumerate(ours)}
    conflicts: list[str] = []
    # Each of the course's cells takes along the instructor's cells below it.
    groups: list[tuple[int, list[NotebookNode]]] = [(-1, [])]
    for cell in theirs.cells:
        if cell.id in ours:
            groups.append(
                (places[cell.id], [_merged(cell, old.get(cell.id), ours[cell.id], conflicts)])
            )
        elif cell.id not in old:
            groups[-1][1].append(cell)
        elif cell.source.strip() != old[cell.id].source.strip():
            groups[-1][1].append(cell)
            conflicts.append(
                f"the course has dropped {name_of(cell)}, which you edited; it is kept"
            )
    present = [cell.id for cell in theirs.cells]
    if [i for i in present if i in old] == [i for i in old if i in present]:
        groups.sort(key=lambda group: group[0])  # they moved nothing, but the course may have
    for cell_id, cell in ours.items():
        shows = cell.metadata.get("autograder", {}).get("shows")
        if cell_id not in (*old, *present) and not (shows in old and shows not in present):
            place = places[cell_id]
            above = max(range(len(groups)), key=lambda i: (groups[i][0] < place, groups[i][0]))
            groups.insert(above + 1, (place, [cell]))
    merged = deepcopy(new)
    merged.cells = deepcopy([cell for _place, group in groups for cell in group])
    merged.metadata = theirs.metadata | new.metadata
    return merged, conflicts


def _merged(
    cell: NotebookNode, old: NotebookNode | None, new: NotebookNode, conflicts: list[str]
) -> NotebookNode:
    merged = deepcopy(cell)
    text = _merged_text(old.source if old else "", cell.source, new.source)
    if text is None and "question" in new.metadata:  # its numbers must be the key's
        conflicts.append(f"you and the course both changed {name_of(cell)}; the course's is used")
        text = new.source
    elif text is None:
        conflicts.append(f"you and the course both changed {name_of(cell)}; yours is kept")
    if text not in (None, cell.source):
        merged.source = text
        merged.update({"outputs": [], "execution_count": None} if "outputs" in cell else {})
    before = old.metadata if old else {}
    for key in {*before, *new.metadata}:
        if cell.metadata.get(key) == before.get(key):
            merged.metadata.pop(key, None)
            merged.metadata.update({key: new.metadata[key]} if key in new.metadata else {})
    if "attachments" in new:
        merged.attachments = cell.get("attachments", {}) | new.attachments
    return merged


def _merged_text(base: str, theirs: str, ours: str) -> str | None:
    """None if both changed the same lines, or neighbouring ones."""
    lines = base.strip().split("\n")
    if ours.strip() in (base.strip(), theirs.strip()):
        return theirs
    changes = sorted({*_changes(lines, theirs), *_changes(lines, ours)})
    merged, done = list[str](), -1
    for start, end, replacement in changes:
        if start <= done:
            return None
        merged += [*lines[max(done, 0) : start], *replacement]
        done = end
    return "\n".join([*merged, *lines[max(done, 0) :]])


def _changes(base: list[str], text: str) -> list[tuple[int, int, tuple[str, ...]]]:
    lines = text.strip().split("\n")
    steps = SequenceMatcher(None, base, lines, autojunk=False).get_opcodes()
    return [(a, b, tuple(lines[c:d])) for change, a, b, c, d in steps if change != "equal"]


def guessed_base(theirs: NotebookNode, plain: NotebookNode, master: Notebook) -> list[NotebookNode]:
    """For a source whose base was not kept. The master knows each text that the course has had."""
    editions, now = Editions(master), {cell.id: cell for cell in plain.cells}
    base = []
    for cell in theirs.cells:
        if cell.id in (NOTICE_ID, SWITCH_ID) or editions.has_text(cell.id, _as_handed_out(cell)):
            text = cell.source
        elif cell.id in now:
            text = "" if editions.has_changed(cell.id) else now[cell.id].source
        else:
            continue
        base.append(deepcopy(cell))
        base[-1].source = text
        if cell.id in now and flagged_kind(now[cell.id]):
            base[-1].metadata.nbgrader = now[cell.id].metadata.nbgrader
    present = {cell.id for cell in theirs.cells}
    return base + [c for c in plain.cells if flagged_kind(c) and c.id not in present]


def _as_handed_out(cell: NotebookNode) -> str:
    try:
        cleared = ClearAnswers(enforce_metadata=False).preprocess_cell(
            deepcopy(cell), {"language": "python"}, 0
        )
    except RuntimeError:  # an edit that is refused later
        return ""
    return str(cleared[0].source)
