"""ShareGPT: `{"conversations": [{"from": "human", "value": "..."}, ...]}`."""

from memorylab.errors import BadInput
from memorylab.histories.located_json import Located, located
from memorylab.histories.options import Options
from memorylab.histories.roles import role_of

# These have no call ids, so no request could carry them.
_TOOL_USE = ("function_call", "observation", "function", "tool", "function_response")


def conversation(record: Located, options: Options) -> Located:
    said = record["conversations"]
    if not (isinstance(said, list) and all(isinstance(item, Located) for item in said)):
        raise BadInput(f"line {record.line}: `conversations` must be a list of messages.")
    messages = []
    for item in said:
        speaker = str(item.get("from", item.get("role")))
        if speaker not in _TOOL_USE:
            role, text = (
                role_of(speaker, item.line, options),
                item.get("value", item.get("content")),
            )
            messages.append(located(item.line, **item | {"role": role, "content": text}))
    return located(record.line, **record | {"messages": messages})
