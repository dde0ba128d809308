"""Blackboard, Brightspace, and plain rosters and folders."""

import pytest

from support.lms import WINDOW, mistaken, write_csv
from support.notebooks import save, solved

RIGHT, WRONG = solved(WINDOW), mistaken()


def attempts(teacher):
    students = teacher.grade()
    return {s: len(entry["submissions"][WINDOW.name]["attempts"]) for s, entry in students.items()}


def test_blackboard_from_download_to_grade_file(teacher, tmp_path):
    header = ["Last Name", "First Name", "Username", "Total [Total Pts: up to 10 Score] |1"]
    rows = [
        [*header, "Window [Total Pts: 10 Score] |77"],
        ["Putri", "Maya", "m_putri", "", "Needs Grading"],
        ["Santoso", "Budi", "putri", "", "Needs Grading(4.00)"],
    ]
    sheet = write_csv(tmp_path / "gc.xls", rows, "\t", "utf-16")
    work = {
        "Lab_3_m_putri_attempt_2027-03-01-09-00-00_03_window.ipynb": WRONG,
        "Lab_3_m_putri_attempt_2027-03-01-09-00-00.txt": "Name: Maya Putri (m_putri)",
        "Lab_3_m_putri_attempt_2027-03-02-10-00-00_03_window.ipynb": RIGHT,
        "Lab_3_putri_attempt_2027-03-01-09-00-00_03_window.ipynb": RIGHT,
    }
    assert teacher.collect(work, sheet).exit_code == 0
    assert attempts(teacher) == {"budi-santoso": 1, "maya-putri": 2}
    teacher("init", "--attempt=latest")
    rows[1][4] = "9.00"
    assert teacher.export(sheet, delimiter="\t").rows == rows


@pytest.mark.parametrize(
    ("first", "second", "student"),
    [
        (
            "Window_mputri_attempt_2027-03-01-09-00-00_03_window.ipynb",
            "Window_mputri_attempt_2027-03-02-10-00-00_03_window.ipynb",
            "mputri",
        ),
        (
            "501-77 - Maya Putri - Mar 1, 2027 900 AM/03_window.ipynb",
            "501-77 - Maya Putri - Mar 2, 2027 1000 AM/03_window.ipynb",
            "maya-putri",
        ),
        (
            "Lab/501-77 - Maya Putri - Mar 1, 2027 9:00 AM - 03_window.ipynb",
            "Lab/501-77 - Maya Putri - Mar 2, 2027 1000 PM - my - copy.ipynb",
            "maya-putri",
        ),
    ],
)
def test_two_attempts_in_one_download_are_one_student(teacher, first, second, student):
    teacher("init", "--attempt=latest")
    assert teacher.collect({second: RIGHT, first: WRONG}).exit_code == 0
    assert (attempts(teacher), teacher.scores()) == ({student: 2}, {student: 90})


def test_brightspace_asks_once_about_namesakes(teacher):
    header = ["OrgDefinedId", "Last Name", "First Name"]
    rows = [
        [*header, "Window Points Grade <Numeric MaxPoints:10 Weight:5>", "End-of-Line Indicator"],
        ["#S1", "Putri", "Maya", "", "#"],
        ["#S2", "Santoso", "Budi", "", "#"],
        ["#S3", "Santoso", "Budi", "", "#"],
    ]
    work = {
        "501-77 - Maya Putri - Mar 1, 2027 900 AM/a.ipynb": RIGHT,
        "503-77 - Budi Santoso - Mar 3, 2027 900 AM/a.ipynb": RIGHT,
        "index.html": "<html>",
    }
    asked = teacher.collect(work, rows)
    assert (asked.exit_code, "budi-santoso-s2 or budi-santoso-s3" in asked.output) == (1, True)
    teacher.grade()
    assert [r[3] for r in teacher.export(rows, "--zero-missing").rows[1:]] == ["10.00", "", ""]
    teacher.follow(asked, STUDENT="S3")
    again = {"503-77 - Budi Santoso - Mar 2, 2027 900 AM/a.ipynb": solved(WINDOW, split_turns="")}
    assert teacher.collect(work | again, rows).exit_code == 0
    assert attempts(teacher)["budi-santoso-s3"] == 2
    assert [r[3] for r in teacher.export(rows, "--zero-missing").rows[1:3]] == ["10.00", "0.00"]


