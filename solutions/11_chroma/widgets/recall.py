"""Whose memories a search returns, by where the user filter stands and how high the floor is."""

import ipywidgets

from autograder.reporting.colours import BAD, FAINT, GOOD, INK
from memorylab.embeddings import embed
from memorylab.widgets.canvas import MARGIN, PARTS, Canvas, Picture, shorten
from memorylab.widgets.controls import Live, choice, slider

SAID = {
    "maya": [
        "I like light roasts with a citrus taste.",
        "I brew with a V60 pour-over every morning.",
        "I am allergic to hazelnuts.",
        "I live in Bogor.",
        "I pay by bank transfer.",
    ],
    "dewi": [
        "I like my coffee strong and sweet.",
        "My favourite coffee is Toraja.",
        "I like coffee with condensed milk.",
        "I live in Jakarta, at Jalan Melati 12.",
    ],
    "budi": [
        "Saya tinggal di Bandung.",
        "Saya suka kopi yang pahit.",
        "Saya membayar dengan GoPay.",
    ],
}
MEMORIES = [(owner, text) for owner, texts in SAID.items() for text in texts]
QUESTIONS = [
    "Which coffee would I like?",
    "Where do I live?",
    "Who won the football last night?",
    "Is there anything I must not eat?",
    ("Di mana saya tinggal? (where do I live?)", "Di mana saya tinggal?"),
    ("Siapa yang menang sepak bola? (who won the football?)", "Siapa yang menang sepak bola?"),
]
AFTER, INSIDE, NOWHERE = "after the search", "inside the search", "nowhere"
_BARS, _SCALE = 370, 240


def unfiltered_recall(user_id: str, question: str) -> Picture:
    return Picture(draw_recall(user_id, question, NOWHERE, k=3, floor=0))


def recall_explorer(user_id: str) -> Live:
    asker = choice("Asked by", list(SAID))
    asker.value = user_id
    floor = ipywidgets.FloatSlider(0, min=0, max=0.8, step=0.05, description="Floor")
    floor.style.description_width = "initial"
    question = choice("Question", [q if isinstance(q, tuple) else (q, q) for q in QUESTIONS])
    asker.layout.width, question.layout.width = "180px", "500px"
    return Live(
        draw_recall,
        user_id=asker,
        question=question,
        user_filter=choice("User filter", [AFTER, INSIDE, NOWHERE]),
        k=slider("k", 3, 1, 6),
        floor=floor,
    )


def draw_recall(user_id: str, question: str, user_filter: str, k: int, floor: float) -> str:
    similarities = embed([text for _, text in MEMORIES]) @ embed([question])[0]
    ranked = sorted(zip(map(float, similarities), MEMORIES, strict=True), reverse=True)
    searched = [m for _, m in ranked if user_filter != INSIDE or m[0] == user_id]

    def fate(similarity: float, memory: tuple[str, str]) -> str:
        if memory not in searched:
            return "not searched"
        if memory not in searched[:k]:
            return ""
        if memory[0] != user_id and user_filter == AFTER:
            return "found, then dropped"
        if similarity < floor:
            return "below the floor"
        return "✓ recalled" if memory[0] == user_id else "✗ leaked"

    fates = [fate(*row) for row in ranked]
    own, leaked = fates.count("✓ recalled"), fates.count("✗ leaked")
    where = "no user filter" if user_filter == NOWHERE else f"the user filter {user_filter}"
    canvas = Canvas(
        f"Recalled for {user_id.title()}: {own} of their own, and {leaked} of other people's",
        f"“{question}” The nearest {k}, with {where}.",
    )
    canvas.legend(
        64, {f"{user_id.title()}'s": PARTS["recalled"], "other people's": PARTS["instructions"]}
    )
    for row, ((similarity, (owner, text)), told) in enumerate(zip(ranked, fates, strict=True)):
        y = 92 + 21 * row
        mark = {"✓": GOOD, "✗": BAD}.get(told[:1])
        colour = INK if mark else FAINT
        canvas.text(MARGIN, y, owner.title(), colour=colour, bold=owner == user_id)
        canvas.text(58, y, shorten(text, 44), colour=colour)
        width = _SCALE * max(0, similarity)
        fill = PARTS["recalled" if owner == user_id else "instructions"]
        canvas.boxes([(_BARS, y - 12, width, 15)], fill, opacity=1 if mark else 0.65)
        canvas.text(_BARS - 6, y, f"{similarity:z.2f}", colour=colour, anchor="end")
        canvas.text(708, y, told, colour=mark or FAINT, bold=bool(mark), anchor="end")
    bottom = 82 + 21 * len(ranked)
    if floor:
        x = _BARS + _SCALE * floor
        canvas.line([(x, 72), (x, bottom)], dashes="4 3", width=1.5)
        canvas.text(x, 66, f"floor {floor:.2f}", anchor="middle")
    canvas.text(_BARS, bottom + 12, "cosine similarity to the question", colour=FAINT)
    return canvas.svg(bottom + 24)
