"""Keeps each language's .po files in step with the English text, and says what they still lack."""

import ast
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from autograder.building.messages import Message, messages_in_code, messages_in_template
from autograder.building.source import is_translated, source_cells
from autograder.course import Course, Lesson
from autograder.language import PLACEHOLDER

Sources = dict[Path, list[Message]]  # each catalogue's English


def course_sources(course: Course, language: str) -> Sources:
    """All but the lessons' own. A package that is only installed beside the course is left alone."""
    lessons = [lesson.folder for lesson in course.lessons]
    shared = [p for p in course.root.rglob("*") if not any(map(p.is_relative_to, lessons))]
    names = [Message(part.name) for part in course.scheme.parts.values()]
    names += [Message(course.manifest.extra.title)] if course.manifest.extra.lessons else []
    return {course.root / f"{language}.po": [*names, *_messages(shared)]} | {
        package / f"{language}.po": list(_messages(package.rglob("*")))
        for package in course.packages
        if package.parent == course.root.parent
    }


def lesson_sources(lesson: Lesson, language: str) -> Sources:
    """The keys' words would give answers away, so they have a catalogue of their own."""
    folder = lesson.folder
    cells = [Message(cell.source) for cell in source_cells(lesson).cells if is_translated(cell)]
    public = [*folder.glob("checks/*"), *folder.glob("widgets/*"), *folder.glob("questions.py")]
    return {
        folder / f"{language}.po": [*cells, *_messages(public)],
        folder / f"keys.{language}.po": list(_messages(folder.glob("keys.py"))),
    }


def _messages(paths: Iterable[Path]) -> Iterator[Message]:
    for path in sorted(paths):
        if path.suffix == ".py":
            yield from messages_in_code(path)
        elif path.suffix == ".html":
            yield from messages_in_template(path)


def updated(sources: Sources, language: str) -> dict[Path, str]:
    """Each catalogue's text. A sentence that has changed in English loses its translation."""
    texts = {}
    for path, messages in sources.items():
        old = _read(path, language)
        new = Catalog(language, fuzzy=False, header_comment=old.header_comment)
        for message in dict.fromkeys(messages):
            found = old.get(message.text)
            key = (message.text, message.plural) if message.plural else message.text
            new.add(key, found.string if found and found.id == key else None).flags.clear()
        # The header holds the time of writing, which would make every build a change.
        written = io.BytesIO()
        write_po(written, new, width=0, omit_header=True)
        texts[path] = written.getvalue().decode()
    return texts


def faults(sources: Sources, language: str) -> Iterator[str]:
    for path in sources:
        for message in _read(path, language):
            if message.id and (fault := _fault(_forms(message.id), _forms(message.string))):
                yield f"{path}: {_forms(message.id)[0][:60]!r} {fault}."


def _fault(english: list[str], forms: list[str]) -> str:
    if not all(forms):
        return "has no translation"
    if _code_without_text(english[0]) not in ("", _code_without_text(forms[0])):
        return "has other code in its translation"
    if set(PLACEHOLDER.findall(" ".join(forms))) != set(PLACEHOLDER.findall(" ".join(english))):
        return "has other placeholders in its translation"
    return ""


def _code_without_text(text: str) -> str:
    """Of a demonstration, which is translated whole. Prose gives nothing."""
    try:
        tree = ast.parse(text)
    except SyntaxError:
        return ""
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    is_code = any(isinstance(node, ast.Call) for node in ast.walk(tree)) and '"' in text
    return ast.dump(tree) if is_code else ""


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return list(text) if isinstance(text, tuple | list) else [text or ""]


def _read(path: Path, language: str) -> Catalog:
    return read_po(io.BytesIO(path.read_bytes() if path.exists() else b""), language)
