"""The capstone: working, episodic and semantic memory in one budget, on disk, for one user.

The contract leaves open the format, the split of the budget, the store and the kind of search.
So the rules only look for short codes and texts, anywhere in a request.
"""

import sys
from collections.abc import Iterator
from random import Random

from autograder.checking.driving import brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.language import _
from memorylab.messages import Message, is_instruction, text_of
from memorylab.model.refusals import Refusal, check_request
from memorylab.tokens import count_tokens
from solutions.shared.differences import changed_value
from solutions.shared.memories import STRAY

from ._awkward_stories import AWKWARD_STORIES
from ._driver import Seen, drive
from ._mixed_story import expectations, mixed
from ._stories import STORIES, short_visit
from ._story import Step

FAR_OVER = 1.25  # times the budget. A small miscount costs one rule; sending everything, all.


def cases(rng: Random) -> list[Case]:
    # Stories are slow, so most are the same on every seed, and a second seed skips them.
    fixed = [story(Random(n)) for n, story in enumerate((*STORIES, *AWKWARD_STORIES))]
    return [*fixed, short_visit(rng), mixed(rng)]


def _asked(given: Given, seen: Seen) -> Iterator[tuple[Step, list[Message]]]:
    """Each request, with what is expected of it. A missing one counts as empty."""
    written = [[step] for step in given["steps"] if step["do"] == "ask"]
    is_mixed = any("topic" in step for step in given["steps"])
    requests = iter(seen["requests"])
    for expected in expectations(given["steps"]) if is_mixed else written:
        request = next(requests, None)
        if request is not None or expected[0]["user"] not in given.get("may_refuse", ()):
            yield from ((step, request or []) for step in expected)


def _text(request: list[Message]) -> str:
    return "\n".join(map(text_of, request))


def _ends_with(request: list[Message], question: str) -> bool:
    return bool(request) and text_of(request[-1]).endswith(question)


@rule(
    "a request that a model accepts",
    "layers",
    "tools",
    guard=True,
    if_crash="`text_of(message)` reads any message. Do `context` and `end_session` work with no "
    "turns, and with no documents?",
)
def well_formed(given: Given, seen: Seen) -> Finding:
    for step, request in _asked(given, seen):
        if finding := _malformed(given, step, request):
            return finding
    return None


def _malformed(given: Given, step: Step, request: list[Message]) -> Finding:
    question = brief(step["question"])
    if STRAY in request:
        return _("`context` returned a list that the memory goes on using. Return a new one.")
    if not (
        request and is_instruction(request[0]) and given["system_prompt"] in text_of(request[0])
    ):
        return _(t"The request for {question} does not start with the system prompt.")
    if request[-1]["role"] != "user" or not _ends_with(request, step["question"]):
        return _(
            t"The request for {question} does not end with that question, unchanged, as a user "
            t"message."
        )
    try:
        check_request({"model": "", "messages": request}, sys.maxsize, allow_unknown_keys=True)
    except Refusal as refusal:
        reason = refusal.error["message"]
        return _(t"The request for {question} would be refused: “{reason}”")
    return None


@rule(
    "within budget",
    "layers",
    "crowded",
    "giants",
    guard=True,
    weight=2,
    if_crash="Leave out or cut what cannot fit. The system prompt and the question do fit.",
)
def within_budget(given: Given, seen: Seen) -> Finding:
    for step, request in _asked(given, seen):
        question, limit = brief(step["question"]), given["budget"]
        if not _ends_with(request, step["question"]):
            return _(t"The request for {question} does not end with the whole question.")
        if (sent := count_tokens(request)) > limit:
            return _(
                t"The request for {question} has {sent} tokens; the limit is {limit}. Are the "
                t"system prompt, question, summary, documents and headings all counted, with "
                t"`count_tokens`? Is anything sent whatever its size?"
            )
        if given["system_prompt"] not in _text(request):
            return _(t"The request for {question} does not hold the whole system prompt.")
    return None


def _recall(given: Given, seen: Seen, tests: str) -> Finding:
    """The questions marked `tests` get what they want, and nothing that they shun."""
    for step, request in _asked(given, seen):
        if step["tests"] == tests and (
            finding := _leaked(step, request)
            or _far_over(given, step, request)
            or _missing(step, request)
            or _lost_name(step, request)
        ):
            return finding
    return None


