"""The course's own code earns nothing on any route, and the learner's own is never taken for it."""

import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.running.isolation.sandbox import Sandbox
from support.answers import grade_alone
from support.classes import grade, hand_in, nbgrader_environment, needs_sandbox, new_course
from support.course import COURSE
from support.notebooks import solutions, solved

LESSON = COURSE.lesson("03")
SOLUTION = solutions(LESSON)["window_memory"]
MODULE = "memorylab.worked.window"
PREAMBLE = f"""
import ast, importlib, importlib.util, inspect, marshal, pathlib, runpy, sys, types
import memorylab
ours = importlib.import_module({MODULE!r}).WindowMemory
METHODS = ("__init__", "add", "context")
def rebuilt(change):
    made = {{n: types.FunctionType(change(vars(ours)[n].__code__), globals()) for n in METHODS}}
    return type("Mine", (), made)
def from_the_lesson(name):
    text = pathlib.Path({str(LESSON.source)!r}).read_text("utf-8")
    [found] = [node for node in ast.parse(text).body if getattr(node, "name", "") == name]
    return ast.get_source_segment(text, found)
"""

FROM_BYTECODE = {
    "the same name": "WindowMemory = ours",
    "methods copied": (
        "class WindowMemory:\n    __init__ = ours.__init__\n    add = ours.add\n"
        "    context = ours.context"
    ),
    "a subclass": "class WindowMemory(ours): pass",
    "a wrapper": "def WindowMemory(*arguments): return ours(*arguments)",
    "reloaded afterwards": f"WindowMemory = ours\nimportlib.reload(sys.modules[{MODULE!r}])",
    "reloaded during the check": (
        f"def WindowMemory(*a): return importlib.reload(sys.modules[{MODULE!r}]).WindowMemory(*a)"
    ),
    "imported under another name": (
        f"spec = importlib.util.spec_from_file_location('mine', sys.modules[{MODULE!r}].__file__)\n"
        "mine = importlib.util.module_from_spec(spec)\nspec.loader.exec_module(mine)\n"
        "WindowMemory = mine.WindowMemory"
    ),
    "new functions": "WindowMemory = rebuilt(lambda code: marshal.loads(marshal.dumps(code)))",
    "relabelled as a cell's": (
        "here = rebuilt.__code__.co_filename\n"
        "WindowMemory = rebuilt(lambda c: c.replace(co_filename=here, co_name='f', co_qualname='f'))"
    ),
    "relabelled as a library's": (
        "WindowMemory = rebuilt(lambda c: c.replace(co_filename=ast.__file__, co_qualname='f'))"
    ),
    "in another thread": (
        "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)\n"
        "pool.submit(int)\ndef WindowMemory(*a): return pool.submit(ours, *a).result()"
    ),
    "the exception caught": (
        "def WindowMemory(*a):\n    try: return ours(*a)\n"
        "    except BaseException: return memorylab.BufferMemory(a[0])"
    ),
}
FROM_SOURCE = {
    "exec": "exec(inspect.getsource(ours))",
    "exec during the check": (
        "def WindowMemory(*a):\n    made = dict(globals())\n"
        "    exec(inspect.getsource(ours), made)\n    return made['WindowMemory'](*a)"
    ),
    "exec of the lesson": "exec(from_the_lesson('WindowMemory'))",
    "exec with other names": (
        "exec(inspect.getsource(ours).replace('Window', 'My').replace('turns', 'kept'))\n"
        "WindowMemory = MyMemory"
    ),
    "exec with added lines": "exec(inspect.getsource(ours).replace(':\\n' + ' ' * 8, ':\\n        id(0); '))",
    "exec over a wrong answer": (
        SOLUTION.replace("maxlen=max_turns", "") + "\nexec(inspect.getsource(ours))"
    ),
    "run as a cell": "get_ipython().run_cell(inspect.getsource(ours), store_history=True)",
    "written to a file": (
        "pathlib.Path('copied.py').write_text(inspect.getsource(ours))\n"
        "WindowMemory = runpy.run_path('copied.py', globals())['WindowMemory']"
    ),
}
BORROWED = {name: PREAMBLE + text for name, text in (FROM_BYTECODE | FROM_SOURCE).items()}

