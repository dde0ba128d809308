"""The capstone's opening: three memories, and the question that each one cannot answer."""

from dataclasses import replace

from autograder.language import N_, _
from autograder.reporting.colours import BAD, GOOD
from memorylab.arena.contest import play
from memorylab.arena.entrants import ENTRANTS
from memorylab.histories.history import History
from memorylab.widgets.blocks import Text, note
from memorylab.widgets.figure import Figure
from memorylab.widgets.picture import Picture
from memorylab.widgets.table import Column, Table

BUDGET = 300
_MEMORIES = {"truncation": N_("Window"), "summary_buffer": N_("Summary"), "fused": N_("Search")}
_ASKED = (
    "Which day did you say?",
    "When did my sister get married?",
    "What is the number of my warranty claim?",
)


def blind_spots(maya: History) -> Picture:
    by_text = {question.text: question for question in maya.questions}
    history = replace(maya, questions=[by_text[text] for text in _ASKED])

    def draw() -> Figure:
        rows = [[Text(f"“{text}”", data=True)] for text in _ASKED]
        for entrant in _MEMORIES:
            answers = play(history, ENTRANTS[entrant], BUDGET).answers
            for row, answer in zip(rows, answers, strict=True):
                mark, colour = (_("✓ yes"), GOOD) if answer.recall == 1 else (_("✗ no"), BAD)
                row.append(Text(mark, shade=(colour, 0.25)))
        columns = [Column(), *(Column(_(label), "middle") for label in _MEMORIES.values())]
        return Figure(
            _(t"Is the answer in a request of {BUDGET} tokens?"),
            Table(columns, rows),
            note(_("Each column is one of the course's memories.")),
        )

    return Picture(draw)
