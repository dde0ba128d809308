"""Finds the texts that are marked for translation."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, nodes

from autograder.errors import BadInput

# For each call, the positions and keywords of its arguments that a learner reads.
_TEXTS: dict[str, tuple[int | str, ...]] = {
    "_": (0,),
    "N_": (0,),
    "rule": (0, "if_crash"),
    "Rule": (0, "if_crash"),
    "Exercise": ("title", "hints", "explanation"),
    "question": ("title", "hint"),
}


@dataclass(frozen=True)
class Message:
    text: str
    plural: str = ""


def messages_in_code(path: Path) -> Iterator[Message]:
    for call in ast.walk(ast.parse(path.read_bytes())):
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
            continue
        if call.func.id == "ngettext":
            yield Message(*(text for form in call.args[:2] for text in _literals(form, path)))
        arguments: dict[int | str | None, ast.expr] = dict(enumerate(call.args))
        arguments |= {keyword.arg: keyword.value for keyword in call.keywords}
        for place in _TEXTS.get(call.func.id, ()):
            if place in arguments:
                yield from map(Message, filter(None, _literals(arguments[place], path)))


def messages_in_template(path: Path) -> Iterator[Message]:
    for call in Environment().parse(path.read_text(encoding="utf-8")).find_all(nodes.Call):
        match call:
            case nodes.Call(node=nodes.Name(name="_"), args=[nodes.Const(value=str(text))]):
                yield Message(text)


def _literals(node: ast.expr, path: Path) -> Iterator[str]:
    """A name gives nothing here: its text is marked with `N_` where it is written."""
    match node:
        case ast.Constant(value=str(text)):
            yield text
        case ast.TemplateStr(values=parts):
            yield "".join(_piece(part, path) for part in parts)
        case ast.Tuple(elts=items) | ast.List(elts=items):
            yield from (text for item in items for text in _literals(item, path))
        case ast.JoinedStr() | ast.BinOp() | ast.IfExp():
            raise BadInput(f"{path}, line {node.lineno}: write one whole text, or a t-string.")


def _piece(part: ast.expr, path: Path) -> str:
    match part:
        case ast.Constant(value=str(text)):
            return text
        case ast.Interpolation(value=ast.Name(id=name)):
            return f"{{{name}}}"
    raise BadInput(f"{path}, line {part.lineno}: a placeholder must be a plain name.")
