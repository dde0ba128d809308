"""Turns a drawing function into a live widget."""

from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets

import memorylab
from memorylab.widgets.canvas import HIDE_STILL

_OURS = "Running the course's"
_INVITATION = " Write yours, then run this cell again."
_WHOLE_LABEL = {"description_width": "initial"}
# ipywidgets paints a black arrow, which the dark theme hides. The browser's own follows the text.
_MENU_ARROW = (
    "<style>.memorylab-live .widget-dropdown>select{appearance:auto;background-image:none}</style>"
)


def slider(label: str, value: int, low: int, high: int, step: int = 1) -> ipywidgets.IntSlider:
    return ipywidgets.IntSlider(
        value, low, high, step, description=label, style=_WHOLE_LABEL, layout={"width": "340px"}
    )


def choice(label: str, options: list[Any]) -> ipywidgets.Dropdown:
    return ipywidgets.Dropdown(options=options, description=label, style=_WHOLE_LABEL)


def text_box(label: str, text: str, rows: int = 2) -> ipywidgets.Textarea:
    return ipywidgets.Textarea(
        text,
        description=label,
        rows=rows,
        style={"description_width": "80px"},
        layout={"width": "700px"},
    )


class Live(ipywidgets.VBox):
    """Calls `draw(**settings)` for an SVG, and again whenever a setting that is a widget moves."""

    def __init__(self, draw: Callable[..., str], **settings: Any) -> None:
        self._draw, self.settings = draw, settings
        self.picture = ipywidgets.HTML()
        self.svg = ""
        controls = [
            *dict.fromkeys(s for s in settings.values() if isinstance(s, ipywidgets.Widget))
        ]
        row = ipywidgets.HBox(controls, layout={"flex_flow": "row wrap", "max_width": "720px"})
        super().__init__([row, self.picture])
        self.add_class("memorylab-live")
        for control in controls:
            control.observe(lambda _: self.redraw(), names="value")
        self.redraw()

    def redraw(self) -> None:
        values = {
            name: setting.value if isinstance(setting, ipywidgets.Widget) else setting
            for name, setting in self.settings.items()
        }
        try:
            self.svg = self._draw(**values)
            self.picture.value = self.svg + HIDE_STILL + _MENU_ARROW
        except Exception as error:  # Jupyter would hide it in its log console
            self.svg = ""
            problem = escape(f"{type(error).__name__}: {error}")
            self.picture.value = f"<p role='alert'>Nothing to draw. {problem}</p>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """A viewer that cannot run widgets shows the SVG instead."""
        bundle = super()._repr_mimebundle_(**options) | {"text/plain": "A live picture"}
        return dict(bundle, **({"image/svg+xml": self.svg} if self.svg else {}))


def yours_or_ours[Result](
    answer: Any, attempt: Callable[[Any], Result], ours: Any = None
) -> tuple[Result, str]:
    """Run `attempt` on the learner's answer, or on the course's version until theirs works.

    Also gives a caption that says whose it was. `ours` defaults to the kit's piece of that name.
    """
    name = getattr(answer, "__name__", "code")
    ours = ours or getattr(memorylab, name, None)
    if answer is ours or ours is None:
        return attempt(answer), f"{_OURS} {name}." if ours else f"Running {name}."
    try:
        return attempt(answer), f"Running your {name}."
    except NotImplementedError:
        caption = f"{_OURS} {name}.{_INVITATION}"
    except Exception as error:
        caption = f"{_OURS} {name}, as yours led to {type(error).__name__}: {error}"
    return attempt(ours), caption


def joint_caption(*captions: str) -> str:
    """For a picture made by several answers: the first that is not yet the learner's, or all."""
    return next((each for each in captions if each.startswith(_OURS)), " ".join(captions))


def brief_caption(*captions: str) -> str:
    """Every one of these, shortened to share a line."""
    return " ".join(each.removesuffix(_INVITATION) for each in captions)
