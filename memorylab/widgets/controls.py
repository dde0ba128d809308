"""Turns a drawing function into a live widget."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import Any
from weakref import WeakSet

import ipywidgets
from IPython.core.getipython import get_ipython
from IPython.display import display

from autograder.language import _
from memorylab.widgets.answers import Credits
from memorylab.widgets.figure import Figure
from memorylab.widgets.picture import Picture, framed, notice

LONGEST_TEXT = 2000
_WHOLE_LABEL = {"description_width": "initial"}


def _sized(label: str, width: str) -> dict[str, Any]:
    layout = {"width": width, "max_width": "calc(100% - 4px)"}
    return {"description": label, "style": _WHOLE_LABEL, "layout": layout}


def slider(label: str, value: int, low: int, high: int, step: int = 1) -> ipywidgets.IntSlider:
    return ipywidgets.IntSlider(value, low, high, step, **_sized(label, "340px"))


def fraction_slider(label: str, high: float, step: float) -> ipywidgets.FloatSlider:
    return ipywidgets.FloatSlider(0, min=0, max=high, step=step, **_sized(label, "340px"))


def date_slider(label: str, value: date, first: date, last: date) -> ipywidgets.SelectionSlider:
    days = [first + timedelta(days) for days in range((last - first).days + 1)]
    options = [(day.isoformat(), day) for day in days]
    return ipywidgets.SelectionSlider(options=options, value=value, **_sized(label, "420px"))


def choice(label: str, options: list[Any]) -> ipywidgets.Dropdown:
    """Each option is a value, or a pair of a label and a value."""
    return ipywidgets.Dropdown(options=options, **_sized(label, "auto"))


def tick_box(label: str) -> ipywidgets.Checkbox:
    return ipywidgets.Checkbox(indent=False, **_sized(label, "auto"))


def text_box(label: str, text: str = "", rows: int = 2, example: str = "") -> ipywidgets.Textarea:
    return ipywidgets.Textarea(text, rows=rows, placeholder=example, **_sized(label, "100%"))


def typed(text: str) -> str:
    """What a text box holds, cut to a length that is quick to draw."""
    return text.strip()[:LONGEST_TEXT]


class Live(ipywidgets.VBox):
    """Calls `draw(**settings)`, and again whenever a setting that is a widget moves."""

    def __init__(self, draw: Callable[..., Figure], **settings: Any) -> None:
        self._draw, self.settings, self._credits = draw, settings, Credits()
        self.picture, self._out_of_date = ipywidgets.HTML(), ipywidgets.HTML()
        controls = [
            *dict.fromkeys(s for s in settings.values() if isinstance(s, ipywidgets.Widget))
        ]
        self.controls = ipywidgets.HBox(controls, layout={"flex_flow": "row wrap"})
        self.controls.add_class("memorylab-controls")
        super().__init__(
            [self.controls, self._out_of_date, self.picture], layout={"max_width": "724px"}
        )
        self.add_class("memorylab-live")
        for control in controls:
            control.observe(lambda change: self.redraw(), names="value")
        self.redraw()
        _shown.add(self)

    @property
    def svg(self) -> str:
        return self._drawn.svg

    def redraw(self) -> None:
        values = {
            name: setting.value if isinstance(setting, ipywidgets.Widget) else setting
            for name, setting in self.settings.items()
        }
        self._drawn = Picture(lambda: self._draw(**values), self._credits)
        self.picture.value = framed(_how_to_revive(), "memorylab-disconnected") + self._drawn.html
        self.disable_if_stopped()

    def disable_if_stopped(self) -> None:
        if self._drawn.stopped:
            for control in self.controls.children:
                control.disabled = True

    def say_if_out_of_date(self) -> None:
        if names := ", ".join(self._credits.changed()):
            sentence = _(
                t"This picture is out of date: you ran `{names}` again after it was drawn. "
                t"Run this cell again."
            )
            self._out_of_date.value = framed(notice(sentence))

    def _ipython_display_(self) -> None:
        """The widget, and a copy that is saved with the notebook and shown once the widget is gone."""
        display(self._repr_mimebundle_() | {"text/plain": _("A live picture")}, raw=True)
        saved = framed(_how_to_revive() + self._drawn.html, "memorylab-saved")
        display(self._drawn.bundle(saved, has_controls=True), raw=True)


def _how_to_revive() -> str:
    return notice(
        _(
            "This picture is from an earlier run, and may be out of date. To use its controls, "
            "select this cell and choose Run > Run All Above Selected Cell. Then run this cell."
        )
    )


_shown: WeakSet[Live] = WeakSet()


def _after_each_cell(result: object) -> None:
    for widget in list(_shown):
        widget.say_if_out_of_date()


if shell := get_ipython():
    shell.events.register("post_run_cell", _after_each_cell)
