"""Sequences of `add` and `context` on two live memories, compared with a model of the contract.

`given["memories"]` has the arguments of each memory, the system prompt first.
"""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Any, TypedDict

from autograder.checking.driving import brief
from autograder.checking.exercise import Case, Finding, Given
from autograder.checking.sequences import sequence_case
from autograder.language import _
from memorylab.messages import Memory, Turn, assistant, flatten, is_instruction, user
from memorylab.trace import Request
from solutions.shared import awkward, scenarios
from solutions.shared.differences import difference, quote, without
from solutions.shared.requests import as_request

# {"on": "a", "question": "Hi"} or {"on": "ab", "turn": [...]}: each letter names a memory.
type Step = dict[str, Any]
# The contract: (turns held, question, *the memory's arguments) -> the turns that it goes on holding.
type Model = Callable[..., list[Turn]]

_MOST_STEPS_SHOWN = 5


class Steps(TypedDict):
    answers: list[Request]  # one for each call of `context`


def steps_case(kind: str, name: str, steps: list[Step], **memories: list[Any]) -> Case:
    return sequence_case(kind, steps, partial(_describe, name, memories), memories=memories)


def mixed_steps(random: Random, count: int = 36) -> list[Step]:
    """Questions that come again or are never answered, and turns that no question came before."""
    again = [user("Hello?"), assistant("I'm here.")]
    turns = [again, again, *(turn.value for turn in awkward.TURNS), *awkward.short_turns(4)]
    questions = ["Hello?", "Hello?", "q1", "Are you still there, and can you help me, please? " * 2]
    steps: list[Step] = [
        {"on": "a", "question": "Hello?"},
        {"on": "ab", "turn": scenarios.GREETING},
        {"on": "ab", "turn": again},
        {"on": "a", "question": "Hello?"},
        {"on": "a", "turn": again},
        {"on": "a", "question": "Hello?"},
        {"on": "b", "turn": again[:1]},
        {"on": "b", "question": "Hello?"},
    ]
    for _step in range(count):
        if random.random() < 0.6:
            steps.append({"on": random.choice(["a", "a", "b", "ab"]), "turn": random.choice(turns)})
        else:
            steps.append({"on": random.choice("aab"), "question": random.choice(questions)})
    return [*steps, *({"on": name, "question": "Hello?"} for name in "ab")]


def awkward_case(kind: str, name: str, *settings: int, more: Turn | None = None) -> Case:
    """Awkward prompts, questions and turns, for a memory whose `settings` leave room for all."""
    texts = [text.value for text in awkward.TEXTS]
    long_turn = [user("Go on."), *(assistant(f"a{n}") for n in range(awkward.PAST_A_HUNDRED))]
    turns = [*scenarios.awkward_turns(), long_turn, *filter(None, [more])]
    steps: list[Step] = [
        *({"on": "b", "question": text} for text in [*texts, scenarios.LONG_TEXT]),
        *({"on": "a", "turn": turn} for turn in turns),
        *({"on": memory, "question": "Well?"} for memory in "ac"),
    ]
    prompts = {"a": f" {''.join(texts)}{scenarios.LONG_TEXT}\n", "b": "Be brief.", "c": ""}
    return steps_case(kind, name, steps, **{m: [text, *settings] for m, text in prompts.items()})


def _describe(name: str, memories: dict[str, list[Any]], steps: list[Step]) -> str:
    if (count := len(steps)) > _MOST_STEPS_SHOWN:
        return _(t"In a run of {count} calls of `add` and `context`, on separate memories:")
    lines, made = [], set()
    for step in steps:
        for memory in step["on"]:
            if memory not in made:
                made.add(memory)
                lines.append(f"{memory} = {name}({', '.join(map(brief, memories[memory]))})")
            lines.append(_as_code(memory, step))
    calls = "; ".join(lines).replace("`", "'")
    return _(t"After `{calls}`:")


def _as_code(memory: str, step: Step) -> str:
    if "question" in step:
        return f"{memory}.context({brief(step['question'])})"
    quoted = [*map(quote, step["turn"][:3]), *["..."] * (len(step["turn"]) > 3)]
    return f"{memory}.add([{', '.join(quoted)}])"


def drive_steps(answer: Any, memories: dict[str, list[Any]], steps: list[Step]) -> Steps:
    live: dict[str, Memory] = {}
    answers = []
    for step in steps:
        for name in step["on"]:
            if name not in live:  # so that one is made while another is in use
                live[name] = answer(*memories[name])
            if "turn" in step:
                live[name].add(step["turn"])
            else:
                request = live[name].context(step["question"])
                answers.append(as_request(request))
                request.clear()  # it is the caller's list, so this must not harm the memory
    return {"answers": answers}


def questions_of(given: Given) -> Iterator[Step]:
    return (step for step in given["steps"] if "question" in step)


def wrong_answer(given: Given, seen: Steps, model: Model) -> Finding:
    """The first request whose earlier turns are not the model's. Its two ends are not judged."""
    added: dict[str, list[Turn]] = {name: [] for name in given["memories"]}
    held: dict[str, list[Turn]] = {name: [] for name in added}
    answers = iter(seen["answers"])
    for step in given["steps"]:
        for name in step["on"]:
            if "turn" in step:
                added[name].append(step["turn"])
                held[name].append(step["turn"])
                continue
            held[name] = model(held[name], step["question"], *given["memories"][name])
            due = flatten(held[name])
            if (history := _between_the_ends(next(answers), step["question"], due)) != due:
                call, got, expected = _as_code(name, step), len(history), len(due)
                counts = _(t"Earlier messages in `{call}`: {got}; expected {expected}.")
                others = flatten(t for other in added if other != name for t in added[other])
                likely = _likely_mistake(history, due, flatten(added[name]), others)
                return likely if got == expected else f"{counts} {likely}"
    return None


def _between_the_ends(request: Request, question: str, due: Request) -> Request:
    rest = request[1:] if request and is_instruction(request[0]) else request
    if rest[-1:] == [user(question)] or (rest != due and rest and rest[-1]["role"] == "user"):
        return rest[:-1]
    return rest


def _likely_mistake(history: Request, due: Request, own: Request, others: Request) -> str:
    for message in without(history, due):
        shown = quote(message)
        if message in others and message not in own:
            return _(t"It holds {shown}, which was added to another memory. They share nothing.")
        if message in own and history.count(message) <= own.count(message):
            return _(t"It still holds {shown}, which should have been dropped.")
    if due and not history:
        advice = _(
            "Does `add` store every turn? Is each request a new list, built from this memory's "
            "own turns and limits? The check empties each list that it gets."
        )
        return f"{difference(history, due)} {advice}"
    return difference(history, due)
