"""A customer's chat with the shop, of any length, with planted facts and tool calls."""

import json
import tomllib
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice, product
from random import Random
from string import Template
from typing import Any

from memorylab.errors import BadInput
from memorylab.messages import Message, Turn, assistant, flatten, system, user
from memorylab.paths import DATA

SYSTEM_PROMPT = "You are the support assistant of Senja Coffee, an online shop. Be brief and kind."


@dataclass(frozen=True)
class Fact:
    label: str
    kind: str  # name, date, choice, number or open question
    value: str  # as it stands in the customer's message, and nowhere else
    turn: int  # from 1
    question: str


@dataclass(frozen=True)
class Conversation:
    system_prompt: str
    turns: list[Turn]
    facts: list[Fact]

    @property
    def messages(self) -> list[Message]:
        """The system prompt and every turn, as one new list."""
        return [system(self.system_prompt), *flatten(self.turns)]


def conversation(turns: int = 20, *, language: str = "en", seed: int = 0) -> Conversation:
    """Seed 0 is Maya's chat, or Budi's in Indonesian. Other seeds change the customer and facts."""
    if language not in ("en", "id"):
        raise BadInput(f'The shop has conversations in "en" and "id", not in {language!r}.')
    source, random = _source(language), Random(seed)
    slots = {
        k: random.choice(values) if seed else values[0] for k, values in source["slots"].items()
    }
    steps = [(step, slots) for step in source["script"][:turns]]
    if turns > len(steps):
        variety = source["variety"]
        browsing = list(product(source["browsing"], *variety.values()))
        random.shuffle(browsing)
        for step, *values in islice(cycle(browsing), turns - len(steps)):
            steps.append((step, dict(zip(variety, values, strict=True))))
    return Conversation(
        SYSTEM_PROMPT,
        [_turn(number, step, values) for number, (step, values) in enumerate(steps, 1)],
        [
            Fact(**step["fact"] | {"value": _fill(step["fact"]["value"], values), "turn": number})
            for number, (step, values) in enumerate(steps, 1)
            if "fact" in step
        ],
    )


def pasted_log(lines: int = 30) -> Turn:
    """A turn in which the customer pastes their browser's error log."""
    log = "\n".join(
        f"09:41:{n % 60:02}.{n * 37 % 1000:03} ERROR POST /checkout/pay 502 retry={n + 1}"
        for n in range(lines)
    )
    return [
        user(f"The payment page is stuck. This is what my browser says:\n{log}"),
        assistant("Our payment provider was down for a minute. Please try again now."),
    ]


@cache
def _source(language: str) -> dict[str, Any]:
    return tomllib.loads((DATA / "conversations" / f"{language}.toml").read_text(encoding="utf-8"))


def _fill(text: str, values: dict[str, str]) -> str:
    return Template(text).substitute(values)


def _turn(number: int, step: dict[str, Any], values: dict[str, str]) -> Turn:
    calls, results = [], []
    for position, call in enumerate(step.get("calls", []), 1):
        call_id = f"call_{number}_{position}"
        function = {"name": call["name"], "arguments": _fill(json.dumps(call["arguments"]), values)}
        calls.append({"id": call_id, "type": "function", "function": function})
        result = json.dumps(call["result"])
        results.append({"role": "tool", "tool_call_id": call_id, "content": result})
    tool_use = [{"role": "assistant", "content": None, "tool_calls": calls}] if calls else []
    question, reply = _fill(step["user"], values), _fill(step["assistant"], values)
    return [user(question), *tool_use, *results, assistant(reply)]
