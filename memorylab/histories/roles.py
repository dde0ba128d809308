"""Which side of a conversation a speaker is on."""

from memorylab.errors import BadInput
from memorylab.histories.options import Options, plain

_WORDS = {
    "user": "user human customer enduser client visitor contact requester lead inbound incoming in",
    "assistant": "assistant gpt chatgpt bing bard model ai bot chatbot agent admin staff support "
    "operator teammate outbound outgoing out",
    "system": "system developer note trigger",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}


def role_of(speaker: str, line: int, options: Options) -> str:
    """Once `assistant` is given, every speaker who is still unknown is a user."""
    if speaker.strip().casefold() in options.assistants:
        return "assistant"
    if role := _ROLES.get(plain(speaker)):
        return role
    if options.assistants and speaker.strip():
        return "user"
    raise BadInput(
        f"line {line}: is {speaker!r:.40} a customer, or on your side? "
        'Name everyone on your side, with assistant=["...", "..."].'
    )


def is_role(speaker: str) -> bool:
    """Whether this is a word such as `customer`, and so nobody's name."""
    return plain(speaker) in _ROLES
