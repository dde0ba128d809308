"""Short ways to drive the course's memory."""

import json
import sys

from memorylab import ThreeLayerMemory, assistant, text_of, user
from memorylab.layers.working import size_of
from memorylab.model.refusals import check_request
from memorylab.tokens import REPLY_PRIMER

PROMPT = "Be brief."


def opened(
    folder, summarize=lambda summary, messages: "They chatted.", user_id="maya", budget=300, **more
):
    return ThreeLayerMemory(PROMPT, summarize, budget, user_id, folder, **more)


def say(memory, *texts, when=None):
    for text in texts:
        memory.add([user(text), assistant("Noted.")], when)


def chat(memory, turns=20, when=None):
    say(
        memory,
        *(f"We brewed lot {n} and tasted cedar." for n in range(100, 100 + turns)),
        when=when,
    )


def request_for(memory, question, now=None):
    """The request, once it is known to be one that the API takes, within the budget."""
    request = memory.context(question, now)
    check_request({"model": "", "messages": request}, sys.maxsize, allow_unknown_keys=False)
    json.dumps(request, ensure_ascii=False).encode()  # as the client does
    assert REPLY_PRIMER + size_of(request) <= memory.max_tokens
    return request


def sent(memory, question, now=None):
    return "\n".join(map(text_of, request_for(memory, question, now)[:-1]))


def on_disk(folder):
    return b"".join(file.read_bytes() for file in folder.iterdir())


def calling(call_id="c1", arguments="{}"):
    function = {"name": "track", "arguments": arguments}
    call = {"id": call_id, "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def result(content, call_id="c1"):
    return {"role": "tool", "tool_call_id": call_id, "content": content}
