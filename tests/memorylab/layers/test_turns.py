"""Whatever `add` accepts, `context` can send. The rest is refused by name."""

import json
import sqlite3
from contextlib import closing, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types.chat import ChatCompletionMessage
from openai.types.responses import ResponseFunctionToolCall

from memorylab import assistant, user
from memorylab.errors import BadInput
from memorylab.layers.steps import user_file
from memorylab.layers.turns import MAX_TEXT
from memorylab.layers.working import NO_RESULT
from memorylab.scratch import scratch_folder
from support.memories import calling, on_disk, opened, request_for, result, say, sent

pytestmark = pytest.mark.usefixtures("practice")

CARD = "4111 1111 1111 1111"
CALL_ITEM = {"type": "function_call", "call_id": "c1", "name": "track", "arguments": "{}"}
OUTPUT_ITEM = {"type": "function_call_output", "call_id": "c1", "output": "Late."}
IMAGE = {"type": "image_url", "image_url": {"url": "https://example.com/parcel.png"}}


def parts(*content, role="user"):
    return {"role": role, "content": list(content)}


@pytest.mark.parametrize("ended", [False, True])
def test_a_large_tool_result_is_shortened_and_the_question_after_it_stays(tmp_path, ended):
    memory = opened(tmp_path, budget=1000)
    say(memory, "Hello, I am Maya.")
    scans = result("scan at depot; " * 800 + "Status: late.")
    memory.add([user("Where is B-52?"), calling(), scans, assistant("B-52 is late. Cancel it?")])
    if ended:
        memory.end_session()
    text = sent(memory, "Yes please")
    for kept in ("Where is B-52?", "scan at depot", "Status: late.", "B-52 is late. Cancel it?"):
        assert kept in text
    assert ended or "I am Maya" in text


def test_a_turn_of_very_many_calls_keeps_what_people_said(tmp_path):
    memory = opened(tmp_path)
    steps = [m for n in range(60) for m in (calling(f"c{n}"), result("Not here.", f"c{n}"))]
    memory.add([user("Find it."), *steps, assistant("It is lost. Refund it?")])
    assert request_for(memory, "Yes")[-3:-1] == [
        user("Find it."),
        assistant("It is lost. Refund it?"),
    ]


@pytest.mark.parametrize(
    "middle",
    [
        [CALL_ITEM, OUTPUT_ITEM],
        [ResponseFunctionToolCall(**CALL_ITEM), OUTPUT_ITEM],
        [calling(arguments={}), result("Late.")],
        [ChatCompletionMessage(**calling(), annotations=[]), result("Late.")],
    ],
)
def test_other_forms_of_a_tool_call_are_sent_as_chat_messages(tmp_path, middle):
    opened(tmp_path).add([user("Where?"), *middle, ChatCompletionMessage(**assistant("Sorry."))])
    expected = [user("Where?"), calling(), result("Late."), assistant("Sorry.")]
    assert request_for(opened(tmp_path), "Why?")[-5:-1] == expected


def test_parallel_responses_calls_become_one_message(tmp_path):
    memory, second = opened(tmp_path), {"call_id": "c2"}
    memory.add([user("Both?"), CALL_ITEM, CALL_ITEM | second, OUTPUT_ITEM, OUTPUT_ITEM | second])
    *_, calls, one, other, _ = request_for(memory, "Well?")
    assert len(calls["tool_calls"]) == 2
    assert [one, other] == [result("Late."), result("Late.", "c2")]


def test_a_call_without_a_result_says_so_until_the_result_comes(tmp_path):
    memory = opened(tmp_path)
    memory.add([user("Where?"), calling()])
    assert request_for(memory, "Well?")[-2] == result(NO_RESULT)
    memory.add([result("Late."), assistant("It is late.")])
    assert request_for(memory, "Well?")[-4:-2] == [calling(), result("Late.")]
    say(memory, "Thanks.")
    assert "Late." in sent(memory, "Well?")


def test_input_text_and_images_are_counted(tmp_path):
    words = parts({"type": "input_text", "text": "word " * 500})
    picture = parts({"type": "text", "text": "See."}, IMAGE)
    opened(tmp_path).add([words])
    assert 0 < sent(opened(tmp_path), "Why?").count("word") < 300
    opened(tmp_path).add([picture])
    assert request_for(opened(tmp_path), "Why?")[-2] == user("See.\n[image]")
    assert request_for(opened(tmp_path, budget=4000), "Why?")[-2] == picture


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({"type": "reasoning", "summary": []}, "'reasoning'"),
        (parts({"type": "tool_use", "id": "a"}, role="assistant"), "'tool_use'"),
        (parts({"type": "input_audio"}), "'input_audio'"),
        (parts(IMAGE, role="assistant"), "only a user message"),
        ({"role": "model", "parts": [{"text": "Hi"}]}, "'model'"),
        ({"role": "user"}, "neither"),
        ({"role": "user", "content": b"Hi"}, "bytes"),
        ({"role": "tool", "content": "Late."}, "tool_call_id"),
        ("Hi", "not a dict"),
        (user("a" * (MAX_TEXT + 1)), "1,000,000 characters"),
    ],
    ids=range(10),
)
def test_what_cannot_be_sent_is_refused_by_name_and_nothing_is_written(tmp_path, message, cause):
    memory = opened(tmp_path)
    before = on_disk(tmp_path)
    with pytest.raises(BadInput, match=cause):
        memory.add([user("Hello."), message])
    assert on_disk(tmp_path) == before


