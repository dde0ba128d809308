"""The report pairs answers that were copied and disguised, and not those that are just short."""

import json
import runpy
from collections import defaultdict
from pathlib import Path

from autograder.classroom.pages.published import given_code
from autograder.classroom.pages.similarity import similar_pairs
from support.course import COURSE
from support.lms import WINDOW
from support.notebooks import solved

MODEL_WRITTEN = Path(__file__).parents[2] / "fixtures" / "class_with_copies.txt"
ORIGINAL = """
def split_turns(messages):
    spoken = [m for m in messages if m["role"] not in {"system", "developer"}]
    starts = [i for i, m in enumerate(spoken) if i == 0 or m["role"] == "user"]
    stops = starts[1:] + [len(spoken)]  # <script>
    return [spoken[a:b] for a, b in zip(starts, stops)]
"""
DISGUISED = '''
def split_turns(chat: list) -> list:
    """Split it."""
    said = [each for each in chat if each['role'] not in {'system', 'developer'}]
    # where they begin
    begins: list = [n for n, each in enumerate(said) if n == 0 or each['role'] == 'user']
    print(begins)
    ends = begins[1:] + [len(said)]
    return [said[first:last] for first, last in zip(begins, ends)]
'''


def test_nine_of_ten_disguised_copies_are_paired_with_at_most_one_false_pair():
    written, answers = runpy.run_path(str(MODEL_WRITTEN)), defaultdict(dict)
    for student, own in written["CLASS"].items():
        for exercise, source in own.items():
            answers[exercise][student] = source
    given = {exercise: given_code(COURSE.lesson_of(exercise))[exercise] for exercise in answers}
    found = {pair.students for pair in similar_pairs(answers, given)}
    copied = {tuple(sorted(pair)) for pair in written["COPIES"]}
    assert (len(written["CLASS"]), len(copied)) == (60, 10)
    assert len(found & copied) >= 9
    assert len(found - copied) <= 1


def test_the_report_shows_a_pair_and_a_shared_text_and_changes_no_score(teacher):
    own = 'import autograder\nautograder.own_numbers("<b>ana", salt="s")\nq_window_bug = 1'
    work = {
        "ana": solved(WINDOW, split_turns=ORIGINAL),
        "ben": solved(WINDOW, split_turns=DISGUISED),
        "cy": solved(WINDOW, q_window_bug=own),
        "di": solved(WINDOW, q_window_bug=own),
    }
    teacher.collect({f"{student}/a.ipynb": notebook for student, notebook in work.items()})
    scores = teacher.scores()
    report = json.loads(teacher("report", "--json").stdout)
    assert report["similar"] == [{"students": ["ana", "ben"], "exercises": ["split_turns"]}]
    assert report["same_numbers"] == [{"text": "<b>ana", "students": ["cy", "di"]}]
    page = Path(report["page"]).read_text(encoding="utf-8")
    assert "# where they begin" in page
    assert "<script" not in page
    assert "<b>ana”" not in page
    assert teacher.scores() == scores
    assert scores["ana"] == scores["ben"] == 100
