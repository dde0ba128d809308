"""The retrieval explorer and its scoreboard: keywords, meaning and both, on the help articles."""

from collections.abc import Callable, Sequence
from typing import Any

from autograder.reporting.colours import BAD, FAINT, GOOD, GRID
from memorylab.embeddings import embed
from memorylab.shop.knowledge import Article, knowledge_base, labelled_queries
from memorylab.widgets.canvas import MARGIN, PARTS, Canvas, Fill, Picture, shorten
from memorylab.widgets.controls import Live, choice, joint_caption, slider, text_box, yours_or_ours
from memorylab.words import terms
from memorylab.worked import search

Scores = Sequence[float]
Scorer = Callable[[str], Scores]

FILLS = {"Keywords": PARTS["tool use"], "Meaning": PARTS["history"], "Both": PARTS["recalled"]}
KINDS = {
    "plain": "Plain questions",
    "paraphrase": "Paraphrases",
    "exact": "Exact names and codes",
    "indonesian": "In Indonesian",
}
SHOWN = 5
LONGEST_QUESTION = 1000
FIRST_QUESTION = "Can I buy beans with QRIS?"


def shared_words(question: str, article_id: str) -> Picture:
    """A question above the article that answers it, and the words that they share."""
    article = next(article for article in knowledge_base() if article.id == article_id)
    shared = {*question.casefold().split()} & {*article.document.casefold().split()}
    canvas = Canvas(f"The question and its answer have {len(shared)} words in common")
    words = article.document.split()
    for y, label, lines, fill in (
        (40, "Maya asks", [question], PARTS["question"]),
        (84, "The article", [" ".join(words[:16]), " ".join(words[16:])], PARTS["recalled"]),
    ):
        canvas.boxes([(MARGIN, y, 10, 10 + 20 * len(lines))], fill)
        canvas.text(30, y + 20, label, colour=FAINT)
        for number, line in enumerate(lines, 1):
            canvas.text(110, y + 20 * number, line, size=13)
    return Picture(canvas.svg(146))


def search_explorer(keyword_scores: Any, cosine_similarity: Any) -> Live:
    """Both searches side by side, on a labelled question or one that the learner types."""
    articles = knowledge_base()
    scorers, caption = _scorers(articles, keyword_scores, cosine_similarity)
    rows = {article.id: row for row, article in enumerate(articles)}
    queries = sorted(labelled_queries(), key=lambda query: query.text != FIRST_QUESTION)
    answers = {query.text: rows[query.article] for query in queries}

    def draw(example: str, question: str) -> str:
        question = question.strip()[:LONGEST_QUESTION] or example
        scores = {name: score(question) for name, score in scorers.items()}
        answer = answers.get(question)
        headline = f"The best matches for “{shorten(question, 48)}”"
        if answer is not None:
            by_keywords, by_meaning = (_place(each, answer) for each in scores.values())
            headline = (
                f"The right article is {by_keywords} by keywords, and {by_meaning} by meaning"
            )
        canvas = Canvas(headline, caption)
        for column, (name, each) in enumerate(scores.items()):
            _draw_ranking(canvas, MARGIN + 356 * column, name, articles, each, answer)
        wanted = ", ".join(dict.fromkeys(terms(question))) or "none"
        canvas.text(MARGIN, 256, shorten(f"Terms of the question: {wanted}", 110), colour=FAINT)
        return canvas.svg(268)

    own = text_box("Or type", "", rows=1)
    menu = choice("Question", [(f"{q.kind}: {q.text}", q.text) for q in queries])
    menu.layout.width = "560px"
    menu.observe(lambda _: setattr(own, "value", ""), names="value")
    return Live(draw, example=menu, question=own)


