"""JSON and JSON Lines, read so that every object knows the line on which it starts."""

import json
import re
from typing import Any

from memorylab.errors import BadInput

_STRING_BRACE_OR_NEWLINE = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\n]')


class Located(dict[str, Any]):
    line = 1


def located(line: int, /, **fields: Any) -> Located:
    record = Located(fields)
    record.line = line
    return record


def parse(text: str, *, expect_lines: bool) -> list[tuple[int, Any]]:
    """Each top-level value and its line. If `expect_lines`, a fault is sought line by line."""
    try:
        return [(1, _parse_value(text, 1))]
    except json.JSONDecodeError as error:
        if not expect_lines and error.msg != "Extra data":
            raise _not_json(error, error.lineno) from None
    values = []
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            if line.strip():
                values.append((number, _parse_value(line, number)))
        except json.JSONDecodeError as error:
            raise _not_json(error, number) from None
    return values


def _parse_value(text: str, line: int) -> Any:
    objects: list[Located] = []  # in the order in which they close

    def keep(fields: dict[str, Any]) -> Located:
        objects.append(Located(fields))
        return objects[-1]

    try:
        value = json.loads(text, object_hook=keep)
    except RecursionError:
        raise BadInput(f"line {line}: the JSON is nested too deeply.") from None
    closing, opened = iter(objects), []
    for mark in _STRING_BRACE_OR_NEWLINE.findall(text):
        if mark == "\n":
            line += 1
        elif mark == "{":
            opened.append(line)
        elif mark == "}":
            next(closing).line = opened.pop()
    return value


def _not_json(error: json.JSONDecodeError, line: int) -> BadInput:
    cause = error.msg.removesuffix(" at")
    return BadInput(f"line {line}: not valid JSON ({cause} at column {error.colno}).")
