"""Lesson 11: one user's nearest memories, above a floor."""

from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import WrongResult, brief, describe
from autograder.checking.exercise import Case, Exercise, Finding, Given, Judge, rule
from autograder.language import _
from memorylab.embeddings import embed, practice_vectors
from solutions.shared.chroma import empty_collection, warm_up
from solutions.shared.mismatch import contrasted, escaped
from solutions.shared.nearness import at_similarities

from ._records import LONG_TEXT, MANY, ODD_USER, OWN_VECTORS, UNUSUAL_TEXT

QUERY = "Which coffee would I like?"
# A long one, for which every similarity changes its sign.
OPPOSITE_QUERY = "I have a question. " * 580 + "Which coffee would I dislike?"
OPERATORS = {"operator": {"$ne": ""}, "list": {"$in": ["maya"]}, "equal": {"$eq": "maya"}}


class Answer(TypedDict):
    texts: list[str]
    raised: str | None


def cases(random: Random) -> list[Case]:
    return [_crowded_shop(), _one_customer(random)]


def _one_customer(random: Random) -> Case:
    values = [value / 100 for value in random.sample(range(5, 96, 2), 6)]
    memories = [
        [owner, f"{owner}'s memory at {value:.3f}", value]
        for owner, value in zip(["dewi", "maya"] * 3, values, strict=True)
    ]
    asks = {
        "nearest": ["dewi", 2, 0],
        "opposites": ["maya", 3, 0],
        "floor": ["maya", 3, round(sorted(values[1::2])[1] - 0.01, 2)],
        "few": ["dewi", 9, -0.9],
    }
    return Case("story", "", {"memories": memories, "asks": asks})


def _crowded_shop() -> Case:
    """The same for every seed. It stays within `EXACT_UP_TO` records, so the search is exact."""
    similarities: dict[str, list[float]] = {
        "dewi": [0.99 - place / 1000 for place in range(MANY)],
        "maya": [0.74, 0.62, 0.41, 0.37, 0.12, -0.3],
        "budi": [1, 0, -0.2],
        "sari": [0.15, 0.05],
        "tono": [0.3],
        "007": [0.3],
    }
    nearest, *memories = [
        [owner, f"{owner}'s memory at {value:.3f}", value]
        for owner, values in similarities.items()
        for value in values
    ]
    Random(0).shuffle(memories)
    memories += [
        *(["wati", f"wati's memory at {value}", value] for value in (0.39996, 0.40004, 0.40001)),
        *(["eko", f"eko's memory {number}", 0.5] for number in (1, 2)),
        ["eko", QUERY, 1],
        [ODD_USER, QUERY, 1],
        [ODD_USER, LONG_TEXT, 0.6],
        [ODD_USER, UNUSUAL_TEXT, 0.5],
        [ODD_USER, "", 0.4],
        nearest,  # stored last, where an answer that reads only the first hundred misses it
    ]
    asks = {
        "empty": ["tono", 3, 0],  # asked before anything is stored
        "nearest": ["dewi", 3, 0.5],
        "many": ["dewi", 12, 0.5],
        "all": ["dewi", 1100, 0.5],
        "no longer empty": ["tono", 3, 0],
        "ties": ["eko", 3, 0],
        "close": ["wati", 3, 0.2],
        "crowded": ["maya", 3, 0.2],
        "opposites": ["budi", 1, -0.5],
        "opposite query": ["maya", 6, -0.9],
        "identical": ["budi", 2, 0.3],
        "floor": ["maya", 5, 0.39],
        "boundary": ["budi", 3, 0],
        "just below": ["wati", 3, 0.4],
        "negative": ["maya", 9, -0.1],
        "highest": ["budi", 3, 1],
        "unrelated": ["sari", 3, 0.2],
        "few": ["maya", 9, -0.9],
        "stranger": ["may", 3, 0.2],
        "capital": ["Maya", 3, 0.2],
        "spaces": [" maya ", 3, 0.2],
        "blank": ["", 3, 0.2],
        "digits": ["007", 3, 0],
        "odd": [ODD_USER, 9, 0],
        "none": ["maya", 0, 0.2],
        **{name: [operator, 3, 0.2] for name, operator in OPERATORS.items()},
    }
    return Case("story", "", {"memories": memories, "asks": asks})


def drive(answer: Any, memories: list[list[Any]], asks: dict[str, list[Any]]) -> dict[str, Answer]:
    seen: dict[str, Answer] = {}
    with (
        at_similarities(QUERY, {text: similarity for _owner, text, similarity in memories}),
        practice_vectors({OPPOSITE_QUERY: [-1]}),
        empty_collection() as collection,
    ):
        for name, (user_id, k, floor) in asks.items():
            if name == "nearest":
                owners, texts, _similarities = map(list, zip(*memories, strict=True))
                ids = [str(place) for place in range(len(texts))]
                collection.add(ids, embed(texts), [{"user_id": owner} for owner in owners], texts)
            query = OPPOSITE_QUERY if name == "opposite query" else QUERY
            try:
                found = answer(collection, user_id, query, k, floor)
            except Exception as error:
                if name == "nearest":  # the plainest call: its error fails every rule
                    raise
                seen[name] = {"texts": [], "raised": describe(error)}
                continue
            if not isinstance(found, list) or not all(isinstance(text, str) for text in found):
                result = brief(found)
                raise WrongResult(
                    _(
                        t"`recall` returned `{result}`, not a list of texts. "
                        t"Chroma nests its results, with one list for each question."
                    )
                )
            seen[name] = {"texts": list(found), "raised": None}
    return seen


