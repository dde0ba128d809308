"""Joins cells that were split in the middle of a class or function."""

import re

from autograder.notebooks.cells import is_course_cell
from autograder.notebooks.matching import Match
from autograder.notebooks.statements import parse, parses, statements

_MAX_PIECES = 20
_FIRST_CODE = re.compile(r"^[ \t]*[^\s#].*", re.MULTILINE)
_METHOD = re.compile(r"\s*+(@.*+\s++)?(async )?def \w+\(\s*(self|cls)\b")


def rejoined(matches: list[Match], answer_names: set[str]) -> list[Match]:
    """Notes that stood between the pieces follow the whole."""
    code = [m for m in matches if m.cell["cell_type"] == "code" and _opening(m.cell["source"])]
    if not any(_is_piece(match.cell["source"]) for match in code):
        return matches
    own = [match.cell["source"] for match in code if not is_course_cell(match.cell)]
    global_names = answer_names.union(*(s.names.uses for text in own for s in statements(text)))
    sources: dict[int, str | None] = {}
    start = 0
    while start < len(code):
        pieces = [match.cell["source"] for match in code[start : start + _MAX_PIECES]]
        whole, count = _longest_whole(pieces, global_names)
        sources |= {id(match): None for match in code[start + 1 : start + count]}
        sources[id(code[start])] = whole
        start += count
    kept = [(match, sources.get(id(match), match.cell["source"])) for match in matches]
    return [Match(m.cell | {"source": text}, m.origin) for m, text in kept if text is not None]


def _longest_whole(pieces: list[str], global_names: set[str]) -> tuple[str, int]:
    best = pieces[0], 1
    text = pieces[0]
    for count, piece in enumerate(pieces[1:], 2):
        if parses(text) and (not _is_piece(piece) or _stands_alone(piece, global_names)):
            break
        # A split just before the word `def` leaves that line's indentation behind.
        indented = f"{text}\n    {piece.lstrip()}"
        text = indented if _METHOD.match(piece) and parse(indented) else f"{text}\n{piece}"
        if parses(text):
            best = text, count
    return best


def _opening(source: str) -> str:
    found = _FIRST_CODE.search(source)
    return found[0] if found else ""


def _is_piece(source: str) -> bool:
    return _opening(source)[0].isspace() or bool(_METHOD.match(source)) or not parses(source)


def _stands_alone(source: str, global_names: set[str]) -> bool:
    """IPython runs an indented cell as if it were not, so the learner may have meant it so."""
    found = statements(source)
    try:
        compile("".join(statement.text for statement in found), "<cell>", "exec")
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return False
    return any((s.names.binds | s.names.alters) & global_names for s in found)