def scoreboard(keyword_scores: Any, cosine_similarity: Any, fuse: Any) -> Live:
    """How often each search finds the labelled article, for each kind of question."""
    articles, queries = knowledge_base(), labelled_queries()
    scorers, caption = _scorers(articles, keyword_scores, cosine_similarity)
    scores = {name: [score(query.text) for query in queries] for name, score in scorers.items()}
    pairs = list(zip(*scores.values(), strict=True))
    scores["Both"], fused_by = yours_or_ours(
        fuse,
        lambda answer: [_per(articles, answer(list(a), list(b))) for a, b in pairs],
        search.fuse,
    )
    rows = {article.id: row for row, article in enumerate(articles)}
    ranks = {
        name: [_rank(each, rows[q.article]) for each, q in zip(lists, queries, strict=True)]
        for name, lists in scores.items()
    }

    def draw(k: int) -> str:
        totals = (f"{name.lower()} {sum(r <= k for r in each)}" for name, each in ranks.items())
        whose = joint_caption(caption, fused_by)
        canvas = Canvas(f"Found in the top {k}, of {len(queries)}: {', '.join(totals)}", whose)
        for column, (name, each) in enumerate(ranks.items()):
            x = 170 + 182 * column
            canvas.text(x, 68, name, bold=True)
            for row, kind in enumerate(KINDS):
                found = [r <= k for r, q in zip(each, queries, strict=True) if q.kind == kind]
                _draw_tally(canvas, x, 80 + 30 * row, found, FILLS[name])
        for row, label in enumerate(KINDS.values()):
            canvas.text(MARGIN, 94 + 30 * row, label)
        return canvas.svg(204)

    return Live(draw, k=slider("Articles sent", 1, 1, SHOWN))


def _scorers(articles: list[Article], keywords: Any, cosine: Any) -> tuple[dict[str, Scorer], str]:
    documents = [article.document for article in articles]
    vectors = embed(documents)

    def by_keywords(answer: Any) -> Scorer:
        return lambda question: _per(articles, answer(question, list(documents)))

    def by_meaning(answer: Any) -> Scorer:
        def score(question: str) -> Scores:
            asked = embed([question])[0]
            return _per(articles, [answer(asked.copy(), row.copy()) for row in vectors])

        return score

    def tried(scorer: Scorer) -> Scorer:
        for query in labelled_queries():  # an answer may fail only on a term that no article holds
            scorer(query.text)
        return scorer

    first, caption = yours_or_ours(keywords, lambda a: tried(by_keywords(a)), search.keyword_scores)
    second, other = yours_or_ours(cosine, lambda a: tried(by_meaning(a)), search.cosine_similarity)
    return {"Keywords": first, "Meaning": second}, joint_caption(caption, other)


def _per(articles: list[Article], scores: Any) -> Scores:
    """One number for each article, or an error that makes the widget use the course's code."""
    return [float(score) for _, score in zip(articles, scores, strict=True)]


def _rank(scores: Scores, row: int) -> int:
    """Ties count against the article, so that scoring everything 0 finds nothing."""
    return sum(score >= scores[row] for score in scores)


def _place(scores: Scores, row: int) -> str:
    return f"number {_rank(scores, row)}" if scores[row] else "not found"


def _draw_ranking(
    canvas: Canvas, x: float, name: str, articles: list[Article], scores: Scores, answer: int | None
) -> None:
    canvas.text(x, 68, name, bold=True)
    canvas.line([(x, 75), (x + 340, 75)], colour=GRID)
    ranked = sorted(range(len(scores)), key=lambda row: (-scores[row], row == answer))
    shown = [row for row in ranked[:SHOWN] if scores[row]]
    if not shown:
        canvas.text(x, 96, "✗ No article holds any of these terms.", colour=BAD)
    if answer is not None and answer not in shown and scores[answer]:
        shown.append(answer)
    full = max(1, *scores)
    for line, row in enumerate(shown):
        y = 96 + 24 * line + 8 * (line == SHOWN)
        right = row == answer
        canvas.text(x + 16, y, str(ranked.index(row) + 1), colour=FAINT, anchor="end")
        canvas.text(x + 38, y, shorten(articles[row].title, 25), bold=right)
        if right:
            canvas.text(x + 22, y, "✓", colour=GOOD, bold=True, size=14)
        width = 100 * max(0, scores[row]) / full
        canvas.boxes([(x + 204, y - 12, width, 15)], FILLS[name])
        canvas.text(x + 209 + width, y, f"{scores[row]:.2f}")


def _draw_tally(canvas: Canvas, x: float, y: float, found: list[bool], fill: Fill) -> None:
    for place, hit in enumerate(sorted(found, reverse=True)):
        box = (x + 15 * place, y, 12, 18)
        if hit:
            canvas.boxes([box], fill)
        else:
            canvas.outline(box, colour=GRID, width=1)
    canvas.text(x + 15 * len(found) + 3, y + 14, f"{sum(found)} of {len(found)}")
