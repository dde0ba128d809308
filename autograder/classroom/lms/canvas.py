"""Canvas: the gradebook's export, and the zip of an assignment's submissions."""

import re
from collections.abc import Mapping
from dataclasses import replace

from autograder.classroom.archives import File
from autograder.classroom.lms.adapter import Download, GradeColumn, Lms, Row, Sender, Sheet
from autograder.classroom.lms.table import Table, cell, plain_title
from autograder.classroom.people import Person, given_name_first, words
from autograder.errors import BadInput

_REST = r"(?:(?P<upload>[1-9]\d{0,18})_.+|(?P<entry>link|text)\.html)"
_NAMED = re.compile(rf"(?P<name>.*?)_(?P<late>LATE_|late_)?(?P<user>[1-9]\d*)_{_REST}")
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<code>[A-Za-z0-9]{{5}})_{_REST}")
_DATE = re.compile(r"(20\d\d_([1-9]|1[0-2])_\d\d?|\d\d?_\d\d?_20\d\d)(?!\d)")
_ASSIGNMENT = re.compile(r"(?P<name>.*?)\s*[(\uff08](?P<id>\d+)[)\uff09]")
_TEST_STUDENT = "Test Student"


class Canvas(Lms):
    name = "Canvas"
    delimiters = ",;"
    excused = "EX"

    def read_sheet(self, table: Table, titles: Mapping[str, str]) -> Sheet | None:
        user, name = table.titled("ID"), table.titled("Student", "LastName")
        number, login = table.titled("SIS User ID"), table.titled("SIS Login ID")
        has_assignment = any(_ASSIGNMENT.fullmatch(title.strip()) for title in table.header)
        signs = [name is not None, number is not None or login is not None, has_assignment]
        if user is None or sum(signs) < 2:
            return None
        first_name = table.titled("FirstName")
        group = table.titled(titles.get("group", ""), "Group", "group_name")  # added by hand
        rows, maxima = list[Row](), list[str]()
        for cells in table.body:
            if not cell(cells, user):
                maxima = maxima if rows else cells  # Points Possible comes just before the students
                if plain_title(cell(cells, name)) == plain_title("Points Possible"):
                    maxima = cells
            elif re.fullmatch(r"\d+(\.0+)?", cell(cells, user)):
                full_name = f"{cell(cells, first_name)} {given_name_first(cell(cells, name))}"
                person = Person.of(
                    full_name,
                    {
                        "canvas": cell(cells, user),
                        "number": cell(cells, number),
                        "login": cell(cells, login),
                    },
                )
                is_test = person.name == _TEST_STUDENT
                rows.append(Row(person, cells, cell(cells, group), is_test=is_test))
            else:
                problem = f"{cell(cells, name)!r} has the ID {cell(cells, user)!r}"
                raise BadInput(f"{problem}, which is not a Canvas id. Export the gradebook again.")
        # In another language it is known as the last row, and the only one with a random login.
        if rows[1:] and [row for row in rows if _has_random_login(row.person)] == rows[-1:]:
            rows[-1] = replace(rows[-1], is_test=True)
        columns = [
            GradeColumn(index, found[0], cell(maxima, index), found["name"], found["id"])
            for index, title in enumerate(table.header)
            if (found := _ASSIGNMENT.fullmatch(title.strip()))
            # A total's title may end in a year, but in place of a maximum it has "(read only)".
            and not cell(maxima, index).startswith("(")
        ]
        return Sheet(self, table, rows, columns)

    def read_download(self, download: Download) -> dict[File, Sender] | None:
        files = [file for file in download.files if not file.refusal]
        rows = {row.person.value("canvas"): row for row in download.rows(self)}
        groups: dict[str, list[Person]] = {}
        for row in rows.values():
            groups.setdefault(row.group, []).append(row.person)
        senders = {
            file: sender
            for file in files
            if (sender := _anonymous(file) or _named(file, download, rows, groups))
        }
        if len({file.parts[:-1] for file in files}) != 1 or 2 * len(senders) < len(files):
            return None
        unnamed = "is not named as Canvas names files"
        return {f: senders.get(f) or Sender(doubt=unnamed, label=f.name) for f in download.files}


def _has_random_login(person: Person) -> bool:
    return bool(re.fullmatch("[0-9a-f]{40}", person.value("login")) and not person.value("number"))


def _sender(found: re.Match[str], person: Person) -> Sender:
    return Sender(
        (person,),
        flagged_late=bool(found["late"]),
        not_a_file={"link": "a link", "text": "typed text"}.get(found["entry"], ""),
        order=int(found["upload"] or 0),
        feedback_name=found[0] if found["upload"] else "",  # it takes back only a file's name
    )


def _anonymous(file: File) -> Sender | None:
    found = _ANONYMOUS.fullmatch(file.parts[-1])
    return _sender(found, Person.of("", {"anonymous": found["code"]})) if found else None


def _named(
    file: File, download: Download, rows: dict[str, Row], groups: dict[str, list[Person]]
) -> Sender | None:
    found = _NAMED.fullmatch(file.parts[-1])
    if not found or (found["user"] not in rows and _is_own_naming(found, download)):
        return None
    label, row = found["name"], rows.get(found["user"])
    sender = _sender(found, Person.of(label, {"canvas": found["user"]}))
    if row.is_test if row else label == "studenttest":
        return replace(sender, is_test=True)
    names = (
        [row.person.name, row.person.value("login")] if row else download.names_of(found["user"])
    )
    if not names or any(_stands_for(label, name) for name in names):
        return sender
    # A group's file bears the group's name, and the id of one member.
    if row and row.group:
        return replace(sender, people=tuple(groups[row.group]), group=row.group)
    return replace(sender, group=label, more_members=True)


def _is_own_naming(found: re.Match[str], download: Download) -> bool:
    """Such as maya_2027_10_15.ipynb, or a student's number and then a lesson's name."""
    after_user = found.string[found.end("user") + 1 :]
    is_lesson = after_user.startswith(tuple(lesson.name for lesson in download.lessons))
    return is_lesson or bool(_DATE.match(found.string, found.start("user")))


def _stands_for(label: str, name: str) -> bool:
    """Canvas runs a name together, and some versions drop the letters that are not ASCII."""
    label, parts = "".join(words(label)), words(name)
    spelt = sorted("".join(parts)) == sorted(label)
    shortened = not name.isascii() and set(label) <= set("".join(parts))
    return spelt or shortened or any(len(part) > 2 and part in label for part in parts)
