"""Structured output, through the real client."""

import json
from typing import Literal

import openai
import pytest
from pydantic import BaseModel, Field

from memorylab import MODEL, system, user
from memorylab.model.client import practice_client


class Item(BaseModel):
    attribute: Literal["city", "coffee", "payment", "delivery_day"]
    value: str
    is_true: bool


class Items(BaseModel):
    items: list[Item]


def parse(text, shape, **options):
    messages = [system("I live in Depok."), user(text)]
    completions = practice_client().chat.completions
    reply = completions.parse(model=MODEL, messages=messages, response_format=shape, **options)
    return reply.choices[0].message


def create(response_format, text="I live in Bogor."):
    completions = practice_client().chat.completions
    reply = completions.create(model=MODEL, messages=[user(text)], response_format=response_format)
    return reply.choices[0].message


def with_schema(schema, **more):
    return {"type": "json_schema", "json_schema": {"name": "shape", "schema": schema, **more}}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I live in Bogor and I pay by cash.", ["city Bogor True", "payment cash True"]),
        ("Forget Bogor, Surabaya from now on.", ["city Bogor False", "city Surabaya True"]),
        ("I moved from Bogor to Medan.", ["city Bogor False", "city Medan True"]),
        ("Toraja instead of Gayo", ["coffee Toraja True", "coffee Gayo False"]),
        ("I don't live in São Paulo.", ["city São Paulo False"]),
        ("Please deliver next Tuesday.", ["delivery_day next Tuesday True"]),
        ("My name is Maya. I am tired today. My sister lives in Medan. Is Gayo good?", []),
    ],
)
def test_it_copies_the_facts_of_the_last_user_message(text, expected):
    items = parse(text, Items).parsed.items
    assert [f"{item.attribute} {item.value} {item.is_true}" for item in items] == expected


def test_a_field_is_filled_by_its_name_or_left_null():
    class Customer(BaseModel):
        name: str
        home_city: str | None
        age: int | None

    customer = parse("My name is Maya. I left Bogor.", Customer).parsed
    assert customer == Customer(name="Maya", home_city=None, age=None)


def test_a_denial_is_left_out_of_a_shape_that_cannot_hold_it():
    class Plain(BaseModel):
        facts: list[str]

    assert parse("Not Gayo, Toraja.", Plain).parsed.facts == ["Toraja"]


class Mood(BaseModel):
    mood: Literal["happy", "angry"]


class ShortCity(BaseModel):
    city: str = Field(max_length=3)


class Endless(BaseModel):
    inner: Endless


@pytest.mark.parametrize(
    ("shape", "field"), [(Mood, "mood"), (ShortCity, "city"), (Endless, "inner")]
)
def test_it_refuses_what_it_would_have_to_invent(shape, field):
    message = parse("I live in Bogor.", shape)
    assert (message.parsed, message.content) == (None, None)
    assert f"cannot fill in '{field}" in message.refusal


def test_a_cap_cuts_the_json_off():
    with pytest.raises(openai.LengthFinishReasonError):
        parse("I live in Bogor.", Items, max_completion_tokens=5)


CITY = {"type": "object", "properties": {"city": {"type": ["null", "string"]}}}
CLOSED = CITY | {"additionalProperties": False}


def test_create_gives_json_text():
    assert json.loads(create(with_schema(CITY)).content) == {"city": "Bogor"}
    assert json.loads(create({"type": "json_object"}, "As JSON: Gayo").content) == {
        "coffee": "Gayo"
    }
    assert create({"type": "text"}).content == "Thank you, I have noted that."


@pytest.mark.parametrize(
    ("response_format", "cause"),
    [
        ({"type": "yaml"}, "response_format.type"),
        ({"type": "json_object"}, "the word 'json'"),
        ({"type": "json_schema"}, "Missing required parameter"),
        (with_schema(CITY, name="a b"), "json_schema.name"),
        (with_schema({"type": "array"}), "must be a JSON Schema of"),
        (with_schema({"type": "object", "properties": 3}), "not of type 'object'"),
        (with_schema(CITY | {"properties": {"a": {"$ref": "#/$defs/A"}}}), "is not defined"),
        (with_schema(CITY, strict=True), "'additionalProperties' is required"),
        (with_schema(CLOSED, strict=True), "Missing 'city'"),
        (with_schema(CLOSED | {"allOf": [{}]}, strict=True), "'allOf' is not permitted"),
    ],
)
def test_it_refuses_a_format_as_the_api_does(response_format, cause):
    with pytest.raises(openai.BadRequestError) as refused:
        create(response_format)
    assert cause in refused.value.body["message"]
