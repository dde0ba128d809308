"""The cases of `truncate_to_budget`: each list of messages, at every budget that matters."""

import json
from random import Random

from autograder.checking.exercise import Case
from memorylab.default_model import MODEL
from memorylab.messages import Message, flatten, is_instruction, system, user
from memorylab.shop.conversations import pasted_log
from memorylab.tokens import count_tokens, message_tokens
from solutions.shared import scenarios


def allowed_results(messages: list[Message]) -> list[list[Message]]:
    """The instructions with the newest turn, with the newest two, and so on up to everything."""
    spoken = [i for i, message in enumerate(messages) if not is_instruction(message)]
    starts = [i for i in spoken if i == spoken[0] or messages[i]["role"] == "user"] or [0]
    return [
        [*filter(is_instruction, messages[:start]), *messages[start:]] for start in starts[::-1]
    ]


def cases(random: Random) -> list[Case]:
    prompt = system(scenarios.system_prompt(random))
    plain, tools = scenarios.plain_turns(random, 5), scenarios.shop_turns(random, 9)
    question = user("So when will it arrive?")
    developer = {"role": "developer", "content": "Never promise a delivery date."}
    note = system("The customer has signed in.")

    tools[2][1]["tool_calls"][0]["function"]["arguments"] = json.dumps({"note": "very late " * 30})
    tools[2][2]["content"] = "ok"
    parts = {
        "role": "user",
        "name": "maya",
        "content": [{"type": "text", "text": "<|endoftext|>?"}],
    }
    scattered = [
        developer,
        *plain[0],
        note,
        *plain[1],
        plain[2][0],
        prompt,
        plain[2][1],
        question,
        note,
    ]
    petunjuk = system("Jawablah pertanyaan pelanggan dengan singkat dan ramah.")
    indonesian = [petunjuk, *flatten(scenarios.plain_turns(random, 3, "id")), question]
    repetitive = [prompt, *flatten(scenarios.repetitive_turns(random))]
    return [
        _sweep("plain", "A plain chat", [prompt, *flatten(plain[:3]), question]),
        _sweep("plain", "A chat with no instructions", [*plain[0], parts, plain[1][1], *plain[2]]),
        _sweep("plain", "A chat with repeated messages", repetitive),
        _sweep(
            "plain",
            "A chat with a long log",
            [prompt, *plain[0], *pasted_log(8), *plain[1], question],
        ),
        _sweep("tools", "A chat with tool calls", [prompt, *tools[2], *tools[8], question]),
        _sweep("tools", "A chat that ends on tool results", [prompt, *plain[0], *tools[8][:-1]]),
        _sweep("instructions", "A chat with scattered instructions", scattered),
        _sweep(
            "edges", "A chat with a greeting", [prompt, *scenarios.GREETING, user("Hi"), question]
        ),
        _sweep("edges", "One very long question", [prompt, *plain[0], pasted_log(8)[0]]),
        _sweep("edges", "Instructions alone", [prompt, developer]),
        Case("edges", "An empty list,", {"messages": [], "budgets": [10], "model": None}),
        _sweep("model", 'An Indonesian chat, with model="gpt-4"', indonesian, "gpt-4"),
        _growth(random, prompt),
    ]


def _sweep(kind: str, what: str, messages: list[Message], model: str | None = None) -> Case:
    """Budgets that fit each run of newest messages exactly, and budgets one token short."""
    tokenizer = model or MODEL
    size = count_tokens([*filter(is_instruction, messages)], tokenizer)
    budgets = {size - 1, size, 100_000}
    for message in reversed([m for m in messages if not is_instruction(m)]):
        size += message_tokens(message, tokenizer)
        budgets |= {size, size - 1} if message["role"] == "user" else {size}
    budgets.add(size - 1)
    return Case(
        kind, f"{what},", {"messages": messages, "budgets": sorted(budgets)[::-1], "model": model}
    )


def _growth(random: Random, prompt: Message) -> Case:
    turns = scenarios.plain_turns(random, 100)
    chats = [[prompt, *flatten(turns[-count:])] for count in (25, 100)]
    return Case("growth", "", {"chats": [[chat, count_tokens(chat) // 2] for chat in chats]})
