"""`check`, `hint`, `solution` and `finish`, as a learner calls them."""

import re

import pytest

from autograder.interactive import asking, calling, checks, finishing, hints, progress, tracking
from autograder.mode import mode
from memorylab import BufferMemory
from support.course import COURSE
from support.notebooks import save, solutions, solved

LESSON = COURSE.lesson("03")


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a cell in a lesson whose set-up has run, and gives what it displayed last."""
    shown, namespace = [None], {"BufferMemory": BufferMemory}
    monkeypatch.setattr(tracking, "FOLDER", tmp_path)
    monkeypatch.setattr(mode, "handout", False)
    monkeypatch.setattr(mode, "replaying", False)
    for module in (calling, checks, hints, finishing):
        monkeypatch.setattr(module, "display", shown.append)

    def run(source):
        exec(source, namespace)
        return shown[-1]

    run.namespace, run.shown = namespace, shown
    run(LESSON.master["cells"][1]["source"])
    return run


def test_the_20_turn_check_shows_where_a_buffer_crosses_the_limit(run, tmp_path):
    card = run('check("window_memory", answer=lambda prompt, n: BufferMemory(prompt))')
    assert "With max_turns=4, over 20 turns: Turn 6 sent 12 messages; the limit is 10" in card.text
    assert "Turn 6 sends 12 messages" in card.html
    assert list(tmp_path.iterdir()) == [], "trying out something else is not progress"


def test_a_pass_is_saved_and_points_to_the_next_step(run, tmp_path):
    card = run(solutions(LESSON)["window_memory"] + '\ncheck("window_memory")')
    assert "1 of 6 done in this lesson. Next: The 20-turn check, as your own test." in card.html
    assert progress.load(tmp_path, LESSON).of("window_memory").status == "passed"
    assert "deque(maxlen" in run('solution("window_memory")').data


def test_hints_come_one_at_a_time_and_then_the_solution(run):
    for count in (1, 2, 3):
        assert "opens after" in run('solution("split_turns")').text
        assert len(run('hint("split_turns")').text.splitlines()) == count
    assert "def split_turns" in run('solution("split_turns")').data


def test_a_slip_gets_a_sentence(run):
    assert run('hint("WindowMemory")').text.startswith("Hint 1")
    assert "Did you mean `window_memory`?" in run('check("window_memroy")').text
    assert "There is no lesson '77'" in run("finish(77)").text
    interrupted = run('def split_turns(m): raise KeyboardInterrupt\ncheck("split_turns")')
    assert "You stopped this cell" in interrupted.text


def test_a_pass_stays_on_record_until_its_answer_has_run_again(run, tmp_path):
    run(solutions(LESSON)["split_turns"] + '\ncheck("split_turns")')
    assert run('del split_turns\ncheck("split_turns")').text.startswith("Not attempted")
    assert progress.load(tmp_path, LESSON).of("split_turns").status == "passed"


def test_a_handout_is_known_by_its_file_and_lists_blank_questions(run, tmp_path):
    handout = solved(LESSON, q_window_bug="q_window_bug = ...")
    handout["metadata"]["memorylab"]["handout"] = {}
    save(handout, tmp_path / LESSON.path.name)
    assert run('q_window_length = 11\ncheck("q_window_length")').text.startswith("Answered")
    assert "no answer yet: `q_window_bug`." in run('finish("03")').text


def test_a_loop_is_interrupted(run, monkeypatch):
    monkeypatch.setattr(checks, "PATIENCE_SECONDS", 0.3)
    card = run('def split_turns(messages):\n    while True: pass\ncheck("split_turns")')
    assert card.text.startswith("Did not finish")


def test_what_an_answer_prints_or_raises_stays_text(run):
    card = run(
        "def split_turns(messages):\n    print('<script>')\n    raise ValueError('<img src=x>')\n"
        'check("split_turns")'
    )
    assert "&lt;script&gt;" in card.html
    assert "ValueError: &lt;img src=x&gt;" in card.html
    assert "<script" not in card.html
    assert "<img" not in card.html


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("11", "Passed"),
        ("11.0", "Passed"),
        ("' 11 '", "Passed"),
        ("[11]", "Not yet"),
        ("...", "Not att"),
    ],
)
def test_a_question_reads_an_answer_as_it_was_meant(run, typed, verdict):
    assert run(f'q_window_length = {typed}\ncheck("q_window_length")').text.startswith(verdict)


def test_a_learner_alone_can_practise_with_other_numbers(run, monkeypatch, tmp_path):
    shown = []
    monkeypatch.setattr(asking, "display", shown.append)
    run('import autograder; autograder.question("q_window_forgets", variant=1)')
    turn, max_turns = map(int, re.findall(r"\d+", shown[0].data))
    call = 'check("q_window_forgets", variant=1, answer={})'
    assert call.format("...") in shown[1].text
    assert run(call.format(turn + max_turns)).text.startswith("Passed")
    assert run(call.format(9)).text.startswith("Not yet")
    assert list(tmp_path.iterdir()) == []


def test_under_nbgrader_the_result_is_the_points_as_a_float(run, monkeypatch, capfd):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    run(
        "import warnings\n"
        + solutions(LESSON)["split_turns"].replace(" or not turns", " or warnings.warn('x')")
    )
    run('points = check("split_turns"), check("window_memory")')
    assert [(type(p), p) for p in run.namespace["points"]] == [(float, 1.67), (float, 0.0)]
    assert capfd.readouterr().err == ""


def test_a_handout_keeps_verdicts_and_solutions_back(run, tmp_path):
    mode.handout = True
    right, wrong = (run(f'q_window_length = {n}\ncheck("q_window_length")') for n in (11, 8))
    assert right == wrong
    assert "once you pass" in run('hint("split_turns");' * 3 + 'solution("split_turns")').text
    save(solved(LESSON, q_window_length="q_window_length = 8"), tmp_path / LESSON.path.name)
    card = run('finish("03")')
    assert "All 3 questions are answered" in card.html
    assert "of 100" not in card.text
    assert "q_window_length" not in card.text + card.html


def test_finish_grades_the_file_and_not_the_kernel(run, tmp_path):
    run(solutions(LESSON)["split_turns"] + '\ncheck("split_turns")')
    save(LESSON.master, tmp_path / LESSON.path.name)
    run('finish("03")')
    card = run.shown[-2]
    assert "Score: 0 of 100" in card.text
    assert "`split_turns` passed earlier, but not in the saved file" in card.text

    save(solved(LESSON), tmp_path / LESSON.path.name)
    assert 'href="04_truncation.ipynb">04 Token-aware truncation' in run("finish(3)").html
    assert "03 Window memory</a>: 6 of 6 done" in run.shown[-1].html
    assert progress.lesson_to_resume(tmp_path, COURSE) == COURSE.lesson("04")
