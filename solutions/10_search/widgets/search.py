"""The retrieval explorer and its scoreboard: keywords, meaning and both, on the help articles."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from autograder.language import N_, _, ngettext
from autograder.reporting.colours import BAD, GOOD
from memorylab.embeddings import embed
from memorylab.shop.knowledge import Article, knowledge_base, labelled_queries
from memorylab.widgets.answers import yours_or_ours
from memorylab.widgets.blocks import Text, heading, note
from memorylab.widgets.controls import Live, choice, slider, text_box, typed
from memorylab.widgets.figure import Block, Figure
from memorylab.widgets.picture import Picture
from memorylab.widgets.style import PARTS, Fill, shorten
from memorylab.widgets.table import Column, Table
from memorylab.word_vectors import Vector
from memorylab.words import terms

Scores = Sequence[float]

FILLS = {"keywords": PARTS["tools"], "meaning": PARTS["history"], "both": PARTS["recalled"]}
SEARCHES = {"keywords": N_("Keywords"), "meaning": N_("Meaning"), "both": N_("Both")}
KINDS = {  # in the menu, and on the scoreboard
    "plain": (N_("plain"), N_("Plain questions")),
    "paraphrase": (N_("paraphrase"), N_("Paraphrases")),
    "exact": (N_("exact"), N_("Exact names and codes")),
    "indonesian": (N_("Indonesian"), N_("In Indonesian")),
}
SHOWN = 5
FIRST_QUESTION = "Can I buy beans with QRIS?"


def shared_words(question: str, article_id: str) -> Picture:
    """A question above the article that answers it, and the words that they share."""
    article = next(article for article in knowledge_base() if article.id == article_id)
    count = len({*question.casefold().split()} & {*article.document.casefold().split()})
    headline = ngettext(
        t"The question and its answer have {count} word in common",
        t"The question and its answer have {count} words in common",
        count,
    )
    rows = [
        [Text(_("Maya asks"), key=PARTS["question"]), Text(question, data=True)],
        [Text(_("The article"), key=PARTS["recalled"]), Text(article.document, data=True)],
    ]
    return Picture(lambda: Figure(headline, Table([Column(), Column()], rows)))


def search_explorer(keyword_scores: Any, cosine_similarity: Any) -> Live:
    """Both searches, on a labelled question or one that the learner types."""
    articles = knowledge_base()
    rows = {article.id: row for row, article in enumerate(articles)}
    queries = sorted(labelled_queries(), key=lambda query: query.text != FIRST_QUESTION)
    answers = {query.text: rows[query.article] for query in queries}
    vectors = cache(lambda: embed([article.document for article in articles]))

    def draw(example: str, question: str) -> Figure:
        question = typed(question) or example
        found = _scores([question], articles, vectors(), keyword_scores, cosine_similarity)
        scores, answer = {name: each[0] for name, each in found.items()}, answers.get(question)
        start = shorten(question, 48)
        figure = Figure(_(t"The best matches for “{start}”"))
        if answer is not None:
            first, second = (_place(each, answer) for each in scores.values())
            figure.headline = _(
                t"The right article is {first} by keywords, and {second} by meaning"
            )
        for name, each in scores.items():
            figure.add(heading(_(SEARCHES[name])), _ranking(articles, each, answer, FILLS[name]))
        wanted = shorten(", ".join(dict.fromkeys(terms(question))), 200)
        figure.add(note(_(t"Terms of the question: “{wanted}”")))
        return figure

    own = text_box(_("Or type"), rows=1)
    menu = choice(_("Question"), [(f"{_(KINDS[q.kind][0])}: {q.text}", q.text) for q in queries])
    menu.observe(lambda change: setattr(own, "value", ""), names="value")
    return Live(draw, example=menu, question=own)


def scoreboard(keyword_scores: Any, cosine_similarity: Any, fuse: Any) -> Live:
    """How often each search finds the labelled article, for each kind of question."""
    articles, queries = knowledge_base(), labelled_queries()
    rows = {article.id: row for row, article in enumerate(articles)}

    @cache
    def ranks() -> dict[str, list[int]]:
        vectors = embed([article.document for article in articles])
        questions = [query.text for query in queries]
        scores = _scores(questions, articles, vectors, keyword_scores, cosine_similarity)
        pairs = list(zip(*scores.values(), strict=True))
        scores["both"] = yours_or_ours(
            fuse,
            lambda answer: [_per(articles, answer(list(a), list(b))) for a, b in pairs],
            "fuse",
        )
        return {
            name: [_rank(each, rows[q.article]) for each, q in zip(lists, queries, strict=True)]
            for name, lists in scores.items()
        }

    def draw(k: int) -> Figure:
        def tally(kind: str, name: str) -> Text:
            hits = [r <= k for r, q in zip(ranks()[name], queries, strict=True) if q.kind == kind]
            found, asked = sum(hits), len(hits)
            return Text(_(t"{found} of {asked}"), bars=[(found / asked, FILLS[name])])

        keywords, meaning, both = (sum(rank <= k for rank in each) for each in ranks().values())
        count = len(queries)
        return Figure(
            _(
                t"Found in the top {k}, of {count}: "
                t"keywords {keywords}, meaning {meaning}, both {both}"
            ),
            Table(
                [Column(), *(Column(_(label), rest=0.3) for label in SEARCHES.values())],
                [
                    [Text(_(labels[1])), *(tally(kind, name) for name in SEARCHES)]
                    for kind, labels in KINDS.items()
                ],
            ),
        )

    return Live(draw, k=slider(_("Articles sent"), 1, 1, SHOWN))


def _scores(
    questions: list[str], articles: list[Article], vectors: Vector, keywords: Any, cosine: Any
) -> dict[str, list[Scores]]:
    """By each search, for each question."""
    documents, asked = [article.document for article in articles], embed(questions)

    def by_keywords(answer: Any) -> list[Scores]:
        return [_per(articles, answer(question, list(documents))) for question in questions]

    def by_meaning(answer: Any) -> list[Scores]:
        return [[float(answer(one.copy(), row.copy())) for row in vectors] for one in asked]

    return {
        "keywords": yours_or_ours(keywords, by_keywords, "keyword_scores"),
        "meaning": yours_or_ours(cosine, by_meaning, "cosine_similarity"),
    }


def _per(articles: list[Article], scores: Any) -> Scores:
    """One number for each article, or an error."""
    return [float(score) for _article, score in zip(articles, scores, strict=True)]


def _rank(scores: Scores, row: int) -> int:
    """Ties count against the article, so that scoring everything 0 finds nothing."""
    return sum(score >= scores[row] for score in scores)


def _place(scores: Scores, row: int) -> str:
    rank = _rank(scores, row)
    return _(t"number {rank}") if scores[row] else _("not found")


def _ranking(articles: list[Article], scores: Scores, answer: int | None, fill: Fill) -> Block:
    ranked = sorted(range(len(scores)), key=lambda row: (-scores[row], row == answer))
    shown = [row for row in ranked[:SHOWN] if scores[row]]
    if not shown:
        return Text(_("✗ No article holds any of these terms."), BAD)
    if answer is not None and answer not in shown and scores[answer]:
        shown.append(answer)
    rows = [
        [
            note(str(ranked.index(row) + 1)),
            Text("✓" * (row == answer), GOOD, bold=True),
            Text(articles[row].title, bold=row == answer, data=True),
            Text(f"{scores[row]:z.2f}"),
            Text(bars=[(scores[row] / max(1, *scores), fill)]),
        ]
        for row in shown
    ]
    columns = [Column(anchor="end"), Column(), Column(rest=0.6), Column(anchor="end")]
    return Table([*columns, Column(rest=0.35)], rows)
