"""Lesson 08: the history contract on Redis, and a sliding time to live."""

from importlib import import_module
from itertools import permutations
from random import Random
from typing import TYPE_CHECKING, Any, TypedDict, cast

from autograder.checking.exercise import Case, Exercise, Given, rule
from autograder.language import _
from solutions.shared.stores.history_cases import history_cases, plain_turn
from solutions.shared.stores.history_driver import BUDI, OWNERS_ID, STRANGER, Chat, Scripts, attempt
from solutions.shared.stores.history_rules import HISTORY_RULES, by_script
from solutions.shared.stores.history_traces import Trace

if TYPE_CHECKING:
    from solutions.shared.stores.probes.on_redis import RedisProbe

HOUR = 3600
# Longer than any check may run, so that no verdict depends on the clock.
MARGIN_SECONDS = 120
AGED_SECONDS = 1200
OTHER_TTLS = (290, 400 * 24 * HOUR + 1790)  # past any floor, ceiling or rounding


class Lifetime(TypedDict):
    after: str  # the method
    asked: int
    key: str
    seconds: int


class Expiry(TypedDict):
    lifetimes: list[Lifetime]
    exposed: bool  # a key had no TTL between two commands
    renewed_early: bool
    renewed_by_failure: bool
    renewed: bool
    idle: list[str]  # how the calls on an expired conversation ended


class _Trace(Trace, total=False):
    expiry: Expiry


class _RedisScripts(Scripts):
    _probe: RedisProbe

    def expiry(self) -> Expiry:
        """Nobody waits: we shorten the keys' TTLs, and delete those that would have run out."""
        client, turn = self._probe.client, plain_turn("SC-48213")
        history, exposed, ttl = self._open(), [], self._arguments[1]
        others = {other: self._answer(self._probe.address, other) for other in OTHER_TTLS}

        def look() -> None:
            exposed.append(any(client.ttl(key) == -1 for key in client.scan_iter()))

        with self._probe.at_each_statement(look):
            maya = Chat(history)
            lifetimes = self._lifetimes("create", ttl, maya)
            self._store(maya, [turn])
        lifetimes += self._lifetimes("append", ttl, maya)
        maya.append(plain_turn("SC-50917"), plain_turn("SC-61042"))
        budi = Chat(maya.history, BUDI)
        budi.append(turn)

        for key in client.scan_iter():
            client.expire(key, AGED_SECONDS)
        maya.load()
        attempt(Chat(history, STRANGER, maya.id).load)
        attempt(lambda: Chat(history, STRANGER, maya.id).append(turn))
        renewed_early = any(client.ttl(key) > AGED_SECONDS for key in client.scan_iter())
        maya.append(plain_turn("SC-72356"))
        for key in client.scan_iter():
            if 0 <= client.ttl(key) <= AGED_SECONDS:
                client.delete(key)
        renewed = attempt(maya.load) == "allowed" and len(maya.load()) == 4
        idle = [attempt(budi.load), attempt(lambda: budi.append(turn))]
        lifetimes += self._lifetimes("append", ttl, maya, budi)
        for other_ttl, other in others.items():
            self._probe.wipe()
            chat = Chat(other)
            lifetimes += self._lifetimes("create", other_ttl, chat)
            chat.append(turn)
            lifetimes += self._lifetimes("append", other_ttl, chat)
        return {
            "lifetimes": lifetimes,
            "exposed": any(exposed),
            "renewed_early": renewed_early,
            "renewed_by_failure": self._failure_renews(chat),
            "renewed": renewed,
            "idle": idle,
        }

    def _failure_renews(self, chat: Chat) -> bool:
        client = self._probe.client
        keys = list(client.scan_iter())
        for key in keys:
            client.expire(key, AGED_SECONDS)
        try:
            chat.history.append(chat.user_id, chat.id, [{"role": "user", "content": {"not JSON"}}])
        except Exception:
            return any(client.ttl(key) > AGED_SECONDS for key in keys)
        return False

    def _lookalikes(self, conversation_id: str) -> list[str]:
        """Where one key is another with a bit added, the id with that bit added."""
        keys = [key.decode(errors="replace") for key in self._probe.client.scan_iter()]
        around = [key.partition(conversation_id)[::2] for key in keys if conversation_id in key]
        spelt = {
            start.removeprefix(before) + conversation_id + end.removesuffix(after)
            for (before, after), (start, end) in permutations(around, 2)
            if start.startswith(before) and end.endswith(after)
        }
        return sorted(spelt)

    def _lifetimes(self, after: str, asked: int, *chats: Chat) -> list[Lifetime]:
        """Each key with its seconds to live, the random ids taken out of its name."""
        found = []
        for key in set(self._probe.client.scan_iter()):
            name = key.decode(errors="replace")
            for chat in chats:
                name = name.replace(chat.id, OWNERS_ID)
            found.append((name, self._probe.client.ttl(key)))
        return [Lifetime(after=after, asked=asked, key=k, seconds=s) for k, s in sorted(found)]


