"""Lesson 14: asking for facts as structured output, and refusing a reply that cannot be used."""

import json
from contextlib import suppress
from random import Random
from typing import Any, Literal, TypedDict

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import N_, _
from memorylab.default_model import MODEL
from memorylab.messages import text_of
from memorylab.shop.facts import EXTRACT_PROMPT, Facts
from solutions.shared import awkward
from solutions.shared.mismatch import mismatch

from ._scripted import scripted_client
from ._table import VALUES

_USABLE = N_("This reply is usable: each value occurs in the text, if you ignore capital letters.")


class Request(TypedDict):
    model: str
    roles: list[str]
    texts: list[str]
    has_schema: bool


class Seen(TypedDict):
    requests: list[Request]
    facts: list[dict[str, Any]]
    raised: Literal["", "ValueError", "the server's error"]


def _fact(value: str, attribute: str = "city", is_true: bool = True) -> Given:
    return {"attribute": attribute, "value": value, "is_true": is_true}


def _json(*facts: Given) -> str:
    return json.dumps({"facts": facts})


def cases(random: Random) -> list[Case]:
    def case(kind: str, about: str, text: str, content: str | None, **reply: object) -> Case:
        said = brief(text)
        call = _(t"The customer says {said}. {about}")
        return Case(kind, call, {"text": text, "reply": {"content": content} | reply})

    def usable(about: str, text: str, *facts: Given) -> Case:
        return case("usable", about, text, _json(*facts))

    def invented(value: str, *others: Given, is_true: bool = True, said: str = "") -> Case:
        shown = brief(value)
        about = _(t"One value in the reply is {shown}.")
        facts = [*others, _fact(value, is_true=is_true), *others[:1]]
        return case("invented", about, said or text, _json(*facts))

    def unusable(about: str, content: str | None, **reply: object) -> Case:
        return case("unusable", about, text, content, **reply)

    old, new, other = random.sample(VALUES["city"], 3)
    text, good = f"Forget {old}, {new} from now on. I pay by bank transfer.", _fact(new)
    three = [_fact(old, is_true=False), good, _fact("bank transfer", "payment")]
    odd = [each.value for each in awkward.TEXTS if each.value]
    long, many = awkward.long_text(Random(0), "Bogor"), [good] * awkward.PAST_A_HUNDRED
    capitals = [_fact("évora"), _fact("GAYO (250 g)", "coffee")]
    misfit = _("The reply does not fit the schema.")
    return [
        usable(_("The reply has one fact."), f"I live in {new}.", good),
        usable(_("The reply has three facts, and the first is not true."), text, *three),
        usable(_("The reply has no facts."), "Thank you!"),
        usable(_("The values have other capital letters."), "ÉVORA. Gayo (250 g)!", *capitals),
        usable(_("The reply repeats a fact many times."), text, *many, *three),
        usable(_("The values have unusual characters."), f" {' '.join(odd)}\n", *map(_fact, odd)),
        usable(_("The value is at the end of a long message."), long, _fact("Bogor")),
        unusable(_("The model refuses."), None, refusal="I cannot help with that."),
        unusable(_("The token limit cuts the reply off."), _json(good)[:25], finish="length"),
        unusable(_("The content filter cuts the reply off."), _json(), finish="content_filter"),
        unusable(_("The token limit cuts the reply off."), _json(good), finish="length"),
        unusable(_("The reply is not JSON."), f"She lives in {new}."),
        unusable(_("The reply is empty."), ""),
        unusable(misfit, _json(good, _fact(new, "town"))),
        unusable(misfit, _json({"attribute": "city", "value": new})),
        unusable(misfit, "{}"),
        invented(other),
        invented(other, *three),
        invented(other, good, is_true=False),
        invented(f"{new} Barat"),
        invented("transfer bank"),
        invented(f"{new[:-1]}."),
        invented("customer"),
        invented(other, *many),
        invented(""),
        invented(" ", good),
        case("outage", _("The server answers with a rate limit."), text, None, status=429),
        case("outage", _("The server has an internal error."), text, None, status=500),
        case("outage", _("The server refuses the request."), text, None, status=400),
        case("outage", _("The connection fails."), text, None, status=0),
    ]


def drive(answer: Any, text: str, reply: Given) -> Seen:
    from openai import APIError

    client, bodies = scripted_client(**reply)
    seen: Seen = {"requests": [], "facts": [], "raised": ""}
    try:
        seen["facts"] = _plain(answer(client, text))
    except ValueError:
        if _is_usable(text, reply):
            raise  # so that the feedback shows the error and its line
        seen["raised"] = "ValueError"
    except APIError:
        if "status" not in reply:
            raise
        seen["raised"] = "the server's error"
    except WrongResult:
        if _is_usable(text, reply):
            raise
    return seen | {"requests": [*map(_request, bodies[:3])]}


