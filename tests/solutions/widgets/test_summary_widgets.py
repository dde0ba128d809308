"""What lessons 05 and 06 tell the learner to notice is what their widgets show."""

import re

import pytest

from memorylab import SummaryBufferMemory, WindowMemory, conversation, count_tokens
from memorylab.model import langchain_memories as adapters
from memorylab.model.client import practice_client
from memorylab.shop.conversations import SYSTEM_PROMPT, pasted_log
from memorylab.summarisers import BEHAVIOURS, practice_summarize
from memorylab.trace import record
from memorylab.widgets.fact_grid import FIRST_PROMPT, fact_survival
from memorylab.widgets.strategies import beside_langchain, measure
from memorylab.widgets.trigger import trigger_view
from memorylab.worked.summary import SummaryMemory, write_summary

ALL_KINDS = " Keep names, dates, choices, numbers and open questions."


@pytest.fixture
def chat():
    chat = conversation(40)
    chat.turns[16] = pasted_log(lines=14)
    return chat


def figures(widget, **settings):
    """The numbers in a widget's headline, once its controls are set."""
    for name, value in settings.items():
        widget.settings[name].value = value
    return [*map(int, re.findall(r"\d+", re.search('aria-label="(.*?)"', widget.svg)[1]))]


def calls(run):
    return sum(map(len, run.calls))


def test_the_prompt_decides_which_facts_survive():
    grid = fact_survival(conversation(20))
    prompts = ["", " Keep names.", ALL_KINDS]
    assert [figures(grid, prompt=FIRST_PROMPT + more)[1] for more in prompts] == [0, 2, 7]
    assert figures(grid, prompt=FIRST_PROMPT.replace("60", "30") + ALL_KINDS)[1] < 7


def test_the_grid_runs_the_learners_function():
    chat = conversation(20)
    assert figures(fact_survival(chat, write_summary, practice_client()))[1] == 7
    theirs = fact_survival(chat, lambda client, summary, messages: "<b>maya</b>")
    assert figures(theirs)[1] == 1
    assert "&lt;b&gt;maya" in theirs.svg


def test_a_lower_mark_saves_most_calls():
    view = trigger_view(conversation(40))
    assert figures(view)[0] > 3 * figures(view, low=150)[0]


def test_the_summary_buffer_alone_keeps_both_the_limit_and_the_facts(chat):
    window = measure(WindowMemory(SYSTEM_PROMPT, 6), chat)
    summary = measure(SummaryMemory(SYSTEM_PROMPT, practice_summarize, 6), chat)
    buffer = measure(SummaryBufferMemory(SYSTEM_PROMPT, practice_summarize, 500), chat)
    assert max(buffer.sizes) <= 500 < min(max(window.sizes), max(summary.sizes))
    assert [run.facts[-1] for run in (window, summary, buffer)] == [0, 7, 7]
    assert 2 * calls(buffer) < calls(summary) == 34
    assert sum(window.sizes) < sum(buffer.sizes) + sum(map(sum, buffer.calls))


@pytest.mark.parametrize(
    ("behaviour", "facts"),
    [
        ("fails every other time", {7}),
        ("returns nothing", {0}),
        ("repeats everything", {1, 2, 3, 4}),
    ],
)
def test_a_bad_summariser_costs_facts_but_never_the_limit(chat, behaviour, facts):
    run = measure(SummaryBufferMemory(SYSTEM_PROMPT, BEHAVIOURS[behaviour], 500), chat)
    assert max(run.sizes) <= 500
    assert run.facts[-1] in facts


def test_the_limit_holds_for_a_thousand_turns():
    memory = SummaryBufferMemory(SYSTEM_PROMPT, BEHAVIOURS["repeats everything"], 500)
    assert max(map(count_tokens, record(memory, conversation(1000).turns))) <= 500
    assert len(memory.turns) < 10


def theirs(client):
    pytest.importorskip("langchain_classic", reason="the `langchain` extra is not installed")
    return adapters.langchain_memories(client, SYSTEM_PROMPT, 500)


def test_langchain_does_what_the_lesson_says(chat):
    summary, buffer, trim, middleware = (
        measure(memory, chat) for memory in theirs(practice_client()).values()
    )
    assert calls(summary) == 40
    assert max(buffer.sizes) > 500
    assert calls(buffer) > 2 * calls(middleware) > 0
    assert (calls(trim), trim.facts[-1]) == (0, 0)
    assert max(trim.sizes) <= 500
    assert [run.facts[-1] for run in (summary, buffer, middleware)] == [7, 7, 7]


def test_langchains_summary_buffer_loses_turns_when_a_call_fails(chat):
    import openai

    memory = theirs(practice_client(context_window=1))["ConversationSummaryBufferMemory"]
    with pytest.raises(openai.BadRequestError):
        record(memory, chat.turns)
    assert "Maya" not in str(memory.context("Who am I?"))


def test_without_the_extra_the_comparison_says_how_to_get_it(chat, monkeypatch):
    monkeypatch.setattr(adapters, "find_spec", lambda name: None)
    assert "pip install" in beside_langchain(SummaryBufferMemory, chat, limit=500).data
