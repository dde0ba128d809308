"""Puts a history through each situation. Only the probe differs from one store to the next."""

import json
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Any, TypedDict

from autograder.checking.driving import WrongResult, brief, describe, snapshot
from autograder.checking.restart import restarted
from autograder.language import _
from memorylab.messages import Turn, flatten, user
from solutions.shared import awkward
from solutions.shared.stores import history_traces as traces
from solutions.shared.stores.history_cases import Step, numbered_turn, plain_turn, tool_turn
from solutions.shared.stores.probes.probe import Action, Probe, Work
from solutions.shared.stores.written_numbers import written_numbers

MAYA, BUDI = "shop:maya", "shop:budi"
STRANGER = "shop:tom"  # who owns no conversation
OWNERS_ID = "<id>"
EVERYTHING = 1000
SHORT, LONG, OTHERS = 25, 55, 30
FEWEST_TURNS, MOST_TURNS = 30, 2_100  # in the search for a cap
_NOT_JSON = date(2027, 3, 1)
_SEPARATORS = ":|/-_.#"
_ODD_OWNER = f" Zoe\u0308 O'Neil, 100% \uff4b 玛雅 {'very ' * 60}long "


def checked_turns(loaded: object) -> Any:
    if not isinstance(loaded, list):
        value = brief(loaded)
        raise WrongResult(_(t"Expected a list of turns, but got `{value}`."))
    if not all(isinstance(t, list) and all(isinstance(m, dict) for m in t) for t in loaded):
        value = brief(loaded)
        raise WrongResult(
            _(
                t"Expected a list of turns, each a list of messages, but got `{value}`. "
                t"Are they decoded from JSON, and grouped by turn?"
            )
        )
    return snapshot(loaded)


class Chat:
    """One user's conversation, reached through one of the learner's history objects."""

    def __init__(
        self, history: Any, user_id: str = MAYA, conversation_id: str | None = None
    ) -> None:
        self.history, self.user_id = history, user_id
        self.id = history.create(user_id) if conversation_id is None else conversation_id
        if not isinstance(self.id, str):
            kind = type(self.id).__name__
            raise WrongResult(_(t"`create` should return a string, not a `{kind}`."))

    def through(self, history: Any) -> Chat:
        return Chat(history, self.user_id, self.id)

    def append(self, *turns: Turn) -> None:
        for turn in json.loads(json.dumps(turns)):  # a copy, which the answer may keep
            self.history.append(self.user_id, self.id, turn)

    def load(self, max_turns: int = EVERYTHING) -> Any:
        return checked_turns(self.history.load(self.user_id, self.id, max_turns))


def attempt(action: Action) -> str:
    """How a call that ought to be refused ended."""
    try:
        action()
    except LookupError:
        return "refused"
    except NotImplementedError, NameError, WrongResult:
        raise
    except Exception as error:
        return type(error).__name__
    return "allowed"


class _AfterRestart(TypedDict):
    found: traces.Turns
    new_ids: list[str]  # Maya's, then Budi's
    continued: traces.Turns


def carry_on(answer: Any, arguments: list[Any], ids: list[str], turn: Turn) -> _AfterRestart:
    """Runs after a restart."""
    history = _open_again(partial(answer, *arguments))
    chat, unused = Chat(history, MAYA, ids[0]), Chat(history, BUDI, ids[1])
    if "refused" in (attempt(chat.load), attempt(unused.load)):
        raise WrongResult(
            _(
                "A conversation made before the restart was not found. A new process has no "
                "globals or class attributes from the old one, and `hash` gives it other values. "
                "Keep everything in the database, and do not clear it in `__init__`."
            )
        )
    found = chat.load()
    newcomer = Chat(history, BUDI)
    newcomer.append(turn)
    chat.append(turn)
    return {"found": found, "new_ids": [Chat(history).id, newcomer.id], "continued": chat.load()}


