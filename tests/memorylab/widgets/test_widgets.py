"""Whose code a widget runs, and that any text can be drawn."""

from xml.etree import ElementTree

from memorylab import BufferMemory, conversation, widgets

CHAT = conversation(20)


def x_ray(answer):
    answer.__name__ = "WindowMemory"
    return widgets.x_ray(answer, CHAT, turn=20, limit=300, max_turns=2).svg


def test_it_runs_the_learners_code_even_when_that_is_wrong():
    picture = x_ray(lambda prompt, max_turns: BufferMemory(prompt))
    assert "Running your WindowMemory" in picture
    assert "over the limit" in picture


def test_it_runs_the_courses_code_until_the_learners_exists():
    def unwritten(prompt, max_turns):
        raise NotImplementedError

    picture = x_ray(unwritten)
    assert "Write yours" in picture
    assert "within the limit" in picture
    assert "turns 1–17" in picture


def test_it_says_when_the_learners_code_crashed():
    assert "yours led to ZeroDivisionError" in x_ray(lambda prompt, max_turns: 1 / 0)


def test_typed_text_stays_text():
    inspector = widgets.token_inspector(
        english="</svg><script>x</script> \0 <|endoftext|> 🫘" * 100
    )
    drawn = ElementTree.fromstring(inspector.svg)
    assert not [element for element in drawn.iter() if "script" in element.tag]
    assert "script" in "".join(drawn.itertext())
