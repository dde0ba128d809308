"""The practice model's summaries. It copies sentences, and the prompt decides which.

If the prompt names kinds of fact, it keeps the customer's sentences of those kinds and nothing
else. If it names none, it keeps what the customer said last, so older facts fade.
"""

import json
import re
from itertools import pairwise, zip_longest
from typing import NamedTuple

from memorylab.messages import Message, is_instruction, text_parts
from memorylab.model import reading

DEFAULT_WORDS = 60
LONGEST_SENTENCE = 30  # words; anything longer is a pasted log or the like
NOTHING_TO_KEEP = "Nothing to note yet."

_HOW_PROMPTS_NAME = {
    "name": r"names?|nama",
    "place": r"names?|nama|places?|cit(y|ies)|address(es)?|locations?|alamat|kota",
    "date": r"dates?|deadlines?|tanggal|tenggat",
    "choice": r"choices?|preferences?|decisions?|pilihan|preferensi",
    "number": r"numbers?|amounts?|quantit(y|ies)|ids|nomor|angka|jumlah",
    "open question": r"(open|unanswered|unresolved|outstanding|pending)\b.{0,80}\s*\b(question|issue)s?"
    r"|questions?\b.{0,80}\b(open|unanswered|unresolved)|pertanyaan",
}
_MENTIONS_SUMMARY = re.compile(r"summar|condense|ringkas|rangkum", re.IGNORECASE)
_ORDERS_SUMMARY = re.compile(
    r"(^|[.!:] |\b(please|you|now|tolong) )(summari[sz]e|condense|ringkas|rangkum)(lah|kan)?\b"
    r"|\b(write|rewrite|update|extend|give|buat|tulis)\b[^.:\n]{0,40}\b(summary|ringkasan)\b",
    re.IGNORECASE | re.MULTILINE,
)
_ANY_KIND = re.compile(rf"\b({'|'.join(_HOW_PROMPTS_NAME.values())})\b", re.IGNORECASE)
_START_OF_ITEM = re.compile(r"(^|,|\b(and|or|dan))\s*((the|all|any)\s+)*$", re.IGNORECASE)
_LEAVING_OUT = re.compile(
    r"(?<!not )(?<!n['’]t )(?<!ever )(?<!jangan )\b(drop|omit|ignore|skip|leave out|exclude"
    r"|(do not|don['’]t|never) (keep|include|mention)|abaikan|buang)\b"
    r"(?P<what>.*?)(?=\b(keep|retain|preserve|includ|record|note|but|except|other than|not\b)|[.;:\n]|$)",
    re.IGNORECASE,
)
_PROMPT_TALK = re.compile(
    r"summar|\b(keep|words?|sentences?|tokens?|notes?|choices|preferences|ringkas\w*|kata)\b"
    r"|^\W*you\b|:$",
    re.IGNORECASE,
)
_THEIR_OWN = re.compile(r"\b(my|saya|\w{3,}ku)\b", re.IGNORECASE)
_SPEAKER = re.compile(
    r"^\W*(?:(user|human|customer)|assistant|ai|bot|tool)\W?:\s*(.*)", re.IGNORECASE
)
_NOTE = re.compile(rf"\b({'|'.join(_HOW_PROMPTS_NAME)}|said): (.*)", re.IGNORECASE)
_RUN_ON_TRANSCRIPT = re.compile(r"(?<!\S)(?=(?:[A-Z]\w+: )?(?:user|assistant): )")
_JSON_MESSAGE = re.compile(
    r'\{\s*"role":\s*"(\w+)",(?:\s*"tool_call_id":\s*"[^"]*",)?\s*"content":\s*("(?:[^"\\]|\\.)*"|null)'
    r'(?:(?!\{\s*"role").)*'
)
_XML_MESSAGE = re.compile(r'<message type="(\w+)"[^>]*>')


class Note(NamedTuple):
    kinds: frozenset[str]
    sentence: str


def asks_for_summary(messages: list[Message]) -> bool:
    """Whether the request orders a summary. A chat that merely carries one does not."""
    last = _lines(messages[-1:])
    if _ORDERS_SUMMARY.search(prompt_in(messages[-1:])):
        return True
    prompt = prompt_in([*filter(is_instruction, messages), messages[-1]])
    if any(map(_SPEAKER.match, last)):
        return bool(_MENTIONS_SUMMARY.search(prompt))
    first = prompt_in(messages[:1]) if is_instruction(messages[0]) else ""
    return bool(_ORDERS_SUMMARY.match(first))


