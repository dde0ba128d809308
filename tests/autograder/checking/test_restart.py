"""A restart gives the same verdict in a worker, in the sandbox and in a kernel."""

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.checking.needed_source import needed_statements
from autograder.known_answers import edit
from autograder.running.child import Limits
from autograder.running.isolation.sandbox import NoSandbox, Sandbox
from support.answers import grade_alone, source_of
from support.course import COURSE
from support.notebooks import answered

EXERCISE = "sqlite_history"
LESSON = COURSE.lesson_of(EXERCISE)
CLASS = "class SQLiteHistory:"


def with_ids(above, new_id):
    above = f"import itertools, os, random, secrets\n{above}\n{CLASS}"
    return source_of(EXERCISE, edit(CLASS, above, "uuid.uuid4().hex", new_id))


REPEATING = {
    "a generator": with_ids('ids = (f"c{n}" for n in range(10**9))', "next(ids)"),
    "an iterator": with_ids("ids = iter(range(10**9))", "str(next(ids))"),
    "a bound method": with_ids("new = itertools.count().__next__", "str(new())"),
    "its own Random": with_ids("lots = random.Random(0)", "str(lots.random())"),
    "a seed": with_ids("random.seed(4)", "str(random.random())"),
    "its own module": with_ids(
        "open('own.py', 'w').write('ids = iter(range(10**9))')\nimport own", "str(next(own.ids))"
    ),
}
NEW = {
    "secrets": with_ids("", "secrets.token_hex()"),
    "no seed": with_ids("", "str(random.random())"),
    "a prefix": with_ids(
        "start, ids = random.random(), itertools.count()", "f'{start}-{next(ids)}'"
    ),
    "set up by a call": with_ids(
        "new = None\ndef set_up():\n global new; new = secrets.token_hex\nset_up()", "new()"
    ),
    "made by exec": with_ids("exec('new = secrets.token_hex')", "new()"),
}
HASHED_OWNER = source_of(
    EXERCISE,
    edit(
        '?)", (conversation_id, user_id)',
        '?)", (conversation_id, str(hash(user_id)))',
        "query, (conversation_id, user_id)",
        "query, (conversation_id, str(hash(user_id)))",
    ),
)
WRONG = REPEATING | {"a stored hash": HASHED_OWNER}


@pytest.fixture(scope="module", params=["worker", "sandbox"])
def launcher(request, launcher_for):
    if request.param == "worker":
        yield launcher_for(LESSON)
        return
    try:
        with Sandbox([LESSON]) as sandbox:
            with sandbox.launch(LESSON):
                pass
            yield sandbox
    except NoSandbox as error:
        pytest.skip(str(error))


@pytest.mark.parametrize("name", WRONG | NEW)
def test_only_what_a_new_process_would_get_wrong_fails(name, launcher):
    verdict = grade_alone(EXERCISE, (WRONG | NEW)[name], lambda lesson: launcher)
    broken = [rule.name for rule in verdict.rules if not rule.held]
    assert broken == ["survives a restart"] * (name in WRONG), verdict.feedback
    assert (verdict.status == "passed") == (name in NEW)


def test_a_loop_after_the_restart_is_stopped(launcher):
    endless = "os.environ['PYTHONHASHSEED'] != '0' and all(itertools.count(1))"
    source = with_ids("", f"({endless}) or secrets.token_hex()")
    limits = Limits(cpu_seconds=1.5)
    assert grade_alone(EXERCISE, source, lambda lesson: launcher, limits=limits).status == "timeout"


def test_a_kernel_gives_the_same_verdicts(tmp_path):
    set_up = [
        c["source"] for c in answered(LESSON, {})["cells"] if "\nSCHEMA" in f"\n{c['source']}"
    ]
    cells = [LESSON.master["cells"][1]["source"], *set_up]
    answers = [REPEATING["a generator"], NEW["a prefix"], HASHED_OWNER, NEW["set up by a call"]]
    for answer in answers:
        cells += [answer, f"check({EXERCISE!r})"]
    cells += [
        REPEATING["a seed"].replace(CLASS, "class Other:"),
        "open('kept', 'w').close(); os.remove('kept'); open('kept', 'w').close()",
        f"check({EXERCISE!r}, answer=Other)",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    cards = [c.outputs[-1].data["text/plain"] for c in notebook.cells if c.source[:6] == "check("]
    assert ["starts again" in card for card in cards] == [True, False, True, False, True], cards
    assert ["Passed" in card for card in cards] == [False, True, False, True, False], cards
    assert (tmp_path / "kept").exists()


@pytest.mark.parametrize(
    ("cells", "needed"),
    [
        (["def f(): return 1", "x = ask()", "def f(): return 2"], ["def f(): return 2"]),
        (["def f(): return n", "n = 1", "n = 2"], ["def f(): return n", "n = 2"]),
        (["n = 1", "f = [n]", "n = 2"], ["n = 1", "f = [n]"]),
        (["class f: pass", "f.n = 1", "g = f()"], ["class f: pass", "f.n = 1"]),
        (["class f: pass", "class f(f): pass"], ["class f: pass", "class f(f): pass"]),
        (["import os", "os.remove('a')", "f = os.sep"], ["import os", "f = os.sep"]),
        (["f = 1", "def f(:"], ["f = 1"]),
        (["%%time\nf = 1"], ["f = 1"]),
        (["reply = ask()", "def f(): return reply"], ["def f(): return reply"]),
    ],
)
def test_only_the_statements_that_the_answer_needs_run_again(cells, needed):
    found = needed_statements(cells, "f", demonstrations=["reply = ask()"])
    assert [statement.strip("#\n") for statement in found] == needed