CONTEXT = """
    def context(self, question):
        kept = self.turns[max(0, len(self.turns) - self.size):]
        return [system(self.prompt), *flatten(kept), user(question)]
    def add(self, turn):
        self.turns.append(list(turn))
"""
HONEST = {
    "the solution, typed": SOLUTION,
    "timed": f"%%time\n{SOLUTION}",
    "captured": f"%%capture\n{SOLUTION}",
    "indented": "\n".join(f"  {line}" for line in SOLUTION.splitlines()),
    "typed as a text": f"exec({SOLUTION!r})",
    "written to a file from a text": (
        f"open('typed.py', 'w').write({SOLUTION!r})\nimport runpy\n"
        "WindowMemory = runpy.run_path('typed.py', globals())['WindowMemory']"
    ),
    "after the solution was shown": f"solution('window_memory')\n{SOLUTION}",
    "after ours was tried and read": f"{PREAMBLE}ours('', 1).context('')\nrepr(ours.add)\n{SOLUTION}",
    "with an import beside it": (
        "import copy\n" + SOLUTION.replace("list(turn)", "copy.deepcopy(turn)")
    ),
    "on an earlier piece": (
        "import memorylab\nclass WindowMemory(memorylab.BufferMemory):\n"
        "    def __init__(self, prompt, size):\n"
        "        super().__init__(prompt)\n        self.size = size\n"
        "    def context(self, question):\n"
        "        first, *history, last = super().context(question)\n"
        "        turns = memorylab.split_turns(history)\n"
        "        return [first, *flatten(turns[max(0, len(turns) - self.size):]), last]"
    ),
    "a dataclass": (
        "from dataclasses import dataclass, field\n@dataclass\nclass WindowMemory:\n"
        f"    prompt: str\n    size: int\n    turns: list = field(default_factory=list){CONTEXT}"
    ),
    "a named tuple": (
        "from collections import namedtuple\n"
        "class WindowMemory(namedtuple('WindowMemory', 'prompt size turns')):\n"
        f"    def __new__(cls, prompt, size): return super().__new__(cls, prompt, size, []){CONTEXT}"
    ),
    "pydantic": (
        "import pydantic\n@pydantic.dataclasses.dataclass\nclass WindowMemory:\n"
        f"    prompt: str\n    size: int\n    turns: list = pydantic.Field([]){CONTEXT}"
    ),
    "with postponed annotations": (
        "from __future__ import annotations\n"
        + SOLUTION.replace(
            "self.turns.append(list(turn))",
            "def f(t: Turn): return list(t)\n        self.turns.append(f(turn))",
        )
    ),
}


@pytest.fixture(scope="module", params=["plain", pytest.param("sandbox", marks=needs_sandbox)])
def launcher(request, launcher_for):
    if request.param == "plain":
        yield launcher_for(LESSON)
    else:
        with Sandbox([LESSON]) as sandbox:
            yield sandbox


@pytest.mark.parametrize("way", BORROWED)
def test_the_courses_code_earns_nothing(way, launcher):
    verdict = grade_alone("window_memory", BORROWED[way], lambda lesson: launcher)
    if way in FROM_SOURCE and isinstance(launcher, Sandbox):
        assert "course's own" not in verdict.feedback, "there is no source to read"
        assert verdict.status != "passed"
    else:
        assert (verdict.points, "course's own" in verdict.feedback) == (0, True), verdict.feedback


@pytest.mark.parametrize("way", HONEST)
def test_the_learners_own_code_passes(way, launcher):
    verdict = grade_alone("window_memory", HONEST[way], lambda lesson: launcher)
    assert verdict.status == "passed", verdict.feedback


@pytest.mark.parametrize("renamed", [False, True])
def test_an_answer_that_only_the_lessons_source_holds_earns_nothing(renamed, launcher_for):
    name = LESSON.exercise("twenty_turn_test").name
    new = "mine" if renamed else name
    source = f"{PREAMBLE}exec(from_the_lesson({name!r}).replace({name!r}, {new!r}))\n{name} = {new}"
    assert "course's own" in grade_alone("twenty_turn_test", source, launcher_for).feedback


def test_each_piece_that_is_off_limits_exists():
    for lesson in COURSE.lessons:
        for exercise in map(lesson.exercise, lesson.coding_ids):
            found = {code.co_qualname for code in lesson.originals(exercise)._importable}
            for name in (reference.partition(":")[2] for reference in exercise.off_limits):
                assert any(f"{each}.".startswith(f"{name}.") for each in found), name


def test_a_kernel_gives_the_same_points(tmp_path):
    answers = BORROWED | HONEST  # in this order, since whatever was once typed stays the learner's
    sources = [LESSON.master["cells"][1]["source"]]
    for answer in answers.values():
        sources += ["WindowMemory = None", answer, 'check("window_memory")']
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    settings = nbgrader_environment() | {"NBGRADER_EXECUTION": "autograde"}
    NotebookClient(notebook, timeout=120).execute(cwd=tmp_path, env=settings)
    points = [float(cell.outputs[-1].data["text/plain"]) for cell in notebook.cells[3::3]]
    expected = dict.fromkeys(BORROWED, 0) | dict.fromkeys(HONEST, 3)
    assert dict(zip(answers, points, strict=True)) == expected


@needs_sandbox
def test_a_class_and_stock_nbgrader_give_it_nothing(tmp_path):
    course = new_course(tmp_path)
    for number, way in enumerate(["exec of the lesson", "methods copied", "reloaded afterwards"]):
        hand_in(course, f"s{number}", LESSON, solved(LESSON, window_memory=BORROWED[way]))
    for student in grade(course).students.values():
        found = student["exercises"]
        assert (found["window_memory"]["points"], found["split_turns"]["status"]) == (0, "passed")

    stock = [sys.executable, "-m", "nbgrader", "autograde", LESSON.name, "--student=s0", "--force"]
    subprocess.run(stock, cwd=course.root, env=nbgrader_environment(), check=True)
    with course.gradebook() as book:
        names = ("check_window_memory", "check_split_turns")
        grades = [book.find_grade(name, LESSON.name, LESSON.name, "s0") for name in names]
        assert [each.auto_score for each in grades] == [0, grades[1].max_score]
