"""Read conversations from a file: OpenAI's chat format, ShareGPT, ChatGPT, WhatsApp or CSV.

Every format is first turned into OpenAI's, in JSON or JSON Lines. There, a file holds one
record, a list of records, or a record on each line. A record is one of:

- a conversation: `{"messages": [...]}` or a bare list of messages. Each is one session;
- a message. One person's messages that follow each other make one session;
- a question: `{"question": "Where do I live?", "evidence": ["Jalan Ijen 42"]}`.
"""

import io
import json
import reprlib
import warnings
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from memorylab.errors import BadInput
from memorylab.histories import chatgpt, help_desk, sharegpt, whatsapp
from memorylab.histories.history import History, Question
from memorylab.histories.located_json import Located, located, parse
from memorylab.histories.moments import TIME_KEYS, read_moments
from memorylab.histories.options import Options
from memorylab.histories.owners import CONVERSATION_KEYS, owners_of, value_of
from memorylab.histories.probes import make_questions
from memorylab.histories.records import ConversationRecord, MessageRecord, QuestionRecord
from memorylab.histories.turns import split_turns
from memorylab.messages import Message, Turn, flatten, is_instruction, text_of

MAX_BYTES = 2_000_000
MAX_BYTES_TO_CHOOSE_FROM = 50_000_000  # with `newest`
MAX_MESSAGES = 3_000  # the arena plays them all many times over
MAX_QUESTIONS = 500
MAX_PEOPLE = 50
NOBODY_NAMED = "you"
_USE_A_PART = "Use a part of the file, such as its last 20 conversations with newest=20."


class ReadingWarning(UserWarning):
    """The file was read, but it left something open."""


class _Session(NamedTuple):
    owner: str
    record: Located  # a conversation
    start: datetime | None = None


def read_conversations(path: str | Path, **options: Any) -> list[History]:
    """A history for each person in the file. One who has no questions is given some.

    The options are the fields of `Options`. An error or a warning says when one is needed.
    """
    path = Path(path).expanduser()
    try:
        with path.open("rb") as file:
            data = file.read(_most_bytes(Options(**options)) + 1)
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None
    return parse_conversations(data, path.name, **options)


def parse_conversations(data: bytes, name: str, **options: Any) -> list[History]:
    """The same, for the bytes of a file called `name`."""
    chosen = Options(**options)
    if len(data) > (limit := _most_bytes(chosen)):
        raise BadInput(f"{name} is over the limit of {limit // 10**6} MB. {_USE_A_PART}")
    if name.lower().endswith((".zip", ".xlsx")):
        raise BadInput(f"{name} is not text. Unpack an archive, or save a spreadsheet as CSV.")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{name}, line {line}: this is not UTF-8. Save it as UTF-8.") from None
    if not text.strip():
        raise BadInput(f"{name} is empty.")
    try:
        return _histories(*_records(text, name.lower(), chosen), chosen)
    except BadInput as error:
        raise BadInput(f"{name}, {error}") from None


def _most_bytes(options: Options) -> int:
    if options.newest is not None and options.newest < 1:
        raise BadInput("`newest` must be 1 or more.")
    return MAX_BYTES_TO_CHOOSE_FROM if options.newest else MAX_BYTES


def _records(text: str, name: str, options: Options) -> tuple[list[Located], bool]:
    """The records, and whether conversations that name no owner are those of strangers."""
    if name.endswith((".csv", ".tsv")):
        return help_desk.conversations(text, options), True
    if whatsapp.is_export(text):
        return whatsapp.conversations(text, options), False
    if name.endswith(".txt") and not text.lstrip().startswith(("{", "[")):
        raise BadInput(
            "line 1: a WhatsApp export starts with a date and a time, and this does not."
        )
    records, strangers = [], False
    for record in _json_records(parse(text, expect_lines=name.endswith((".jsonl", ".ndjson")))):
        if "mapping" in record and "messages" not in record:
            record = chatgpt.conversation(record, NOBODY_NAMED)
        elif "conversations" in record and "messages" not in record:
            record, strangers = sharegpt.conversation(record, options), True
        records.append(record)
    return records, strangers


def _json_records(values: list[tuple[int, Any]]) -> Iterator[Located]:
    """Every record, with a bare list of messages turned into a conversation."""
    first_line, first = values[0]
    if len(values) == 1 and isinstance(first, list):
        values = [(getattr(item, "line", first_line), item) for item in first]
    for line, value in values:
        if isinstance(value, list) and all(isinstance(item, Located) for item in value):
            yield located(line, messages=value)
        elif isinstance(value, Located):
            yield value
        else:
            found = reprlib.repr(value)
            raise BadInput(f"line {line}: expected a message or a conversation, not {found}.")


