from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from autograder.classroom.lms import systems
from autograder.classroom.lms.table import Table
from autograder.classroom.lms.times import read_times
from autograder.errors import BadInput
from support.lms import canvas_rows, moodle_rows, read_csv, write_csv

CANVAS = canvas_rows({11: "Núñez, José", 12: "Wulandari"})
TIME = "Montag, 1. März 2027, 09:15"
GERMAN = [
    *("ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Bewertung", "Bestwertung"),
    *("Bewertung kann geändert werden", "Zuletzt geändert (Abgabe)"),
    *("Zuletzt geändert (Bewertung)", "Feedback als Kommentar"),
]


def read_sheet(path):
    return systems.read_sheet(path, {})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("above", [[], [["Spring 2027"], []]])
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, above, delimiter, encoding):
    sheet = read_sheet(write_csv(tmp_path / "s.csv", [*above, *CANVAS, []], delimiter, encoding))
    assert [(row.person.value("canvas"), row.person.name) for row in sheet.rows] == [
        ("11", "José Núñez"),
        ("12", "Wulandari"),
    ]
    assert [(c.index, c.maximum) for c in sheet.columns] == [(5, "5.00"), (6, "20.00")]


def test_an_assignment_with_no_usable_maximum_is_still_a_choice_but_a_total_is_not(tmp_path):
    rows = canvas_rows({1: "Putri, Maya"}, points="#VALUE!")
    rows[0][-1] = "Current Score (2027)"
    assert [c.index for c in read_sheet(write_csv(tmp_path / "s.csv", rows)).columns] == [5, 6]


def test_canvas_may_split_names_over_two_columns(tmp_path):
    rows = [["LastName", "FirstName", "ID", "SIS Login ID"], ["Putri", "Maya", "7", "m"]]
    assert read_sheet(write_csv(tmp_path / "s.csv", rows)).rows[0].person.name == "Maya Putri"


@pytest.mark.parametrize("earlier_grade", ["", "12,50", "50,00"])
def test_a_worksheet_in_another_language_is_known_by_its_titles(tmp_path, earlier_grade):
    students = {5: ("Jörg Weiß", "j@example.org", TIME), 6: ("Ana", "a@example.org", "-")}
    rows = moodle_rows(students, GERMAN, "Teilnehmer/in", "50,00")
    rows[1][4] = rows[2][4] = earlier_grade
    sheet = read_sheet(write_csv(tmp_path / "s.csv", rows))
    assert [(r.person.value("moodle"), r.person.email, r.time) for r in sheet.rows] == [
        ("5", "j@example.org", TIME),
        ("6", "a@example.org", ""),
    ]
    assert [(column.title, column.maximum) for column in sheet.columns] == [("Bewertung", "50,00")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is not a grade sheet"),
        (b"name,mark\nMaya,3\n", "is not a grade sheet"),
        (b"Student,ID,ID,A (1)\nMaya,1,2,\n", "Two columns"),
        (b"Student,ID\n", "lists no students"),
        (b"Identifier,Full name,Grade,Maximum Grade\n", "lists no students"),
        (b"Student,ID\nMaya,1\nBudi,1\n", "twice"),
        (b"Student,ID,A (1)\nMaya,1.2E+13\n", "not a Canvas id"),
    ],
)
def test_an_unusable_sheet_names_its_cause(tmp_path, content, cause):
    (tmp_path / "s.csv").write_bytes(content)
    with pytest.raises(BadInput, match=cause):
        read_sheet(tmp_path / "s.csv")


@pytest.mark.parametrize(
    "text",
    [
        "Monday, 1 March 2027, 9:15 PM",
        "Monday, March 1, 2027, 9:15 PM",
        "Senin, 1 Maret 2027, 21.15",
        "Montag, 1. März 2027, 21:15",
        "lundi 1 mars 2027, 21:15",
        "lunes, 1 de marzo de 2027, 21:15",
        "2027-03-01 21:15",
    ],
)
def test_times_are_read_in_the_sites_language_and_zone(text):
    assert read_times([text], ZoneInfo("Asia/Jakarta"), None)[text] == datetime(
        2027, 3, 1, 14, 15, tzinfo=UTC
    )


def test_an_ambiguous_time_is_refused():
    with pytest.raises(BadInput, match="day first or month first"):
        read_times(["01/03/2027 21:15"], ZoneInfo("UTC"), None)


def test_text_never_becomes_a_formula(tmp_path):
    Table(["=1+1", "@SUM(A1)", "\t+A1", "-2+3", "-2.5", "-", 'a,"b"'], []).save(tmp_path / "t.csv")
    assert read_csv(tmp_path / "t.csv") == [
        ["'=1+1", "'@SUM(A1)", "'\t+A1", "'-2+3", "-2.5", "-", 'a,"b"']
    ]
