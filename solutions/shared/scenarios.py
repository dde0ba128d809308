"""Seeded conversations, shaped to probe one thing each."""

from collections.abc import Iterator
from random import Random
from typing import Any

from autograder.checking.exercise import Case
from autograder.checking.sequences import shorter
from autograder.language import _
from memorylab.messages import Message, Turn, assistant, user
from memorylab.shop.conversations import conversation
from solutions.shared import awkward
from solutions.shared.differences import quote

GREETING = [assistant("Welcome to Senja Coffee! How can I help?")]
# The same on every seed, so that a further seed does not repeat the cases that hold them.
LONG_TEXT = awkward.long_text(Random(0))
MANY_TOKENS = "1 " * 70  # a thousand of these are more than the usual context window
_MOST_QUOTED = 4


def shop_turns(random: Random, count: int = 20, language: str = "en") -> list[Turn]:
    """Turns 3, 9 and 15 use tools; turn 9 makes two calls at once."""
    return conversation(count, language=language, seed=random.randrange(1, 10**6)).turns


def plain_turns(random: Random, count: int = 20, language: str = "en") -> list[Turn]:
    """Two messages a turn: a question and its answer."""
    return [[turn[0], turn[-1]] for turn in shop_turns(random, count, language)]


def repetitive_turns(random: Random) -> list[Turn]:
    """People repeat themselves, so equal messages are not the same message."""
    first, second, third = plain_turns(random, 3)
    again = [user("Hello?"), assistant("I'm here.")]
    return [again, first, again, again, second, [user("Hello?"), assistant("Yes?")], again, third]


def system_prompt(random: Random) -> str:
    manner = random.choice(["brief", "warm and brief", "polite and exact"])
    return (
        f"You are the support assistant of Senja Coffee, desk {random.randint(2, 99)}. Be {manner}."
    )


def awkward_turns() -> list[Turn]:
    """Every legal shape of a turn and every awkward text. Each turn opens with a user message."""
    question, *_tools, reply = next(t.value for t in awkward.TURNS if t.kind == "text and tool")
    many_replies = [question, *(assistant(f"Step {n}.") for n in range(22)), reply]
    return [
        *(turn.value for turn in [*awkward.TURNS, *awkward.text_turns()]),
        [awkward.QUESTION_IN_PARTS, assistant(" ") | {"content": None}],
        [user(""), assistant(" ")],
        many_replies,
        awkward.long_turn(LONG_TEXT),
    ]


def messages_case(kind: str, call: str, messages: list[Message], **given: Any) -> Case:
    """A case whose list of messages can be cut down to the few that show a fault."""

    def simpler() -> Iterator[Case]:
        return (messages_case(kind, call, fewer, **given) for fewer in shorter(messages))

    shown = ", ".join(map(quote, messages[:_MOST_QUOTED]))
    described = _(t"For the list [{shown}]:") if len(messages) <= _MOST_QUOTED else call
    return Case(kind, described, given | {"messages": messages}, simpler)