def test_a_plain_roster_gives_plain_csv_with_its_ids(teacher):
    roster = [["Name", "Email", "ID"], ["Maya Putri", "maya@x.edu", "007"], ["Li Yang", "", "8"]]
    work = {"maya@x.edu/a.ipynb": RIGHT, "Yang_Li.ipynb": RIGHT, "tom.ipynb": RIGHT}
    asked = teacher.collect(work, roster)
    assert (asked.exit_code, "tom.ipynb matches nobody" in asked.output) == (1, True)
    teacher.grade()
    assert [(r[0], r[3], r[-1]) for r in teacher.export(roster).rows] == [
        ("student", "score", "id"),
        ("li-yang", "100", "8"),
        ("maya-putri", "100", "007"),
    ]


def test_whoever_may_own_an_unplaced_file_has_no_score_until_it_is_placed(teacher):
    roster = [["name", "id"], ["Budi S", "1"], ["Budi S", "2"], ["Maya", "3"], ["Tom", "4"]]
    asked = teacher.collect({"Budi S/a.ipynb": RIGHT, "Maya/a.ipynb": RIGHT}, roster)
    teacher.grade()
    waiting = teacher.export()
    assert (waiting.exit_code, [row[3] for row in waiting.rows[1:]]) == (1, ["", "", "100", "0"])
    teacher.follow(asked, STUDENT="2")
    teacher.grade()
    assert [row[3] for row in teacher.export().rows[1:]] == ["0", "100", "100", "0"]


@pytest.mark.parametrize("folder", ["Window/", "Memory task (Period 2)/", ""])
def test_a_download_without_owners_is_refused_with_what_to_do(teacher, folder):
    names = ("03_window.ipynb", "03_window(1).ipynb", "Copy of 03_window.ipynb")
    result = teacher.collect({folder + name: RIGHT for name in names})
    assert (result.exit_code, teacher.grade()) == (2, {})
    assert "in a folder named after them" in result.output


@pytest.mark.parametrize(
    ("names", "collected", "students"),
    [
        (["maya_2027_10_15.ipynb", "budi_2027_10_16.ipynb"], "", ["budi", "maya"]),
        (["maya_15_10_2027.ipynb", "budi_final.ipynb", "roster.csv"], "", ["budi", "maya"]),
        (["maya/window.ipynb", "maya/old.ipynb"], "", ["maya"]),
        (["maya/window.ipynb", "maya/old.ipynb"], "maya", ["maya"]),
        (["maya/03_window.ipynb", "maya/03_window (1).ipynb"], "", ["maya"]),
        (["maya/03_window.ipynb"], "maya", ["maya"]),
        (["week 3/maya/window.ipynb"], "", ["maya"]),
        (["Biology/maya_03_window.ipynb", "Biology/budi_03_window.ipynb"], "", ["budi", "maya"]),
        (["Biology class/maya.ipynb", "Biology class/budi.ipynb"], "", ["budi", "maya"]),
        (["maya/first.ipynb", "maya/second.ipynb"], "", ["maya"]),
        (["Li Yang/a.ipynb", "Yang Li/a.ipynb"], "", ["li-yang", "yang-li"]),
    ],
)
def test_names_in_a_plain_folder(teacher, tmp_path, names, collected, students):
    for name in names:
        path = save(RIGHT, tmp_path / "in" / name)
        if path.suffix == ".csv":
            path.write_text("name")
    assert teacher("collect", tmp_path / "in" / collected).exit_code == 0
    assert list(teacher.grade()) == students


def test_the_same_names_in_another_order_are_a_question(teacher):
    teacher.collect({"Li Yang/03_window.ipynb": RIGHT})
    asked = teacher.collect({"Yang Li/03_window.ipynb": WRONG})
    assert (asked.exit_code, "may be from li-yang" in asked.output) == (2, True)
    teacher.collect({"Yang Li/03_window.ipynb": WRONG}, None, "--student=Yang Li", "--new")
    assert attempts(teacher) == {"li-yang": 1, "yang-li": 1}