def prompt_in(messages: list[Message]) -> str:
    """What the request tells the model to do: its text, less the transcript and earlier notes."""
    return "\n".join(
        line for line in _lines(messages) if not (_SPEAKER.match(line) or _NOTE.match(line))
    )


def kinds_named(prompt: str) -> list[str]:
    """The kinds of fact that a prompt asks to keep."""
    wanted = _LEAVING_OUT.sub(_unless_dropped, prompt)
    return [
        kind
        for kind, naming in _HOW_PROMPTS_NAME.items()
        if re.search(rf"\b({naming})\b", wanted, re.IGNORECASE)
    ]


def _unless_dropped(clause: re.Match[str]) -> str:
    """Nothing for "drop filler and dates", but all of "drop filler and focus on dates"."""
    kind = _ANY_KIND.search(clause["what"])
    return "" if kind and _START_OF_ITEM.search(clause["what"][: kind.start()]) else clause[0]


def summarise(messages: list[Message]) -> str:
    prompt = prompt_in(messages)
    limit = re.search(r"\b(\d{1,6})[ -](words?|kata)\b", prompt)
    room = int(limit[1]) if limit else DEFAULT_WORDS
    notes = list({note.sentence: note for note in _notes(_lines(messages))}.values())

    # The kinds take turns until the words run out: first what is the customer's own, newest first.
    ranked = sorted(notes, key=lambda note: bool(_THEIR_OWN.search(note.sentence)))
    queues = [
        [(kind, note) for note in reversed(ranked) if kind in note.kinds]
        for kind in kinds_named(prompt)
    ] or [[("said", note) for note in reversed(notes)]]
    kept: dict[Note, str] = {}
    for kind, note in (offer for offers in zip_longest(*queues) for offer in offers if offer):
        line = f"{kind.capitalize()}: {note.sentence}"
        if note not in kept and len(note.sentence.split()) <= LONGEST_SENTENCE:
            room -= len(line.split())
            if room < 0:
                break
            kept[note] = line
    return "\n".join(kept[note] for note in notes if note in kept) or NOTHING_TO_KEEP


def _lines(messages: list[Message]) -> list[str]:
    """The request as lines, with each transcript message, however written, as `role: text`."""
    is_chat = any(message["role"] == "assistant" for message in messages)
    lines = []
    for message in messages:
        text = "\n".join(text_parts(message))
        if is_chat and not is_instruction(message) and message is not messages[-1]:
            lines.append(f"{message['role']}: {' '.join(text.split())}")
            continue
        text = _JSON_MESSAGE.sub(r"\n\1: \2\n", _XML_MESSAGE.sub(r"\n\1: ", text))
        for line in re.sub(r"</?\w+>", "\n", text).splitlines():
            run_on = not (is_instruction(message) or _SPEAKER.match(line))
            for part in _RUN_ON_TRANSCRIPT.split(line, maxsplit=1) if run_on else [line]:
                lines += _off_its_label(part.strip())
    return [line.strip() for line in lines if line.strip()]


def _off_its_label(line: str) -> list[str]:
    """A summary or a transcript may start on its label's line: "Notes so far: Name: ..."."""
    label, colon, rest = line.partition(": ")
    labelled = not (_SPEAKER.match(line) or _NOTE.match(line)) and (
        _SPEAKER.match(rest) or _NOTE.match(rest)
    )
    return [label + colon, rest] if labelled or "summary" in label.lower() else [line]


def _notes(lines: list[str]) -> list[Note]:
    notes = []
    plain_text, in_transcript = not any(map(_SPEAKER.match, lines)), False
    for line, following in pairwise([*lines, ""]):
        if earlier := _NOTE.match(line):
            notes.append(Note(reading.kinds_stated(earlier[2]) | {earlier[1].lower()}, earlier[2]))
        elif speech := _SPEAKER.match(line):
            in_transcript = True
            if speech[1]:
                notes += _customer_notes(_unquoted(speech[2]), reply=following)
        elif not in_transcript:  # a summary in somebody else's words, or part of the prompt
            notes += [
                Note(reading.kinds_stated(sentence), sentence)
                for sentence in reading.sentences(line)
                if (plain_text or reading.kinds_stated(sentence))
                and not _PROMPT_TALK.search(sentence)
            ]
    return notes


def _customer_notes(text: str, reply: str) -> list[Note]:
    put_off = "open question" in reading.kinds_stated(reply)
    return [
        Note(frozenset({"open question"} if put_off else ()), sentence)
        if reading.is_question(sentence)
        else Note(reading.kinds_stated(sentence), sentence)
        for sentence in reading.sentences(text)
    ]


def _unquoted(text: str) -> str:
    try:
        return str(json.loads(text))
    except ValueError:
        return text
