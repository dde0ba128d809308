"""The history contract, as rules."""

from collections import Counter
from typing import Any

from autograder.checking.driving import brief
from autograder.checking.exercise import Failure, Finding, Given, rule
from memorylab.messages import Turn, flatten
from memorylab.widgets.transcript import draw_messages
from solutions.shared.stores.history_driver import LONG, OTHERS, SHORT

# Far above the jitter between two equal loads, and far below the cost of one scan.
SLACK = {"rows": 15, "bytes": 500}


def _asked(size: int) -> str:
    return f"With `max_turns={size}` it returned"


def wrong_selection(size: int, stored: list[Turn], loaded: list[Turn]) -> str | None:
    """Why `loaded` is not the newest `size` turns, where all the turns differ."""
    wanted = stored[max(0, len(stored) - size) :]
    if loaded == wanted:
        return None
    if strays := [turn for turn in loaded if turn not in stored]:
        foreign = [message for message in strays[0] if message not in flatten(stored)]
        if not foreign:
            return changed_turn(size, stored, strays[0])
        return (
            f"{_asked(size)} {brief(foreign[0])}, which was never stored in this conversation. "
            "Are the rows chosen by the conversation's id, and decoded unchanged?"
        )
    got, expected = ([stored.index(turn) + 1 for turn in turns] for turns in (loaded, wanted))
    if size == 0:
        cause = "Zero means none: careful, since -0 is 0, which counts from the start."
    elif got == expected[::-1]:
        cause = "They are newest first. Turn them round once you have picked them."
    elif sorted(got) == list(range(1, size + 1)):
        cause = "Those are the oldest turns. Count from the newest end."
    elif len(got) < len(expected):
        cause = (
            "Is the limit counted in turns, not messages, and is it off by one? If you count "
            "back from the last turn's number, is it this conversation's own, with no gaps?"
        )
    elif len(got) > len(expected):
        cause = "Is the limit counted in turns, not messages, and is it off by one?"
    else:
        cause = "What puts them in order? A clock can tie, and numbers kept as text sort badly."
    return f"{_asked(size)} turns {got}; expected {expected}. {cause}"


def changed_turn(size: int, stored: list[Turn], turn: Turn) -> str:
    """What happened to a turn that came back unlike any that was stored."""
    for original in stored:
        if len(turn) < len(original) and turn in (original[-len(turn) :], original[: len(turn)]):
            return (
                f"{_asked(size)} only {len(turn)} of a turn's {len(original)} messages. "
                "A limit on rows cuts a turn in half: limit the turns, and keep each one whole."
            )
    if altered := [message for message in turn if message not in flatten(stored)]:
        return (
            f"{_asked(size)} the message {brief(altered[0])}, which is not what was stored. "
            "Keep the whole message as JSON, `tool_calls` and all, with its text untouched."
        )
    return (
        f"{_asked(size)} a turn with the roles {[message['role'] for message in turn]}, unlike "
        "any stored. Are its messages grouped by turn, and ordered by their position in it?"
    )


def drawn(fault: str, size: int, stored: list[Turn], loaded: list[Turn]) -> Failure:
    """The fault, with what came back as its picture if that is made of stored messages."""
    messages, known = flatten(loaded), flatten(stored)
    if not messages or any(message not in known for message in messages):
        return Failure(fault)
    return Failure(fault, lambda: draw_messages(messages, f"What max_turns={size} returned"))


def holds(loaded: list[Turn], stored: list[Turn]) -> bool:
    """The right turns. Having them back to front is one rule's business, not every rule's."""
    return loaded in (stored, stored[::-1])


@rule("newest turns, oldest first", "order", weight=2)
def newest_in_order(given: Given, seen: Any) -> Finding:
    if seen["same_id"]:
        return "`create` gave both the same id. Each conversation needs a new one."
    if seen["new"] != []:
        return f"Before the first turn it returned {brief(seen['new'])}; expected []."
    for size, loaded in zip(given["sizes"], seen["loads"], strict=True):
        if fault := wrong_selection(size, given["turns"], loaded):
            return drawn(fault, size, given["turns"], loaded)
    if fault := wrong_selection(3, given["elsewhere"], seen["elsewhere"]):
        return f"The second has {len(given['elsewhere'])} turns. {fault}"
    return None


def _come_back_whole(given: Given, seen: Any) -> Finding:
    for size, loaded in zip(given["sizes"], seen["loads"], strict=True):
        for turn in loaded:
            if turn not in given["turns"]:
                fault = changed_turn(size, given["turns"], turn)
                return drawn(fault, size, given["turns"], loaded)
    if not seen["loads"][-1]:
        return "Nothing came back. Is the id used just as it was given, whatever its text?"
    if len(seen["loads"][-1]) != len(given["turns"]):
        return (
            f"{len(given['turns'])} turns were stored, but {len(seen['loads'][-1])} came back. "
            "Does a turn said twice count twice, and does the limit count turns, not messages?"
        )
    return None


whole_turns = rule(
    "whole turns, unchanged",
    "shapes",
    if_crash="Content can be None, a list or very long, and a message can have more keys. "
    "Store it as JSON, with no limit on its length and outside any index.",
)(_come_back_whole)

text_stays_text = rule(
    "text stays text",
    "text",
    if_crash="Pass values as parameters, never pasted into SQL. PostgreSQL's `jsonb` refuses "
    "U+0000, and `text` takes it only as `json.dumps` escapes it.",
)(_come_back_whole)


