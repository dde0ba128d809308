"""A checkout that guesses from the transcript, beside one that keeps a validated state."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from pydantic import ValidationError

from autograder.language import N_, _
from autograder.reporting.colours import BAD, FAINT, GOOD, INK
from memorylab.errors import BadInput
from memorylab.shop.checkout import CHECKOUT, CheckoutTurn
from memorylab.widgets.answers import run_answer, yours_or_ours
from memorylab.widgets.blocks import Text, note
from memorylab.widgets.controls import Live, slider, text_box, typed
from memorylab.widgets.figure import Figure
from memorylab.widgets.table import Column, Table

Belief = tuple[str, dict[str, int]]  # the step, and the bags of each kind
Guess = Callable[[list[str]], Belief]

MISTAKES = (4, 5)  # the turns whose proposals a sound model refuses
_HEADLINES = {  # by whether the guess and the state are right
    (True, True): N_("After turn {turn}, the guess is right and the state is right"),
    (True, False): N_("After turn {turn}, the guess is right and the state is wrong"),
    (False, True): N_("After turn {turn}, the guess is wrong and the state is right"),
    (False, False): N_("After turn {turn}, the guess is wrong and the state is wrong"),
}


def _belief(state: dict[str, Any]) -> Belief:
    return state["step"], {item["sku"]: item["quantity"] for item in state["cart"]}


def follow(model: Any, turns: Sequence[CheckoutTurn]) -> tuple[Belief, str]:
    """What the state holds after these turns, and why the last proposal was refused, if it was."""
    state, refusal = model().model_dump(), ""
    for turn in turns:
        try:
            state, refusal = model.model_validate(state | turn.proposal).model_dump(), ""
        except ValidationError as error:
            refusal = error.errors()[0]["msg"].removeprefix("Value error, ")
    return _belief(state), refusal


def _truth(last: int) -> Belief:
    state: dict[str, Any] = {"step": "cart", "cart": []}
    for number, turn in enumerate(CHECKOUT[:last], 1):
        state |= {} if number in MISTAKES else turn.proposal
    return _belief(state)


def _own_turn(said: str, change: str) -> list[CheckoutTurn]:
    try:
        proposal = json.loads(change or "{}")
    except ValueError, RecursionError:
        proposal = None
    if not isinstance(proposal, dict):
        raise BadInput(_('Write the change as a JSON object, such as `{"step": "address"}`.'))
    return [CheckoutTurn(said, proposal)] if said or change else []


def draw_wizards(guess: Guess, model: Any, turn: int, own: list[CheckoutTurn]) -> Figure:
    turns = [*CHECKOUT[:turn], *own]
    held, refusal = yours_or_ours(model, lambda answer: follow(answer, turns), "CheckoutState")
    guessed = run_answer(guess, lambda: guess([each.said for each in turns]))
    truth = None if own else _truth(turn)  # only the learner knows what their own turn means
    headline = _(_HEADLINES[guessed == truth, held == truth], turn=turn)
    if own:
        headline = _(t"After turn {turn}, and then your own turn")

    script = []
    for number, each in enumerate(CHECKOUT, 1):
        ink, current = INK if number <= turn else FAINT, number == turn
        script.append(
            [Text(f"{number}{' ▶' * current}", ink), Text(each.said, ink, current, data=True)]
        )
    for each in own:
        script.insert(turn, [Text("+"), Text(each.said, bold=True, data=True)])

    def cell(belief: Belief, part: int) -> Text:
        bags = ", ".join(f"{count} {beans}" for beans, count in belief[1].items())
        text = (belief[0], bags or "–")[part]
        if truth is None:
            return Text(text, mono=True, data=True)
        mark, colour = ("✓", GOOD) if belief[part] == truth[part] else ("✗", BAD)
        return Text(f"{mark} {text}", mono=True, data=True, shade=(colour, 0.2))

    beliefs = [
        [Text(field, mono=True, data=True), cell(guessed, part), cell(held, part)]
        for part, field in enumerate(("step", "cart"))
    ]
    figure = Figure(
        headline,
        Table([Column(_("turn")), Column(_("Maya says"))], script),
        Table([*map(Column, ("", _("Guessing from the text"), _("Reading the state")))], beliefs),
    )
    if refusal:
        figure.add(note(_(t"The state refused the last change: “{refusal}”")))
    return figure


def checkout_wizard(guess: Guess, model: Any = None) -> Live:
    """Maya's checkout up to a turn, and then a turn of the learner's own."""

    def draw(turn: int, said: str, change: str) -> Figure:
        return draw_wizards(guess, model, turn, _own_turn(typed(said), typed(change)))

    return Live(
        draw,
        turn=slider(_("Turn"), 4, 1, len(CHECKOUT)),
        said=text_box(_("Then you say"), rows=1),
        change=text_box(
            _("The model proposes"), rows=1, example='{"cart": [{"sku": "gayo", "quantity": 5}]}'
        ),
    )
