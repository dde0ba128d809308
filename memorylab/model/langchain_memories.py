"""LangChain's own memories behind this course's `add` and `context`, to run beside yours.

Each gets the same client and limit, and is asked to keep the same facts, so only the mechanism
differs.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from autograder.language import _
from memorylab.default_model import MODEL
from memorylab.errors import Unavailable
from memorylab.installing import how_to_add
from memorylab.messages import Memory, Message, Turn, system, text_of, user
from memorylab.tokens import count_tokens

if TYPE_CHECKING:
    from openai import OpenAI

INSTRUCTIONS = (
    "Update the summary with the new messages. "
    "Keep names, dates, choices, numbers and open questions, in at most 80 words."
)


def langchain_memories(client: "OpenAI", system_prompt: str, max_tokens: int) -> dict[str, Memory]:
    """The two classic summary classes and their two successors, by name."""
    if not all(map(find_spec, ("langchain", "langchain_classic", "langchain_openai"))):
        advice = how_to_add("langchain")
        raise Unavailable(_(t"This comparison needs the `langchain` extra. {advice}"))
    from langchain.agents.middleware import SummarizationMiddleware
    from langchain_classic.memory import ConversationSummaryBufferMemory, ConversationSummaryMemory
    from langchain_core.messages import trim_messages
    from langchain_core.prompts import PromptTemplate
    from langchain_openai import ChatOpenAI
    from langgraph.graph.message import add_messages
    from langgraph.runtime import Runtime
    from pydantic import SecretStr

    llm = ChatOpenAI(
        model=MODEL,
        api_key=SecretStr(client.api_key),
        client=client.chat.completions,
        root_client=client,
        max_completion_tokens=200,
    )
    # Their limits cover the history alone, so the system prompt is taken off beforehand.
    room = max_tokens - count_tokens([system(system_prompt)])
    prompt = PromptTemplate.from_template(INSTRUCTIONS + "\n\n{summary}\n\n{new_lines}")
    with warnings.catch_warnings(action="ignore"):  # both are deprecated, as the lesson says
        summary = ConversationSummaryMemory(llm=llm, prompt=prompt, return_messages=True)
        buffer = ConversationSummaryBufferMemory(
            llm=llm, prompt=prompt, return_messages=True, max_token_limit=room
        )
    middleware: SummarizationMiddleware[Any] = SummarizationMiddleware(
        llm,
        trigger=("tokens", room),
        keep=("tokens", room // 4),
        token_counter=_tokens,
        summary_prompt=INSTRUCTIONS + "\n\n{messages}",
    )

    def summarised(messages: list[Any]) -> Any:
        update = middleware.before_model({"messages": messages}, Runtime())
        return add_messages(messages, update["messages"]) if update else messages

    def trimmed(messages: list[Any]) -> Any:
        return trim_messages(
            messages, max_tokens=room, token_counter=_tokens, strategy="last", start_on="human"
        )

    return {
        "ConversationSummaryMemory": _Classic(system_prompt, summary),
        "ConversationSummaryBufferMemory": _Classic(system_prompt, buffer),
        "trim_messages": _Successor(system_prompt, trimmed),
        "SummarizationMiddleware": _Successor(system_prompt, summarised),
    }


@dataclass
class _Classic:
    """A classic memory stores one input and one output a turn, and has no place for tool calls."""

    system_prompt: str
    memory: Any

    def add(self, turn: Turn) -> None:
        self.memory.save_context({"input": text_of(turn[0])}, {"output": text_of(turn[-1])})

    def context(self, question: str) -> list[Message]:
        history = _as_dicts(self.memory.load_memory_variables({})["history"])
        return [system(self.system_prompt), *history, user(question)]


@dataclass
class _Successor:
    """A successor is a step that shortens the list of messages just before the model is called."""

    system_prompt: str
    shorten: Callable[[list[Any]], list[Any]]
    messages: list[Any] = field(default_factory=list)

    def add(self, turn: Turn) -> None:
        from langchain_core.messages import convert_to_messages

        self.messages += convert_to_messages(turn)

    def context(self, question: str) -> list[Message]:
        from langchain_core.messages import HumanMessage

        self.messages = self.shorten([*self.messages, HumanMessage(question)])[:-1]
        return [system(self.system_prompt), *_as_dicts(self.messages), user(question)]


def _as_dicts(messages: Any) -> list[Message]:
    from langchain_core.messages import convert_to_openai_messages

    return list(convert_to_openai_messages(list(messages)))


def _tokens(messages: Any) -> int:
    return count_tokens(_as_dicts(messages)) - count_tokens([])
