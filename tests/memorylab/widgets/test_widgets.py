"""Whose code a widget runs, and that any text can be drawn."""

import re
import sys
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import pytest

import memorylab
from autograder.own_version import OwnVersion
from memorylab import BufferMemory, conversation, widgets
from memorylab.course_versions import HOMES, course_version
from memorylab.prices import dollars
from memorylab.widgets import answers, limits
from memorylab.widgets.canvas import Canvas

CHAT = conversation(20)


def x_ray(answer):
    answer.__name__ = "WindowMemory"
    return widgets.x_ray(answer, CHAT, turn=20, limit=300, max_turns=2).picture.value


def test_it_runs_the_learners_code_even_when_that_is_wrong():
    picture = x_ray(lambda prompt, max_turns: BufferMemory(prompt))
    assert "Drawn with your WindowMemory" in picture
    assert "over the limit" in picture


def test_it_runs_the_courses_code_until_the_learners_exists():
    def unwritten(prompt, max_turns):
        raise NotImplementedError

    picture = x_ray(unwritten)
    assert "Write your own WindowMemory" in picture
    assert "within the limit" in picture
    assert "turns 1–17" in picture


def test_a_learners_error_is_shown_in_place_of_the_picture():
    picture = x_ray(lambda prompt, max_turns: 1 / 0)
    assert "ZeroDivisionError" in picture
    assert "1 / 0" in picture
    assert "Turn 20 sends" not in picture


def spins(prompt, max_turns):
    while True:
        with suppress(Exception):
            sum(range(100))


def hoards(prompt, max_turns):
    kept = []
    while True:
        kept.append("x" * (1000 + len(kept) % 2))


@pytest.mark.parametrize(("answer", "seconds"), [(spins, 0.2), (hoards, 60)])
def test_an_endless_loop_is_stopped(answer, seconds, monkeypatch):
    monkeypatch.setattr(answers, "SECONDS", seconds)
    monkeypatch.setattr(limits, "MOST_GROWTH_BYTES", 2**24)
    widget = widgets.x_ray(answer, CHAT, max_turns=2)
    assert "Does every loop end?" in widget.picture.value
    assert widget.settings["turn"].disabled


def test_without_the_courses_version_it_runs_the_learners_or_asks_for_it(monkeypatch):
    def unwritten(*arguments, **settings):
        raise NotImplementedError

    monkeypatch.setattr("autograder.own_version._prepare_kernel", lambda: None)
    for name in ("WindowMemory", "split_for_summary"):
        monkeypatch.setattr(f"{HOMES[name]}.{name}", OwnVersion(name))
    asked = x_ray(unwritten)
    assert "needs your own <code>WindowMemory" in asked
    assert "memorylab-picture" not in asked, "which would hide the still"
    assert "needs your own" in widgets.trigger_view(CHAT).picture.value
    main = sys.modules["__main__"]
    monkeypatch.setattr(main, "split_for_summary", lambda turns, *_: ([], turns), raising=False)
    assert "Drawn with your split_for_summary" in widgets.trigger_view(CHAT).picture.value


def test_no_widget_imports_an_answer_itself():
    kit = Path(memorylab.__file__).parent
    folders = [*map(Path, widgets.__path__), kit / "arena"]
    sources = [path for folder in folders for path in folder.glob("*.py")]
    imports = re.compile(r"memorylab\.worked(?!\.agent_loop\b)")  # that one is given code
    assert [path for path in sources if imports.search(path.read_text("utf-8"))] == []
    assert all(map(course_version, HOMES))


def test_numbers_read_well():
    assert [*map(dollars, (0, 5e-6, 1e-5, 1234.5))] == [
        "$0.0000",
        "$0.000005",
        "$0.00001",
        "$1,234.5000",
    ]
    assert "1 word, 1 token;" in widgets.token_inspector(english="Hi").picture.value
    assert "e-0" not in widgets.cost_curves(BufferMemory, conversation(1)).picture.value


def test_a_check_can_draw_freely():
    canvas = Canvas("A <b> headline", "A caption")
    canvas.text(360, 20, "middle", size=8)
    texts = [e for e in ElementTree.fromstring(canvas.svg(40)).iter() if e.tag.endswith("text")]
    assert [text.text for text in texts] == ["A <b> headline", "A caption", "middle"]
    assert texts[-1].get("x") == "50.00%"
    assert "font-size:12px" in texts[-1].get("style")


def test_typed_text_stays_text():
    inspector = widgets.token_inspector(
        english="</svg><script>x</script> \0 <|endoftext|> 🫘" * 100
    )
    drawn = ElementTree.fromstring(inspector.svg)
    assert not [element for element in drawn.iter() if "script" in element.tag]
    assert "script" in "".join(drawn.itertext())
