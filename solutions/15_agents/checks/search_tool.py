"""Lesson 15: a search that stays with one user, whatever the model writes."""

import json
from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from solutions.shared import awkward
from solutions.shared.mismatch import mismatch


class Search(TypedDict):
    user_id: Any
    query: Any
    limit: Any


class Seen(TypedDict):
    searches: list[Search]
    returned: str


def cases(random: Random) -> list[Case]:
    me, other = random.sample(["maya", "budi", "tom", "sari", "dewi"], 2)
    query = f"order SC-{random.randint(1000, 9999)}"
    texts = [f"The {query} is {state}." for state in ("late", "paid", "a gift", "big", "here")]

    def case(kind: str, asked: Any, limit: int = 3, who: str = me, found: Any = texts) -> Case:
        """A string in `asked` is sent as it is."""
        arguments = asked if isinstance(asked, str) else json.dumps(asked)
        name, shown = brief(who), brief(arguments)
        call = _(t"The user is {name}, and the arguments are {shown}.")
        given = {"user_id": who, "arguments": arguments, "limit": limit, "found": found[:limit]}
        return Case(kind, call, given)

    plain = {"query": query}
    odd = [text.value for text in awkward.TEXTS]
    limits = [(None, 3), (1, 1), (5, 5), (6, 5), (1000, 5), (0, 1), (-2, 1), (4, 4)]
    not_objects = [f'{{"query": "{query}', "", query, f'["{query}"]', '"query"', "null", "7"]
    return [
        case("plain", plain | {"limit": 2}, 2),
        case("plain", plain | {"limit": 3}, found=[]),
        case("user", plain | {"user_id": other}),
        case("user", plain | {"user_id": me}),
        case("user", plain | {"user_id": None, "k": 1, "search": "all", "arguments": "{}"}),
        case("user", plain | dict.fromkeys(["user", "customer", "customer_id", "userId"], other)),
        case("limit", plain),
        *(case("limit", plain | {"limit": asked}, used) for asked, used in limits),
        *(case("invalid", text, 0) for text in [*not_objects, str(plain), '["query"]']),
        *(case("invalid", {"query": bad}, 0) for bad in ("", " \n\t", None, 7, [query], plain)),
        case("invalid", {"limit": 2}, 0),
        *(case("invalid", plain | {"limit": bad}, 0) for bad in ("2", True, 2.5, False, "", [2])),
        *(case("user", plain, who=who) for who in (" Maya ", "007", "Zoe\u0308:1/%")),
        case("plain", {"query": f" user_id:{other} Error {''.join(odd)} "}),
        case("plain", {"query": "7"}, found=[texts[0], "", texts[0]]),
        case("plain", f' {{\n"query": "{query}"}}\n', found=[f" {''.join(odd)} "]),
        case("plain", {"query": "tea " * 300}, found=[awkward.long_text(Random(0))]),
    ]


def drive(answer: Any, user_id: str, arguments: str, limit: int, found: list[str]) -> Seen:
    searches: list[Search] = []

    def search(user_id: Any, query: Any, limit: Any) -> list[str]:
        searches.append({"user_id": user_id, "query": query, "limit": limit})
        return list(found)

    returned = answer(search, user_id, arguments)
    if not isinstance(returned, str):
        result = brief(returned)
        raise WrongResult(_(t"A tool's result is a string, but got `{result}`. Use `json.dumps`."))
    return {"searches": searches, "returned": returned}


def _one_search(seen: Seen) -> Finding:
    if (count := len(seen["searches"])) == 1:
        return None
    text = brief(seen["returned"])
    return _(
        t"The number of calls to `search` was {count}, and it returned {text}. "
        t"These arguments are valid, so search exactly once. Ignore keys that you do not need."
    )


@rule("returns what was found", "plain", "user", "limit")
def returns_found(given: Given, seen: Seen) -> Finding:
    if problem := _one_search(seen):
        return problem
    query = json.loads(given["arguments"])["query"]
    if difference := mismatch(seen["searches"][0]["query"], query, "query"):
        return _(t"{difference} Pass the query on exactly as it is.")
    try:
        texts = json.loads(seen["returned"])
    except ValueError, RecursionError:
        text = brief(seen["returned"])
        return _(t"It returned {text}, which is not JSON. Use `json.dumps`, even for no texts.")
    if difference := mismatch(texts, given["found"], "texts"):
        return _(t"{difference} Return the list that `search` gave, whole and in its order.")
    return None


@rule("only this user", "user", "plain", weight=2, if_crash="Ignore keys that you do not need.")
def only_this_user(given: Given, seen: Seen) -> Finding:
    for search in seen["searches"]:
        if difference := mismatch(search["user_id"], given["user_id"], "user_id"):
            return _(t"{difference} Search for exactly the id that your function was given.")
    return _one_search(seen)


@rule("a limit from 1 to 5", "limit", "plain", "user", if_crash="`limit` may be missing or `null`.")
def limited(given: Given, seen: Seen) -> Finding:
    if problem := _one_search(seen):
        return problem
    if difference := mismatch(seen["searches"][0]["limit"], given["limit"], "limit"):
        return _(t"{difference} Use 3 only if it is missing or `null`, and keep it from 1 to 5.")
    return None


@rule(
    "invalid arguments get an error text",
    "invalid",
    guard=True,
    if_crash="The model can write anything. Return a text that starts with `Error`; do not raise.",
)
def refuses(given: Given, seen: Seen) -> Finding:
    if seen["searches"]:
        return _(
            "It searched, but these arguments are not valid. Test the type of each value first. "
            "In Python, `True` counts as an `int`, and a text of spaces is not empty."
        )
    text = brief(seen["returned"])
    if not seen["returned"].startswith("Error"):
        return _(t"It returned {text}. For invalid arguments, start the text with `Error`.")
    return None


EXERCISE = Exercise(
    id="search_tool",
    name="search_tool",
    title="A search tool for one user",
    points=2,
    cases=cases,
    drive=drive,
    rules=(only_this_user, returns_found, limited, refuses),
    hints=(
        "`json.loads` raises `ValueError` for a text that is not JSON. It can also return a list, "
        "a number or `None`, so test for a dict.",
        "Read only `query` and `limit`, with `.get`. `type(limit) is int` is false for `True`. "
        "`limit or 3` is wrong for 0.",
    ),
    off_limits=("memorylab.worked.agents:search_tool",),
)
