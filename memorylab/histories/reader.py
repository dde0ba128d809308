"""Read conversations in OpenAI's chat format from a JSON or JSON Lines file.

A file holds one record, a list of records, or a record on each line. A record is one of:

- a conversation: `{"messages": [...]}` or a bare list of messages. Each is one session;
- a message. Messages that follow each other make one session;
- a question: `{"question": "Where do I live?", "evidence": ["Jalan Ijen 42"]}`.

`"user"` on a record says whose it is. Records without it all belong to one person.
"""

import io
import json
import reprlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from memorylab.errors import BadInput
from memorylab.histories.history import History, Question
from memorylab.histories.located_json import Located, parse
from memorylab.histories.probes import make_questions
from memorylab.histories.records import ConversationRecord, MessageRecord, QuestionRecord
from memorylab.messages import Message, Turn, flatten, is_instruction, text_of
from memorylab.worked.window import split_turns

MAX_BYTES = 2_000_000
MAX_MESSAGES = 3_000  # the arena plays them all many times over
MAX_QUESTIONS = 500
MAX_PEOPLE = 50
NOBODY_NAMED = "you"


def read_conversations(path: str | Path) -> list[History]:
    """A history for each person in the file. One who has no questions is given some."""
    path = Path(path).expanduser()
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None
    return parse_conversations(data, path.name)


def parse_conversations(data: bytes, name: str) -> list[History]:
    """The same, for the bytes of a file called `name`."""
    if len(data) > MAX_BYTES:
        raise BadInput(f"{name} is over the limit of {MAX_BYTES // 10**6} MB. Use a part of it.")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{name}, line {line}: this is not UTF-8. Save it as UTF-8.") from None
    if not text.strip():
        raise BadInput(f"{name} is empty.")
    try:
        values = parse(text, expect_lines=name.lower().endswith((".jsonl", ".ndjson")))
        return _histories(list(_records(values)))
    except BadInput as error:
        raise BadInput(f"{name}, {error}") from None


def _records(values: list[tuple[int, Any]]) -> Iterator[Located]:
    """Every record, with a bare list of messages turned into a conversation."""
    first_line, first = values[0]
    if len(values) == 1 and isinstance(first, list):
        values = [(getattr(item, "line", first_line), item) for item in first]
    for line, value in values:
        if isinstance(value, list) and all(isinstance(item, Located) for item in value):
            yield Located(messages=value)
        elif isinstance(value, Located):
            yield value
        else:
            found = reprlib.repr(value)
            raise BadInput(f"line {line}: expected a message or a conversation, not {found}.")


def _histories(records: list[Located]) -> list[History]:
    sessions: dict[str, list[list[Located]]] = defaultdict(list)
    questions: dict[str, list[Located]] = defaultdict(list)
    first_records: dict[str, Located] = {}
    in_a_run: set[str] = set()  # people whose newest session is made of loose messages
    for record in records:
        owner = NOBODY_NAMED if record.get("user") is None else str(record["user"])
        first_records.setdefault(owner, record)
        if "messages" in record:
            _validated(ConversationRecord, record)
            sessions[owner].append(record["messages"])
            in_a_run.discard(owner)
        elif "question" in record:
            questions[owner].append(record)
        else:
            if owner not in in_a_run:
                sessions[owner].append([])
                in_a_run.add(owner)
            sessions[owner][-1].append(record)

    _refuse_past(MAX_MESSAGES, "messages", [m for s in sessions.values() for c in s for m in c])
    _refuse_past(MAX_QUESTIONS, "questions", [q for asked in questions.values() for q in asked])
    _refuse_past(MAX_PEOPLE, "people", list(first_records.values()))
    histories = [
        _history(owner, sessions[owner], questions[owner]) for owner in sessions | questions
    ]
    if not any(history.sessions for history in histories):
        raise BadInput("line 1: there are no user or assistant messages.")
    return [history for history in histories if history.sessions]


def _history(owner: str, sessions: list[list[Located]], asked: list[Located]) -> History:
    history = History(owner, [turns for turns in map(_turns, sessions) if turns])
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
        raise BadInput(f"line {line}: the limit is {limit:,} {what}. Use a part of the file.")
