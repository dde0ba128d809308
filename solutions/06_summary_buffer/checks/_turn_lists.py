"""Lists of turns that are awkward to measure or to cut."""

from memorylab.messages import Turn, assistant, user
from solutions.shared import awkward
from solutions.shared.summaries.chats import padded

# A backlog can be hundreds of turns. No more, since a right answer may be recursive.
HUNDREDS = awkward.PAST_FIVE_HUNDRED


def every_shape() -> list[Turn]:
    shapes = [each.value for each in (*awkward.TURNS, *awkward.text_turns())]
    return [*shapes, [awkward.DEVELOPER, awkward.QUESTION_IN_PARTS], [assistant("Still there?")]]


def of_sizes(*sizes: int) -> list[Turn]:
    """Turns of one message. Those of the same size are equal."""
    return [[padded(user("Hi"), tokens)] for tokens in sizes]


def numbered(count: int) -> list[Turn]:
    return [[user(f"{number}")] for number in range(count)]
