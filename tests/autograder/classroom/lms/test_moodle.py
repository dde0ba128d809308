from datetime import datetime
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from support.lms import BUFFER, MOODLE_ENGLISH, WINDOW, mistaken, moodle_name, write_csv
from support.notebooks import solved

RIGHT = solved(WINDOW)
MONDAY, THURSDAY = "Monday, 1 March 2027, 9:00 AM", "Thursday, 4 March 2027, 9:00 AM"
FRIDAY = "Friday, 5 March 2027, 11:59 PM"
MAYA = {moodle_name("Maya Putri", 11): RIGHT}
INDONESIAN = [
    *("Tanda pengenal", "Nama lengkap", "Alamat surel", "Status", "Nilai", "Nilai maksimum"),
    *("Nilai bisa diubah", "Terakhir diubah (ajuan)", "Terakhir diubah (nilai)"),
    "Komentar umpan balik",
]
DUTCH = [
    *("Identificatie", "Volledige naam", "E-mailadres", "Status", "Cijfer", "Maximumcijfer"),
    *("Cijfer kan gewijzigd worden", "Laatste wijziging (inzending)"),
    *("Laatste wijziging (cijfer)", "Feedback met opmerkingen"),
]


def row(number=11, name="Maya Putri", time=MONDAY, status="Submitted for grading", **more):
    email = more.pop("email", f"{name.split()[0].lower()}@x.edu")
    cells = [f"Participant {number}", name, email, status, "", "100.00", "Yes", time, "-", ""]
    return dict(zip(MOODLE_ENGLISH, cells, strict=True)) | more


def sheet(*rows):
    return [list(rows[0]), *(list(each.values()) for each in rows)]


def indonesian(time="Kamis, 4 Maret 2027, 09:00", status="Terkirim", header=INDONESIAN):
    cells = ["Peserta11", "Maya Putri", "maya@x.edu", status, "", "100,00", "Ya", time, "-", ""]
    return dict(zip(header, cells, strict=True))


def grades(teacher, rows, title="Grade", *options):
    teacher.grade()
    header, *body = teacher.export(rows, *options).rows
    return [cells[header.index(title)] for cells in body]


@pytest.mark.parametrize(
    ("late", "expected"),
    [
        (row(time=THURSDAY), "70.00"),
        (row(time=THURSDAY, status=f"Submitted - Extension granted until: {FRIDAY}"), "100.00"),
        (row(time=FRIDAY, status=f"Submitted - 1 day late - Extension: {THURSDAY} -  - "), "80.00"),
        (row(time=THURSDAY, **{"Due date": FRIDAY, "Cut-off date": ""}), "100.00"),
        (row(time=THURSDAY, **{"Due date": "", "Cut-off date": FRIDAY}), "70.00"),
        (row(**{"Due date": "Sunday, 28 February 2027, 5:00 PM"}), "90.00"),
        (row(time=THURSDAY, **{"Due date": "soon"}), ""),
        (row(time="yesterday"), ""),
        (row(time="1 March 2027"), ""),
        (row(time="-"), ""),
    ],
)
def test_each_student_has_their_own_deadline_and_no_unread_time_is_on_time(teacher, late, expected):
    assert teacher.collect(MAYA, sheet(late)).exit_code == (0 if expected else 1)
    assert grades(teacher, sheet(late)) == [expected]


def test_an_extension_that_is_granted_after_collecting_reaches_the_export(teacher):
    teacher.collect(MAYA, sheet(row(time=THURSDAY)))
    extended = row(time=THURSDAY, status=f"Submitted - Extension granted until: {FRIDAY}")
    assert grades(teacher, sheet(extended)) == ["100.00"]


def test_without_its_worksheet_work_has_no_time_until_one_is_given(teacher):
    assert teacher.collect(MAYA).exit_code == 1
    assert teacher.scores() == {"maya-putri": None}
    teacher.collect(MAYA, sheet(row(time=THURSDAY)))
    assert (teacher.scores(), teacher.graded) == ({"maya-putri": 70}, [])


def test_the_printed_command_gives_a_time_that_could_not_be_read(teacher):
    asked = teacher.collect(MAYA, sheet(row(time="####")))
    assert teacher.follow(asked, **{"YYYY-MM-DDTHH:MM": "2027-03-02T10:00"}).exit_code == 0
    assert teacher.collect(MAYA, sheet(row(time="####"))).exit_code == 0
    assert teacher.scores() == {"maya-putri": 90}


