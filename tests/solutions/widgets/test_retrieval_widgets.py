"""What lessons 10 to 12 tell the learner to do shows what they say it will."""

import re

from autograder.building.source import solved_notebook
from autograder.notebooks.cells import check_id
from memorylab import embed
from memorylab.widgets.data_trail import SAMPLE, data_trail
from memorylab.widgets.recall import INSIDE, draw_recall, recall_explorer
from memorylab.widgets.search import scoreboard
from memorylab.worked import long_term, privacy, search
from support.course import COURSE


def figures(svg):
    return [*map(int, re.findall(r"\b\d+\b", re.search('aria-label="(.*?)"', svg)[1]))]


def test_fusion_finds_the_most():
    board = scoreboard(search.keyword_scores, search.cosine_similarity, search.fuse)
    *_, keywords, meaning, both = figures(board.svg)
    assert both > max(keywords, meaning)


def test_the_recall_explorer_runs_the_learners_recall_on_their_own_text():
    def unfiltered(collection, user_id, query, k, floor):
        return collection.query(embed([query]), n_results=k)["documents"][0]

    assert figures(recall_explorer("maya", unfiltered).svg) == [0, 3]
    explorer = recall_explorer("maya", long_term.recall)
    for name, value in {"k": 1, "memory": "My cat is Mochi.", "question": "My cat?"}.items():
        explorer.settings[name].value = value
    assert re.search(r"My cat is Mochi((?!</tr>).)*✓\srecalled", explorer.picture.value)


def test_the_floor_that_leaves_only_her_city_loses_her_allergy():
    def recalled(user_id, question, floor):
        return figures(draw_recall(user_id, question, INSIDE, 3, floor).svg())[0]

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
    assert "wrongly erased" not in trail.svg

    trail.settings["forget"].value = False
    trail.settings["text"].value = 'I live at "Melati" 12.'
    trail.settings["secret"].value = '"Melati" 12'
    assert figures(trail.svg) == [7, 0]


def test_lesson_11s_cells_can_be_run_again(capsys):
    cells = solved_notebook(COURSE.lesson("11")).cells
    code = [c.source for c in cells[:-1] if c.cell_type == "code" and not check_id(c)]
    namespace = {"__name__": __name__}

    def printed(sources):
        for source in sources:
            exec(source, namespace)
        return capsys.readouterr().out.splitlines()[-1]

    first = printed(code)
    opening = next(place for place, source in enumerate(code) if "def open_memories" in source)
    assert printed(code[opening + 1 :]) == first
    namespace["client"].close()
