import pytest

from memorylab import assistant, user
from memorylab.arena.signals import measure_signals
from memorylab.embeddings import practice_vectors
from memorylab.errors import BadInput
from memorylab.histories.history import History, Question
from memorylab.layers.ranking import WEIGHTS

SESSIONS = [
    [[user(text), assistant("Noted.")]] for text in ("My locker is K-17.", "I ride a Vespa.")
]
QUESTIONS = [
    Question("Which locker is mine?", ("K-17",)),
    Question("What do I ride?", ("Vespa",)),
    Question("Which locker?", ("K-17", "Vespa")),
    Question("Which locker?", ()),
    Question("Which locker?", ("never said",)),
]


def measured(questions, room):
    with practice_vectors():
        return measure_signals([History("ana", SESSIONS, questions)], room)


def test_recall_is_the_share_of_the_evidence_that_fits_the_room():
    one_passage = measured(QUESTIONS, room=10)
    assert one_passage.recalls({"words": 1}) == [1, 1, 0.5, 0]
    assert one_passage[1::2].recall({"words": 1}) == 0.5
    assert one_passage[[0]].recalls({"words": -1}) == [0]
    assert measured(QUESTIONS, room=100).recalls(WEIGHTS) == [1, 1, 1, 0]


def test_too_few_questions_and_unknown_signals_are_refused():
    with pytest.raises(BadInput, match="there are 2"):
        measured(QUESTIONS[:2], room=10)
    with pytest.raises(BadInput, match="no signal 'word'"):
        measured(QUESTIONS, room=10).recall({"word": 1})
