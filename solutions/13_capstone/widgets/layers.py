"""A request, coloured by the layer of memory that supplied each part."""

from autograder.language import N_, _, ngettext
from autograder.reporting.colours import BAD, FAINT, GREY, INK
from memorylab.arena import attribution
from memorylab.arena.attribution import Part, Sources, tokens_by_layer, trace_request
from memorylab.messages import Message
from memorylab.widgets.blocks import Text, note
from memorylab.widgets.drawing import Drawing
from memorylab.widgets.figure import Block, Folded
from memorylab.widgets.style import NARROWEST, PARTS, Fill
from memorylab.widgets.table import Column, Table
from memorylab.words import terms

FILLS = {
    attribution.INSTRUCTIONS: PARTS["instructions"],
    attribution.DOCUMENTS: PARTS["tools"],
    attribution.RECALLED: PARTS["recalled"],
    attribution.EPISODIC: PARTS["summary"],
    attribution.WORKING: PARTS["history"],
    attribution.QUESTION: PARTS["question"],
    attribution.FRAMING: Fill(GREY),
}
LABELS = {
    attribution.INSTRUCTIONS: N_("instructions"),
    attribution.DOCUMENTS: N_("semantic: documents"),
    attribution.RECALLED: N_("semantic: recalled"),
    attribution.EPISODIC: N_("episodic"),
    attribution.WORKING: N_("working"),
    attribution.QUESTION: N_("question"),
    attribution.FRAMING: N_("framing"),
}
_LINES_A_LAYER = {attribution.RECALLED: 6, attribution.WORKING: 4, attribution.FRAMING: 0}


def layer_blocks(request: list[Message], sources: Sources, limit: int) -> list[Block]:
    """A bar of the request against its limit, each layer with a few lines, then the whole."""
    parts = trace_request(request, sources)
    sizes = tokens_by_layer(request, parts)
    total = sum(sizes.values())
    bar, scale, x = Drawing(22), (NARROWEST - 2) / max(total, limit), 1.0
    rows = []
    for layer, size in sizes.items():
        bar.boxes([(x, 1, max(size, 0) * scale, 20)], FILLS[layer])
        x += size * scale
        label = Text(_(LABELS[layer]), INK if size else FAINT, bold=True, key=FILLS[layer])
        rows.append([label, note(ngettext(t"{size:,} token", t"{size:,} tokens", size))])
        rows += [[line, Text()] for line in _sample(parts, layer)]
    bar.outline((1, 1, limit * scale, 20), colour=BAD if total > limit else INK, width=1)
    whole = [
        [Text(_(LABELS[part.layer]), bold=True), Text(part.text.strip(), data=True)]
        for part in parts
    ]
    return [
        bar,
        Table([Column(rest=1), Column(anchor="end")], rows),
        Folded(_("Read the whole request"), Table([Column(), Column()], whole)),
    ]


def _sample(parts: list[Part], layer: str) -> list[Text]:
    """As many of a layer's lines as there is room for: those most like the question."""
    lines = [
        line for p in parts if p.layer == layer for line in p.text.splitlines() if line.strip()
    ]
    most = _LINES_A_LAYER.get(layer, 2)
    if len(lines) <= most or not most:
        return [Text(line, data=True) for line in lines[:most]]
    asked = set(terms(parts[-1].text))
    likeness = sorted(range(len(lines)), key=lambda i: (len(asked & set(terms(lines[i]))), i))
    shown = sorted(likeness[-(most - 1) :])
    count = len(lines) - len(shown)
    more = ngettext(t"… and {count} more line", t"… and {count} more lines", count)
    return [*(Text(lines[i], data=True) for i in shown), note(more)]
