"""The course's earlier pieces that are not memories yet, each given `add` and `context`."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

import numpy as np

from memorylab.course_versions import course_version
from memorylab.embeddings import embed
from memorylab.messages import Message, Turn, system, text_of, user
from memorylab.tokens import count_tokens, message_tokens
from memorylab.vector_store import scratch_collection
from memorylab.word_vectors import Vector

Scorer = Callable[[str, list[str], Vector], Sequence[float]]  # (question, texts, their vectors)


def by_keywords(question: str, texts: list[str], vectors: Vector) -> Sequence[float]:
    return list(course_version("keyword_scores")(question, texts))


def by_meaning(question: str, texts: list[str], vectors: Vector) -> Sequence[float]:
    return list(vectors @ embed([question])[0])


def by_both(question: str, texts: list[str], vectors: Vector) -> Sequence[float]:
    scores = (list(score(question, texts, vectors)) for score in (by_keywords, by_meaning))
    return list(course_version("fuse")(*scores))


class SearchMemory:
    """Lesson 10: the whole budget goes on the best-scoring messages."""

    def __init__(self, system_prompt: str, budget: int, score: Scorer) -> None:
        self.system_prompt, self.budget, self.score = system_prompt, budget, score
        self.messages: list[Message] = []
        self.vectors = embed([])

    def add(self, turn: Turn) -> None:
        # As plain text, because a tool's result cannot be sent without its call.
        self.messages += [
            {"role": "user" if m["role"] == "user" else "assistant", "content": text_of(m)}
            for m in turn
        ]

    def context(self, question: str) -> list[Message]:
        texts = [text_of(message) for message in self.messages]
        if unseen := texts[len(self.vectors) :]:
            self.vectors = np.concatenate([self.vectors, embed(unseen)])
        scores = self.score(question, texts, self.vectors)
        ranking = [self.messages[i] for i in np.argsort(scores, kind="stable")[::-1]]
        chosen = set(map(id, _top_that_fits(ranking, self.system_prompt, question, self.budget)))
        found = [message for message in self.messages if id(message) in chosen]
        return [system(self.system_prompt), *found, user(question)]


class ChromaMemory:
    """Lesson 11: what the user said, in Chroma, recalled above a relevance floor."""

    MOST_FACTS = 50

    def __init__(self, system_prompt: str, budget: int) -> None:
        memory_class = course_version("LongTermMemory")
        self.system_prompt, self.budget = system_prompt, budget
        self._open = ExitStack()
        self.facts = memory_class(self._open.enter_context(scratch_collection()))

    def add(self, turn: Turn) -> None:
        if turn[0]["role"] == "user" and text_of(turn[0]):
            self.facts.remember("customer", text_of(turn[0]))

    def context(self, question: str) -> list[Message]:
        facts = self.facts.recall("customer", question, self.MOST_FACTS)
        found = _top_that_fits(list(map(user, facts)), self.system_prompt, question, self.budget)
        return [system(self.system_prompt), *found, user(question)]

    def close(self) -> None:
        self._open.close()


def _top_that_fits(
    ranking: list[Message], prompt: str, question: str, budget: int
) -> list[Message]:
    room = budget - count_tokens([system(prompt), user(question)])
    chosen = []
    for message in ranking:
        if (size := message_tokens(message)) <= room:
            chosen.append(message)
            room -= size
    return chosen