def finds_turns(answer: Any, arguments: list[Any], conversation_id: str) -> bool:
    """Runs after a restart."""
    with suppress(Exception):
        return bool(Chat(answer(*arguments), MAYA, conversation_id).load())
    return False


class Scripts:
    """Each public method is one script, named by a case."""

    def __init__(self, answer: Any, probe: Probe, settings: tuple[int, ...]) -> None:
        self._answer, self._probe = answer, probe
        self._arguments: list[Any] = [probe.address, *settings]

    @classmethod
    def run(
        cls, answer: Any, probe: Probe, script: str, settings: tuple[int, ...] = (), **given: Any
    ) -> Any:
        """`settings` follow the address among the arguments of the answer's constructor."""
        with probe:
            return {script: getattr(cls(answer, probe, settings), script)(**given)}

    def store_and_load(
        self,
        turns: list[Turn],
        sizes: list[int],
        elsewhere: list[Turn] | None = None,
        user_id: str = MAYA,
    ) -> traces.Loads:
        chat = Chat(self._open(), user_id)
        new = chat.load(3)
        self._store(chat, turns[:1])
        other = Chat(chat.history, user_id)
        # The two take turns, so numbers that they share have gaps among the newest.
        elsewhere = elsewhere or []
        chat.append(*turns[1:-1])
        other.append(*elsewhere[:1])
        chat.append(*turns[1:][-1:])
        other.append(*elsewhere[1:])
        return {
            "new": new,
            "same_id": other.id == chat.id,
            "loads": list(map(chat.load, sizes)),
            "elsewhere": other.load(3),
        }

    def strangers(self, turns: list[Turn]) -> traces.Strangers:
        chat = self._begin(turns[:-1])
        budis = Chat(chat.history, BUDI)
        budis.append(turns[0])
        other = BUDI if budis.id != chat.id else STRANGER  # ids may be numbered for each user
        chat.load()  # a check that has just accepted Maya must still refuse the next caller
        visitors = [
            *((name, chat.id) for name in (other, MAYA[:-1], "%", "*", "' OR '1'='1", "")),
            *((name, "no-such-id") for name in (MAYA, "", "None")),
            *((BUDI, lookalike) for lookalike in self._lookalikes(chat.id)),
        ]
        attempts = [a for who in visitors for a in _visit(chat, *who, sizes=(EVERYTHING, 0))]
        chat.append(turns[-1])
        return {"attempts": attempts, "after": chat.load()}

    def near_ids(self) -> traces.NearIds:
        history = self._open()
        owners, attempts = [], []
        for pair in awkward.NEAR_IDS:
            owners.append(chat := Chat(history, pair.value[0]))
            attempts += _visit(chat, pair.value[1], chat.id)
        # A key that joins the two ids is the same for other ids, cut at another place.
        chat = Chat(history, "".join(f"{n}{mark}" for n, mark in enumerate(_SEPARATORS)) + "z")
        for mark in _SEPARATORS:
            head, tail = chat.user_id.split(mark)
            attempts += _visit(chat, head, f"{tail}{mark}{chat.id}", appends=False)
            attempts += _visit(chat, tail, f"{chat.id}{mark}{head}", appends=False)
        attempts += _visit(chat, chat.user_id[:-1], f"z{chat.id}", appends=False)
        # Numbers have other spellings, and a short id with a part cut off may be another's.
        if len(chat.id) >= 16 and not chat.id.isdigit():
            for near in ("%", f"{chat.id} ", f"{chat.id}%", chat.id[:-1]):
                attempts += _visit(chat, chat.user_id, near, appends=False)
        owners += [chat, Chat(history, _ODD_OWNER), Chat(history, "007")]
        refused = [chat.user_id for chat in owners if attempt(partial(chat.load, 0)) == "refused"]
        return {"attempts": attempts, "owners_refused": refused}

    def broken_turn(self, turns: list[Turn]) -> traces.BrokenTurn:
        chat = self._begin(turns[:1])
        ending = _append_broken(chat, turns[1])
        chat.append(turns[2])
        # Lengths only, since a store that pickles can hand the object back.
        everything, newest = (chat.history.load(MAYA, chat.id, n) for n in (EVERYTHING, 2))
        results = [message.get("content") for turn in everything[1:-1] for message in turn[2:3]]
        return {
            "raised": ending != "allowed",
            "lengths": [len(turn) for turn in everything],
            "newest": len(newest),
            "altered": any(result != _NOT_JSON for result in results),
        }

    def reader(self, order: str) -> list[list[int]]:
        first, second = self._two_workers(order)
        lengths = []
        for race in self._probe.races():
            loaded = race.run(lambda: first.append(tool_turn(order)), second.load)
            lengths.append([len(turn) for turn in loaded])
        return lengths

    def writers(self, order: str) -> traces.Writers:
        first, second = self._two_workers(order)
        sent: list[Any] = [tool_turn(order)]
        for number, race in enumerate(self._probe.races()):
            sent += [tool_turn(f"{order}-{worker}{number}") for worker in "AB"]
            race.run(partial(first.append, sent[-2]), partial(second.append, sent[-1]))
        first.load()  # if it keeps a copy of this, the next turn makes that stale
        sent.append(tool_turn(f"{order}-last"))
        second.append(sent[-1])
        return {"sent": sent, "loads": [first.load(), second.load()]}

    def take_turns(self, steps: list[Step]) -> list[traces.Turns]:
        spare, second = self._two_workers("SC-48213")
        histories = {"A": spare.history, "B": second.history}
        chats = [Chat(spare.history), Chat(second.history), Chat(spare.history, BUDI)]
        loads = []
        for step in steps:
            history = histories[step["history"]]
            chat = chats[step["chat"]].through(history)
            if step["action"] == "append":
                turn = numbered_turn(step["turn"])
                history.append(chat.user_id, chat.id, turn)
                _spoil([turn])
            elif step["action"] == "load":
                loaded = history.load(chat.user_id, chat.id, EVERYTHING)
                loads.append(checked_turns(loaded))
                _spoil(loaded)
            else:  # other rules judge how these end; here they must only leave nothing behind
                if step["action"] == "refused":
                    attempt(partial(Chat(history, STRANGER, spare.id).append, numbered_turn(0)))
                else:
                    _append_broken(spare.through(history), tool_turn("SC-50917"))
                self._probe.insist_on_commit("append")
        return loads

    def restart(self, turns: list[Turn]) -> traces.Restart:
        chat = self._begin(turns[:2])
        chat.load()
        chat.append(turns[2])
        self._probe.insist_on_commit("append")
        ids = [chat.id, Chat(chat.history, BUDI).id]
        self._probe.insist_on_commit("create")
        # Twice, since only two fresh starts show that ids start again.
        first, second = (
            restarted(carry_on, self._answer, arguments=self._arguments, ids=ids, turn=turn)
            for turn in turns[3:]
        )
        ids += first["new_ids"] + second["new_ids"]
        self._probe.cut_connections()
        self._probe.wipe()
        return {
            "reopened": first["found"],
            "continued": second["continued"],
            "id_reused": any(len(set(own)) < len(own) for own in (ids[::2], ids[1::2])),
            "outlives_database": restarted(
                finds_turns, self._answer, arguments=self._arguments, conversation_id=chat.id
            ),
        }

    def growth(self, order: str) -> traces.Growth:
        turns = [plain_turn(f"{order}-{number}") for number in range(10, 10 + LONG)]
        chat = self._begin(turns[:SHORT])

        def work() -> Work:
            return self._probe.measure(lambda: chat.load(3))

        chat.load(3)  # the first call may do things once only
        short = work()
        chat.append(*turns[SHORT:])
        long = work()
        for number in range(OTHERS):
            Chat(chat.history, f"shop:guest{number}").append(turns[0])
        crowded = work()
        # A search with no index stops early if the row that it wants happens to come first.
        chat = Chat(chat.history)
        chat.append(*turns[:5])
        return {"short": short, "long": long, "crowded": crowded, "latecomer": work()}

    def many_turns(self) -> traces.ManyTurns:
        numbers = written_numbers(self._answer)
        caps = [awkward.PAST_A_THOUSAND] if numbers is None else numbers
        count = max([FEWEST_TURNS, *(cap + 5 for cap in caps if cap < MOST_TURNS)])
        turns = [[user(f"q{number}")] for number in range(count)]
        turns[-1] = flatten(turns)  # a cap may be on the messages of one turn
        loaded = self._begin(turns).load(count)
        return {"stored": count, "loaded": len(loaded), "is_same": loaded in (turns, turns[::-1])}

    def close(self, turns: list[Turn]) -> int:
        chat = self._begin(turns)
        chat.load()
        attempt(Chat(chat.history, BUDI, chat.id).load)
        _append_broken(chat, tool_turn("SC-50917"))
        chat.history.close()
        return sum(map(self._probe.is_open, self._probe.connections))

    def _open(self) -> Any:
        return self._answer(*self._arguments)

    def _lookalikes(self, conversation_id: str) -> list[str]:
        """Ids of no conversation that this store might take for part of this one."""
        return []

    def _begin(self, turns: list[Turn]) -> Chat:
        return self._store(Chat(self._open()), turns)

    def _store(self, chat: Chat, turns: list[Turn]) -> Chat:
        chat.append(*turns)
        if not self._probe.is_used():
            raise WrongResult(
                _(
                    "After `create` and `append`, the database that was given is still empty. "
                    "What is kept only in the process, or elsewhere, does not count as stored."
                )
            )
        return chat

    def _two_workers(self, order: str) -> tuple[Chat, Chat]:
        other_history = self._open()
        self._probe.insist_on_commit("__init__")
        first = Chat(_open_again(self._open))
        self._probe.insist_on_commit("create")
        second = first.through(other_history)
        firsts = self._probe.last_used
        second.load()
        # Entering a paused SQLite connection from a second thread would freeze the process.
        self._probe.workers_share_a_connection = bool(firsts and firsts is self._probe.last_used)
        self._probe.insist_on_commit("load")
        self._store(second, [tool_turn(order)])
        self._probe.insist_on_commit("append")
        return first, second