@rule(
    "for the owner only",
    "strangers",
    if_crash="Does a refused call leave a transaction open?",
    weight=2,
)
def owner_only(given: Given, seen: Any) -> str | None:
    for who, call, ending in seen["attempts"]:
        if ending == "allowed":
            return (
                f"{who} called `{call}`, and no LookupError was raised. Before anything else, "
                "check that the conversation exists and that exactly this user is its owner."
            )
        if ending == "ResponseError":
            return (
                f"{who} called `{call}` and got {ending}; expected LookupError. That id spells "
                "a key of another kind. Give each kind of key a prefix of its own."
            )
        if ending != "refused":
            return (
                f"{who} called `{call}` and got {ending}; expected LookupError. "
                "An id can be any text, so pass it as a parameter and compare it as text."
            )
    if not holds(seen["after"], given["turns"]):
        return "After those refusals her turns had changed. Check the owner before writing."
    return None


@rule(
    "all or nothing", "broken_turn", "reader", if_crash="Is a failed append rolled back?", weight=2
)
def all_or_nothing(given: Given, seen: Any) -> str | None:
    broken = given["script"] == "broken_turn"
    for lengths in [seen["lengths"]] if broken else seen:
        if halves := [length for length in lengths if length != 4]:
            return (
                f"`load` then returned {halves[0]} messages as a turn; each had 4. Half a turn "
                "was saved. Write all of it in one step, or in one transaction that rolls back."
            )
    if broken and len(seen["lengths"]) != (2 if seen["raised"] else 3):
        return (
            f"{len(seen['lengths'])} of the 3 turns were saved, and `append` "
            f"{'raised' if seen['raised'] else 'did not raise'}. It must save the turn, "
            "or raise and leave the others as they were."
        )
    if broken and seen["altered"]:
        return (
            "`append` saved something else in its place. Messages must come back unchanged, "
            "so let the error through, and save nothing."
        )
    if broken and seen["newest"] != 2:
        return "`load(..., 2)` then came up short. Did the failed turn use up a turn number?"
    return None


_ONE_STEP = (
    "The other worker can write between any two of your statements, so reading and then writing "
    "needs a lock. Better still, add the turn in one step."
)


@rule("two writers", "writers", if_crash=_ONE_STEP, weight=2)
def two_writers(given: Given, seen: Any) -> str | None:
    sent = Counter(turn[0]["content"] for turn in seen["sent"])
    for loaded in seen["loads"]:
        if any(turn not in seen["sent"] for turn in loaded):
            return f"Their turns came back mixed together or in pieces. {_ONE_STEP}"
        if Counter(turn[0]["content"] for turn in loaded) != sent:
            return (
                f"They appended {sent.total()} turns, and {len(loaded)} came back: an update was "
                f"lost, or one worker keeps a stale copy. {_ONE_STEP}"
            )
    return None


_IN_THE_DATABASE = (
    "A new process has no globals, class attributes or uncommitted transactions from the old one: "
    "keep everything in the database, commit it, and do not clear it in `__init__`."
)


@rule("survives a restart", "restart", if_crash=_IN_THE_DATABASE, weight=3)
def survives_restart(given: Given, seen: Any) -> str | None:
    if not holds(seen["reopened"], given["turns"][:3]):
        return f"Of 3 turns, {len(seen['reopened'])} came back. {_IN_THE_DATABASE}"
    if seen["id_reused"]:
        return f"`create` then gave out an id that was already taken. {_IN_THE_DATABASE}"
    if not holds(seen["continued"], given["turns"]):
        return f"Turns added afterwards did not follow the earlier ones. {_IN_THE_DATABASE}"
    if seen["outlives_database"]:
        return f"The turns came back even from an emptied database. {_IN_THE_DATABASE}"
    return None


@rule("leaves no turn out", "growth")
def leaves_none_out(given: Given, seen: Any) -> str | None:
    if seen["kept"] < LONG:
        return (
            f"Then all {LONG} were asked for, and {seen['kept']} came back. Is the history "
            "trimmed, or `max_turns` capped? Store everything, and let the caller choose."
        )
    return None


@rule("loads only what it needs", "growth", guard=True)
def flat_work(given: Given, seen: Any) -> str | None:
    def grew(before: str, after: str, measure: str) -> bool:
        return bool(seen[after][measure] > seen[before][measure] + SLACK[measure])

    longer = f"at {LONG} turns than at {SHORT}"
    if grew("short", "long", "bytes"):
        return (
            f"Loading fetched far more data {longer}. It reads the whole history and cuts it "
            "in Python: ask the database for the newest turns only."
        )
    if grew("short", "long", "rows"):
        return (
            f"The database went through far more rows {longer}. Is there an index on the "
            "conversation and then the turn, and does the query stop at the turns it needs?"
        )
    if any(grew("short", after, unit) for after in ("crowded", "latecomer") for unit in SLACK):
        return (
            f"Loading did far more work once {OTHERS} other conversations were stored. "
            "With no index, or key, that begins with its id, it searches through them all."
        )
    return None


@rule("closes its connections", "close", guard=True)
def closes(given: Given, still_open: Any) -> str | None:
    if still_open:
        return (
            f"Connections still open after `close()`: {still_open}. Close each one that you open. "
            "In sqlite3, `with connection:` commits but does not close."
        )
    return None


HISTORY_RULES = (
    newest_in_order,
    whole_turns,
    text_stays_text,
    owner_only,
    all_or_nothing,
    two_writers,
    survives_restart,
    leaves_none_out,
    flat_work,
    closes,
)
