"""The arena's scoring, and the claims that lesson 13 makes about the shop's customers."""

import re
from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import pytest

from autograder.errors import BadInput
from memorylab import BufferMemory, ThreeLayerMemory, WindowMemory, assistant, text_of, user
from memorylab.arena.contest import play, replay
from memorylab.arena.entrants import ENTRANTS
from memorylab.arena.observed_bot import BUDGET
from memorylab.embeddings import practice_vectors
from memorylab.histories.history import History, Question
from memorylab.layers.journal import Journal
from memorylab.messages import flatten
from memorylab.model.client import connect
from memorylab.shop.conversations import SYSTEM_PROMPT
from memorylab.shop.knowledge import knowledge_base
from memorylab.shop.returning import CUSTOMERS, returning_customer
from memorylab.summarisers import practice_summarize
from memorylab.widgets.answers import AnswerFailed
from memorylab.widgets.arena import arena, play_everyone
from memorylab.widgets.blind_spots import blind_spots

OLD, NEW = ([user(f"I live in {city}."), assistant("Noted.")] for city in ("Bogor", "Malang"))
MOVED = History(
    "maya",
    [[OLD], [NEW]],
    [
        Question("Where do I live?", ("Malang",), "updated", stale=("Bogor",)),
        Question("Was it Bogor, and then where?", ("Bogor", "Malang"), "spanning"),
        Question("What car do I drive?", (), "no answer"),
    ],
)


def test_recall_is_the_share_of_evidence_sent_before_the_question():
    result = play(MOVED, lambda *_: WindowMemory("Be brief.", 1), 1000)
    assert (result.recall("updated"), result.recall("spanning"), result.recall()) == (1, 0.5, 0.75)
    assert not result.over_budget
    assert play(MOVED, lambda *_: BufferMemory("Be brief."), 20).over_budget


def test_an_old_fact_misleads_only_without_its_update():
    where = MOVED.questions[0]
    requests = [[*sent, user(where.text)] for sent in (OLD, OLD + NEW, [])]
    assert list(map(where.misleads, requests)) == [True, False, False]


@pytest.mark.parametrize("name", CUSTOMERS)
def test_each_piece_of_evidence_is_in_exactly_one_message(name):
    history = returning_customer(name)
    texts = list(map(text_of, flatten(history.turns)))
    for question in history.questions:
        for phrase in question.evidence + question.stale:
            assert sum(phrase in text for text in texts) == 1, phrase
    kinds = {"single", "spanning", "updated", "date", "paraphrase", "follow-up", "no answer"}
    assert {question.kind for question in history.questions} == kinds


def test_with_the_real_model_each_simple_strategy_fails_where_three_layers_do_not():
    def recall(entrant, kind=None):
        return results[entrant].recall(kind)

    maya = returning_customer("maya")
    names = ("truncation", "keywords", "vectors", "three_layers")
    results = {name: play(maya, ENTRANTS[name], 500) for name in names}
    for name, kind in zip(names, ("single", "paraphrase", "follow-up"), strict=False):
        assert recall(name, kind) < recall("three_layers", kind), (name, kind)


def test_each_memory_in_the_opening_picture_misses_a_question():
    marks = re.findall("[✓✗]", blind_spots(returning_customer("maya")).svg)
    assert "".join(marks) == "✓✓✗" + "✗✓✓" + "✗✗✓"  # a row for each question


def test_the_playgrounds_suggested_questions_go_as_the_lesson_says(tmp_path):
    documents = [article.document for article in knowledge_base()]
    memory = ThreeLayerMemory(
        SYSTEM_PROMPT, practice_summarize, BUDGET, "maya", tmp_path, documents
    )
    replay(returning_customer("maya"), memory)

    def recalled_and_answered(question, evidence):
        request = memory.context(question)
        reply = connect().chat.completions.create(model="gpt-4o", messages=request)
        return evidence in str(request), evidence in reply.choices[0].message.content

    assert recalled_and_answered("Which claim did you open?", "WR-2291") == (True, True)
    assert recalled_and_answered("Do you accept Visa?", "Mastercard") == (True, True)
    assert recalled_and_answered("How long do refunds take?", "five working days") == (True, False)
    assert recalled_and_answered("What is my cat called?", "Mochi") == (False, False)


def test_a_past_keeps_its_dates_in_a_memory_that_takes_none(tmp_path):
    journal = Journal(tmp_path / "maya.sqlite")
    days = [date(2026, 3, 2), date(2026, 8, 3)]
    with practice_vectors():
        replay(replace(MOVED, dates=days), SimpleNamespace(add=lambda t: journal.write_turn(t)))
        assert [entry.day for entry in journal.unread()] == [*map(str, days)]


def test_the_arena_enters_a_learners_memory_or_says_why_not():
    def broken(*settings):
        raise KeyError("oops")

    call = {"id": "a", "type": "function", "function": {"name": "find", "arguments": "{}"}}
    tool_turn = [
        user("Find it. " * 300),
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "a", "content": ""},
    ]
    awkward = replace(MOVED, sessions=[[[assistant("Hi!")], OLD, tool_turn], [NEW]])
    with practice_vectors():
        standings, *each = play_everyone(ThreeLayerMemory, [awkward, MOVED], (250,))
        assert [len(s["yours"][250].answers) for s in (standings, *each)] == [6, 3, 3]
        assert standings["yours"] == standings["three_layers"]
        assert list(standings) == [*ENTRANTS, "yours"]
        with pytest.raises(AnswerFailed, match="KeyError"):
            play_everyone(broken, [MOVED], (250,))


def test_a_file_with_nothing_to_ask_about_is_refused(tmp_path):
    (tmp_path / "hi.json").write_text('[{"role": "user", "content": "Hi"}]')
    with pytest.raises(BadInput, match="too little to ask about"):
        arena(ThreeLayerMemory, tmp_path / "hi.json")