def _one_ask(given: Given, name: str, answer: Answer) -> Finding:
    user_id, k, floor = given["asks"][name]
    sign = -1 if name == "opposite query" else 1
    mine = {text: sign * value for owner, text, value in given["memories"] if owner == user_id}
    if name == "empty":
        mine = {}
    ranked = sorted(mine, key=lambda text: -mine[text])
    expected, found = [text for text in ranked[:k] if mine[text] >= floor], answer["texts"]
    user = escaped(user_id)
    call = _(t"The user is {user}, with k={k} and floor={floor}.")
    if error := answer["raised"]:
        if name == "empty":
            likely = _("The collection may be empty, and Chroma refuses 0 as `n_results`.")
        elif k == 0:
            likely = _("Return early when k is 0.")
        else:
            likely = _("Any text can be a user's id, and there may be few memories, or none.")
        return f"{call} {_(t'It raised {error}.')} {likely}"
    in_order = [*map(mine.get, found)] == [*map(mine.get, expected)]  # a tie may go either way
    if in_order and sorted(found) == sorted(expected):
        return None
    everyones = {text for _owner, text, _value in given["memories"]}
    if everyones.issuperset(found):
        likely = _likely_mistake(name, found, mine, ranked, k, floor)
    else:
        likely = _("Return each text whole, as it was stored.")
    return f"{call} {_difference(found, expected)} {likely}"


def _difference(found: list[str], expected: list[str]) -> str:
    got, wanted = brief(found), brief(expected)
    if got != wanted and all(len(text) < 60 for text in expected):
        return _(t"It returned {got}; expected {wanted}.")
    for number, (one, other) in enumerate(zip(found, expected, strict=False), 1):
        if one != other:
            got, wanted = contrasted(one, other)
            return _(t"Text {number} is {got}; expected {wanted}.")
    count, wanted_count = len(found), len(expected)
    return _(t"The number of texts is {count}; expected {wanted_count}.")


def _likely_mistake(
    name: str, found: list[str], mine: dict[str, float], ranked: list[str], k: int, floor: float
) -> str:
    top, count = ranked[:k], MANY
    expected = [text for text in top if mine[text] >= floor]
    if set(found) - set(mine):
        return _("That is another user's memory. Always filter with `where`, on the exact id.")
    if len(found) > k:
        return _("That is more than k.")
    if name == "no longer empty":
        return _(
            "It was asked this before, when the collection was empty. Search afresh each time."
        )
    if name == "opposite query":
        return _("This query is a new, long one. Embed all of it, at every call.")
    if name in ("close", "just below"):
        return _("These similarities are very close. Do not round them.")
    if name in ("odd", "digits") and not found:
        return _("Filter on the id exactly as it is given.")
    if found == [text for text in top if mine[text] > floor]:
        return _("A similarity equal to the floor is kept.")
    if name in ("boundary", "negative") and found == ranked:
        return _("A floor of 0 or less is still a floor, and a similarity can be below it.")
    if name == "crowded" and not found:
        return _(t"Dewi has {count} closer memories. Filter inside the search, not after it.")
    if found == [text for text in top if 1 - mine[text] >= floor] and name != "odd":
        return _("Chroma returns distances, where small is near. Similarity is 1 minus that.")
    if found == [text for text in top if 1 - mine[text] <= floor]:
        return _("The floor is the lowest similarity to keep, and not the greatest distance.")
    if any(mine[text] < floor for text in found):
        return _("Leave out whatever has a similarity, 1 minus its distance, below the floor.")
    if set(found) < set(expected):
        return _("Some are missing. Ask for k, and keep all whose similarity reaches the floor.")
    if found == ranked[1 : k + 1]:
        return _(
            "The nearest is missing, and it was stored last. Search all of the user's records."
        )
    return _("The nearest, with the smallest distance, comes first.")


def _asks(*names: str) -> Judge:
    def judge(given: Given, seen: dict[str, Answer]) -> Finding:
        asked = [name for name in names if name in given["asks"]]
        return next(filter(None, (_one_ask(given, name, seen[name]) for name in asked)), None)

    return judge


@rule("a dict is nobody", guard=True)
def no_operator(given: Given, seen: dict[str, Answer]) -> Finding:
    for name, operator in OPERATORS.items():
        if name in seen and seen[name]["texts"]:
            found = brief(seen[name]["texts"])
            return _(
                t"With the user id `{operator}`, it returned {found}. "
                t"Chroma reads a dict as a filter, and one such filter matches everyone."
            )
    return None


EXERCISE = Exercise(
    id="recall",
    name="recall",
    title="Recall",
    points=3,
    cases=cases,
    drive=drive,
    rules=(
        rule("nearest first", if_crash=OWN_VECTORS)(_asks("nearest", "many", "all", "close")),
        rule("this user's alone", weight=2)(
            _asks(
                "crowded",
                "opposites",
                "stranger",
                "capital",
                "blank",
                "spaces",
                "digits",
                "odd",
                "ties",
                "no longer empty",
                "opposite query",
            )
        ),
        rule("a floor on similarity", weight=2)(
            _asks(
                "identical", "floor", "unrelated", "boundary", "just below", "negative", "highest"
            )
        ),
        rule("any k")(_asks("few", "none", "empty")),
        no_operator,
    ),
    hints=(
        "It is one `collection.query(...)`, with `query_embeddings`, `n_results` and `where`.",
        'Pair `found["documents"][0]` with `found["distances"][0]`. They are already nearest first.',
        "Keep a text when `1 - distance >= floor`. Deal with `k == 0` before the query.",
    ),
    off_limits=("memorylab.worked.long_term:recall",),
    warm_up=warm_up,
)
