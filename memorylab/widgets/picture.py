"""A figure as a cell's result, with whose code it shows; or the reason why there is none."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from autograder.language import _
from autograder.mode import mode
from memorylab.errors import BadInput, Unavailable
from memorylab.widgets.answers import AnswerFailed, AnswerStopped, Credits, current_credits
from memorylab.widgets.figure import Figure
from memorylab.widgets.style import as_text


@cache
def stylesheet() -> str:
    return f"<style>{Path(__file__).with_suffix('.css').read_text(encoding='utf-8')}</style>"


def notice(sentence: str, role: str = "status") -> str:
    prose = re.sub("`([^`]+)`", r"<code>\1</code>", as_text(sentence))
    return f'<p class="notice" role="{role}">{prose}</p>'


def framed(html: str, kind: str = "") -> str:
    # Without mathjax_ignore, two dollar signs become a formula.
    return f'<div class="memorylab mathjax_ignore {kind}">{html}</div>'


class Picture:
    def __init__(self, draw: Callable[[], Figure], credits: Credits | None = None) -> None:
        self.credits = credits or Credits()
        self.figure: Figure | None = None
        self.stopped = False
        try:
            with current_credits.set(self.credits):
                self.figure = draw()
            problem = self.figure.problem and notice(self.figure.problem, "alert")
            shown = problem + self.figure.html(self.credits.captions())
            self.html = framed(shown, "memorylab-picture")
        except AnswerFailed as failure:
            self.stopped = isinstance(failure, AnswerStopped)
            self.html = framed(notice(str(failure), "alert"), "memorylab-picture")
        except KeyboardInterrupt:
            self.stopped = True
            self.html = framed(notice(_("You stopped this picture. Run the cell to try again.")))
        except (Unavailable, BadInput) as reason:  # the still stays in view
            self.html = framed(notice(str(reason)))
        except Exception as error:  # from a callback, Jupyter would hide it in its log console
            problem = f"{type(error).__name__}: {error}"
            self.html = framed(notice(_(t"There is nothing to draw. {problem}"), "alert"))

    @property
    def svg(self) -> str:
        return self.figure.svg(self.credits.captions()) if self.figure else ""

    def bundle(self, html: str, *, has_controls: bool = False) -> dict[str, str]:
        """The SVG is for a viewer that shows no HTML, and for the lesson's still."""
        bundle = {"text/html": stylesheet() + html, "text/plain": _("A picture")}
        if self.figure:
            captions = self.credits.captions()
            if mode.drawing_stills:
                captions = [_("A still picture, drawn with the course's code.")]
                captions += [_("Run the cell above to try it yourself.")] * has_controls
            bundle["image/svg+xml"] = self.figure.svg(captions)
        return bundle

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        return self.bundle(self.html)
