"""What a learner reads is marked for translation, in a form that a translator can use."""

import pytest

from autograder.building.catalogues import course_sources, lesson_sources, updated
from autograder.building.messages import messages_in_code
from autograder.language import PSEUDO, _, ngettext, using_language
from support.course import COURSE
from support.pseudo import untranslated


def marked(*folders):
    paths = [path for folder in folders for path in folder.rglob("*.py")]
    return {message.text for path in paths for message in messages_in_code(path)}


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.name)
def test_each_exercises_own_words_are_found(lesson):
    found = marked(lesson.folder / "checks", COURSE.root / "shared")
    for exercise in map(lesson.exercise, lesson.coding_ids):
        rules = [text for rule in exercise.rules for text in (rule.name, rule.if_crash)]
        assert {exercise.title, *exercise.hints, *rules} - found - {""} == set()


def test_every_marked_text_can_be_extracted():
    sources = course_sources(COURSE, "id")
    for lesson in COURSE.lessons:
        sources |= lesson_sources(lesson, "id")
    catalogues = "".join(updated(sources, "id").values())
    for text in ("# 03. Window memory", "What your code printed", "Concept questions", "Not yet"):
        assert text in catalogues


def test_values_are_filled_in_once_and_stay_text():
    size, name = 1200, "{size}"
    assert (
        _(t"{name} sent {size:,} tokens, in {{braces}}.")
        == "{size} sent 1,200 tokens, in {braces}."
    )
    assert [ngettext("One turn.", t"{n} turns.", n) for n in (1, 2)] == ["One turn.", "2 turns."]


def test_the_pseudo_language_shows_what_was_missed():
    fragment, value = "is too long", "'some text'"
    with using_language(PSEUDO):
        assert untranslated(_(t"It holds {value}, in `{fragment}`.")) == []
        assert untranslated(_(t"The request {fragment}.") + " Is it counted?") == [
            "is too long",
            "Is it counted",
        ]
