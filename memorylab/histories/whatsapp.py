"""WhatsApp's "Export chat". Each day of the chat is one conversation.

Android: `02/03/2026, 14:30 - Ana: Hello`
iOS:     `[02/03/2026, 14:30:05] Ana: Hello`
"""

import re
from itertools import groupby

from memorylab.errors import BadInput
from memorylab.histories.located_json import Located, located
from memorylab.histories.moments import read_moments
from memorylab.histories.options import Options

_MARK = "\u200e"  # iOS puts this before whatever nobody typed
_DAY = r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}"
_TIME = r"[^\d\n]{1,12}\d\d?[:.]\d\d[^\]\n-]{0,16}?"
_STAMP = re.compile(rf"^[\u200e\u200f]?(?:\[({_DAY}){_TIME}\]|({_DAY}){_TIME} [-\u2013]) ", re.M)
# A notice has no speaker, though it may quote a group's name that holds a colon.
_SAID = re.compile(r'([^\n"“]+?): (.*)', re.DOTALL)
_NOT_TEXT = re.compile(
    r"<[^<>\n]+ [^<>\n]+>|null|This message was deleted|You deleted this message|"
    r"[^\n]*\u200e(?:document omitted|<attached: .*>)"
)
_ADDED = re.compile(r"\s*\u200e?<This message was edited>$|^\S+\.\w+ \(file attached\)\s*")
_INVISIBLE = re.compile("[\u200e\u200f\u202a-\u202e]")


def is_export(text: str) -> bool:
    return bool(_STAMP.match(text.lstrip()))


def conversations(text: str, options: Options) -> list[Located]:
    said = _messages(text)
    speakers = {message["speaker"]: message.line for message in reversed(said)}
    users = sorted(name for name in speakers if name.casefold() not in options.assistants)
    if speakers and len(users) == len(speakers):
        raise BadInput(
            f"line 1: the speakers are {', '.join(map(repr, users)):.200}. "
            f"Say who is on your side, such as assistant={users[-1]!r}."
        )
    if len(users) > 1 and not options.one_person:
        raise BadInput(
            f"line {speakers[users[1]]}: {users[0]!r} and {users[1]!r} are both in this chat. List "
            "all of your side in assistant=[...], or give the group one memory with one_person=True."
        )
    moments = read_moments([(m.line, m["day"]) for m in said], options.day_first)
    for message, moment in zip(said, moments, strict=True):
        is_user = message["speaker"] in users
        message.update(role="user" if is_user else "assistant", day=moment.date().isoformat())
        if is_user and len(users) > 1:
            message["content"] = f"{message['speaker']}: {message['content']}"
    days = [(day, list(messages)) for day, messages in groupby(said, lambda m: m["day"])]
    owner = ", ".join(users)
    return [located(chat[0].line, user=owner, date=day, messages=chat) for day, chat in days]


def _messages(text: str) -> list[Located]:
    """What people typed. A message runs up to the next line that opens with a date and time."""
    before, *pieces = _STAMP.split(text)
    messages, line = [], 1 + before.count("\n")
    for ios_day, android_day, rest in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        if found := _SAID.fullmatch(rest.rstrip()):
            speaker = " ".join(_INVISIBLE.sub("", found[1]).split()).removeprefix("~ ")
            content, day = _ADDED.sub("", found[2]), (ios_day or android_day).replace(" ", "")
            if content and not content.startswith(_MARK) and not _NOT_TEXT.fullmatch(content):
                messages.append(located(line, speaker=speaker, content=content, day=day))
        line += rest.count("\n")
    return messages