def test_one_message_is_not_a_turn(tmp_path):
    with pytest.raises(BadInput, match=r"write \[message\]"):
        opened(tmp_path).add(user("Hello."))


def test_a_first_format_journal_with_turns_that_were_never_checked_still_serves(tmp_path):
    turns = [
        [user("Where is B-52?"), CALL_ITEM, {"type": "reasoning"}, calling("c2", {"id": 7})],
        [parts({"type": "input_text", "text": "My locker is K-17."}), {"role": "assistant"}],
    ]
    with closing(sqlite3.connect(user_file(tmp_path, "maya"))) as database, database:
        database.execute(
            "CREATE TABLE entries "
            "(number INTEGER PRIMARY KEY, day TEXT, covers INTEGER, body TEXT, vectors BLOB)"
        )
        database.execute("PRAGMA user_version = 1")
        for turn in turns:
            body = json.dumps({"messages": turn, "pieces": []})
            database.execute("INSERT INTO entries VALUES (NULL, date(), 0, ?, x'')", [body])
    memory = opened(tmp_path)
    assert "B-52" in sent(memory, "Well?")
    say(memory, "Hello.", "Goodbye.")
    memory.end_session()
    assert "K-17" in sent(memory, "Which locker?")


def test_no_card_number_reaches_the_disk_the_summariser_or_a_later_request(tmp_path):
    heard = []
    memory = opened(tmp_path, lambda _, messages: heard.append(messages) or f"Card {CARD}.")
    arguments = '{"card":4111111111111111,"note":"card\\n4111\\n1111\\n1111\\n1111","n":1}'
    listed = parts({"type": "text", "text": CARD}, role="assistant")
    memory.add([user(f"My card is {CARD}"), calling(arguments=arguments), result(CARD), listed])
    request = request_for(memory, "Which card?")
    assert request[-4] == calling(arguments='{"card":"[CARD]","note":"card\\n[CARD]","n":1}')
    memory.end_session()
    assert heard[0][0] == user("My card is [CARD]")
    assert "1111" not in f"{request} {heard} {sent(memory, 'Which card?')}"
    assert b"1111" not in on_disk(tmp_path)


@pytest.mark.parametrize(
    ("options", "stored"),
    [
        ({}, "[CARD] parcel 8820 4417 0093 5561"),
        ({"redact": None}, CARD),
        ({"redact": str.upper}, "PARCEL"),
    ],
)
def test_redaction_spares_other_numbers_and_can_be_replaced(tmp_path, options, stored):
    say(opened(tmp_path, **options), f"{CARD} parcel 8820 4417 0093 5561")
    assert stored in sent(opened(tmp_path), "Well?")


TEXT = st.builds(
    str.__mul__,
    st.text(max_size=8)
    | st.sampled_from(["gayo 語\n", "\ud83d", " ", "<|endoftext|>", "not Bogor, "]),
    st.sampled_from([1, 1, 30, 400]),
)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXT,
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.just("type") | TEXT, inner, max_size=2)
    ),
    max_leaves=3,
)
IDS = st.sampled_from(["c1", "c2"])
SOUND = st.one_of(
    st.builds(user, TEXT),
    st.builds(assistant, TEXT),
    st.builds(calling, IDS, TEXT | JUNK),
    st.builds(result, TEXT | JUNK, IDS),
    st.builds(parts, st.builds(dict, type=st.just("input_text"), text=TEXT), st.just(IMAGE)),
    st.sampled_from([CALL_ITEM, OUTPUT_ITEM]),
)
KEYS = st.sampled_from(["role", "content", "name", "tool_calls", "type", "refusal", "extra"])
DAMAGED = st.builds(lambda message, key, value: message | {key: value}, SOUND, KEYS, JUNK)
STEPS = st.one_of(
    st.lists(SOUND, max_size=5),
    st.lists(SOUND | DAMAGED, max_size=2),
    st.sampled_from(["end", "restart", "forget"]),
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(STEPS, min_size=2, max_size=6), st.sampled_from([20, 45, 120, 400, 3000]))
def test_every_request_is_accepted_and_fits_whatever_was_added(steps, budget):
    with scratch_folder() as folder:
        memory = opened(folder, budget=budget)
        for step in steps:
            if step == "restart":
                memory = opened(folder, budget=budget)
            elif step == "end":
                memory.end_session()
            elif step == "forget":
                memory.forget()
            else:
                with suppress(BadInput):
                    memory.add(step)
            assert request_for(memory, "Gayo?")[-1] == user("Gayo?")
