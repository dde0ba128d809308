"""A checkout that guesses from the transcript, beside one that keeps a validated state."""

from collections.abc import Callable
from typing import Any

from pydantic import ValidationError

from autograder.reporting.colours import BAD, FAINT, GOOD, GRID, INK
from memorylab.shop.checkout import CHECKOUT
from memorylab.widgets.canvas import MARGIN, WIDTH, Canvas, shorten
from memorylab.widgets.controls import Live, slider, yours_or_ours
from memorylab.worked.state import CheckoutState

Belief = tuple[str, dict[str, int]]  # the step, and the bags of each kind
Guess = Callable[[list[str]], Belief]

_LINE = 19


def follow(model: Any) -> list[tuple[Belief, str]]:
    """After each turn: what the state holds, and why the proposal was refused, if it was."""
    state, outcomes = model().model_dump(), []
    for turn in CHECKOUT:
        refusal = ""
        try:
            state = model.model_validate(state | turn.proposal).model_dump()
        except ValidationError as error:
            refusal = error.errors()[0]["msg"].removeprefix("Value error, ")
        cart = {item["sku"]: item["quantity"] for item in state["cart"]}
        outcomes.append(((state["step"], cart), refusal))
    return outcomes


def draw_wizards(guess: Guess, model: Any, turn: int) -> str:
    outcomes, caption = yours_or_ours(model, follow, CheckoutState)
    said = [checkout_turn.said for checkout_turn in CHECKOUT[:turn]]
    truth, _ = follow(CheckoutState)[turn - 1]
    held, refusal = outcomes[turn - 1]
    beliefs = {"Guessing from the text": guess(said), "Reading the state": held}
    verdicts = ["right" if belief == truth else "wrong" for belief in beliefs.values()]
    canvas = Canvas(
        "After turn {}, the guess is {} and the state is {}".format(turn, *verdicts), caption
    )
    for number, checkout_turn in enumerate(CHECKOUT, 1):
        colour, y = INK if number <= turn else FAINT, 48 + number * _LINE
        canvas.text(MARGIN, y, "▶" if number == turn else "")
        canvas.text(MARGIN + 16, y, f"Turn {number}", colour=colour)
        canvas.text(MARGIN + 70, y, checkout_turn.said, colour=colour, bold=number == turn)

    top, width = 62 + len(CHECKOUT) * _LINE, WIDTH / 2 - MARGIN - 6
    for left, (title, belief) in zip((MARGIN, WIDTH / 2 + 6), beliefs.items(), strict=True):
        canvas.outline((left, top, width, 98), colour=GRID)
        canvas.text(left + 10, top + 21, title, bold=True, size=13)
        step, cart = belief
        bags = ", ".join(f"{count} {beans}" for beans, count in cart.items()) or "empty"
        for line, text in enumerate((f"step: {step}", f"cart: {bags}")):
            mark, colour = ("✓", GOOD) if belief[line] == truth[line] else ("✗", BAD)
            canvas.text(left + 10, top + 44 + line * _LINE, mark, colour=colour, bold=True, size=14)
            canvas.text(left + 28, top + 44 + line * _LINE, shorten(text, 42), mono=True)
    if refusal:
        canvas.text(WIDTH / 2 + 16, top + 86, shorten(f"Change refused: {refusal}", 60), size=11)
    return canvas.svg(top + 108)


def checkout_wizard(guess: Guess, model: Any = CheckoutState) -> Live:
    return Live(
        lambda turn: draw_wizards(guess, model, turn), turn=slider("Turn", 4, 1, len(CHECKOUT))
    )
