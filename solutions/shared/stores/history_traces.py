"""What each script of the history driver reports."""

from typing import Any, TypedDict

from solutions.shared.stores.probes.probe import Work

type Turns = list[list[dict[str, Any]]]


class Loads(TypedDict):
    new: Turns  # before the first append
    same_id: bool
    loads: list[Turns]  # one for each size
    elsewhere: Turns


class Attempt(TypedDict):
    """A call that ought to be refused."""

    owner: str
    user_id: str
    conversation_id: str  # with OWNERS_ID in place of the real one, which is random
    method: str
    max_turns: int
    ending: str  # "refused", "allowed", or the name of another exception


class Strangers(TypedDict):
    attempts: list[Attempt]
    after: Turns


class NearIds(TypedDict):
    attempts: list[Attempt]
    owners_refused: list[str]


class BrokenTurn(TypedDict):
    raised: bool
    lengths: list[int]
    newest: int
    altered: bool


class Writers(TypedDict):
    sent: Turns
    loads: list[Turns]


class Restart(TypedDict):
    reopened: Turns
    continued: Turns
    id_reused: bool
    outlives_database: bool


class Growth(TypedDict):
    short: Work
    long: Work
    crowded: Work
    latecomer: Work


class ManyTurns(TypedDict):
    stored: int
    loaded: int
    is_same: bool


class Trace(TypedDict, total=False):
    """It has one key: the name of the script that ran."""

    store_and_load: Loads
    strangers: Strangers
    near_ids: NearIds
    broken_turn: BrokenTurn
    reader: list[list[int]]  # the lengths of the turns in each load
    writers: Writers
    take_turns: list[Turns]  # each load
    restart: Restart
    growth: Growth
    many_turns: ManyTurns
    close: int  # connections left open
