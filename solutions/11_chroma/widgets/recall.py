"""Whose memories a search returns, by where the user filter stands and how high the floor is."""

from collections.abc import Callable
from typing import Any

from autograder.language import N_, _
from autograder.reporting.colours import BAD, FAINT, GOOD, INK
from memorylab.embeddings import embed
from memorylab.vector_store import scratch_collection
from memorylab.widgets.answers import yours_or_ours
from memorylab.widgets.blocks import Text, legend, note
from memorylab.widgets.controls import Live, choice, fraction_slider, slider, text_box, typed
from memorylab.widgets.figure import Figure
from memorylab.widgets.picture import Picture
from memorylab.widgets.style import PARTS, shorten
from memorylab.widgets.table import Column, Table

Memory = tuple[str, str]  # whose it is, and its text
Ranking = list[tuple[float, Memory]]  # by similarity, the nearest first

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
QUESTIONS = {  # each with what it means, if it is in Indonesian
    "Which coffee would I like?": "",
    "Where do I live?": "",
    "Who won the football last night?": "",
    "Is there anything I must not eat?": "",
    "Di mana saya tinggal?": N_("(where do I live?)"),
    "Siapa yang menang sepak bola?": N_("(who won the football?)"),
}
AFTER, INSIDE, NOWHERE = "after", "inside", "nowhere"
_FILTERS = {  # in the menu, and under the headline
    AFTER: (N_("after the search"), N_("The nearest {k}, with the user filter after the search.")),
    INSIDE: (
        N_("inside the search"),
        N_("The nearest {k}, with the user filter inside the search."),
    ),
    NOWHERE: (N_("nowhere"), N_("The nearest {k}, with no user filter.")),
}
_FATES = {
    "recalled": (N_("✓ recalled"), GOOD),
    "leaked": (N_("✗ leaked"), BAD),
    "unsearched": (N_("not searched"), FAINT),
    "dropped": (N_("found, then dropped"), FAINT),
    "low": (N_("below the floor"), FAINT),
    "far": ("", FAINT),
}


def unfiltered_recall(user_id: str, question: str) -> Picture:
    return Picture(lambda: draw_recall(user_id, question, NOWHERE, k=3, floor=0))


def recall_explorer(user_id: str, recall: Any = None) -> Live:
    """Where the user filter may stand or, given `recall`, what that finds in a real collection."""

    def draw(
        user_id: str,
        example: str,
        question: str,
        memory: str,
        user_filter: str,
        k: int,
        floor: float,
    ) -> Figure:
        question, memory = typed(question) or example, typed(memory)
        memories = [*dict.fromkeys(MEMORIES + [(user_id, memory)] * bool(memory))]
        if recall:
            return _draw_answer(recall, memories, user_id, question, k, floor)
        return draw_recall(user_id, question, user_filter, k, floor, memories)

    asker = choice(_("Asked by"), list(SAID))
    asker.value = user_id
    own = text_box(_("Or type"), rows=1)
    menu = choice(_("Question"), [(f"{q} {_(gloss)}".strip(), q) for q, gloss in QUESTIONS.items()])
    menu.observe(lambda change: setattr(own, "value", ""), names="value")
    filters = [(_(labels[0]), place) for place, labels in _FILTERS.items()]
    return Live(
        draw,
        user_id=asker,
        example=menu,
        question=own,
        memory=text_box(_("Add a memory"), rows=1),
        user_filter=INSIDE if recall else choice(_("User filter"), filters),
        k=slider("k", 3, 1, 6),
        floor=fraction_slider(_("Floor"), 0.8, 0.05),
    )


def _ranked(memories: list[Memory], question: str) -> Ranking:
    similarities = embed([memory[1] for memory in memories]) @ embed([question])[0]
    return sorted(zip(map(float, similarities), memories, strict=True), reverse=True)


def draw_recall(
    user_id: str,
    question: str,
    user_filter: str,
    k: int,
    floor: float,
    memories: list[Memory] = MEMORIES,
) -> Figure:
    ranked = _ranked(memories, question)
    searched = [m for _similarity, m in ranked if user_filter != INSIDE or m[0] == user_id]

    def fate(similarity: float, memory: Memory) -> str:
        if memory not in searched:
            return "unsearched"
        if memory not in searched[:k]:
            return "far"
        if memory[0] != user_id and user_filter == AFTER:
            return "dropped"
        if similarity < floor:
            return "low"
        return "recalled" if memory[0] == user_id else "leaked"

    return _figure(user_id, question, _(_FILTERS[user_filter][1], k=k), ranked, fate)


def _draw_answer(
    recall: Any,
    memories: list[Memory],
    user_id: str,
    question: str,
    k: int,
    floor: float,
) -> Figure:
    texts = [memory[1] for memory in memories]
    vectors = embed(texts)

    def attempt(answer: Any) -> set[str]:
        with scratch_collection() as collection:
            owners: Any = [{"user_id": memory[0]} for memory in memories]
            collection.add([*map(str, range(len(texts)))], vectors, owners, texts)
            found = set(answer(collection, user_id, question, k, floor))
        if unknown := found - set(texts):
            raise ValueError(unknown.pop())
        return found

    found = yours_or_ours(recall, attempt, "recall")

    def fate(similarity: float, memory: Memory) -> str:
        if memory[1] not in found:
            return "low" if memory[0] == user_id and similarity < floor else "far"
        if memory[0] == user_id:
            return "recalled"
        return "far" if (user_id, memory[1]) in memories else "leaked"

    return _figure(user_id, question, "", _ranked(memories, question), fate)


def _figure(
    user_id: str, question: str, how: str, ranked: Ranking, fate: Callable[[float, Memory], str]
) -> Figure:
    fates = [fate(*row) for row in ranked]
    rows = []
    for (similarity, (owner, text)), each in zip(ranked, fates, strict=True):
        label, colour = _FATES[each]
        sent = each in ("recalled", "leaked")
        fill, ink = (
            PARTS["recalled" if owner == user_id else "instructions"],
            INK if sent else FAINT,
        )
        rows.append(
            [
                Text(owner.title(), ink, bold=owner == user_id, data=True),
                Text(shorten(text, 100), ink, data=True),
                Text(f"{similarity:z.2f}", ink, bars=[(similarity, fill)]),
                Text(_(label).replace(" ", "\N{NO-BREAK SPACE}", sent), colour, bold=sent),
            ]
        )
    name, own, leaked = user_id.title(), fates.count("recalled"), fates.count("leaked")
    columns = [Column(), Column(_("memory")), Column(_("cosine similarity")), Column()]
    return Figure(
        _(t"Recalled for {name}: {own} of their own, and {leaked} of other people's"),
        note(f"“{shorten(question, 100)}” {how}"),
        legend((_(t"{name}'s"), PARTS["recalled"]), (_("other people's"), PARTS["instructions"])),
        Table(columns, rows),
    )
