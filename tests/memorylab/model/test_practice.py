import openai
import pytest

from memorylab import assistant, count_tokens, system, text_tokens, user
from memorylab.layers.fitting import HEADING
from memorylab.model.client import connect, practice_client

CALL = {
    "role": "assistant",
    "content": None,
    "tool_calls": [
        {"id": "c1", "type": "function", "function": {"name": "track", "arguments": "{}"}}
    ],
}
RESULT = {"role": "tool", "tool_call_id": "c1", "content": '{"courier": "JNE"}'}
SHOP = system("You help customers of Senja Coffee, a roaster in Bandung that ships across Java.")


def send(*messages, window=128_000, **options):
    client = practice_client(window)
    return client.chat.completions.create(model="gpt-4o", messages=list(messages), **options)


def reply(*messages):
    return send(*messages).choices[0].message.content


FACTS = [
    ("My name is Maya.", "What is my name?", "Maya"),
    ("Hi, I'm Maya and I need beans.", "who am i", "Maya"),
    ("I live in Bogor", "Which city do I live in?", "Bogor"),
    ("I live in Bogor", "Where should you ship it?", "Bogor"),
    ("my cat is called mochi", "Remind me what my cat is called.", "mochi"),
    ("The gift must arrive by 14 March.", "When must it arrive?", "14 March"),
    ("My name is Maya.", "whats my name again", "Maya"),
    ("My name is Maya.", "hey, do u remember my name", "Maya"),
    ("I live in Bogor", "sorry where do i live again", "Bogor"),
    ("My locker code is K-17.", "ok so what's my locker code btw", "K-17"),
    ("My locker code is K-17.", "i forgot my locker code", "K-17"),
    ("The gift must arrive by 14 March.", "whens the gift due to arrive", "14 March"),
    ("Nama saya Budi.", "Siapa nama saya?", "Budi"),
    ("Saya tinggal di Depok.", "Ke mana paketnya dikirim?", "Depok"),
    ("Saya memesan tiga bungkus Toraja.", "Apa pesanan saya tadi?", "Toraja"),
    ("Saya membeli tiga bungkus Toraja.", "Apa yang saya beli tadi?", "Toraja"),
]


@pytest.mark.parametrize(("statement", "question", "fact"), FACTS)
def test_it_knows_a_fact_exactly_when_the_request_holds_it(statement, question, fact):
    noted = reply(SHOP, user(statement))
    assert fact not in noted
    assert fact in reply(SHOP, user(statement), assistant(noted), user(question))
    forgotten = reply(SHOP, assistant(noted), user(question))
    assert "cannot see" in forgotten or "tidak melihat" in forgotten


def test_it_quotes_a_record_without_the_requests_labels():
    records = user(
        f"Today is Monday 2027-01-04. {HEADING}[2026-08-03]\nsummary: Place: I live in Malang."
    )
    assert reply(records, user("Where do I live?")).endswith("“I live in Malang.”")
    assert "cannot see" in reply(records, user("Which records are newer?"))


def test_the_latest_of_two_equal_statements_wins():
    said = reply(user("I live in Bogor."), user("I moved to Medan."), user("Where do I live?"))
    assert "Medan" in said
    assert "Bogor" not in said


def test_it_reads_instructions_and_tool_results():
    assert "14 days" in reply(system("Returns are free for 14 days."), user("Are returns free?"))
    assert "JNE" in reply(user("Track it."), CALL, RESULT, assistant("Ok"), user("Which courier?"))
    assert "JNE" in reply(user("Track it."), CALL, RESULT)


def test_it_does_not_nest_its_own_quotations():
    chat = [user("My name is Maya."), user("What is my name?")]
    first = reply(*chat)
    assert reply(*chat, assistant(first), user("What is my name?")) == first


def test_usage_is_the_courses_own_count():
    response = send(SHOP, user("Hello <|endoftext|>"))
    assert response.usage.prompt_tokens == count_tokens([SHOP, user("Hello <|endoftext|>")])
    assert response.usage.completion_tokens == text_tokens(response.choices[0].message.content)
    assert response.choices[0].finish_reason == "stop"


@pytest.mark.parametrize("cap", ["max_completion_tokens", "max_tokens"])
def test_the_output_cap_cuts_the_reply(cap):
    response = send(user("Hello."), **{cap: 3})
    assert (response.usage.completion_tokens, response.choices[0].finish_reason) == (3, "length")


def test_the_window_must_hold_the_prompt_and_the_cap():
    size = count_tokens([SHOP])
    send(SHOP, window=size + 50, max_completion_tokens=50)
    for options in ({"window": size + 49, "max_completion_tokens": 50}, {"window": size - 1}):
        with pytest.raises(openai.BadRequestError) as refused:
            send(SHOP, **options)
        assert refused.value.code == "context_length_exceeded"


@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        ([RESULT, user("Hi")], "does not follow"),
        ([CALL, RESULT, RESULT], "does not follow"),
        ([CALL, user("Hi"), RESULT], "have none: c1"),
        ([user("Hi"), CALL], "have none: c1"),
        ([user("Hi") | {"timestamp": 1}], "messages[0].timestamp"),
        ([{"role": "customer", "content": "Hi"}], "messages[0]"),
        ([{"role": "user"}], "messages[0].content"),
        ([{"role": "user", "content": 7}], "messages[0].content"),
        ([{"role": "assistant", "content": None}], "only a tool call"),
        (["Hi"], "messages[0]"),
        ([], "at least 1"),
    ],
)
def test_a_malformed_request_is_refused_with_its_cause(messages, cause):
    with pytest.raises(openai.BadRequestError) as refused:
        send(*messages)
    assert refused.value.type == "invalid_request_error"
    assert cause in refused.value.body["message"]


def test_a_reply_can_be_sent_back_as_it_came():
    message = send(user("My name is Maya.")).choices[0].message
    assert "cannot see" in reply(message, message.model_dump(), user("What is my name?"))


def test_what_it_cannot_do_is_said_plainly():
    with pytest.raises(openai.BadRequestError, match="does not stream"):
        send(user("Hi"), stream=True)
    with pytest.raises(openai.NotFoundError, match=r"chat\.completions only"):
        practice_client().models.list()


def test_the_environment_has_no_effect_by_default(monkeypatch):
    monkeypatch.delenv("MEMORYLAB_MODEL", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-unused")
    for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, "not a URL")
    client = connect()
    response = client.chat.completions.create(model="gpt-4o", messages=[user("Hi")])
    assert (response.model, client.api_key) == ("practice-model", "practice")