def _open_again(open_history: Action) -> Any:
    try:
        return open_history()
    except Exception as raised:
        error = describe(raised)
        raise WrongResult(
            _(
                t"Opening the same database again raised {error}. It may be set up "
                t"already: does each table and index say IF NOT EXISTS?"
            )
        ) from raised


def _visit(
    chat: Chat, user_id: str, given_id: str, sizes: tuple[int, ...] = (3,), appends: bool = True
) -> list[traces.Attempt]:
    """Calls with ids that are near to the conversation's own."""
    visit = Chat(chat.history, user_id, given_id)
    calls: list[tuple[str, int, Action]] = [("load", n, partial(visit.load, n)) for n in sizes]
    if appends:
        calls.append(("append", 0, partial(visit.append, numbered_turn(0))))
    is_cut = given_id == chat.id[:-1] != ""
    return [
        traces.Attempt(
            owner=chat.user_id,
            user_id=user_id,
            conversation_id=f"{OWNERS_ID}[:-1]" if is_cut else given_id.replace(chat.id, OWNERS_ID),
            method=method,
            max_turns=size,
            ending=attempt(call),
        )
        for method, size, call in calls
    ]


def _append_broken(chat: Chat, turn: Turn) -> str:
    broken = snapshot(turn)
    broken[2]["content"] = _NOT_JSON
    return attempt(lambda: chat.history.append(chat.user_id, chat.id, broken))


def _spoil(turns: list[Turn]) -> None:
    """A caller may do as it likes with its own lists. What is stored must not follow."""
    for turn in turns:
        for message in turn:
            message["content"] = "changed by the caller"
