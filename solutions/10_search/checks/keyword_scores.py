"""Lesson 10: a score for each document, from the terms that it shares with the query."""

import math
from collections import Counter
from random import Random
from typing import Any

from autograder.checking.exercise import Case, Exercise, Finding, Given, Judge, rule
from autograder.language import N_, _
from memorylab.words import terms
from solutions.shared.awkward import LONG_TEXT, PAST_A_HUNDRED, PAST_A_THOUSAND

from ._scores import TOLERANCE, as_scores, close, is_rounded, mismatch

WORDS = ["kettle", "grinder", "filter", "voucher", "parcel", "invoice", "roast", "scale", "mug"]


def cases(random: Random) -> list[Case]:
    rare, common, other, absent = random.sample(WORDS, 4)
    articles = [f"{rare} {common}", other, *[f"{common} {other}"] * random.randint(1, 3)]
    random.shuffle(articles)
    situations = [
        ("weights", rare, articles),
        ("weights", f"{rare} {common}", articles),
        ("weights", f"{common} {rare}", [f"{common} {rare}", common, f"{other} {common}"]),
        ("weights", f"{common} {rare}", [f"{rare} {common}", other, absent]),
        ("terms", f"The {rare.upper()}S?", [f"A {rare}.", f"The {other}", f"{rare.title()}s!"]),
        ("terms", "tea", ["steam", "tea", f"teapot {other}"]),
        ("terms", "E2, 7 cans", ["error E2", "E21", "7 days", "007", "two cans", "we can pay"]),
        ("terms", "咖啡 café Straße", ["咖啡", "茶", "café", "cafe", "STRASSE"]),
        ("terms", "drip-bag/V60", ["drip", "tea\nbag", "(v60)", "dripbag"]),
        ("repeats", f"{rare} {rare} {common}", articles),
        ("repeats", rare, [f"{rare} {rare} {rare}", rare, other, common, other]),
        ("repeats", f"{rare} {rare}s {rare.title()}", [rare, other]),
        ("repeats", rare, [f"{rare} {rare}s {rare.title()}", other]),
        ("edges", f"{absent} {rare}", [*articles, ""]),
        ("edges", "What is it?", articles),
        ("edges", rare, []),
        ("edges", "", [rare, ""]),
        ("edges", "", []),
        ("edges", rare, [rare]),
        ("edges", rare, ["What is it?", rare, " "]),
    ]
    return [
        Case(kind, _(t"For {query!r} in {documents}:"), {"query": query, "documents": documents})
        for kind, query, documents in situations
    ] + _long_cases()


def _long_cases() -> list[Case]:
    count, length, words = PAST_A_THOUSAND, LONG_TEXT, PAST_A_HUNDRED
    codes = [f"E{number}" for number in range(words)]
    long = " ".join(f"scan{number:05}" for number in range(length // 10))
    return [
        Case(
            "edges",
            _(t"For 'kettle' in {count:,} documents, of which only the first and last hold it:"),
            {"query": "kettle", "documents": ["kettle", *["mug"] * (count - 2), "kettle"]},
        ),
        Case(
            "edges",
            _(t"For 'kettle' in two documents, the first with it after {length:,} characters:"),
            {"query": "kettle", "documents": [f"{long} kettle", "mug"]},
        ),
        Case(
            "edges",
            _(t"For a query of {words} terms, all of them in the first of two documents:"),
            {"query": " ".join(codes), "documents": [" ".join(codes), "mug"]},
        ),
        Case(
            "edges",
            _(t"For a query that has 'kettle' after {length:,} characters, in ['kettle', 'mug']:"),
            {"query": f"{long} kettle", "documents": ["kettle", "mug"]},
        ),
    ]


def drive(answer: Any, query: str, documents: list[str]) -> list[float]:
    return as_scores(answer(query, documents), "keyword_scores")


def _judge(advice: str) -> Judge:
    def right_scores(given: Given, seen: list[float]) -> Finding:
        documents, wanted = given["documents"], set(terms(given["query"]))
        in_common = {text: wanted.intersection(terms(text)) for text in set(documents)}
        shared = [in_common[document] for document in documents]
        holders = Counter(term for found in shared for term in found)
        expected = [sum(math.log(len(shared) / holders[t]) for t in found) for found in shared]
        if is_rounded(seen, expected):
            likely = _("Do not round the scores.")
        elif close(seen, expected, within=TOLERANCE * max([1, *expected])):
            return None
        elif len(seen) != len(expected):
            likely = _("Every document gets a score, even if it is 0.")
        elif any(seen) and close(seen, [*map(len, shared)]):
            likely = _("That counts the shared terms. A rare term should weigh more.")
        elif close(sorted(seen), sorted(expected)):
            likely = _("Keep the scores in the order of the documents.")
        elif max(len(documents), *map(len, documents)) > PAST_A_HUNDRED:
            likely = _("Every term of every document counts, and a score has no upper limit.")
        else:
            likely = _(advice)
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
            _judge(N_("Each shared term adds `math.log(N / n)`, where n documents of N hold it."))
        ),
        rule("terms, not spellings", "terms")(
            _judge(N_("Compare `terms(query)` with `terms(document)`, not with the raw text."))
        ),
        rule("repeats count once", "repeats")(
            _judge(N_("A repeated term counts once, in the score and in n. Use sets of terms."))
        ),
        rule(
            "nothing to match",
            "edges",
            if_crash="A term may be in no document at all, and there may be no terms or no documents.",
        )(
            _judge(
                N_("A term that no document holds adds nothing, and N counts empty documents too.")
            )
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
