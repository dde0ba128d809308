"""Lesson 10's hybrid search, kept up to date as passages arrive, so that a query is quick.

Keywords, meaning and dates pick some candidates. The signals of `ranking` then put them in order.
"""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from memorylab.embeddings import Embedding
from memorylab.errors import BadInput
from memorylab.layers import ranking
from memorylab.layers.dates import Period, periods_named
from memorylab.layers.embedders import Embedder, EmbedTexts, find_embedder
from memorylab.layers.passages import Passage, speaker_name, spoken_pieces
from memorylab.layers.ranking import WEIGHTS, Scores, Signals, z_scores
from memorylab.word_vectors import Vector
from memorylab.words import STOP_WORDS, WORD, Stem, stemmer_for, terms

RELEVANCE_FLOOR = 0.2  # the cosine below which a passage needs a keyword to count as a match
SHORTLIST = 300  # the best by keywords and meaning; their neighbours are candidates too
REACH = 2  # how far away a neighbour may be
MAX_QUESTION_WORDS = 32  # the rarest ones are matched

Lend = Callable[[list[float]], ArrayLike]
Rows = NDArray[np.int64]


class PassageIndex:
    """Some documents, then one user's passages in the order in which they were said."""

    def __init__(
        self,
        documents: Iterable[str] = (),
        embedder: str | EmbedTexts | Embedder = "english",
        stem: Stem | None = None,
    ) -> None:
        if isinstance(documents, str):
            raise BadInput("`documents` is a list of texts. For one text, write [text].")
        self._embed = find_embedder(embedder).embed
        self.stem = stem or stemmer_for("english")
        # Each of these has a row for each passage. The table of vectors has spare rows too.
        self.passages: list[Passage] = []
        self._vectors = np.zeros((0, 0), dtype=np.float32)
        self._signs: list[bytes] = []
        self._days, self._conversations = array("q"), array("q")
        self._new_words = array("q")
        self.rows_with: dict[str, array[int]] = defaultdict(partial(array, "q"))

        pieces = spoken_pieces({"role": "document", "content": text} for text in documents)
        passages = [Passage((0, i), "", *piece) for i, piece in enumerate(pieces)]
        embeddings = self._embed([passage.text for passage in passages])
        self.add(passages, np.array([e.vector for e in embeddings]), [e.signs for e in embeddings])
        self._first_spoken = len(passages)

    def add(self, passages: list[Passage], vectors: Vector, signs: Sequence[bytes] = ()) -> None:
        """Without `signs`, a word of these passages matches only itself."""
        if not passages:
            return
        start, end = len(self.passages), len(self.passages) + len(passages)
        if end > len(self._vectors):
            table = np.zeros((2 * end, vectors.shape[1]), dtype=np.float32)
            if start:
                table[:start] = self._vectors[:start]
            self._vectors = table
        self._vectors[start:end] = vectors
        self._signs += signs or [b""] * len(passages)
        for row, passage in enumerate(passages, start):
            known = len(self.rows_with)
            for word in set(terms(passage.text, self.stem)):
                self.rows_with[word].append(row)
            self._new_words.append(len(self.rows_with) - known)
            self._days.append(date.fromisoformat(passage.day).toordinal() if passage.day else 0)
            continues = row and _continues(self.passages[-1], passage)
            self._conversations.append(self._conversations[-1] if continues else row)
            self.passages.append(passage)

    def search(
        self,
        question: str,
        lend: Lend = list,
        today: date | None = None,
        weights: Mapping[str, float] = WEIGHTS,
        shortlist: int = SHORTLIST,
    ) -> list[Passage]:
        """The candidates, best first. `lend` spreads scores along the conversation."""
        candidates, signals = self.signals(question, lend, today, shortlist)
        if not candidates:
            return []
        order = np.argsort(ranking.total(signals, weights), kind="stable")[::-1]  # newest of equals
        return [candidates[place] for place in order.tolist()]

    def signals(
        self,
        question: str,
        lend: Lend = list,
        today: date | None = None,
        shortlist: int = SHORTLIST,
    ) -> tuple[list[Passage], Signals]:
        """The candidates in the order in which they were added, and the evidence for each.

        There are none if nothing is related to the question.
        """
        if not self.passages:
            return [], {}
        (asked,) = self._embed([question])
        # Unlike `@`, this starts no threads, which stall when the machine is busy.
        cosines = np.einsum("ij,j->i", self._vectors[: len(self.passages)], asked.vector)
        keywords = self._keyword_scores(question)
        dates = self._date_scores(question, today or date.today())
        if cosines.max() <= RELEVANCE_FLOOR and not keywords.any() and not dates.any():
            return [], {}
        rows = _with_neighbours(z_scores(cosines) + z_scores(keywords) + 2 * dates, shortlist)
        candidates = [self.passages[row] for row in rows.tolist()]
        conversations = np.array(self._conversations)[rows]

        matches, rarity = self._word_matches(question, asked, rows)
        meaning, words = z_scores(cosines[rows].astype(float)), z_scores(matches @ rarity)
        own = (meaning + words) / 2
        lent = np.zeros(len(rows))
        if (spoken := rows >= self._first_spoken).any():  # documents have no neighbours
            lent[spoken] = np.asarray(lend(own[spoken].tolist())) - own[spoken]
        named = {
            name for name in {speaker_name(p.text) for p in candidates} if _names(question, name)
        }
        asks = np.array([p.text.rstrip().endswith("?") for p in candidates]) & spoken
        return candidates, {
            "meaning": meaning,
            "words": words,
            "words nearby": z_scores(ranking.best_nearby(matches, conversations, REACH) @ rarity),
            "words in the conversation": z_scores(
                ranking.best_by_group(matches, conversations) @ rarity
            ),
            "neighbours": lent,
            "speaker": np.array([speaker_name(p.text) in named for p in candidates], dtype=float),
            "date": dates[rows],
            "new words": np.log1p(np.array(self._new_words)[rows]),
            "opening": ((conversations == rows) & spoken).astype(float),
            "answer": np.append(False, asks[:-1]).astype(float) - asks,
            "length": np.log([len(p.text) + 20 for p in candidates]),  # a quote has a frame too
        }

    def _rarity(self, term: str) -> float:
        return math.log((len(self.passages) + 1) / max(1, len(self.rows_with.get(term, ()))))

    def _keyword_scores(self, question: str) -> Scores:
        scores = np.zeros(len(self.passages))
        for term in sorted(set(terms(question, self.stem)) & self.rows_with.keys()):
            scores[np.array(self.rows_with[term])] += self._rarity(term)
        return scores

    def _date_scores(self, question: str, today: date) -> Scores:
        days = np.array(self._days)

        def within(period: Period, days_after: int = 7) -> Scores:
            first, last = (day.toordinal() for day in period)
            return ((days >= first) & (days <= last + days_after)).astype(float)

        scores = np.zeros(len(days))
        for period in set(periods_named(question, today, lambda p: bool(within(p).any()))):
            scores = np.maximum(scores, within(period) + within(period, days_after=0))
        return scores

    def _word_matches(self, question: str, asked: Embedding, rows: Rows) -> tuple[Scores, Scores]:
        """How well each row matches each word of the question, and how rare those words are."""
        words = asked.words or [w for w in WORD.findall(question.casefold()) if w not in STOP_WORDS]
        stems = [self.stem(word) for word in words]
        rarity = np.array([self._rarity(term) for term in stems])
        kept = np.argsort(-rarity, kind="stable")[:MAX_QUESTION_WORDS].tolist()
        width = len(asked.signs) // max(1, len(words))
        signs = b"".join(asked.signs[place * width : (place + 1) * width] for place in kept)
        matches = ranking.closest_words(signs, len(kept), [self._signs[r] for r in rows.tolist()])
        for column, place in enumerate(kept):
            matches[np.isin(rows, np.array(self.rows_with.get(stems[place], ()))), column] = 1
        return matches, rarity[kept]


def _continues(before: Passage, passage: Passage) -> bool:
    """A conversation ends with its summary or its day. Each document stands alone."""
    follows_summary = before.speaker == "summary" != passage.speaker
    return bool(passage.day) and passage.day == before.day and not follows_summary


def _names(question: str, name: str) -> bool:
    return bool(name and re.search(rf"\b{re.escape(name)}\b", question, re.IGNORECASE))


def _with_neighbours(scores: Scores, count: int) -> Rows:
    # A cut through equal scores keeps the newest.
    cut = np.partition(scores, -count)[-count] if len(scores) > count else scores.min()
    best = np.concatenate([np.flatnonzero(scores == cut), np.flatnonzero(scores > cut)])[-count:]
    around = np.unique(best[:, None] + np.arange(-REACH, REACH + 1))
    return around[(around >= 0) & (around < len(scores))]
