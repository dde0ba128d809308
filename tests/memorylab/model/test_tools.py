"""Tool calls and the Responses endpoint, through the real `openai` client."""

import json

import openai
import pytest
from openai.types.responses import Response
from pydantic import BaseModel

from memorylab import MODEL, user
from memorylab.items import tool_call, tool_result
from memorylab.model.client import connect, practice_client
from memorylab.shop.tools import EDIT_NOTES, SEARCH_MEMORY, TRACK_ORDER

TOOLS = [EDIT_NOTES, SEARCH_MEMORY, TRACK_ORDER]
CHAT_TOOLS = [
    {"type": "function", "function": {"name": "track", "parameters": TRACK_ORDER["parameters"]}}
]
CALL, RESULT = tool_call("c1", "track_order", "{}"), tool_result("c1", "Scanned.\nDelivered.")


def respond(items, window=128_000, **options):
    return practice_client(window).responses.create(model=MODEL, input=items, **options)


def chat(messages, **options):
    return practice_client().chat.completions.create(model=MODEL, messages=messages, **options)


@pytest.mark.parametrize(
    ("said", "calls"),
    [
        ("Where is SC-1001?", [("track_order", {"order_id": "SC-1001"})]),
        ("Please remember that I like tea.", [("edit_notes", {"old": "", "new": "I like tea."})]),
        ('Replace "tea" with "Gayo".', [("edit_notes", {"old": "tea", "new": "Gayo"})]),
        ("Which grinder?", [("search_memory", {"query": "Which grinder?"})]),
        ("My name is Maya.", []),
    ],
)
def test_each_rule_for_a_call(said, calls):
    response = respond(said, tools=TOOLS)
    Response.model_validate(response.to_dict())
    made = [item for item in response.output if item.type == "function_call"]
    assert [(call.name, json.loads(call.arguments)) for call in made] == calls


def test_it_does_not_search_for_what_the_request_holds():
    response = respond("Where do I live?", instructions="I live in Bogor.", tools=TOOLS)
    assert "Bogor" in response.output_text


def test_chat_calls_each_order_once_and_then_answers():
    messages, reasons = [user("Where are SC-1001, SC-1002 and SC-1001?")], []
    for _ in range(3):
        choice = chat(messages, tools=CHAT_TOOLS).choices[0]
        reasons.append(choice.finish_reason)
        messages.append(choice.message)
        for call in choice.message.tool_calls or []:
            messages.append({"role": "tool", "tool_call_id": call.id, "content": "a\nLate."})
    assert reasons == ["tool_calls", "tool_calls", "stop"]
    assert choice.message.content == "The tool says: “Late.”"


def test_tool_choice_and_the_output_cap():
    def reason(text, **options):
        return chat([user(text)], tools=CHAT_TOOLS, **options).choices[0].finish_reason

    assert reason("Where is SC-1001?", tool_choice="none") == "stop"
    assert reason("Hello.", tool_choice="required") == "tool_calls"
    assert reason("Where is SC-1001?", max_completion_tokens=2) == "length"


def test_definitions_count_towards_the_window():
    size = respond("Hi", tools=TOOLS).usage.input_tokens
    assert size > respond("Hi").usage.input_tokens + 100
    respond("Hi", size, tools=TOOLS)
    with pytest.raises(openai.BadRequestError) as refused:
        respond("Hi", size - 1, tools=TOOLS)
    assert (refused.value.code, refused.value.param) == ("context_length_exceeded", "input")


def test_responses_gives_structured_output_or_a_refusal_that_can_be_sent_back():
    class Home(BaseModel):
        city: str

    parse = practice_client().responses.parse
    assert (
        parse(model=MODEL, input="I live in Bogor.", text_format=Home).output_parsed.city == "Bogor"
    )
    (refused,) = parse(model=MODEL, input="Hello.", text_format=Home).output
    assert refused.content[0].type == "refusal"
    assert respond([user("Hello."), refused.to_dict(), user("Fine.")]).output_text


def test_a_result_need_not_come_directly_after_its_call():
    assert respond([user("Hi"), CALL, user("Well?"), RESULT]).status == "completed"


@pytest.mark.parametrize(
    ("items", "options", "words"),
    [
        ([user("Hi"), CALL], {}, "No tool output found for function call c1"),
        ([user("Hi"), RESULT], {}, "No tool call found"),
        ([user("Hi") | {"id": "m"}] * 2, {}, "Duplicate item"),
        ([{"role": "tool", "content": "x"}], {}, "input[0].role"),
        ([user("Hi") | {"tool_calls": []}], {}, "Unknown parameter: 'input[0].tool_calls'"),
        ([CALL, RESULT | {"output": {"a": 1}}], {}, "input[1].output"),
        ([{"type": "web_search_call"}], {}, "input[0].type"),
        ([], {}, "input"),
        ("Hi", {"tools": CHAT_TOOLS}, "Missing required parameter: 'tools[0].name'"),
        ("Hi", {"tools": [TRACK_ORDER | {"name": "a b"}]}, "tools[0].name"),
        ("Hi", {"tools": [TRACK_ORDER | {"strict": True}]}, "additionalProperties"),
        (
            "Hi",
            {"tools": TOOLS, "tool_choice": {"type": "function", "name": "x"}},
            "not in 'tools'",
        ),
        ("Hi", {"previous_response_id": "resp_1"}, "stores no responses"),
        ("Hi", {"max_output_tokens": 15}, "max_output_tokens"),
        ("Hi", {"stream": True}, "does not stream"),
    ],
)
def test_refusals(items, options, words):
    with pytest.raises(openai.BadRequestError) as refused:
        respond(items, **options)
    assert words in refused.value.body["message"]


def test_chat_refuses_a_definition_in_the_other_endpoints_form():
    with pytest.raises(openai.BadRequestError, match=r"tools\[0\]"):
        chat([user("Hi")], tools=TOOLS)


def test_a_real_model_is_asked_through_chat_completions(serve):
    call = {"id": "c9", "type": "function", "function": {"name": "track_order", "arguments": "{}"}}
    message = {"role": "assistant", "content": None, "tool_calls": [call]}
    mock = serve(lambda path, body: (200, {"choices": [{"message": message}]}))
    response = connect().responses.create(model=MODEL, input="Hi", tools=[TRACK_ORDER])
    assert [item.call_id for item in response.output] == ["c9"]
    assert mock.received[0][1]["tools"][0]["function"]["name"] == "track_order"
