from zipfile import ZipFile

from autograder.notebooks.files import notebook_text
from support.lms import BUFFER, WINDOW, mistaken
from support.notebooks import solved

RIGHT = solved(WINDOW)
MAYA = {"putrimaya_101_9001_03_window.ipynb": RIGHT}
CUT = {"dewisari_103_9003_03_window.ipynb": notebook_text(RIGHT)[:500]}


def sheet(*grades, extra=()):
    people = [("Putri, Maya", "mputri"), ("Santoso, Budi", "bsantoso"), ("Dewi, Sari", "sdewi")]
    return [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Window (77)"],
        ["    Points Possible", "", "", "", "", "10.00"],
        *(
            [name, str(101 + n), f"S{n + 1}", login, "A", grades[n] if grades else ""]
            for n, (name, login) in enumerate(people)
        ),
        *extra,
    ]


def test_a_grade_that_was_changed_in_canvas_is_kept(teacher):
    teacher.collect(MAYA, sheet())
    teacher.grade()
    assert teacher.export(sheet()).rows == sheet("10.00", "", "")
    result = teacher.export(sheet("8.50", "", ""))
    assert (result.exit_code, result.rows) == (1, sheet("8.50", "", ""))
    assert "Kept maya-putri's grade (8.50), which was set in Canvas. Ours is 10.00" in result.output


def test_a_groups_members_are_asked_for_and_get_no_zero_meanwhile(teacher):
    work = {"teama_101_9001_03_window.ipynb": RIGHT}
    asked = teacher.collect(work, sheet())
    assert (asked.exit_code, "is the work of a group, teama" in asked.output) == (1, True)
    teacher.grade()
    assert teacher.export(sheet(), "--zero-missing").rows == sheet("10.00", "", "")
    assert teacher.follow(asked, STUDENT="bsantoso").exit_code == 0
    assert teacher.collect(work, sheet()).exit_code == 0
    teacher.grade()
    assert teacher.export(sheet(), "--zero-missing").rows == sheet("10.00", "10.00", "0.00")


def test_a_group_column_names_the_members(teacher):
    groups = ["Group", "", "Team A", "Team A", "Team B"]
    rows = [[*cells, group] for cells, group in zip(sheet(), groups, strict=True)]
    assert teacher.collect({"teama_LATE_101_9001_a.ipynb": RIGHT}, rows).exit_code == 0
    assert teacher.scores() == {"budi-santoso": 90, "maya-putri": 90, "sari-dewi": 0}


def test_anonymous_work_is_graded_and_reaches_its_row_once_it_is_named(teacher):
    work = {"anon_aB3xZ_9001_a.ipynb": mistaken(), "LATE_anon_ab3xz_9002_a.ipynb": RIGHT}
    assert teacher.collect(work, sheet("N/A", "N/A", "N/A")).exit_code == 0
    assert teacher.scores()["anon-ab3xz-ab3xz"] == 90
    teacher.mark("anon-aB3xZ", "window_memory", 3)
    teacher("feedback")
    assert set(ZipFile(teacher.root / "exports" / "feedback-03.zip").namelist()) == set(work)
    waiting = teacher.export(sheet(), "--zero-missing")
    assert (waiting.exit_code, waiting.rows, "anonymous" in waiting.output) == (1, sheet(), True)

    named = {"putrimaya_101_9001_a.ipynb": mistaken(), "santosobudi_LATE_102_9002_a.ipynb": RIGHT}
    teacher.collect(named, sheet())
    assert teacher.scores() == {"budi-santoso": 90, "maya-putri": 100, "sari-dewi": 0}
    assert teacher.export(sheet()).rows == sheet("10.00", "9.00", "")


def test_the_test_student_is_left_out(teacher):
    rows = sheet(extra=[["Student, Test", "999", "", "", "A", ""]])
    work = MAYA | {"studenttest_999_9002_03_window.ipynb": RIGHT}
    for given in (None, rows):
        assert teacher.collect(work, given).exit_code == 0
        assert not [student for student in teacher.grade() if "test" in student]
    assert teacher.export(rows, "--zero-missing").rows[-1] == rows[-1]


def test_links_and_typed_text_are_listed_and_are_not_missing(teacher):
    work = MAYA | {"santosobudi_102_link.html": "<a>", "dewisari_103_text.html": "<p>"}
    output = teacher.collect(work, sheet()).output
    assert "santosobudi_102_link.html is a link" in output and "is typed text" in output
    teacher.grade()
    assert teacher.export(sheet(), "--zero-missing").rows == sheet("10.00", "", "")


def test_unreadable_work_is_called_so_everywhere_and_is_not_zeroed_as_missing(teacher):
    assert "unreadable (1): sari-dewi" in teacher.collect(MAYA | CUT, sheet()).output
    assert teacher.grade()["sari-dewi"]["submissions"][WINDOW.name]["state"] == "unreadable"
    result = teacher.export(sheet(), "--zero-missing")
    assert (result.exit_code, result.rows) == (1, sheet("10.00", "0.00", ""))
    assert "Unreadable" in result.output
    assert teacher.export().rows[-1][3:7:3] == ["", "unreadable"]
    assert "is unreadable" in teacher.page("sari-dewi")
    teacher("report")
    assert ">unreadable<" in (teacher.root / "exports" / "report-03.html").read_text("utf-8")
    assert teacher.export(sheet(), "--zero-unusable").rows == sheet("10.00", "", "0.00")


def test_unreadable_work_is_named_beside_another_lesson(teacher):
    teacher("init", "--lessons=2-3")
    teacher.collect({"dewisari_103_8003_a.ipynb": solved(BUFFER)}, sheet())
    teacher.collect(CUT, sheet())
    teacher.grade()
    teacher("feedback", "--lessons=2-3")
    page = (teacher.root / "feedback" / "sari-dewi" / "feedback-02-03.html").read_text("utf-8")
    assert "is unreadable" in page and "Nothing was handed in" not in page


def test_a_late_flag_is_one_day_and_any_extension_lifts_it(teacher):
    teacher.collect({"putrimaya_LATE_101_9001_a.ipynb": RIGHT})
    assert teacher.scores() == {"putrimaya": 90}
    for days, expected in [(0.5, 100), (0, 90)]:
        teacher("extend", "101", f"--days={days}")
        assert teacher.scores() == {"putrimaya": expected}
    teacher.collect({"putrimaya_101_9001_a.ipynb": RIGHT})  # extended in Canvas
    assert teacher.scores() == {"putrimaya": 100}


def test_an_excused_student_is_excused_in_canvas(teacher):
    teacher.collect(MAYA, sheet())
    teacher.grade()
    teacher("student", "excuse", "Budi Santoso", "--lessons=3")
    teacher("student", "drop", "S3")
    assert teacher.export(sheet(), "--zero-missing").rows == sheet("10.00", "EX", "")
