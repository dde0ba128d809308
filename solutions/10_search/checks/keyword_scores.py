import math
from random import Random
from typing import Any

from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from memorylab.words import terms

from ._scores import as_scores, close, mismatch

WORDS = ["kettle", "grinder", "filter", "voucher", "parcel", "invoice", "roast", "scale", "mug"]


def cases(random: Random) -> list[Case]:
    rare, common, other, absent = random.sample(WORDS, 4)
    shelf = [f"{rare} {common}", other, *[f"{common} {other}"] * random.randint(1, 3)]
    random.shuffle(shelf)
    situations = [
        ("weights", rare, shelf),
        ("weights", f"{rare} {common}", shelf),
        ("weights", f"{common} {rare}", [f"{common} {rare}", common, f"{other} {common}"]),
        ("terms", f"The {rare.upper()}S?", [f"A {rare}.", f"The {other}", f"{rare.title()}s!"]),
        ("terms", "tea", ["steam", "tea", f"teapot {other}"]),
        ("repeats", f"{rare} {rare} {common}", shelf),
        ("repeats", rare, [f"{rare} {rare} {rare}", rare, other, common, other]),
        ("edges", f"{absent} {rare}", [*shelf, ""]),
        ("edges", "What is it?", shelf),
        ("edges", rare, []),
    ]
    return [
        Case(kind, f"For {query!r} in {documents}:", {"query": query, "documents": documents})
        for kind, query, documents in situations
    ]


def drive(answer: Any, query: str, documents: list[str]) -> list[float]:
    return as_scores(answer(query, documents), "keyword_scores")


def _judge(advice: str) -> Any:
    def right_scores(given: Given, seen: Any) -> Finding:
        held = [terms(document) for document in given["documents"]]
        shared = [set(terms(given["query"])) & set(document) for document in held]
        expected = [
            sum(math.log(len(held) / sum(term in other for other in held)) for term in found)
            for found in shared
        ]
        if close(seen, expected):
            return None
        likely = advice
        if len(seen) != len(expected):
            likely = "Every document gets a score, even if it is 0."
        elif close(seen, [round(score, 2) for score in expected]):
            likely = "Do not round the scores."
        elif close(seen, [*map(len, shared)]):
            likely = "That counts the shared terms. A rare term should weigh more."
        elif close(sorted(seen), sorted(expected)):
            likely = "Keep the scores in the order of the documents."
        return f"{mismatch(seen, expected)} {likely}"

    return right_scores


EXERCISE = Exercise(
    id="keyword_scores",
    name="keyword_scores",
    title="Keyword scores",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        rule("rare terms weigh more", "weights", weight=2)(
            _judge("Each shared term adds `math.log(N / n)`, where n documents of N hold it.")
        ),
        rule("terms, not spellings", "terms")(
            _judge("Compare `terms(query)` with `terms(document)`, not with the raw text.")
        ),
        rule("repeats count once", "repeats")(
            _judge("A repeated term counts once, both in the score and in n. Use sets.")
        ),
        rule("nothing to match", "edges", if_crash="A term may be in no document at all.")(
            _judge("A term that no document holds adds nothing, and N counts empty documents too.")
        ),
    ),
    hints=(
        "Turn the query and each document into a set of terms. `a & b` is what two sets share.",
        "For each term of the query, n is the number of those sets that hold it.",
        "Weigh only the terms that a document shares with the query. Then n is never 0.",
    ),
    off_limits=("memorylab.worked.search:keyword_scores",),
    warm_up=lambda: terms("stemming"),
)
