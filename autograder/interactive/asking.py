"""`question`: shows a question with other numbers than the lesson prints."""

from IPython.display import Markdown, display

from autograder.errors import BadInput
from autograder.interactive.calling import find_exercise, without_tracebacks
from autograder.language import _
from autograder.mode import mode
from autograder.reporting.html import card


def practice_variant(number: int) -> str:
    return f"practice:{number}"


def question(question_id: str, *, variant: int | None = None) -> None:
    """Show a question with your own numbers. To practise with others, give any `variant` number."""
    if mode.replaying or mode.nbgrader:
        return
    with without_tracebacks():
        _show(question_id, variant)


def _show(question_id: str, variant: int | None) -> None:
    asked = find_exercise(question_id)[0].questions.get(question_id)
    if asked is None:
        raise BadInput(_(t"`{question_id}` is an exercise, not a question."))
    if variant is not None:
        display(Markdown(asked.wording(**asked.numbers(practice_variant(variant)))))
        call = f'check("{question_id}", variant={variant}, answer=...)'
        display(card("note.html", _(t"To check this one, put your answer in `{call}`.")))
    elif mode.variant is None or mode.variant.endswith(":"):
        text = _("First type your id or email in the `own_numbers` cell above, and run that cell.")
        display(card("note.html", text))
    else:
        display(Markdown(asked.wording(**asked.numbers(mode.variant))))
