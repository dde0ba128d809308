import json

import pytest

from memorylab import assistant, conversation, flatten, system, text_of, user
from memorylab.model.client import practice_client
from memorylab.model.endpoint import metered
from memorylab.model.summaries import kinds_named
from memorylab.worked.summary import write_summary
from memorylab.worked.summary_parts import transcript, with_summary

EVERYTHING = "Summarise. Keep names, dates, choices, numbers and open questions."
CHATS = [conversation(20, language=lang, seed=seed) for lang in ("en", "id") for seed in (0, 3)]


def reply(*messages):
    response = practice_client().chat.completions.create(model="m", messages=list(messages))
    return response.choices[0].message.content


def in_rounds(chat, prompt):
    summary = ""
    for start in range(0, len(chat.turns), 4):
        old = transcript(flatten(chat.turns[start : start + 4]))
        summary = reply(system(prompt), user(f"Summary so far: {summary}\n{old}"))
    return summary


def kinds_kept(chat, summary):
    return {fact.kind for fact in chat.facts if fact.value in summary}


@pytest.mark.parametrize("chat", CHATS)
def test_each_planted_fact_is_answered_from_the_chat_or_its_summary_and_not_otherwise(chat):
    summary = ""
    for turn in chat.turns:
        summary = write_summary(practice_client(), summary, turn)
    for fact in chat.facts:
        assert fact.value in reply(*chat.messages, user(fact.question))
        assert fact.value in reply(*with_summary(chat.system_prompt, summary, [], fact.question))
        forgot = reply(system(chat.system_prompt), *flatten(chat.turns[-4:]), user(fact.question))
        assert "cannot see" in forgot or "tidak melihat" in forgot


@pytest.mark.parametrize("kind", ["name", "date", "choice", "open question"])
def test_naming_a_kind_keeps_that_kind_and_no_other(kind):
    summary = in_rounds(CHATS[0], f"Summarise this chat. Keep {kind}s.")
    assert all((fact.value in summary) == (fact.kind == kind) for fact in CHATS[0].facts)


def test_a_vague_prompt_keeps_the_latest_and_lets_facts_fade():
    summary = in_rounds(CHATS[0], "Summarise this chat.")
    assert "big help" in summary
    assert kinds_kept(CHATS[0], summary) == set()


def test_the_word_limit_holds():
    assert len(kinds_kept(CHATS[0], in_rounds(CHATS[0], EVERYTHING))) == 5
    assert 10 < len(in_rounds(CHATS[0], f"{EVERYTHING} Use 30 words.").split()) <= 30


@pytest.mark.parametrize(
    "layout",
    [
        lambda m: [user(f"{EVERYTHING}\n\n{transcript(m)}\n\nNew summary:")],
        lambda m: [system(EVERYTHING), user(json.dumps(m))],
        lambda m: [
            system(EVERYTHING),
            user("\n".join(f"{x['role']}: {json.dumps(text_of(x))}" for x in m)),
        ],
        lambda m: [system(EVERYTHING), user(f"<messages>{transcript(m)}</messages>")],
        lambda m: [*m, user(EVERYTHING)],
    ],
)
def test_any_usual_layout_of_the_request_gives_the_same_summary(layout):
    messages = flatten(CHATS[0].turns)
    assert reply(*layout(messages)) == reply(system(EVERYTHING), user(transcript(messages)))


@pytest.mark.parametrize(
    "layout",
    ["Notes: {0}\nChat: {1}", "Summary: {0} Transcript: {1}", "{1}\nSo far: {0}", "{0} {1}"],
)
def test_the_summary_so_far_is_found_wherever_it_stands(layout):
    summary = ""
    for turn in CHATS[0].turns:
        summary = reply(system(EVERYTHING), user(layout.format(summary, transcript(turn))))
    assert all(fact.value in summary for fact in CHATS[0].facts)


def test_the_prompt_is_not_taken_for_a_fact():
    assert "Capture" not in in_rounds(CHATS[0], "Summarise. Capture names and choices.")


@pytest.mark.parametrize(
    ("prompt", "kinds"),
    [
        ("Keep dates. Drop numbers and greetings.", ["date"]),
        ("Never omit dates or numbers.", ["date", "number"]),
        ("Never, ever omit dates.", ["date"]),
        ("Keep dates. Drop greetings and all numbers.", ["date"]),
        ("Ignore greetings and focus on dates and numbers.", ["date", "number"]),
        ("Drop everything apart from dates.", ["date"]),
        ("Keep open\n    questions.", ["open question"]),
        ("Ignore small talk but retain dates.", ["date"]),
        ("Drop everything except:\n- dates\n- unanswered questions", ["date", "open question"]),
        ("Ringkas percakapan ini. Simpan tanggal dan pilihan.", ["date", "choice"]),
    ],
)
def test_what_a_prompt_says_to_drop_is_not_kept(prompt, kinds):
    assert kinds_named(prompt) == kinds


def test_a_chat_that_carries_a_summary_is_answered_and_not_summarised():
    notes = system("Keep this summary in mind:\nuser: My name is Maya.")
    said = reply(notes, user("Hi."), assistant("Hello."), user("What is my name?"))
    assert said.startswith("I found")


def test_the_meter_sees_each_call_in_its_block():
    with metered() as calls:
        response = practice_client().chat.completions.create(model="m", messages=[user("Hi.")])
    reply(user("Hi."))
    assert calls == [response.usage.total_tokens]
