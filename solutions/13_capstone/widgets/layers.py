"""A request, coloured by the layer of memory that supplied each part."""

from autograder.reporting.colours import BAD, FAINT, GREY, INK
from memorylab.arena import attribution
from memorylab.arena.attribution import Part, Sources, tokens_by_layer, trace_request
from memorylab.messages import Message
from memorylab.widgets.canvas import MARGIN, PARTS, WIDTH, Canvas, Fill, shorten
from memorylab.words import terms

FILLS = {
    attribution.INSTRUCTIONS: PARTS["instructions"],
    attribution.DOCUMENTS: PARTS["tool use"],
    attribution.RECALLED: PARTS["recalled"],
    attribution.EPISODIC: PARTS["summary"],
    attribution.WORKING: PARTS["history"],
    attribution.QUESTION: PARTS["question"],
    attribution.FRAMING: Fill(GREY),
}
_ROW = 18
_LINES_A_LAYER = {attribution.RECALLED: 6, attribution.WORKING: 4, attribution.FRAMING: 0}
HEIGHT = 505


def draw_layers(
    canvas: Canvas, left: float, request: list[Message], sources: Sources, limit: int
) -> list[Part]:
    """A bar of the request against its limit, then each layer with its first lines."""
    parts = trace_request(request, sources)
    sizes = tokens_by_layer(request, parts)
    total, width = sum(sizes.values()), WIDTH - MARGIN - left
    scale, x = width / max(total, limit), left
    for layer, size in sizes.items():
        canvas.boxes([(x, 58, max(size, 0) * scale, 20)], FILLS[layer])
        x += size * scale
    canvas.outline((left, 58, limit * scale, 20), colour=BAD if total > limit else INK, width=1)

    y = 86
    for layer, size in sizes.items():
        y += _ROW
        canvas.boxes([(left, y - 11, 18, 13)], FILLS[layer], opacity=1 if size else 0.3)
        canvas.text(left + 26, y, layer, bold=True, colour=INK if size else FAINT)
        canvas.text(WIDTH - MARGIN, y, f"{size:,} tokens", anchor="end", colour=FAINT)
        for line in _sample(parts, layer):
            y += _ROW - 3
            canvas.text(left + 26, y, shorten(line, int((width - 26) / 6)), size=11.5)
        y += 3
    return parts


def _sample(parts: list[Part], layer: str) -> list[str]:
    """As many of a layer's lines as there is room for: those most like the question."""
    lines = [
        line for p in parts if p.layer == layer for line in p.text.splitlines() if line.strip()
    ]
    most = _LINES_A_LAYER.get(layer, 2)
    if len(lines) <= most or not most:
        return lines[:most]
    asked = set(terms(parts[-1].text))
    likeness = sorted(range(len(lines)), key=lambda i: (len(asked & set(terms(lines[i]))), i))
    shown = sorted(likeness[-(most - 1) :])
    return [*(lines[i] for i in shown), f"… and {len(lines) - len(shown)} more lines"]
