from random import Random
from typing import Any

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from memorylab.embeddings import embed
from solutions.shared import chroma as collections
from solutions.shared.nearness import at_similarities

QUERY = "Which coffee would I like?"
CROWD = 101  # more than a round number that an answer might fetch, and within EXACT_UP_TO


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
    """The same for every seed, so its many writes are made only once."""
    similarities: dict[str, list[float]] = {
        "dewi": [0.99 - place / 1000 for place in range(CROWD)],
        "maya": [0.74, 0.62, 0.41, 0.37, 0.12, -0.3],
        "budi": [1, 0, -0.2],
        "sari": [0.15, 0.05],
    }
    memories = [
        [owner, f"{owner}'s memory at {value:.3f}", value]
        for owner, values in similarities.items()
        for value in values
    ]
    Random(0).shuffle(memories)
    asks = {
        "empty": ["tono", 3, 0.2],  # asked before anything is stored
        "nearest": ["dewi", 3, 0.5],
        "many": ["dewi", 12, 0.5],
        "crowded": ["maya", 3, 0.2],
        "opposites": ["budi", 1, -0.5],
        "identical": ["budi", 2, 0.3],
        "floor": ["maya", 5, 0.39],
        "boundary": ["budi", 3, 0],
        "unrelated": ["sari", 3, 0.2],
        "few": ["maya", 9, -0.9],
        "stranger": ["may", 3, 0.2],
        "capital": ["Maya", 3, 0.2],
        "blank": ["", 3, 0.2],
        "none": ["maya", 0, 0.2],
        "operator": [{"$ne": ""}, 3, 0.2],
    }
    return Case("story", "", {"memories": memories, "asks": asks})


def drive(answer: Any, memories: list[list[Any]], asks: dict[str, list[Any]]) -> dict[str, Any]:
    texts = {text: similarity for _, text, similarity in memories}
    seen: dict[str, Any] = {}
    with at_similarities(QUERY, texts), collections.empty_collection() as collection:
        owners = [{"user_id": owner} for owner, _, _ in memories]
        ids = [str(place) for place in range(len(texts))]
        for name, (user_id, k, floor) in asks.items():
            if name == "nearest":
                collection.add(ids, embed(list(texts)), metadatas=[*owners], documents=list(texts))
            try:
                found = answer(collection, user_id, QUERY, k, floor)
            except Exception as error:
                if name == "nearest":  # the plainest call: let the learner see the whole error
                    raise
                seen[name] = {"raised": f"{type(error).__name__}: {str(error)[:150]}"}
                continue
            if not isinstance(found, list) or not all(isinstance(text, str) for text in found):
                raise WrongResult(
                    f"`recall` returned {brief(found)}, not a list of texts. "
                    "Chroma nests its results, with one list for each question."
                )
            seen[name] = found
    return seen


def _one_ask(given: Given, name: str, found: Any) -> Finding:
    user_id, k, floor = given["asks"][name]
    mine = {text: value for owner, text, value in given["memories"] if owner == user_id}
    ranked = sorted(mine, key=lambda text: -mine[text])
    expected = [text for text in ranked[:k] if mine[text] >= floor]
    call = f"For {user_id!r}, with k={k} and floor={floor}, it"
    if found == expected:
        return None
    if isinstance(found, dict):
        likely = "Return early when k is 0." if k == 0 else "There may be few memories, or none."
        if name == "empty":
            likely = "The collection may be empty, and Chroma refuses 0 as `n_results`."
        return f"{call} raised {found['raised']}. {likely}"
    if set(found) - set(mine):
        likely = "That is another user's memory. Always filter with `where`, on the exact id."
    elif len(found) > k:
        likely = "That is more than k."
    elif found == [text for text in ranked[:k] if mine[text] > floor]:
        likely = "A similarity equal to the floor is kept."
    elif name == "boundary" and found == ranked:
        likely = "A floor of 0 is still a floor, and a similarity can be below it."
    elif found == [text for text in ranked[:k] if 1 - mine[text] >= floor]:
        likely = "Chroma returns distances, where small is near. Similarity is 1 minus that."
    elif name != "crowded" and found == [text for text in ranked[:k] if 1 - mine[text] <= floor]:
        likely = "The floor is the lowest similarity to keep, and not the greatest distance."
    elif any(mine[text] < floor for text in found):
        likely = "Leave out whatever has a similarity, 1 minus its distance, below the floor."
    elif name == "crowded" and not found:
        likely = f"Dewi has {CROWD} closer memories. Filter inside the search, not after it."
    elif found == expected[: len(found)]:
        likely = "Some are missing. Ask for k, and compare the floor with 1 minus the distance."
    else:
        likely = "The nearest, with the smallest distance, comes first."
    return f"{call} returned {brief(found)}; expected {brief(expected)}. {likely}"


def _asks(*names: str) -> Any:
    def judge(given: Given, seen: Any) -> Finding:
        asked = [name for name in names if name in given["asks"]]
        return next(filter(None, (_one_ask(given, name, seen[name]) for name in asked)), None)

    return judge


@rule("a dict is nobody", guard=True)
def no_operator(given: Given, seen: Any) -> Finding:
    if (
        "operator" not in given["asks"]
        or isinstance(seen["operator"], dict)
        or not seen["operator"]
    ):
        return None
    return (
        f'With the user id {{"$ne": ""}}, it returned {brief(seen["operator"])}. '
        "Chroma read the dict as a filter that matches everyone."
    )


EXERCISE = Exercise(
    id="recall",
    name="recall",
    title="Recall",
    points=3,
    cases=cases,
    drive=drive,
    rules=(
        rule("nearest first", if_crash=collections.OWN_VECTORS)(_asks("nearest", "many")),
        rule("this user's alone", weight=2)(
            _asks("crowded", "opposites", "stranger", "capital", "blank")
        ),
        rule("a floor on similarity", weight=2)(
            _asks("identical", "floor", "unrelated", "boundary")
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
    warm_up=collections.warm_up,
)