def _histories(records: list[Located], strangers: bool, options: Options) -> list[History]:
    named = [NOBODY_NAMED] * len(records) if options.one_person else owners_of(records, options)
    questions: dict[str, list[Located]] = defaultdict(list)
    said = []
    for record, owner in zip(records, named, strict=True):
        if "question" in record and "messages" not in record:
            questions[owner or NOBODY_NAMED].append(record)
        else:
            said.append((record, owner))
    sessions = _dated(_sessions(said, strangers), options)[-(options.newest or 0) :]

    people: dict[str, list[_Session]] = defaultdict(list)
    for session in sessions:
        people[session.owner].append(session)
    _refuse_past(MAX_MESSAGES, "messages", [m for s in sessions for m in s.record["messages"]])
    _refuse_past(MAX_QUESTIONS, "questions", [q for asked in questions.values() for q in asked])
    _refuse_past(MAX_PEOPLE, "people", [own[0].record for own in people.values()])
    histories = [_history(owner, people[owner], questions[owner]) for owner in people | questions]
    if not any(history.sessions for history in histories):
        raise BadInput("line 1: there are no user or assistant messages.")
    return [history for history in histories if history.sessions]


def _sessions(said: list[tuple[Located, str | None]], strangers: bool) -> list[_Session]:
    found: list[tuple[str | None, Located]] = []
    runs: dict[tuple[str | None, str | None], Located] = {}  # of loose messages, by owner and chat
    last_user: dict[str | None, str | None] = {}  # by chat
    for record, owner in said:
        if "messages" in record:
            _validated(ConversationRecord, record)
            found.append((owner, record))
            runs.pop((owner, None), None)
            continue
        chat = value_of(record, CONVERSATION_KEYS)
        if record.get("role") == "user":
            last_user[chat] = owner
        elif (owner, chat) not in runs:  # a reply may carry no owner, or the id of its writer
            owner = last_user.get(chat, owner) if chat or not owner else owner
        if (owner, chat) not in runs:
            runs[owner, chat] = located(record.line, messages=[])
            found.append((owner, runs[owner, chat]))
        runs[owner, chat]["messages"].append(record)

    if strangers:
        return [
            _Session(owner or f"conversation {number}", record)
            for number, (owner, record) in enumerate(found, start=1)
        ]
    if (unnamed := sum(owner is None for owner, _ in found)) > 1:
        _warn(
            f"{unnamed} conversations name no owner, so they are read as one person's. Name the "
            'key that tells people apart with owner="...", or confirm with one_person=True.'
        )
    return [_Session(owner or NOBODY_NAMED, record) for owner, record in found]


def _dated(sessions: list[_Session], options: Options) -> list[_Session]:
    """The sessions, oldest first and with their dates, if all of them have one."""
    sessions = [session for session in sessions if session.record["messages"]]
    written = []
    for _, record, _ in sessions:
        times = (value_of(part, TIME_KEYS) for part in [record, *record["messages"]])
        if time := next(filter(None, times), None):
            written.append((record.line, time))
    if len(written) < len(sessions):
        if written:
            _warn("Only some conversations have a date, so no dates are used.")
        return sessions
    try:
        starts = read_moments(written, options.day_first)
    except BadInput as error:  # a date is optional in JSON, and the key may mean something else
        _warn(f"No dates are used, because of {error}")
        return sessions
    order = sorted(range(len(sessions)), key=starts.__getitem__)
    return [sessions[place]._replace(start=starts[place]) for place in order]


def _warn(message: str) -> None:
    warnings.warn(message, ReadingWarning, skip_file_prefixes=(str(Path(__file__).parent),))


def _history(owner: str, sessions: list[_Session], asked: list[Located]) -> History:
    history = History(owner)
    for session in sessions:
        if turns := _turns(session.record["messages"]):
            history.sessions.append(turns)
            history.dates.extend([session.start.date()] if session.start else [])
    said = "\n".join(map(text_of, flatten(history.turns)))
    for record in asked:
        question = _validated(QuestionRecord, record)
        for phrase in question.evidence:
            if phrase not in said:
                cause = f"the evidence {phrase!r:.60} is not in the messages of {owner!r:.40}"
                raise BadInput(f"line {record.line}: {cause}. Copy it word for word.")
        evidence, stale = tuple(question.evidence), tuple(question.stale)
        history.questions.append(Question(question.question, evidence, question.kind, stale))
    if not asked:
        history.questions.extend(make_questions(history.turns))
    return history


def _turns(records: list[Located]) -> list[Turn]:
    messages: list[Message] = [
        _validated(MessageRecord, record).model_dump(exclude_defaults=True) for record in records
    ]
    return split_turns([message for message in messages if not is_instruction(message)])


def _validated[Record: BaseModel](shape: type[Record], record: Located) -> Record:
    try:
        return shape.model_validate(record)
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ")
        field = ".".join(str(step) for step in problem["loc"])
        raise BadInput(f"line {record.line}: {f'`{field}`: ' if field else ''}{cause}.") from None


def _refuse_past(limit: int, what: str, records: list[Located]) -> None:
    if len(records) > limit:
        line = sorted(record.line for record in records)[limit]
        raise BadInput(f"line {line}: the limit is {limit:,} {what}. {_USE_A_PART}")
