"""`class collect`: from an LMS's download to submitted/<student>/<lesson>/."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from nbgrader import api
from sqlalchemy.dialects.sqlite import insert

from autograder.classroom.folder import Classroom
from autograder.classroom.lms.archives import files_in
from autograder.classroom.lms.filing import Filed, file_copy, place_copy
from autograder.classroom.lms.roster import ROSTER_FILE, Download, Person, Roster
from autograder.classroom.lms.senders import sender_reader, sent_by
from autograder.classroom.lms.sheets import Sheet
from autograder.classroom.lms.sorting import Copy, best_of, copies_among
from autograder.classroom.lms.times import read_time
from autograder.course import Lesson
from autograder.errors import BadInput


@dataclass
class Collected:
    filed: Counter[Filed] = field(default_factory=Counter)
    students: set[str] = field(default_factory=set)
    lessons: list[Lesson] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    unusable: list[str] = field(default_factory=list)  # they sent something, but not this work


def collect(
    classroom: Classroom,
    download: Path,
    sheet: Sheet | None = None,
    lessons: Sequence[Lesson] = (),
    student: str | None = None,
) -> Collected:
    """With `student`, everything in the download is theirs, whatever its names say."""
    roster, result = Roster.of(classroom), Collected()
    listed = roster.enrol([row.person for row in sheet.rows], from_sheet=True) if sheet else {}
    with files_in(download) as files:
        sender_of = (
            sent_by(roster.one_called(student)) if student else sender_reader(files, download.stem)
        )
        copies = list(copies_among(files, sender_of, classroom.assigned(lessons), result.unplaced))
        people = list({copy.sender.person.key: copy.sender.person for copy in copies}.values())
        owners = _owners(roster, people, listed)
        chosen = _choose(copies, owners, result)
        if not chosen:
            causes = result.unplaced[-1:] if copies else result.unplaced
            why = causes[0] if causes else "It holds no files."
            raise BadInput(f"Nothing in {download} could be collected. {why}")
        times = _times(classroom, sheet, result.notes)
        rare = [] if lessons or people[0].system == "folder" else _rare(chosen, roster, result)

        result.lessons = [each for each in classroom.lessons if any(each == c[1] for c in chosen)]
        if student is None:
            names = [lesson.name for lesson in result.lessons]
            roster.downloads.append(
                Download(lessons=names, keys=sorted({*owners, *listed}), rare=rare)
            )
        roster.save(classroom.root / ROSTER_FILE)
        for (owner, lesson), copy in chosen.items():
            time = times.get(copy.sender.person.key)
            filed = (
                place_copy(classroom, owner, copy)
                if student
                else file_copy(classroom, owner, copy, time)
            )
            result.filed[filed] += 1
            result.students.add(owner)
            if filed == "replaced":
                result.notes.append(
                    f"Replaced {owner}'s {lesson.name}; the old one is in replaced/."
                )
            elif filed == "older":
                result.notes.append(f"Kept {owner}'s {lesson.name}: {copy.file.name} is older.")
    _add_to_gradebook(classroom, roster)
    dated = times and all(lesson.name in classroom.settings.due for lesson in result.lessons)
    if classroom.settings.late_penalty and people[0].system == "Moodle" and not dated:
        result.notes.append("On Moodle, a late penalty needs `init --due` and `collect --sheet`.")
    senders = {sender.person.key for sender in map(sender_of, files) if sender}
    expected = [x for x in result.lessons if x.name not in rare] or result.lessons
    for id_ in [] if student else sorted(listed.values() or roster.students):
        if not any(classroom.submitted(id_, lesson).is_dir() for lesson in expected):
            sent = senders.intersection(roster.students[id_].keys)
            (result.unusable if sent else result.absent).append(id_)
    return result


def _owners(roster: Roster, people: list[Person], listed: dict[str, str]) -> dict[str, str]:
    """The student behind each sender. With a sheet, nobody else is enrolled."""
    owners = {person.key: listed[person.key] for person in people if person.key in listed}
    known = {key for student in roster.students.values() for key in student.keys}
    strangers = []
    for person in people:
        alike = roster.called(person.name)
        if person.system == "folder" and alike:
            owners |= {person.key: alike[0]} if len(alike) == 1 else {}
        elif not listed:
            if person.system == "Moodle" and person.key not in known and alike:
                raise BadInput(
                    "Moodle numbers students afresh in each assignment, and a name may be shared. "
                    f"Add --sheet with this assignment's grading worksheet, to place {person.name!r}."
                )
            strangers.append(person)
    return owners | roster.enrol(strangers, from_sheet=False)


def _choose(
    copies: list[Copy], owners: dict[str, str], result: Collected
) -> dict[tuple[str, Lesson], Copy]:
    grouped: dict[tuple[str, Lesson], list[Copy]] = {}
    for copy in copies:
        if owner := owners.get(copy.sender.person.key):
            grouped.setdefault((owner, copy.lesson), []).append(copy)
        else:
            result.unplaced.append(f"{copy.file.name} does not match one student on the roster.")
    return {place: best_of(same, result.notes) for place, same in grouped.items()}


def _rare(chosen: dict[tuple[str, Lesson], Copy], roster: Roster, result: Collected) -> list[str]:
    """The lessons that at most half of an LMS's senders handed in, perhaps as the wrong file.

    One that belongs to an earlier assignment is taken out of `chosen`, or it would replace that work.
    """
    senders = len({owner for owner, _ in chosen})
    counts = Counter(lesson for _, lesson in chosen)
    rare = [lesson for lesson, count in counts.items() if 2 * count <= senders]
    earlier = {x for each in roster.downloads for x in each.lessons if x not in each.rare}
    for lesson in rare:
        owners = [owner for owner, theirs in chosen if theirs == lesson]
        if lesson.name in earlier and len(rare) < len(counts):
            result.unplaced += [
                f"{chosen.pop((owner, lesson)).file.name} is lesson {lesson.number}, which came in "
                f"another download. To take it, add --lessons {lesson.number}."
                for owner in owners
            ]
        else:
            result.notes.append(
                f"Only {len(owners)} of {senders} handed in lesson {lesson.number}, such as "
                f"{owners[0]}. Add --lessons to export, feedback and report."
            )
    return [lesson.name for lesson in rare if any(lesson == x for _, x in chosen)]


def _times(classroom: Classroom, sheet: Sheet | None, notes: list[str]) -> dict[str, datetime]:
    rows = [row for row in sheet.rows if row.handed_in] if sheet else []
    try:
        return {
            row.person.key: read_time(row.handed_in, classroom.settings.timezone) for row in rows
        }
    except BadInput as error:
        if classroom.settings.late_penalty:
            raise
        notes.append(f"No times of submission were recorded: {error}")
        return {}


def _add_to_gradebook(classroom: Classroom, roster: Roster) -> None:
    """In one transaction: nbgrader's own method would commit once a student."""
    with classroom.gradebook() as gradebook, gradebook.engine.begin() as connection:
        for id_, student in roster.students.items():
            # Formgrader writes names into its pages unescaped.
            first, _, last = student.name.replace("<", "‹").replace(">", "›").rpartition(" ")
            details = {"first_name": first, "last_name": last, "email": student.email or None}
            row = insert(api.Student.__table__).values(id=id_, **details)
            connection.execute(
                row.on_conflict_do_update(["id"], set_=details)
                if student.name != id_
                else row.on_conflict_do_nothing()
            )