def test_a_draft_is_held_back_until_it_is_submitted(teacher):
    draft = sheet(row(status="Draft (not submitted)"))
    assert (
        "as drafts, unless you add --drafts (1): maya-putri" in teacher.collect(MAYA, draft).output
    )
    assert teacher.scores() == {"maya-putri": None}
    result = teacher.export(draft, "--zero-missing")
    assert (result.exit_code, result.rows, "Drafts" in result.output) == (1, draft, True)
    assert "still a draft" in teacher.page("maya-putri")
    teacher.collect(MAYA, sheet(row(time=THURSDAY)))
    assert teacher.scores() == {"maya-putri": 70}


def test_a_draft_is_taken_when_asked(teacher):
    draft = sheet(indonesian(status="Draf (belum dikirim)"))
    assert "1 draft" in teacher.collect(MAYA, draft).output
    teacher.collect(MAYA, draft, "--drafts")
    assert teacher.scores() == {"maya-putri": 70}


@pytest.mark.parametrize("number", [12, 4])
def test_a_groups_work_goes_to_its_members_and_is_run_once(teacher, number):
    rows = sheet(
        row(Group="Team A"), row(12, "Budi S", Group="Team B"), row(13, "Sari D", Group="Team A")
    )
    assert teacher.collect({moodle_name("Team A", number): RIGHT}, rows).exit_code == 0
    assert (grades(teacher, rows), len(teacher.graded)) == (["100.00", "", "100.00"], 1)


def test_a_groups_number_is_never_taken_for_a_participants(teacher):
    rows, work = sheet(row(), row(12, "Budi S")), {moodle_name("Team A", 12): RIGHT}
    assert teacher.collect(work, rows).exit_code == 2
    teacher("init", "--late-penalty=0")
    teacher.collect(work)
    teacher.grade()
    assert "Nobody who handed in work is on this" in teacher.export(rows).output


def anonymous(number):
    return {k: v for k, v in row(number).items() if k not in ("Full name", "Email address")}


def test_anonymous_students_are_kept_apart_and_keep_their_marks_when_named(teacher):
    teacher.collect({moodle_name("Participant", 11): mistaken()}, sheet(anonymous(11)))
    teacher.collect({moodle_name("Participant", 57): RIGHT}, sheet(anonymous(57)))
    assert list(teacher.grade()) == ["participant-11", "participant-57"]
    teacher.mark("participant-11", "window_memory", 3)
    assert grades(teacher, sheet(anonymous(11))) == grades(teacher, sheet(row())) == ["100.00"]


def test_an_anonymous_student_who_turns_out_to_be_known_is_one_student(teacher):
    teacher("init", "--lessons=2-3")
    teacher.collect({moodle_name("Maya Putri", 5): solved(BUFFER)}, sheet(row(5)))
    teacher.collect({moodle_name("Participant", 11): RIGHT}, sheet(anonymous(11)))
    assert "has turned out to be maya-putri" in teacher.collect(MAYA, sheet(row())).output
    assert teacher.scores() == {"maya-putri": 100}


def test_a_changed_email_is_the_same_student_by_id_number(teacher):
    teacher("init", "--lessons=2-3")
    number = {"ID number": "S1"}
    teacher.collect({moodle_name("Maya Putri", 11): solved(BUFFER)}, sheet(row(**number)))
    later = sheet(row(21, email="m.putri@x.edu", **number))
    assert teacher.collect({moodle_name("Maya Putri", 21): RIGHT}, later).exit_code == 0
    assert teacher.scores() == {"maya-putri": 100}


def test_a_changed_email_alone_is_a_question_which_the_printed_command_settles(teacher):
    teacher("init", "--lessons=2-3")
    teacher.collect({moodle_name("Maya Putri", 11): solved(BUFFER)}, sheet(row()))
    later = sheet(row(21, email="m.putri@x.edu"))
    asked = teacher.collect({moodle_name("Maya Putri", 21): mistaken()}, later)
    assert (asked.exit_code, list(teacher.grade())) == (1, ["maya-putri", "maya-putri-21"])
    teacher.mark("maya-putri-21", "window_memory", 3, "Good.")
    teacher.follow(asked)
    assert (teacher.scores(), teacher.graded) == ({"maya-putri": 100}, [])
    assert teacher.marked("maya-putri", "window_memory") == (3, "Good.")
    assert grades(teacher, later) == ["100.00"]


