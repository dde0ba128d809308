"""Dates, conversations that are over, and statements that were corrected."""

from datetime import date, datetime

import pytest

from memorylab import SYSTEM_PROMPT, assistant, user
from memorylab.errors import BadInput
from memorylab.layers.dates import periods_named
from support.memories import chat, opened, request_for, say, sent

pytestmark = pytest.mark.usefixtures("practice")

NOW = datetime(2027, 1, 5, 9, 30)  # a Tuesday


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What did I order in March?", "2026-03-01 2026-03-31"),
        ("And in March 2024?", "2024-03-01 2024-03-31"),
        ("And in January last year?", "2026-01-01 2026-01-31"),
        ("On the 3rd of May, 2025?", "2025-05-03 2025-05-03"),
        ("On May 3, 2025?", "2025-05-03 2025-05-03"),
        ("On 2025-05-03?", "2025-05-03 2025-05-03"),
        ("In 2025?", "2025-01-01 2025-12-31"),
        ("Yesterday?", "2027-01-04 2027-01-04"),
        ("Last Friday?", "2027-01-01 2027-01-01"),
        ("Last week?", "2026-12-28 2027-01-03"),
        ("Two months ago?", "2026-11-01 2026-11-30"),
        ("Apa pesanan saya bulan Maret?", "2026-03-01 2026-03-31"),
        ("Tiga hari yang lalu?", "2027-01-02 2027-01-02"),
        ("May I see order SC-2025 of 31 February?", ""),
        ("Can you deliver today, or on Friday?", ""),
        ("What did I order today?", "2027-01-05 2027-01-05"),
        ("In 0000-00, or 9999-99-99?", ""),
    ],
)
def test_the_days_that_a_question_names(question, expected):
    periods = periods_named(question, NOW.date())
    assert " ".join(str(day) for period in periods for day in period) == expected


def test_imported_history_is_searched_by_date_and_the_request_says_what_day_it_is(tmp_path):
    memory = opened(tmp_path, budget=170)
    for month in range(1, 13):
        say(memory, f"I order blend B{month:02} please.", when=datetime(2026, month, 10))
    text = sent(memory, "What did I order in March?", NOW)
    assert "[2026-03-10]\nuser: I order blend B03" in text
    assert "Today is Tuesday 2027-01-05." in text
    assert "B03" in sent(memory, "What did I order in March?", datetime(2029, 6, 1))
    assert "B07" in sent(memory, "What did I order last month?", datetime(2026, 8, 1))
    assert str(date.today()) in sent(opened(tmp_path, user_id="new"), "Hello?")


def test_history_that_is_imported_late_takes_its_place_in_time(tmp_path):
    memory = opened(tmp_path)
    say(memory, "I live in Malang.", "Hello.", "Goodbye.", when=NOW)
    say(memory, "I live in Semarang.", when=datetime(2025, 3, 1))
    _, note, *newest = request_for(memory, "Where do I live?", NOW)
    assert note["content"].index("Semarang") < note["content"].index("Malang")
    assert newest[:-1:2] == [user("Hello."), user("Goodbye.")]


def test_a_date_must_be_one(tmp_path):
    with pytest.raises(BadInput, match="`when` must be a datetime"):
        say(opened(tmp_path), "Hello.", when="2026-03-01")


@pytest.mark.parametrize("summarize", [lambda *_: "They chatted.", lambda *_: 1 / 0])
def test_an_old_goodbye_is_a_dated_record(tmp_path, summarize):
    memory = opened(tmp_path, summarize)
    memory.add([user("That is all."), assistant("Goodbye!")], NOW)
    memory.end_session()
    _, note, _ = request_for(opened(tmp_path), "Hello again", NOW)
    assert "[2027-01-05]\nuser: That is all.\nassistant: Goodbye!" in note["content"]


@pytest.mark.parametrize("between", [0, 20])
@pytest.mark.parametrize(
    ("old", "new", "question"),
    [
        (
            "Deliver my orders to Bogor.",
            "Forget Bogor, Surabaya from now on.",
            "Where should my orders be delivered?",
        ),
        (
            "deliver my orders to bogor",
            "not bogor, surabaya",
            "Where should my orders be delivered?",
        ),
        (
            "Deliver my orders to Bogor.",
            "Bogor is out. Try Surabaya.",
            "Where should my orders be delivered?",
        ),
        (
            "I take my latte with oat milk.",
            "Surabaya soy instead of oat.",
            "How do I take my latte?",
        ),
        ("I prefer dark roast.", "I've gone off dark, give me light.", "Which roast do I prefer?"),
        ("I live in Bogor.", "I live in Surabaya now.", "Is Bogor my town?"),
        ("Kirim pesanan saya ke Bogor.", "Bukan Bogor, tapi Surabaya.", "Pesanan dikirim ke mana?"),
    ],
)
def test_a_statement_is_never_sent_without_its_correction(tmp_path, old, new, question, between):
    memory = opened(tmp_path)
    say(memory, old)
    chat(memory, between)
    say(memory, new)
    chat(memory)
    for memory.max_tokens in range(40, 200, 5):
        text = sent(memory, question)
        assert new in text or old not in text
        assert new in text or memory.max_tokens < 120


@pytest.mark.parametrize("ended", [False, True])
def test_a_long_system_prompt_in_a_small_budget_leaves_room_for_a_correction(tmp_path, ended):
    memory = opened(tmp_path, budget=120)
    memory.system_prompt = SYSTEM_PROMPT
    for text in ("Deliver my orders to Bogor.", "Forget Bogor, Surabaya from now on."):
        say(memory, text)
        chat(memory, 5)
    if ended:
        memory.end_session()
    assert "Surabaya" in sent(memory, "Where should my orders be delivered?")


def test_a_chain_of_corrections_is_followed_to_its_end(tmp_path):
    memory = opened(tmp_path, budget=120)
    for text in ("Deliver my orders to Bogor.", "Forget Bogor, use Solo.", "Medan, not Solo."):
        say(memory, text)
        chat(memory, 8)
    assert "Medan" in sent(memory, "Where should my orders be delivered?")


def test_taking_back_what_was_just_said_needs_no_word_in_common(tmp_path):
    memory = opened(tmp_path, budget=110)
    say(memory, "Deliver my orders to Bogor.", "Sorry, I meant Surabaya.")
    chat(memory)
    assert "Surabaya" in sent(memory, "Where should my orders be delivered?")