def cases(random: Random) -> list[Case]:
    given = {"script": "expiry", "ttl_seconds": random.randint(2, 23) * HOUR}
    return [
        *history_cases(random),
        Case("expiry", _("Maya and Budi each have a conversation."), given),
    ]


def drive(answer: Any, redis_url: str, ttl_seconds: int = HOUR, **given: Any) -> _Trace:
    from solutions.shared.stores.probes.on_redis import RedisProbe

    probe = RedisProbe(redis_url)
    return cast("_Trace", _RedisScripts.run(answer, probe, settings=(ttl_seconds,), **given))


def _expires(given: Given, seen: Expiry) -> str | None:
    for lifetime in seen["lifetimes"]:
        call, key, asked = lifetime["after"], lifetime["key"], lifetime["asked"]
        if lifetime["seconds"] == -1:
            return _(
                t"After `{call}`, the key `{key}` has no TTL, so it will stay for ever. "
                t"EXPIRE does nothing to a key that does not exist yet: write, then expire."
            )
        if lifetime["seconds"] > asked:
            return _(
                t"After `{call}` with `ttl_seconds={asked}`, the key `{key}` has more than that "
                t"to live. Is `ttl_seconds` used unchanged, in seconds?"
            )
        if lifetime["seconds"] <= asked - MARGIN_SECONDS:
            return _(
                t"After `{call}` with `ttl_seconds={asked}`, the key `{key}` has much less than "
                t"that to live. Is `ttl_seconds` used unchanged, in seconds?"
            )
    if seen["exposed"]:
        return _(
            "Between two of your commands a key has no TTL, so a crash there would leave it for "
            "ever. Send the write and its EXPIRE as one transaction, in a `pipeline()`."
        )
    return None


def _renews(given: Given, seen: Expiry) -> str | None:
    if not seen["renewed"]:
        return _(
            "Maya wrote again shortly before her conversation was due to expire, yet some of it "
            "expired anyway. An append must renew every key of the conversation, its owner's too."
        )
    if seen["renewed_early"]:
        return _(
            "Maya only loaded her conversation, and a stranger's calls on it were refused, yet a key "
            "was renewed. Only an append that saves a turn renews the TTL."
        )
    if seen["renewed_by_failure"]:
        return _(
            "An `append` raised, since its turn was not JSON, yet a key was renewed. "
            "Encode the turn first, and send the write and each EXPIRE together."
        )
    if seen["idle"] != ["refused", "refused"]:
        return _(
            "Budi stayed silent past his TTL, yet `load` and `append` did not both raise "
            "LookupError. Does Maya's append renew a key that their conversations share, "
            "or is the owner remembered outside Redis?"
        )
    return None


every_key_expires = rule("every key expires", "expiry")(by_script(expiry=_expires))
append_renews = rule("an append renews it", "expiry")(by_script(expiry=_renews))

EXERCISE = Exercise(
    id="redis_history",
    name="RedisHistory",
    title="A history in Redis",
    points=3,
    cases=cases,
    drive=drive,
    rules=(*HISTORY_RULES, every_key_expires, append_renews),
    hints=(
        "Use two keys a conversation: a string that holds its owner, and a list with one JSON "
        "element a turn. `set(key, value, ex=seconds)` writes a string with its TTL.",
        "In `append`, check the owner. Then queue `rpush` and an `expire` for each of the two "
        "keys on one `pipeline()`, and execute it.",
        "`lrange(key, -max_turns, -1)` gives the newest elements, oldest first. But -0 is 0, "
        "which means the whole list, so treat zero apart, after checking the owner.",
    ),
    off_limits=("memorylab.worked.redis_history:RedisHistory",),
    needs=("redis",),
    restarts=True,
    warm_up=lambda: import_module("solutions.shared.stores.probes.on_redis"),
)
