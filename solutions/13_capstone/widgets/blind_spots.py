"""The capstone's opening: three memories, and the question that each one cannot answer."""

from dataclasses import replace

from autograder.reporting.colours import BAD, GOOD, GRID
from memorylab.arena.contest import play
from memorylab.arena.entrants import ENTRANTS
from memorylab.histories.history import History
from memorylab.widgets.canvas import MARGIN, WIDTH, Canvas, Picture

BUDGET = 300
_MEMORIES = {"Window": "04 Truncation", "Summary": "06 Summary buffer", "Search": "10 Both, fused"}
_ASKED = (
    "Which day did you say?",
    "When did my sister get married?",
    "What is the number of my warranty claim?",
)


def blind_spots(maya: History) -> Picture:
    by_text = {question.text: question for question in maya.questions}
    history = replace(maya, questions=[by_text[text] for text in _ASKED])
    canvas = Canvas(f"Is the answer in a request of {BUDGET} tokens?")
    for row, question in enumerate(history.questions):
        y = 78 + 30 * row
        canvas.line([(MARGIN, y - 20), (WIDTH - MARGIN, y - 20)], colour=GRID)
        canvas.text(MARGIN, y, f"“{question.text}”", size=13)
    for column, (title, entrant) in enumerate(_MEMORIES.items()):
        x = 400 + 120 * column
        canvas.text(x, 50, title, bold=True, size=13, anchor="middle")
        for row, answer in enumerate(play(history, ENTRANTS[entrant], BUDGET).answers):
            mark, colour = ("✓ yes", GOOD) if answer.recall == 1 else ("✗ no", BAD)
            canvas.text(x, 78 + 30 * row, mark, colour=colour, bold=True, size=13, anchor="middle")
    return Picture(canvas.svg(154))
