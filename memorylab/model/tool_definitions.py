"""What a request may say about its tools, and what that adds to its size."""

import json
import re
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from autograder.language import _
from memorylab.tokens import text_tokens


class _Parameter(BaseModel):
    pattern: re.Pattern[str] | None = None


class _Parameters(BaseModel):
    type: Literal["object"] = "object"
    properties: dict[str, _Parameter] = {}
    required: list[str] = []
    additionalProperties: Any = None


class FunctionDefinition(BaseModel):
    name: str = Field(pattern=r"^[a-zA-Z0-9_-]+$")
    description: str | None = None
    parameters: _Parameters | None = None
    strict: bool | None = None

    @model_validator(mode="after")
    def _is_strict_if_it_says_so(self) -> Self:
        if self.strict and (schema := self.parameters):
            if schema.additionalProperties is not False:
                raise ValueError(_("a strict tool needs 'additionalProperties' to be false"))
            if optional := schema.properties.keys() - schema.required:
                name = min(optional)
                raise ValueError(_(t"a strict tool must list '{name}' in 'required'"))
        return self


class _Tool(BaseModel):
    type: Literal["function"]
    function: FunctionDefinition


class _Name(BaseModel):
    name: str


class _Choice(BaseModel):
    type: Literal["function"]
    function: _Name


class ToolSettings(BaseModel):
    """The keys of a Chat Completions request that concern tools."""

    tools: list[_Tool] | None = None
    tool_choice: Literal["none", "auto", "required"] | _Choice | None = None

    def choice_mistake(self) -> str | None:
        names = [tool.function.name for tool in self.tools or []]
        if self.tool_choice and not names:
            return _("'tool_choice' is only allowed when 'tools' are specified.")
        if isinstance(self.tool_choice, _Choice) and self.tool_choice.function.name not in names:
            name = self.tool_choice.function.name
            return _(t"'tool_choice' names '{name}', which is not in 'tools'.")
        return None


def definition_tokens(body: dict[str, Any]) -> int:
    """An estimate: each tool's definition is counted as its JSON."""
    return sum(text_tokens(json.dumps(tool["function"])) for tool in body.get("tools") or [])