def _is_usable(text: str, reply: Given) -> bool:
    with suppress(ValueError):
        values = [fact.value for fact in Facts.model_validate_json(reply["content"] or "").facts]
        return "finish" not in reply and all(
            v.strip() and v.lower() in text.lower() for v in values
        )
    return False


def _plain(facts: Any) -> list[Given]:
    fields = ("attribute", "value", "is_true")
    if isinstance(facts, list) and all(hasattr(f, name) for f in facts for name in fields):
        return [{name: getattr(fact, name) for name in fields} for fact in facts]
    got = brief(facts)
    raise WrongResult(_(t"It returned `{got}`. Return a list of `Fact`, as in `parsed.facts`."))


def _request(body: Given) -> Request:
    schema = (body.get("response_format") or {}).get("json_schema", {}).get("schema", {})
    return {
        "model": body["model"],
        "roles": [message["role"] for message in body["messages"]],
        "texts": [text_of(message) for message in body["messages"]],
        "has_schema": "facts" in schema.get("properties", {}),
    }


def _not_one_request(seen: Seen) -> Finding:
    if not seen["requests"]:
        return _("No request arrived. Use the `client` that is passed in, on every call.")
    if seen["requests"][1:]:
        return _("It made more than one request. Make one, and leave retries to the caller.")
    return None


@rule("the request", "usable", if_crash=_USABLE)
def one_request(given: Given, seen: Seen) -> Finding:
    if finding := _not_one_request(seen):
        return finding
    [request] = seen["requests"]
    if request["model"] not in (MODEL, "gpt-4o"):
        model = brief(request["model"])
        return _(t"The request names the model {model}. Pass `model=MODEL`.")
    if not request["has_schema"]:
        return _("The request does not have the schema of `Facts`. Pass it as `response_format`.")
    if request["roles"] not in (["system", "user"], ["developer", "user"]):
        roles = brief(request["roles"])
        return _(t"The roles are `{roles}`. Send one system message, then one user message.")
    if difference := mismatch(request["texts"], [EXTRACT_PROMPT, given["text"]], "messages"):
        return _(t"{difference} Send `EXTRACT_PROMPT` and `text` exactly as they are.")
    return None


@rule("a usable reply", "usable", weight=2, if_crash=_USABLE)
def returns_the_facts(given: Given, seen: Seen) -> Finding:
    expected = json.loads(given["reply"]["content"])["facts"]
    if difference := mismatch(seen["facts"], expected, "result"):
        return _(t"{difference} Return all of the reply's facts, in order and unchanged.")
    return None


@rule("an unusable reply", "unusable", weight=2, if_crash="Raise `ValueError` for this reply.")
def refuses_the_reply(given: Given, seen: Seen) -> Finding:
    if seen["raised"] == "ValueError":
        return _not_one_request(seen)
    return _("It raised no `ValueError`. The caller would think that the message had been read.")


@rule("an invented value", "invented", weight=2, if_crash="Raise `ValueError` for this reply.")
def refuses_the_value(given: Given, seen: Seen) -> Finding:
    if seen["raised"] == "ValueError":
        return _not_one_request(seen)
    if any(not fact["value"].strip() for fact in json.loads(given["reply"]["content"])["facts"]):
        return _(
            "It raised no `ValueError`. A blank value passes a test with `in`, so test for it."
        )
    return _(
        "It raised no `ValueError`, but the customer did not say that. Test the whole value of "
        "every fact, and refuse the whole reply if one fails."
    )


@rule("other errors", "outage", guard=True, if_crash="Let the client's own error through.")
def lets_errors_through(given: Given, seen: Seen) -> Finding:
    if seen["raised"] == "the server's error":
        return _not_one_request(seen)
    return _(
        "The client's error did not come through. Catch only the two errors for a reply that was "
        "cut off, so that the caller can try again after any other."
    )


def warm_up() -> None:
    client, _bodies = scripted_client(_json())
    messages: Any = [{"role": "user", "content": ""}]
    client.chat.completions.parse(model=MODEL, messages=messages, response_format=Facts)


EXERCISE = Exercise(
    id="extract_facts",
    name="extract_facts",
    title="Extract facts",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        one_request,
        returns_the_facts,
        refuses_the_reply,
        refuses_the_value,
        lets_errors_through,
    ),
    hints=(
        "Call `client.chat.completions.parse` as the example does, with `response_format=Facts`. "
        "The list is in `reply.choices[0].message.parsed.facts`.",
        "Put the call in `try`, and catch only the two errors for a reply that was cut off. A "
        "`ValidationError` is already a `ValueError`. Then test whether `parsed` is `None`.",
        "For each fact, test `fact.value.strip()`, and whether `fact.value.lower()` is in "
        "`text.lower()`.",
    ),
    off_limits=("memorylab.worked.facts:extract_facts",),
    warm_up=warm_up,
)
