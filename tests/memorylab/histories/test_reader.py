import json

import pytest

from autograder.errors import BadInput
from memorylab import assistant, system, user
from memorylab.histories import reader
from memorylab.histories.reader import parse_conversations, read_conversations

pytestmark = pytest.mark.filterwarnings("ignore::memorylab.histories.reader.ReadingWarning")
FIRST = [user("I'm Zoë, and my locker number is LK-4471."), assistant('Noted {"}.')]
SECOND = [user("Send the grinder to Malang.\u2028Please."), assistant("It leaves today.")]
QUESTION = {"question": "Which locker?", "evidence": ["LK-4471"]}


def lines(*records):
    return "\n".join(json.dumps(record, ensure_ascii=False) for record in records) + "\n"


def read(text, name="chats.jsonl"):
    return parse_conversations(text if isinstance(text, bytes) else text.encode(), name)


CLEAN = lines({"messages": FIRST}, {"messages": SECOND}, QUESTION)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        "\n" + CLEAN.replace("\n", "\n \n\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        lines(FIRST, SECOND, QUESTION),
        json.dumps([{"messages": FIRST}, {"messages": SECOND}, QUESTION], indent=2),
        json.dumps([FIRST, SECOND, QUESTION]),
    ],
    ids=["bom", "utf-16", "crlf", "blank", "cr", "no end", "bare lists", "pretty", "lists"],
)
@pytest.mark.parametrize("name", ["chats.json", "chats.jsonl"])
def test_ordinary_ways_of_saving_read_the_same(saved, name):
    (history,) = read(saved, name)
    assert history.sessions == [[FIRST], [SECOND]]
    assert [(q.text, q.evidence) for q in history.questions] == [("Which locker?", ("LK-4471",))]


@pytest.mark.parametrize(
    "text", [lines(*FIRST, *SECOND), lines(FIRST + SECOND), lines({"messages": FIRST + SECOND})]
)
def test_one_conversation_is_one_session(text):
    assert read(text)[0].sessions == [[FIRST, SECOND]]


def test_people_are_kept_apart():
    zoe, other = read(lines({"user": "zoe", "messages": FIRST}, {"user": 7, "messages": SECOND}))
    assert (zoe.user_id, zoe.turns) == ("zoe", [FIRST])
    assert (other.user_id, other.turns) == ("7", [SECOND])


def test_only_what_a_model_would_read_is_kept():
    call = {"id": "a", "type": "function", "function": {"name": "find", "arguments": "{}"}}
    parts = [{"type": "text", "text": "Look"}, {"type": "image_url", "image_url": {"url": "x"}}]
    result = {"role": "tool", "content": "found", "tool_call_id": "a"}
    messages = [
        system("Be brief."),
        {"role": "user", "content": parts, "timestamp": 1},
        {"role": "assistant", "content": None, "tool_calls": [call], "refusal": None},
        result,
    ]
    assert read(lines(messages))[0].turns == [
        [user("Look"), {"role": "assistant", "tool_calls": [call]}, result]
    ]


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        (" \n", "a.json", "a.json is empty"),
        ("[]", "a.json", "no user or assistant messages"),
        (CLEAN + '\n{"messages": [\n' + CLEAN, "a.jsonl", "a.jsonl, line 5: not valid JSON"),
        ('{"messages": [\n' + CLEAN, "a.jsonl", "line 1: not valid JSON"),
        ('[\n{"role": "user"\n "content": ""}]', "a.json", "line 3: not valid JSON .*','"),
        (CLEAN + "42", "a.json", "line 4: expected a message or a conversation, not 42"),
        (CLEAN + lines({"messages": "hi"}), "a.jsonl", "line 4: `messages`: .*list"),
        (CLEAN + lines({"text": "hi"}), "a.jsonl", "line 4: `role`: Field required"),
        (CLEAN + lines({"role": "user"}), "a.jsonl", "line 4: a message needs `content`"),
        (lines({"role": "user", "content": ["a"]}), "a.json", "line 1: `content`: each part"),
        (
            json.dumps({"messages": [*FIRST, {"role": "robot", "content": ""}]}, indent=1),
            "a.json",
            "line 11: `role`: Input should be",
        ),
        (
            CLEAN + lines(QUESTION | {"evidence": ["LK-1"]}),
            "a.jsonl",
            "line 4: the evidence 'LK-1'",
        ),
        (b"\n" + CLEAN.encode("cp1252", "replace"), "a.jsonl", "line 2: this is not UTF-8"),
        ("[" * 100_000, "a.json", "nested too deeply"),
        ("[" * 700 + "]" * 700, "a.json", "line 1: expected a message"),
        (lines(*[user("a")] * 3001), "a.jsonl", "line 3001: the limit is 3,000 messages"),
        (
            lines(*({"user": n, "messages": FIRST} for n in range(51))),
            "a.jsonl",
            "line 51: .*50 people",
        ),
        (" " * (reader.MAX_BYTES + 1), "a.json", "over the limit of 2 MB"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_fault_gets_its_line_and_cause(text, name, expected):
    with pytest.raises(BadInput, match=expected) as refusal:
        read(text, name)
    assert "\n" not in str(refusal.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(BadInput, match=r"gone\.json cannot be read"):
        read_conversations(tmp_path / "gone.json")


def test_questions_are_made_when_there_are_none_and_do_not_give_the_answer_away():
    (history,) = read(lines(FIRST, SECOND))
    assert [question.evidence for question in history.questions] == [("LK-4471",), ("Malang",)]
    for question in history.questions:
        assert question.evidence[0] not in question.text
        assert question.recall([*FIRST, *SECOND, user(question.text)]) == 1
        assert question.recall([user(question.text)]) == 0
