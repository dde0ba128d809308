"""What lessons 10 to 12 tell the learner to do shows what they say it will."""

import re

from memorylab.widgets.data_trail import SAMPLE, data_trail
from memorylab.widgets.recall import INSIDE, draw_recall
from memorylab.widgets.search import scoreboard
from memorylab.words import terms
from memorylab.worked import privacy, search


def figures(svg):
    return [*map(int, re.findall(r"\b\d+\b", re.search('aria-label="(.*?)"', svg)[1]))]


def test_fusion_finds_the_most_even_if_the_learners_keywords_fail_on_an_unknown_term():
    def keyword_scores(query, documents):
        held = {term for document in documents for term in terms(document)}
        if not held.issuperset(terms(query)):
            raise ZeroDivisionError
        return search.keyword_scores(query, documents)

    board = scoreboard(keyword_scores, search.cosine_similarity, search.fuse)
    *_, keywords, meaning, both = figures(board.svg)
    assert both > max(keywords, meaning)
    assert "ZeroDivisionError" in board.svg


def test_the_floor_that_leaves_only_her_city_loses_her_allergy():
    def recalled(user_id, question, floor):
        return figures(draw_recall(user_id, question, INSIDE, 3, floor))[0]

    assert [recalled("maya", "Where do I live?", floor) for floor in (0.25, 0.3)] == [2, 1]
    assert recalled("maya", "Is there anything I must not eat?", 0.3) == 0
    assert recalled("budi", "Siapa yang menang sepak bola?", 0.3) == 3


def test_redaction_errs_both_ways():
    assert "parcel 8820 4471 9035 6613" in privacy.redact(SAMPLE)
    assert "parcel [CARD]" in privacy.redact(SAMPLE.replace("6613", "6612"))
    assert "[CARD]" not in privacy.redact("41 11 11 11 11 11 11 11")
    assert privacy.redact("4111 1111 1111 1111 2027") == "[CARD]"


def test_forgetting_leaves_the_log_and_redacting_leaves_nothing():
    trail = data_trail(privacy.redact_message, privacy.forget_user)
    trail.settings["forget"].value = True
    assert figures(trail.svg) == [2, 5]
    trail.settings["redact"].value = True
    assert figures(trail.svg) == [0, 0]
    assert "never asked" not in trail.svg
