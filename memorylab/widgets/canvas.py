"""A free drawing under a headline, for a check's picture."""

from memorylab.widgets.drawing import Drawing
from memorylab.widgets.figure import Figure

WIDTH = 720


class Canvas(Drawing):
    def __init__(self, headline: str, caption: str = "") -> None:
        super().__init__(width=WIDTH)
        self._headline, self._captions = headline, [caption] if caption else []

    def svg(self, height: float) -> str:
        self.height = height
        return Figure(self._headline, self).svg(self._captions)
