"""ChatGPT's `conversations.json`. Each edit or retry there starts a branch of a tree."""

from typing import Any

from memorylab.errors import BadInput
from memorylab.histories.located_json import Located, located

_SPOKEN = ("text", "multimodal_text")  # not code, reasoning, browsing or custom instructions


def conversation(record: Located, owner: str) -> Located:
    """The branch that was on the screen. An export is one account's, so it has one owner."""
    try:
        shown = [node["message"] for node in _branch(record) if node.get("message")]
        messages = [
            located(message.line, role=message["author"]["role"], content=text)
            for message in shown
            if (text := _text(message))
        ]
    except KeyError, TypeError, AttributeError:
        raise BadInput(
            f"line {record.line}: the conversation {record.get('title')!r:.40} is damaged: "
            "its `current_node` and `mapping` do not lead back to a first message."
        ) from None
    return located(record.line, user=owner, messages=messages, date=record.get("create_time"))


def _branch(record: Located) -> list[Any]:
    unvisited = dict(record["mapping"])
    branch: list[Any] = []
    node_id = record["current_node"]
    while node_id is not None or (unvisited and not branch):
        branch.append(unvisited.pop(node_id))
        node_id = branch[-1].get("parent")
    return branch[::-1]


def _text(message: Any) -> str:
    if (
        message["author"]["role"] not in ("user", "assistant")
        or message.get("recipient") not in (None, "all")  # it was addressed to a tool
        or (message.get("metadata") or {}).get("is_visually_hidden_from_conversation")
        or message["content"].get("content_type", "text") not in _SPOKEN
    ):
        return ""
    # A part that is not a string is a picture, a sound, or the words of a sound.
    parts = message["content"].get("parts") or []
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    return "\n".join(filter(None, texts)).strip()
