"""Lesson 08: the history contract on Redis, and a sliding time to live."""

from importlib import import_module
from itertools import permutations
from random import Random
from typing import TYPE_CHECKING, Any

from autograder.checking.exercise import Case, Exercise, Given, rule
from solutions.shared.stores.history_cases import history_cases, plain_turn
from solutions.shared.stores.history_driver import BUDI, Chat, Trial, attempt
from solutions.shared.stores.history_rules import HISTORY_RULES

if TYPE_CHECKING:
    from solutions.shared.stores.probes.on_redis import RedisProbe

HOUR = 3600
# Far longer than any check may run, so that no verdict depends on the clock.
MARGIN_SECONDS = 600
AGED_SECONDS = 1200


class _RedisTrial(Trial):
    _probe: RedisProbe

    def expiry(self) -> dict[str, Any]:
        """Nobody waits: we wind the keys' clocks on, and delete those that would have run out."""
        client, turn = self._probe.client, plain_turn("SC-48213")
        history, exposed = self._open(), []

        def look() -> None:
            exposed.append(any(client.ttl(key) == -1 for key in client.scan_iter()))

        with self._probe.at_each_statement(look):
            maya = Chat(history)
            seen: dict[str, Any] = {"create": self._lifetimes(maya)}
            self._store(maya, [turn])
        seen |= {"append": self._lifetimes(maya), "exposed": any(exposed)}
        budi = Chat(maya.history, BUDI)
        budi.append(turn)

        for key in client.scan_iter():
            client.expire(key, AGED_SECONDS)
        maya.load()
        attempt(lambda: Chat(history, BUDI, maya.id).append(turn))
        seen["renewed_early"] = any(client.ttl(key) > AGED_SECONDS for key in client.scan_iter())
        maya.append(plain_turn("SC-50917"))
        for key in client.scan_iter():
            if 0 <= client.ttl(key) <= AGED_SECONDS:
                client.delete(key)
        renewed = attempt(maya.load) == "allowed" and len(maya.load()) == 2
        idle = [attempt(budi.load), attempt(lambda: budi.append(turn))]
        return seen | {"renewed": renewed, "idle": idle, "later": self._lifetimes(maya, budi)}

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

    def _lifetimes(self, *chats: Chat) -> list[tuple[str, int]]:
        """Each key with its seconds to live, the random ids taken out of its name."""
        found = []
        for key in set(self._probe.client.scan_iter()):
            name = key.decode(errors="replace")
            for chat in chats:
                name = name.replace(chat.id, "<id>")
            found.append((name, self._probe.client.ttl(key)))
        return sorted(found)


def cases(random: Random) -> list[Case]:
    ttl = random.randint(2, 23) * HOUR
    given = {"script": "expiry", "ttl_seconds": ttl}
    return [*history_cases(random), Case("expiry", f"With `ttl_seconds={ttl}`:", given)]


def drive(answer: Any, redis_url: str, ttl_seconds: int = HOUR, **given: Any) -> Any:
    from solutions.shared.stores.probes.on_redis import RedisProbe

    return _RedisTrial.run(answer, RedisProbe(redis_url), settings=(ttl_seconds,), **given)


@rule("every key expires", "expiry")
def every_key_expires(given: Given, seen: Any) -> str | None:
    for moment, call in (("create", "create"), ("append", "append"), ("later", "append")):
        for key, seconds in seen[moment]:
            if seconds == -1:
                return (
                    f"after `{call}`, the key `{key}` has no TTL, so it will stay for ever. "
                    "EXPIRE does nothing to a key that does not exist yet: write, then expire."
                )
            if not 0 <= given["ttl_seconds"] - seconds < MARGIN_SECONDS:
                amount = "more" if seconds > given["ttl_seconds"] else "far less"
                return (
                    f"after `{call}`, the key `{key}` has {amount} than that to live. "
                    "Is `ttl_seconds` used as it stands, in seconds?"
                )
    if seen["exposed"]:
        return (
            "between two of your commands a key has no TTL, so a crash there would leave it for "
            "ever. Send the write and its EXPIRE as one transaction, in a `pipeline()`."
        )
    return None


@rule("an append renews it", "expiry")
def append_renews(given: Given, seen: Any) -> str | None:
    if not seen["renewed"]:
        return (
            "Maya wrote again shortly before her conversation was due to expire, yet some of it "
            "expired anyway. An append must renew every key of the conversation, its owner's too."
        )
    if seen["renewed_early"]:
        return (
            "Maya only loaded her conversation, and Budi's append to it was refused, yet a key "
            "was renewed. Only an append that saves a turn renews the TTL."
        )
    if seen["idle"] != ["refused", "refused"]:
        return (
            "Budi stayed silent past his TTL, yet `load` and `append` did not both raise "
            "LookupError. Does Maya's append renew a key that their conversations share, "
            "or is the owner remembered outside Redis?"
        )
    return None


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
