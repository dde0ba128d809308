"""Runs in each kernel that `memorylab start` opens, to explain the NameError after a restart."""

from typing import Any


def explain_missing_name(
    shell: Any, kind: type, error: NameError, traceback: Any, **options: Any
) -> None:
    from IPython.display import display

    from autograder.language import _
    from autograder.reporting.html import card

    name = error.name
    if "check" in shell.user_ns or not name:  # after the set-up, it may be the learner's own slip
        shell.showtraceback((kind, error, traceback), **options)
    text = _(
        t"`{name}` is not defined yet. If a cell above defines it, choose “Run All Above Selected "
        t"Cell” in the Run menu, then run this cell again."
    )
    if name:
        display(card("note.html", text))


if __name__ == "__main__":
    from IPython.core.getipython import get_ipython

    if kernel := get_ipython():
        kernel.set_custom_exc((NameError,), explain_missing_name)
