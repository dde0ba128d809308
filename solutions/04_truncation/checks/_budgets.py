"""The cases of `truncate_to_budget`: each list of messages, at every budget that matters."""

import json
from random import Random

from autograder.checking.exercise import Case
from autograder.language import _
from memorylab.default_model import MODEL
from memorylab.messages import Message, assistant, flatten, is_instruction, system, user
from memorylab.shop.conversations import pasted_log
from memorylab.tokens import count_tokens, message_tokens
from solutions.shared import awkward, scenarios
from solutions.shared.memories import long_chat


def allowed_results(messages: list[Message]) -> list[list[Message]]:
    """The instructions with the newest turn, with the newest two, and so on up to everything."""
    spoken = [i for i, message in enumerate(messages) if not is_instruction(message)]
    starts = [i for i in spoken if i == spoken[0] or messages[i]["role"] == "user"] or [0]
    return [
        [*filter(is_instruction, messages[:start]), *messages[start:]] for start in starts[::-1]
    ]


def long_list(turns: int) -> list[Message]:
    return [system("Be brief."), *flatten(long_chat(turns))]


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
    scattered = [developer, *plain[0], note, *plain[1], plain[2][0], prompt, plain[2][1]]
    in_indonesian = system("Jawablah pertanyaan pelanggan dengan singkat dan ramah.")
    indonesian = [in_indonesian, *flatten(scenarios.plain_turns(random, 3, "id")), question]
    repetitive = [prompt, *flatten(scenarios.repetitive_turns(random))]
    with_log = [prompt, *plain[0], *pasted_log(8), *plain[1], question]
    greeting = [prompt, *scenarios.GREETING, assistant("Gayo is 10% off today.")]
    in_parts = awkward.QUESTION_IN_PARTS | {"role": "developer", "name": "shop"}
    unusual = [system(""), greeting[1], in_parts, greeting[2], note, note, user("Hi")]
    return [
        _sweep("plain", _("In a plain chat:"), [prompt, *flatten(plain[:3]), question]),
        _sweep("plain", _("With no instructions:"), [*plain[0], parts, plain[1][1], *plain[2]]),
        _sweep("plain", _("With repeated messages:"), repetitive),
        _sweep("plain", _("With a long log:"), with_log),
        _sweep("tools", _("With tool calls:"), [prompt, *tools[2], *tools[8], question]),
        _sweep("tools", _("With tool results at the end:"), [prompt, *plain[0], *tools[8][:-1]]),
        _sweep("instructions", _("With scattered instructions:"), [*scattered, question, note]),
        _sweep("edges", _("With a greeting:"), [prompt, *scenarios.GREETING, user("Hi"), question]),
        _sweep("edges", _("With one very long question:"), [prompt, *plain[0], pasted_log(8)[0]]),
        _sweep("edges", _("With instructions alone:"), [prompt, developer]),
        _at("edges", _("For an empty list:"), [], [10, 3, 2]),
        _sweep("model", _('In an Indonesian chat, with model="gpt-4":'), indonesian, "gpt-4"),
        _growth(random, prompt),
        _sweep("edges", _("With a greeting of two messages:"), [*greeting, user("Hi")]),
        _sweep("edges", _("With a greeting alone:"), greeting),
        _at("edges", _("With no room at all:"), [user("Hi")], [0, -1]),
        _at("model", _("In an Indonesian chat:"), indonesian, _around_the_end(indonesian)),
        _sweep("instructions", _("With empty, named and equal instructions:"), unusual),
        _awkward(),
        _long(turns=1_160, kept=1_030),
    ]


def _at(
    kind: str, call: str, messages: list[Message], budgets: list[int], model: str | None = None
) -> Case:
    return Case(kind, call, {"messages": messages, "budgets": budgets, "model": model})


def _sweep(kind: str, call: str, messages: list[Message], model: str | None = None) -> Case:
    """Budgets that fit each run of newest messages exactly, and budgets one token short."""
    tokenizer = model or MODEL
    size = count_tokens([*filter(is_instruction, messages)], tokenizer)
    budgets = {size - 1, size, 100_000}
    for message in reversed([m for m in messages if not is_instruction(m)]):
        size += message_tokens(message, tokenizer)
        budgets |= {size, size - 1} if message["role"] == "user" else {size}
    budgets.add(size - 1)
    return _at(kind, call, messages, sorted(budgets)[::-1], model)


def _around_the_end(messages: list[Message]) -> list[int]:
    """The budget in which everything just fits, and one token less."""
    size = count_tokens(messages)
    return [size, size - 1]


def _awkward() -> Case:
    noted = user("Thanks.") | {"timestamp": "09:41"}
    messages = [*flatten(scenarios.awkward_turns()), noted]
    call = _("With names, lists of parts, and empty or unusual texts:")
    return _at("tools", call, messages, _around_the_end(messages))


def _long(turns: int, kept: int) -> Case:
    messages = long_list(turns)
    budget = count_tokens([messages[0], *messages[-2 * kept :]])
    call = _(t"With {turns:,} turns and budget={budget}:")
    return Case("long", call, {"turns": turns, "budget": budget, "kept": 1 + 2 * kept})


def _growth(random: Random, prompt: Message) -> Case:
    turns = scenarios.plain_turns(random, 100)
    chats = [[prompt, *flatten(turns[-count:])] for count in (25, 100)]
    return Case("growth", "", {"chats": [[chat, count_tokens(chat) // 2] for chat in chats]})
