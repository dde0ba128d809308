"""The shapes of the records in a conversation file. Keys that are not named here are dropped."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, field_validator, model_validator

Phrase = Annotated[str, Field(min_length=1)]


class _Function(BaseModel):
    name: str
    arguments: str


class _ToolCall(BaseModel):
    id: str
    type: Literal["function"]
    function: _Function


class MessageRecord(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | None = None
    name: str | None = None
    tool_calls: list[_ToolCall] | None = None
    tool_call_id: str | None = None
    refusal: str | None = Field(None, exclude=True)

    @field_validator("content", mode="before")
    @classmethod
    def _text_of_parts(cls, content: Any) -> Any:
        """A list of parts becomes its text. Pictures and sound are left out."""
        if not isinstance(content, list):
            return content
        if not all(isinstance(p, dict) and isinstance(p.get("text", ""), str) for p in content):
            raise ValueError('each part must look like {"type": "text", "text": "..."}')
        return "\n".join(part["text"] for part in content if "text" in part)

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        self.tool_calls = self.tool_calls or None
        if self.content is None:
            self.content = self.refusal
        if self.content is None and not self.tool_calls:
            raise ValueError("a message needs `content` or `tool_calls`")
        return self


class ConversationRecord(BaseModel):
    messages: list[dict[str, Any]]


class QuestionRecord(BaseModel):
    question: Annotated[str, Field(min_length=1, max_length=400)]
    evidence: list[Phrase]
    kind: str = "your own"
    stale: list[Phrase] = []
