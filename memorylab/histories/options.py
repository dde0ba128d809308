"""What a reader is told when a file alone does not say."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Options:
    owner: str | None = None  # the key or column that says whose a conversation is
    one_person: bool = False  # everything in the file goes into one memory
    assistant: str | Sequence[str] = ()  # the names or roles that speak for your side
    day_first: bool | None = None  # whether 03/04/2026 is in April
    columns: Mapping[str, str] = field(default_factory=dict)  # for a CSV: {"text": "Isi"}
    newest: int | None = None  # keep only this many conversations

    @property
    def assistants(self) -> set[str]:
        names = [self.assistant] if isinstance(self.assistant, str) else self.assistant
        return {name.strip().casefold() for name in names}


def plain(name: str) -> str:
    """`user_id`, `userId` and `User ID` are one name."""
    return re.sub(r"[\W_]", "", name.casefold())
