"""Seeded conversations, shaped to probe one thing each."""

from random import Random

from memorylab.messages import Turn, assistant, user
from memorylab.shop.conversations import conversation

GREETING = [assistant("Welcome to Senja Coffee! How can I help?")]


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
