"""Whose each record is. Two people's conversations must never share a memory by accident."""

from collections.abc import Iterable
from typing import Any

from memorylab.errors import BadInput
from memorylab.histories.located_json import Located
from memorylab.histories.options import Options, plain

_PEOPLE = ("user", "customer", "requester", "contact", "client", "enduser", "visitor", "owner")
OWNER_KEYS = (
    *(who + what for what in ("", "id", "uuid", "email", "phone", "name") for who in _PEOPLE),
    *("uid", "email", "accountid", "memberid", "personid", "safetyidentifier"),
)
CONVERSATION_KEYS = tuple(
    thing + what
    for thing in ("conversation", "ticket", "session", "thread", "chat", "case")
    for what in ("id", "number", "")
)


def value_of(record: dict[str, Any], keys: Iterable[str]) -> str | None:
    """What the record, or else its `metadata`, holds under the first of these plain keys."""
    metadata = record.get("metadata")
    fields = (metadata if isinstance(metadata, dict) else {}) | record
    filled = {plain(key): value for key, value in fields.items() if value not in (None, "")}
    return next((str(filled[key]) for key in keys if key in filled), None)


def owners_of(records: list[Located], options: Options) -> list[str | None]:
    """The owner of each record, or None where the file does not say."""
    if options.owner:
        owners = _under(plain(options.owner), records)
        if not any(owners):
            raise BadInput(f"line 1: nothing has the key or column {options.owner!r:.40}.")
        return owners
    used = {plain(key) for record in records for part in _parts(record) for key in _keys(part)}
    columns = {key: _under(key, records) for key in OWNER_KEYS if key in used}
    columns = {key: owners for key, owners in columns.items() if any(owners)}
    if not columns:
        return [None] * len(records)
    key, owners = next(iter(columns.items()))
    # A second key that tells apart what the first would join leaves the matter open.
    for other_key, others in columns.items():
        seen: dict[str, str] = {}
        for record, owner, other in zip(records, owners, others, strict=True):
            if other and (not owner or seen.setdefault(owner, other) != other):
                raise BadInput(
                    f"line {record.line}: `{key}` and `{other_key}` disagree about who is who. "
                    f"Choose one, such as owner={other_key!r}."
                )
    return owners


def _keys(part: dict[str, Any]) -> list[str]:
    metadata = part.get("metadata")
    return [*part, *(metadata if isinstance(metadata, dict) else ())]


def _parts(record: Located) -> list[dict[str, Any]]:
    """A record, and the messages in it that its owner wrote."""
    messages = record.get("messages")
    inside = messages if isinstance(messages, list) else []
    return [record, *(m for m in inside if isinstance(m, dict) and m.get("role") == "user")]


def _under(key: str, records: list[Located]) -> list[str | None]:
    owners = []
    for record in records:
        own, *inside = (value_of(part, [key]) for part in _parts(record))
        named = [own] if own else sorted({name for name in inside if name})
        if len(named) > 1:
            raise BadInput(
                f"line {record.line}: {named[0]!r:.40} and {named[1]!r:.40} are in one "
                "conversation. To give everyone in the file one memory, say one_person=True."
            )
        owners.append(named[0] if named else None)
    return owners
