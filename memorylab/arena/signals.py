"""Measures the ranking's signals once for each question of some histories."""

from datetime import date

import numpy as np

from memorylab.errors import BadInput
from memorylab.histories.examples import Examples
from memorylab.histories.history import History
from memorylab.layers.embedders import find_embedder
from memorylab.layers.index import PassageIndex
from memorylab.layers.passages import Passage, spoken_pieces
from memorylab.layers.ranking import WEIGHTS
from memorylab.layers.steps import lend_to_neighbours, quote_passages
from memorylab.messages import flatten
from memorylab.tokens import text_tokens

FEWEST_QUESTIONS = 4  # two for each half


def measure_signals(histories: list[History], room: int = 100) -> Examples:
    """Every question that has evidence, with the candidates that the index finds for it."""
    found = []
    for history in histories:
        index, today = _index_of(history), max(history.dates, default=None)
        for question in history.questions:
            if question.evidence:
                found.append((question, *index.signals(question.text, lend_to_neighbours, today)))
    if len(found) < FEWEST_QUESTIONS:
        raise BadInput(f"Measuring needs {FEWEST_QUESTIONS} questions, and there are {len(found)}.")

    shape = len(found), max(1, *(len(candidates) for _, candidates, _ in found))
    signals, tokens = np.zeros((*shape, len(WEIGHTS))), np.zeros(shape)
    evidence = np.zeros((*shape, max(len(question.evidence) for question, _, _ in found)))
    for row, (question, candidates, measured) in enumerate(found):
        if count := len(candidates):
            phrases = question.evidence
            signals[row, :count] = np.transpose([measured[name] for name in WEIGHTS])
            tokens[row, :count] = [
                text_tokens(quote_passages([passage._replace(day="")])) for passage in candidates
            ]
            evidence[row, :count, : len(phrases)] = [
                [(phrase in passage.text) / len(phrases) for phrase in phrases]
                for passage in candidates
            ]
    return Examples(tuple(WEIGHTS), signals, tokens, evidence, room)


def _index_of(history: History) -> PassageIndex:
    index, embedder = PassageIndex(), find_embedder("english")
    # The index tells conversations apart by their days, so undated ones each get an ancient day.
    days = history.dates or [date.fromordinal(n + 1) for n in range(len(history.sessions))]
    for number, (day, session) in enumerate(zip(days, history.sessions, strict=True), start=1):
        pieces = enumerate(spoken_pieces(flatten(session)))
        passages = [Passage((number, place), day.isoformat(), *piece) for place, piece in pieces]
        embedded = embedder.embed([passage.text for passage in passages])
        index.add(passages, np.array([e.vector for e in embedded]), [e.signs for e in embedded])
    return index