@pytest.mark.parametrize(
    "saved",
    [
        indonesian(),
        indonesian() | {"Angkatan": "2026"},
        {"No": "1"} | indonesian(),
        indonesian() | {"": ""},
        dict(reversed(indonesian().items())),
        indonesian("2027-03-04 09:00:00"),
        indonesian("46450,375"),
    ],
)
def test_columns_are_known_by_their_titles_wherever_they_stand(teacher, saved):
    teacher.collect(MAYA, sheet(saved))
    teacher.grade()
    assert teacher.export(sheet(saved)).rows == sheet(saved | {"Nilai": "70,00"})


def test_a_short_date_needs_its_order_unless_it_has_only_one(teacher):
    rows = sheet(indonesian("04/03/27 09:00"))
    refused = teacher.collect(MAYA, rows)
    assert (refused.exit_code, "--dates day-first" in refused.output) == (2, True)
    teacher.collect(MAYA, rows, "--dates=month-first")
    assert teacher.scores() == {"maya-putri": 0}
    teacher.collect(MAYA, rows, "--dates=day-first")
    assert teacher.scores() == {"maya-putri": 70}
    teacher.collect(
        MAYA, sheet(row(time="3/2/2027 9:00"), row(12, "Budi S", time="2/27/2027 9:00"))
    )
    assert teacher.scores()["maya-putri"] == 90


def test_an_unknown_language_is_read_untouched_and_otherwise_asks_once(teacher):
    untouched = indonesian("donderdag, 4 maart 2027, 09:00", "Ingestuurd", DUTCH)
    teacher.collect(MAYA, sheet(untouched))
    assert grades(teacher, sheet(untouched), "Cijfer") == ["70,00"]
    changed = sheet(untouched | {"Jaar": "2026"})
    assert "--title grade=TITLE" in teacher.export(changed).output
    roles = "identifier name email status grade maximum locked submitted".split()  # noqa: SIM905
    titles = [f"--title={role}={title}" for role, title in zip(roles, DUTCH, strict=False)]
    assert (
        grades(teacher, changed, "Cijfer", *titles)
        == grades(teacher, changed, "Cijfer")
        == ["70,00"]
    )


@pytest.mark.parametrize("form", ["cp1252", "utf-16", "utf-16-le", "xlsx"])
def test_a_sheet_is_read_as_windows_and_excel_save_it(teacher, tmp_path, form):
    rows, path = sheet(row(name="José Núñez", time=THURSDAY, email="j@x.edu")), tmp_path / "w.xlsx"
    if form == "xlsx":
        workbook = Workbook()
        workbook.create_sheet("Grades")
        rows[1][5], rows[1][7] = 100, datetime(2027, 3, 4, 9)
        for cells in [["Spring term"], [], *rows]:
            workbook["Grades"].append(cells)
        workbook.save(path)
    else:
        path = write_csv(tmp_path / "w.txt", rows, "\t", form)
    teacher.collect({moodle_name("José Núñez", 11): RIGHT}, path)
    assert teacher.scores() == {"jose-nunez": 70}
    assert teacher.export(path).rows[1][1:5:3] == ["José Núñez", "70.00"]


def test_a_zip_that_is_no_workbook_is_refused(teacher, tmp_path):
    with ZipFile(tmp_path / "w.xlsx", "w") as archive:
        archive.writestr("a.txt", "a")
    assert "cannot be read as a workbook" in teacher.collect(MAYA, tmp_path / "w.xlsx").output


@pytest.mark.parametrize("changed", [{"Grade": "85.00"}, {"Grade can be changed": "No"}])
def test_a_grade_that_was_changed_or_locked_in_moodle_is_kept_unless_asked(teacher, changed):
    teacher.collect(MAYA, sheet(row()))
    assert grades(teacher, sheet(row())) == ["100.00"]
    result = teacher.export(sheet(row(**changed)))
    assert (result.exit_code, result.rows) == (1, sheet(row(**changed)))
    assert "Kept maya-putri's grade" in result.output
    assert grades(teacher, sheet(row(**changed)), "Grade", "--overwrite") == ["100.00"]


def test_our_own_grade_is_brought_up_to_date_however_often_we_export(teacher):
    teacher.collect(MAYA, sheet(row(time=THURSDAY)))
    assert grades(teacher, sheet(row())) == ["70.00"]
    imported = sheet(row(Grade="70.00"))
    for days, expected in [(1, "80.00"), (1, "80.00"), (2, "90.00")]:
        teacher("extend", "maya@x.edu", f"--days={days}")
        assert grades(teacher, imported) == [expected]
    assert grades(teacher, sheet(row(Grade="90.00"))) == ["90.00"]
    assert grades(teacher, imported) == ["70.00"]  # set back by hand