def _leaked(step: Step, request: list[Message]) -> Finding:
    text = _text(request)
    if code := next((code for code in step.get("shuns", ()) if code in text), None):
        question, who = brief(step["question"]), ascii(step["user"])
        found = _(t"The request for {question}, from {who}, holds {code!r}.")
        return f"{found} {step['leak']}"
    return None


def _far_over(given: Given, step: Step, request: list[Message]) -> Finding:
    if (sent := count_tokens(request)) > given["budget"] * FAR_OVER:
        question = brief(step["question"])
        return _(
            t"The request for {question} has {sent} tokens. So far over the limit, it recalls "
            t"nothing."
        )
    return None


def _missing(step: Step, request: list[Message]) -> Finding:
    rest = whole = _text(request)
    for wanted in step["wants"]:
        if wanted not in rest:
            return f"{_fault(step, wanted, whole)} {step['why']}"
        rest = rest.partition(wanted)[2]
    return None


def _fault(step: Step, wanted: str, whole: str) -> str:
    question, text = brief(step["question"]), brief(wanted)
    if whole.count(wanted) >= step["wants"].count(wanted):
        return _(t"The request for {question} has {text} in the wrong order.")
    if wanted in whole:
        return _(t"The request for {question} has {text} fewer times than it was said.")
    if (start := whole.rfind(wanted[:12])) < 0:
        return _(t"The request for {question} lacks {text}.")
    fault = _(t"The request for {question} lacks part of {text}.")
    return f"{fault} {changed_value(whole[start:], wanted)}"


def _lost_name(step: Step, request: list[Message]) -> Finding:
    """A turn may be quoted as text. But one that is sent as messages must keep their names."""
    for message in step.get("whole", ()):
        names = [m.get("name") for m in request if m.get("content") == message["content"]]
        if "name" in message and names and message["name"] not in names:
            text = brief(message["content"])
            return _(t"The message {text} has lost its `name`. Keep every key of every message.")
    return None


@rule("working: the newest turns", "layers", "giants", "tools", "crowded", "long")
def working(given: Given, seen: Seen) -> Finding:
    return _recall(given, seen, "working")


@rule("episodic: earlier conversations", "layers", "tools", "long", "history")
def episodic(given: Given, seen: Seen) -> Finding:
    return _recall(given, seen, "episodic") or _summarised_again(seen)


def _summarised_again(seen: Seen) -> Finding:
    if not seen["mixed"]:
        return None
    texts = brief(seen["mixed"][0])
    return _(
        t"One call of `summarize` got messages of different conversations, with {texts} in them. "
        t"Remember where the open conversation starts, also after a restart."
    )


@rule("semantic: what was said", "layers", "giants", "tools", "long", "history")
def semantic(given: Given, seen: Seen) -> Finding:
    return _recall(given, seen, "semantic")


@rule("semantic: documents", "layers", "restart", "isolation", "long", "history")
def documents(given: Given, seen: Seen) -> Finding:
    return _recall(given, seen, "documents")


@rule("a changed fact", "restart")
def updates(given: Given, seen: Seen) -> Finding:
    return _recall(given, seen, "updates")


@rule("survives a restart", "restart", "history", "mixed", weight=2)
def survives(given: Given, seen: Seen) -> Finding:
    return _recall(given, seen, "restart") or _summarised_again(seen)


@rule(
    "for this user alone",
    "isolation",
    "mixed",
    weight=2,
    if_crash="An id may hold spaces, quotation marks and letters of any language.",
)
def isolated(given: Given, seen: Seen) -> Finding:
    return _recall(given, seen, "isolation")


EXERCISE = Exercise(
    id="three_layer_memory",
    name="ThreeLayerMemory",
    title="The three-layer memory",
    points=12,
    part="capstone",
    cases=cases,
    drive=drive,
    restarts=True,
    rules=(
        well_formed,
        within_budget,
        working,
        episodic,
        semantic,
        documents,
        updates,
        survives,
        isolated,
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
