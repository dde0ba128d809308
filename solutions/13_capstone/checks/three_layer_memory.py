"""The capstone: working, episodic and semantic memory in one budget, on disk, for one user.

The contract leaves open the format, the split of the budget, the store and the kind of search.
So the rules only look for short codes and texts, anywhere in a request.
"""

import sys
from collections.abc import Iterator
from random import Random

from autograder.checking.driving import brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, Rule, rule
from memorylab.messages import Message, is_instruction, text_of
from memorylab.model.refusals import Refusal, check_request
from memorylab.tokens import count_tokens
from solutions.shared.memories import STRAY

from ._driver import drive
from ._stories import STORIES, Step

Requests = list[list[Message] | None]
FAR_OVER = 1.25  # times the budget. A small miscount costs one rule; sending everything, all.


def cases(rng: Random) -> list[Case]:
    return [story(rng) for story in STORIES]


def _asked(given: Given, requests: Requests) -> Iterator[tuple[Step, list[Message]]]:
    questions = [step for step in given["steps"] if step["do"] == "ask"]
    for step, request in zip(questions, requests, strict=True):
        if request is not None or step["user"] not in given.get("may_refuse", ()):
            yield step, request or []


def _text(request: list[Message]) -> str:
    return "\n".join(map(text_of, request))


def _about(step: Step) -> str:
    return f"The request for {brief(step['question'])}"


@rule(
    "a request that a model accepts",
    "layers",
    "tools",
    guard=True,
    if_crash="`text_of(message)` reads any message. Do `context` and `end_session` work with no "
    "turns, and with no documents?",
)
def well_formed(given: Given, requests: Requests) -> Finding:
    for step, request in _asked(given, requests):
        if STRAY in request:
            return "`context` returned a list that the memory goes on using. Return a new one."
        if not (
            request and is_instruction(request[0]) and given["system_prompt"] in text_of(request[0])
        ):
            return f"{_about(step)} does not start with the system prompt."
        if request[-1]["role"] != "user" or not text_of(request[-1]).endswith(step["question"]):
            return f"{_about(step)} does not end with that question, as a user message."
        try:
            check_request({"model": "", "messages": request}, sys.maxsize, allow_unknown_keys=True)
        except Refusal as refusal:
            return f"{_about(step)} would be refused: {refusal.error['message']}"
    return None


@rule(
    "within budget",
    "layers",
    "crowded",
    "giants",
    guard=True,
    weight=2,
    if_crash="Leave out or cut what cannot fit.",
)
def within_budget(given: Given, requests: Requests) -> Finding:
    for step, request in _asked(given, requests):
        if not text_of(request[-1]).endswith(step["question"]):
            return f"{_about(step)} does not end with the whole question."
        if (sent := count_tokens(request)) > given["budget"]:
            return (
                f"{_about(step)} has {sent} tokens; the limit is {given['budget']}. Are the system "
                "prompt, question, summary, documents and headings all counted? Is anything sent "
                "whatever its size?"
            )
    return None


def _missing(given: Given, step: Step, request: list[Message]) -> Finding:
    if (sent := count_tokens(request)) > given["budget"] * FAR_OVER:
        return f"{_about(step)} has {sent} tokens. So far over the limit, it recalls nothing."
    rest = _text(request)
    for wanted in step["wants"]:
        if wanted not in rest:
            fault = "has in the wrong order" if wanted in _text(request) else "lacks"
            return f"{_about(step)} {fault} {wanted!r}. {step['why']}"
        rest = rest.partition(wanted)[2]
    return None


def _recall_rule(name: str, tests: str, *kinds: str, weight: int = 1) -> Rule:
    """The questions marked `tests`, in those stories, get what they want and nothing shunned."""

    def judge(given: Given, requests: Requests) -> Finding:
        for step, request in _asked(given, requests):
            if step["tests"] != tests:
                continue
            if leaked := [code for code in step.get("shuns", ()) if code in _text(request)]:
                return f"{_about(step)}, from {step['user']!r}, holds {leaked[0]!r}. {step['leak']}"
            if finding := _missing(given, step, request):
                return finding
        return None

    return Rule(name, judge, on=kinds, weight=weight)


EXERCISE = Exercise(
    id="three_layer_memory",
    name="ThreeLayerMemory",
    title="The three-layer memory",
    points=12,
    part="capstone",
    cases=cases,
    drive=drive,
    rules=(
        well_formed,
        within_budget,
        _recall_rule("working: the newest turns", "working", "layers", "giants", "tools"),
        _recall_rule("episodic: earlier conversations", "episodic", "layers", "tools"),
        _recall_rule("semantic: what was said", "semantic", "layers"),
        _recall_rule("semantic: documents", "documents", "layers", "restart", "isolation"),
        _recall_rule("a changed fact", "updates", "restart"),
        _recall_rule("survives a restart", "restart", "restart", weight=2),
        _recall_rule("for this user alone", "isolation", "isolation", weight=2),
    ),
    hints=(
        "Build one layer at a time and run the check after each. Start with working memory: `add` "
        "writes to the journal, and `context` sends the newest two turns if they fit.",
        "Write one method that reads `journal.unread()` and files each entry: into the index, and "
        "into either your list of turns or your newest summary. Call it at the start of `context` "
        "and `end_session`, and a restart needs no code of its own.",
        "The room is `max_tokens - count_tokens([system(prompt), user(question)])`. Take the turns "
        "that you send out of it, and give `fit_note` whatever is left.",
        "Put the newest summary's passages at the front of the ranking, so that they are always "
        "sent. Older summaries are in the index, where a search finds them.",
    ),
    off_limits=("memorylab.layers.memory:ThreeLayerMemory",),
    explanation="Three layers, one budget. Now put a bot in front of it.",
)
