"""Puts a history through each situation. Only the probe differs from one store to the next."""

from contextlib import suppress
from functools import partial
from typing import Any

from autograder.checking.driving import WrongResult, brief, describe, snapshot
from autograder.checking.restart import restarted
from memorylab.messages import Turn
from solutions.shared.stores.history_cases import plain_turn, tool_turn
from solutions.shared.stores.probes.probe import Action, Probe

MAYA, BUDI = "shop:maya", "shop:budi"
EVERYTHING = 1000
SHORT, LONG, OTHERS = 25, 105, 30


def checked_turns(loaded: object) -> Any:
    if not isinstance(loaded, list):
        raise WrongResult(f"Expected a list of turns, but got {brief(loaded)}.")
    if not all(isinstance(turn, list) for turn in loaded):
        raise WrongResult(
            f"Expected a list of turns, each a list of messages, but got {brief(loaded)}. "
            "Are they decoded from JSON, and grouped by turn?"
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
            raise WrongResult(f"`create` should return a string, not a `{type(self.id).__name__}`.")

    def through(self, history: Any) -> Chat:
        return Chat(history, self.user_id, self.id)

    def append(self, *turns: Turn) -> None:
        for turn in turns:
            self.history.append(self.user_id, self.id, snapshot(turn))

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


def carry_on(answer: Any, arguments: list[Any], ids: list[str], turn: Turn) -> dict[str, Any]:
    history = answer(*arguments)
    chat, unused = Chat(history, MAYA, ids[0]), Chat(history, BUDI, ids[1])
    if "refused" in (attempt(chat.load), attempt(unused.load)):
        raise WrongResult(
            "A conversation made before the restart was not found. A new process has no "
            "globals or class attributes from the old one: keep everything in the database."
        )
    found = chat.load()
    newcomer = Chat(history, BUDI)
    newcomer.append(turn)
    chat.append(turn)
    return {"found": found, "new_id": newcomer.id, "continued": chat.load()}


def finds_turns(answer: Any, arguments: list[Any], conversation_id: str) -> bool:
    with suppress(Exception):
        return bool(Chat(answer(*arguments), MAYA, conversation_id).load())
    return False


class Trial:
    """Each public method is one script, named by a case."""

    def __init__(self, answer: Any, probe: Probe, settings: tuple[int, ...]) -> None:
        self._answer, self._probe, self._arguments = answer, probe, [probe.address, *settings]
        self._open = partial(answer, *self._arguments)

    @classmethod
    def run(
        cls, answer: Any, probe: Probe, script: str, settings: tuple[int, ...] = (), **given: Any
    ) -> Any:
        """`settings` follow the address among the arguments of the answer's constructor."""
        with probe:
            return getattr(cls(answer, probe, settings), script)(**given)

    def store_and_load(
        self,
        turns: list[Turn],
        sizes: list[int],
        elsewhere: list[Turn] | None = None,
        user_id: str = MAYA,
    ) -> dict[str, Any]:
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

    def strangers(self, turns: list[Turn]) -> dict[str, Any]:
        chat = self._begin(turns[:-1])
        history = chat.history
        Chat(history, BUDI).append(turns[0])
        chat.load()  # a check that has just let Maya in must not wave the next caller through
        visitors = {
            "Budi, giving its id,": (BUDI, chat.id),
            "A user called `shop:Maya`": (MAYA.replace("m", "M"), chat.id),
            "A user called `shop:may`": (MAYA[:-1], chat.id),
            "A user called `%`": ("%", chat.id),
            "A user called `*`": ("*", chat.id),
            "A user called `' OR '1'='1`": ("' OR '1'='1", chat.id),
            "A user called `shop`, giving the id `maya:<its id>`,": ("shop", f"maya:{chat.id}"),
            "A user whose id is empty": ("", chat.id),
            "Maya, giving the id `no-such-id`,": (MAYA, "no-such-id"),
            "A user whose id is empty, giving the id `no-such-id`,": ("", "no-such-id"),
            "A user called `None`, giving the id `no-such-id`,": ("None", "no-such-id"),
        }
        for lookalike in self._lookalikes(chat.id):
            shown = lookalike.replace(chat.id, "<its id>")
            visitors[f"Budi, giving the id `{shown}`,"] = (BUDI, lookalike)
        attempts = []
        for who, (user_id, conversation_id) in visitors.items():
            visit = Chat(history, user_id, conversation_id)
            attempts += [
                [who, "load", attempt(visit.load)],
                [who, "load(..., 0)", attempt(partial(visit.load, 0))],
                [who, "append", attempt(partial(visit.append, turns[0]))],
            ]
        chat.append(turns[-1])
        return {"attempts": attempts, "after": chat.load()}

    def broken_turn(self, turns: list[Turn]) -> dict[str, Any]:
        chat = self._begin(turns[:1])
        broken = snapshot(turns[1])
        broken[2]["content"] = object()
        ending = attempt(lambda: chat.history.append(MAYA, chat.id, broken))
        chat.append(turns[2])
        # Lengths only, since a store that pickles can hand the object back.
        everything, newest = (chat.history.load(MAYA, chat.id, n) for n in (EVERYTHING, 2))
        lengths = [len(turn) for turn in everything]
        results = [message.get("content") for turn in everything[1:-1] for message in turn[2:3]]
        return {
            "raised": ending != "allowed",
            "lengths": lengths,
            "newest": len(newest),
            "altered": any(type(result) is not object for result in results),
        }

    def reader(self, order: str) -> list[list[int]]:
        first, second = self._two_workers(order)
        glimpses = []
        for race in self._probe.races():
            loaded = race.run(lambda: first.append(tool_turn(order)), second.load)
            glimpses.append([len(turn) for turn in loaded])
        return glimpses

    def writers(self, order: str) -> dict[str, Any]:
        first, second = self._two_workers(order)
        sent = [tool_turn(order)]
        for number, race in enumerate(self._probe.races()):
            sent += [tool_turn(f"{order}-{worker}{number}") for worker in "AB"]
            race.run(partial(first.append, sent[-2]), partial(second.append, sent[-1]))
        first.load()  # if it keeps a copy of this, the next turn makes that stale
        sent.append(tool_turn(f"{order}-last"))
        second.append(sent[-1])
        return {"sent": sent, "loads": [first.load(), second.load()]}

    def restart(self, turns: list[Turn]) -> dict[str, Any]:
        chat = self._begin(turns[:2])
        chat.load()
        chat.append(turns[2])
        self._probe.insist_on_commit("append")
        unused = Chat(chat.history, BUDI)
        ids = [chat.id, unused.id]
        again = partial(restarted, carry_on, self._answer, arguments=self._arguments, ids=ids)
        first, second = again(turn=turns[3]), again(turn=turns[4])
        self._probe.cut_connections()
        self._probe.wipe()
        return {
            "reopened": first["found"],
            "continued": second["continued"],
            "id_reused": len({*ids, first["new_id"], second["new_id"]}) < 4,
            "outlives_database": restarted(
                finds_turns, self._answer, arguments=self._arguments, conversation_id=chat.id
            ),
        }

    def growth(self, order: str) -> dict[str, Any]:
        turn = plain_turn(order)
        chat = self._begin([turn] * SHORT)

        def work() -> object:
            return self._probe.measure(lambda: chat.load(3))

        chat.load(3)  # the first call may do things once only
        seen = {"short": work()}
        chat.append(*[turn] * (LONG - SHORT))
        seen["long"] = work()
        seen["kept"] = len(chat.load())
        for number in range(OTHERS):
            Chat(chat.history, f"shop:guest{number}").append(turn)
        seen["crowded"] = work()
        # A search with no index stops early if the row that it wants happens to come first.
        chat = Chat(chat.history)
        chat.append(*[turn] * 5)
        return seen | {"latecomer": work()}

    def close(self, turns: list[Turn]) -> int:
        chat = self._begin(turns)
        chat.load()
        attempt(Chat(chat.history, BUDI, chat.id).load)
        chat.history.close()
        return sum(map(self._probe.is_open, self._probe.connections))

    def _lookalikes(self, conversation_id: str) -> list[str]:
        """Ids of no conversation that this store might take for part of this one."""
        return []

    def _reopen(self) -> Any:
        try:
            return self._open()
        except Exception as error:
            raise WrongResult(
                f"Opening the same database again raised {describe(error)}. It may be set up "
                "already: does each table and index say IF NOT EXISTS?"
            ) from error

    def _begin(self, turns: list[Turn]) -> Chat:
        return self._store(Chat(self._open()), turns)

    def _store(self, chat: Chat, turns: list[Turn]) -> Chat:
        chat.append(*turns)
        if not self._probe.is_used():
            raise WrongResult(
                "After `create` and `append`, the database that was given is still empty. "
                "What is kept only in the process, or elsewhere, does not count as stored."
            )
        return chat

    def _two_workers(self, order: str) -> tuple[Chat, Chat]:
        other_history = self._open()
        self._probe.insist_on_commit("__init__")
        first = Chat(self._reopen())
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
