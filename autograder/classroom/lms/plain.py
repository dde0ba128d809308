"""Any other LMS, or none: a roster of names, emails and ids, and work named after its students."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from autograder.classroom.archives import File
from autograder.classroom.lms.adapter import Download, Lms, Row, Sender, Sheet
from autograder.classroom.lms.table import Table, cell
from autograder.classroom.people import Person, given_name_first, words

_TITLES = {
    "name": ("name", "full name", "student name", "student", "nama", "nama lengkap"),
    "first": ("first name", "given name"),
    "last": ("last name", "surname", "family name"),
    "email": ("email", "email address", "alamat surel", "surel"),
    "id": ("id", "student id", "id number", "student number", "nim"),
    "login": ("login", "username"),
}
# Words that describe a file or a folder, and are nobody's name.
_COMMON = """a and answer answers archive assignment assignments attempt backup class classroom copy
    course done download downloads draft drive edited exercise files final first fixed hand handed
    handin handins homework hw in inbox lab latest lesson main mine my new notebook notebooks of old
    period revised revision salinan second section solution solved students submission submissions
    submitted temp tmp try tugas untitled updated v version week work"""
_DATE = re.compile(r"(?<!\d)(20\d\d[-_.]\d\d?[-_.]\d\d?|\d\d?[-_.]\d\d?[-_.]20\d\d)(?!\d)")
_DUPLICATE = re.compile(r"^(Copy of|Salinan) |\s*\(\d+\)$|-Copy\d+$| - Copy$")
_MOST_COPIES = 3  # that one student would hand in, each under another name
_NO_OWNER = "does not say whose it is"


class Plain(Lms):
    name = "plain"

    def read_sheet(self, table: Table, titles: Mapping[str, str]) -> Sheet | None:
        columns = {role: table.titled(titles.get(role, ""), *own) for role, own in _TITLES.items()}
        found = {role for role, column in columns.items() if column is not None}
        if not (found & {"email", "id", "login"} or (found and len(found) == len(table.header))):
            return None
        rows = []
        for cells in table.body:
            text = {role: cell(cells, column) for role, column in columns.items()}
            name = given_name_first(text["name"]) or f"{text['first']} {text['last']}"
            person = Person.of(
                name, {"number": text["id"], "login": text["login"], "email": text["email"]}
            )
            if person.identities or (person.name and not found & {"email", "id", "login"}):
                rows.append(Row(person, cells, id=text["id"] or text["login"]))
        return Sheet(self, table, rows, [])

    def read_download(self, download: Download) -> dict[File, Sender]:
        labels = _Layout(download).labels()
        return {
            file: Sender((Person.of(label, {"alias": label}),))
            if (label := labels.get(file))
            else Sender(doubt=_NO_OWNER, label=file.name)
            for file in download.files
        }


class _Layout:
    """Works out which folder, or which part of a file's name, is a student's."""

    def __init__(self, download: Download) -> None:
        self._download = download
        self._files = [file for file in download.files if not file.refusal]
        self._lesson_name = re.compile("|".join(re.escape(x.name) for x in download.lessons))
        self._lesson_words = {word for x in download.lessons for word in words(x.name)[1:]}
        self._titles = {words(lesson.title) for lesson in download.lessons}
        self._common = {*_COMMON.split(), *self._lesson_words}

    def labels(self) -> dict[File, str]:
        """Goes down through any folder that holds everything, until it is one student's."""
        path, depth = self._download.path, 0
        while True:
            below = {file: self._label(file.parts[depth:]) for file in self._files}
            tops = {file.parts[depth] if file.parts[depth + 1 :] else "" for file in self._files}
            if len(tops) != 1 or not (top := tops.pop()):
                break
            depth += 1
            below = {file: self._label(file.parts[depth:]) for file in self._files}
            if self._download.names_of(top):
                return dict.fromkeys(self._files, top)
            if self._is_name(top) and not (top == path.stem and any(below.values())):
                return self._in_lone_folder(top, below, depth)
        own = path.resolve().name if path.is_dir() else path.stem
        names_nobody = not any(map(self._is_name, below.values()))
        is_their_folder = path.is_dir() and not depth and self._is_name(own) and not self._repeats()
        if names_nobody and (self._download.names_of(own) or is_their_folder):
            return dict.fromkeys(self._files, own)
        return below

    def _in_lone_folder(self, top: str, below: dict[File, str], depth: int) -> dict[File, str]:
        """It bears a name, which may be a student's or the class's."""
        names = set(below.values())
        if len(names) < 2 or not all(map(self._is_name, names)):
            return {} if self._repeats() else dict.fromkeys(self._files, top)
        is_class = (
            len(names) > _MOST_COPIES
            or self._common.intersection(words(top))
            or any(map(self._download.names_of, names))
            or all(f.parts[depth + 1 :] or self._lesson_name.search(f.parts[-1]) for f in below)
        )
        return below if is_class else {}

    def _repeats(self) -> bool:
        """Whether namesake files were numbered, as when many people's lie in one Drive folder."""
        stems = [PurePosixPath(file.parts[-1]).stem for file in self._files]
        repeated = [stem for stem in stems if _DUPLICATE.search(stem)]
        return len(repeated) > 1

    def _label(self, parts: tuple[str, ...]) -> str:
        """The first folder that is not named after a lesson; failing that, the file's own name."""
        *folders, file_name = parts
        for folder in folders:
            if self._download.names_of(folder) or not self._is_lesson(folder):
                return folder
        stem = _DUPLICATE.sub("", PurePosixPath(file_name).stem)
        stem = _DATE.sub("", self._lesson_name.sub("", stem)).strip(" _-")
        if self._download.names_of(stem):
            return stem
        pieces = re.split(r"([ _-]+)", stem)
        while pieces and self._is_about_the_file(pieces[-1]):
            del pieces[-2:]
        while pieces and self._is_about_the_file(pieces[0]):
            del pieces[:2]
        label = "".join(pieces)
        return label if self._is_name(label) else ""

    def _is_about_the_file(self, piece: str) -> bool:
        word = piece.casefold().rstrip("0123456789")
        return word in self._common and (len(word) > 1 or word != piece.casefold())

    def _is_lesson(self, folder: str) -> bool:
        letters = {word for word in words(folder) if not word.isdigit()}
        is_title = words(folder) in self._titles
        return is_title or bool(letters & self._lesson_words and letters <= self._common)

    def _is_name(self, text: str) -> bool:
        if text and self._download.names_of(text):
            return True
        telling = (
            len(word) > 2 if word.isdigit() else word.rstrip("0123456789") not in self._common
            for word in words(_DATE.sub("", text))
        )
        return any(telling) and words(text) not in self._titles
