"""Lesson 15: one edit of the pinned notes, refused if it is unclear or too large."""

import re
from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import WrongResult, brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from memorylab.tokens import text_tokens
from solutions.shared import awkward
from solutions.shared.mismatch import contrasted


class Seen(TypedDict):
    refused: bool
    text: str  # the notes, or the refusal's message


def _edited(notes: str, old: str, new: str) -> str:
    return notes.replace(old, new) if old else "\n".join([notes, new] if notes else [new])


def cases(random: Random) -> list[Case]:
    def case(kind: str, notes: str, old: str, new: str, spare: int = 40) -> Case:
        """The limit is `spare` tokens above the size of the edited notes."""
        limit = text_tokens(_edited(notes, old, new)) + spare
        call = f"`edit_notes({brief(notes)}, {brief(old)}, {brief(new)}, {limit})`"
        return Case(kind, call, {"notes": notes, "old": old, "new": new, "max_tokens": limit})

    town, other = random.sample(["Bogor", "Depok", "Medan", "Malang", "Padang", "Ambon"], 2)
    order = f"Order SC-{random.randint(1000, 9999)} is late."
    home = f"Lives in {town}."
    notes = f"{home}\nLikes Gayo.\n{order}"
    odd = "".join(text.value for text in awkward.TEXTS)
    lines = "\n".join(f"n{number}." for number in range(awkward.PAST_A_HUNDRED))
    return [
        case("add", home, "", order),
        case("add", "", "", order),
        case("replace", notes, town, other),
        case("replace", notes, "Likes Gayo.", ""),
        case("replace", notes, f"\n{order}", ""),
        case("unclear", notes, other, "Bali"),
        case("unclear", f"{notes}\nWorks in {town}.", town, other),
        case("limit", notes, "", "Is away on Friday.", -3),
        case("limit", notes, "", "Is away on Friday.", 0),
        case("limit", order[:-1], "", "Is away", -1),
        case("limit", notes, "Gayo", "Toraja, ground for a filter", 0),
        case("limit", notes, "Gayo", "Toraja, ground for a filter", -1),
        case("limit", "", "", order, -1),
        case("limit", notes, order, "Paid.", 0),
        case("limit", notes, order, "Paid.", -1),
        case("limit", "Likes tea", "tea", "teas", 0),
        case("limit", home, "", "咖啡 قهوة ☕👩‍👩‍👧", -1),
        case("add", notes, "", order),
        case("replace", notes, town, town),
        case("replace", notes, notes, ""),
        case("replace", notes, "Gayo.\nOrder", "Gayo. Order"),
        case("replace", f"{order} gayo, Gayo, Gayos", "gayo", "tea"),
        case("replace", f"{order} Owes $5 (or 6?).", "$5 (or 6?)", r"\1 \n \g<0>"),
        case("replace", f"{order}  Twice.", "  ", " "),
        case("replace", notes, "ayo", "AYO"),
        case("unclear", notes, town.upper(), other),
        case("unclear", notes, "Likes Gayo. ", "Likes tea."),
        case("unclear", notes, "L.kes", "Loves"),
        case("unclear", notes, other, other),
        case("unclear", notes, other, ""),
        case("unclear", "", town, other),
        case("unclear", f"{town}, not {town}.", town, other),
        case("unclear", "Tea.\nNo Tea.\nIced Tea.", "Tea.", ""),
        case("add", "  two  spaces\n\nend ", "", f" {odd} "),
        case("replace", f" {odd} {town} \n", town, f" {odd} "),
        case("add", lines, "", "One more."),
        case("replace", awkward.long_text(Random(0), "Bogor."), "Bogor", "Depok"),
    ]


def drive(answer: Any, notes: str, old: str, new: str, max_tokens: int) -> Seen:
    try:
        edited = answer(notes, old, new, max_tokens)
    except ValueError as refusal:
        return {"refused": True, "text": str(refusal)}
    if not isinstance(edited, str):
        result = brief(edited)
        raise WrongResult(_(t"Expected the edited notes as a string, but got `{result}`."))
    return {"refused": False, "text": edited}


def _right_edit(given: Given, seen: Seen) -> Finding:
    notes, old, limit, text = given["notes"], given["old"], given["max_tokens"], brief(seen["text"])
    if old and (count := notes.count(old)) != 1:
        if not seen["refused"]:
            return _(
                t"It returned {text}, but the number of exact matches for `old` is {count}. "
                t"Raise `ValueError` unless there is exactly one."
            )
        return None if seen["text"].strip() else _("Give the refusal a message for the model.")
    expected = _edited(notes, old, given["new"])
    size = text_tokens(expected)
    if size > limit:
        if not seen["refused"]:
            return _(
                t"It returned {text}. The edited notes have {size} tokens and the limit is {limit}, "
                t"so raise `ValueError`. Measure the whole text after the edit, and cut nothing."
            )
        if not {str(size), str(limit)} <= set(re.findall(r"\d+", seen["text"])):
            return _(
                t"The refusal says {text}. It should hold both numbers, {size} and {limit}, "
                t"so that the model knows how much to shorten."
            )
    elif seen["refused"]:
        return _(
            t"It refused with {text}, but this edit is allowed: the edited notes have {size} "
            t"tokens and the limit is {limit}. Notes of exactly the limit still fit."
        )
    elif seen["text"] != expected:
        got, due = contrasted(seen["text"], expected)
        return _(t"It returned {got}; expected {due}. Make this one edit, and change nothing else.")
    return None


EXERCISE = Exercise(
    id="edit_notes",
    name="edit_notes",
    title="Edit the notes within a limit",
    points=2,
    cases=cases,
    drive=drive,
    rules=(
        rule("adds a line", "add")(_right_edit),
        rule("replaces a text", "replace")(_right_edit),
        rule("refuses an unclear edit", "unclear", guard=True)(_right_edit),
        rule("stays within the limit", "limit", weight=2)(_right_edit),
    ),
    hints=(
        "First build the edited text. Then measure it, and either raise or return it.",
        "`notes.count(old)` says how often `old` occurs. Deal with an empty `old` before you count.",
    ),
    off_limits=("memorylab.worked.agents:edit_notes",),
)
