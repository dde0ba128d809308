"""The shop's bot: a memory for each customer, room for the reply, and only finished turns kept."""

from collections.abc import Iterator
from random import Random
from typing import Any

from autograder.checking.driving import brief
from autograder.checking.exercise import Case, Exercise, Finding, Given, rule
from autograder.checking.sequences import sequence_case
from autograder.language import _
from memorylab.default_model import is_lesson_model
from memorylab.messages import assistant, user
from solutions.shared import awkward
from solutions.shared.differences import changed_value, difference

from ._bot_driver import ERRORS, Events, Step, drive, request_for

REPLY_TOKENS = 200
_DOCUMENTS = ["Shipping is free from Rp 300,000.", "Returns take 14 days."]


def cases(rng: Random) -> list[Case]:
    def says(user_id: str, **more: Any) -> Step:
        order = f"SC-{rng.randint(10_000, 99_999)}"
        texts = {"text": f"Where is {order}?", "answer": f"{order} has shipped."}
        return {"do": "reply", "user": user_id} | texts | more

    def leaves(user_id: str) -> Step:
        return {"do": "goodbye", "user": user_id}

    def case(kind: str, steps: list[Step], **given: Any) -> Case:
        settings = {"window": window, "documents": _DOCUMENTS} | given
        return sequence_case(kind, steps, _describe, **settings)

    def any_step() -> Step:
        user_id = rng.choice(["maya", "budi", "tom"])
        choices = [says(user_id), says(user_id), leaves(user_id), says(user_id, error="timeout")]
        return rng.choice(choices) | {"bot": rng.choice([0, 0, 1])}

    window = rng.randint(800, 1500)
    chat = [says("maya"), says("budi"), says("maya"), leaves("maya"), says("budi"), leaves("tom")]
    chat += [says("maya"), says("Maya"), leaves("maya")]
    outages = [step for error in ERRORS for step in (says("maya", error=error), says("maya"))]
    same = says("maya", text="Yes.", answer="Good.")
    texts = [text.value for text in awkward.TEXTS] + [awkward.long_text(Random(0))]
    odd = [says("maya", text=text or "?", answer=text) for text in texts]
    ids = ["", *(user_id for pair in awkward.NEAR_IDS for user_id in pair.value)]
    crowd = {"do": "crowd", "user": "", "size": awkward.PAST_A_THOUSAND}
    documents = [f" Rule {n % 100}. " for n in range(awkward.PAST_A_THOUSAND)] + texts
    return [
        case("chat", chat),
        case("outage", [says("maya"), *outages, says("tom", error="timeout"), says("tom")]),
        case("outage", [any_step() for _step in range(24)]),
        case(
            "chat", [same, same, says("maya", shapes=True), says("maya", cut_off=True)], window=290
        ),
        case("chat", [*odd, leaves("maya")], window=1_000_000, documents=documents),
        case("chat", [*map(says, ids), *map(leaves, ids)], documents=[]),
        case("chat", [same, crowd, same, leaves("maya")]),
        case("chat", [same] * awkward.PAST_A_HUNDRED),
    ]


def _describe(steps: list[Step]) -> str:
    def call(step: Step) -> str:
        bot, size = "other_bot" if step.get("bot") else "bot", step.get("size")
        if size:
            return _(t"{size:,} other customers write")
        if step["do"] == "goodbye":
            return f"`{bot}.goodbye({_shown(step['user'])})`"
        code = f"`{bot}.reply({_shown(step['user'])}, {_shown(step['text'])})`"
        return _(t"{code} while the model is down") if "error" in step else code

    if (count := len(steps)) > 9:
        return _(t"The bot gets {count} calls.")
    calls = ", ".join(map(call, steps))
    return _(t"In order: {calls}.")


def _shown(value: object) -> str:
    """With escapes, since some texts only look the same."""
    return brief(value).encode("ascii", "backslashreplace").decode()


def _steps(given: Given, seen: list[Events], *kinds: str) -> Iterator[tuple[int, Step, Events]]:
    for number, (step, events) in enumerate(zip(given["steps"], seen[1:], strict=False), 1):
        if not kinds or step["do"] in kinds:
            yield number, step, events


@rule("answers from this customer's memory", "chat")
def answers(given: Given, seen: list[Events]) -> Finding:
    for number, step, events in _steps(given, seen):
        count = len(events["calls"])
        if count != (due := int(step["do"] == "reply")):
            return _(t"A step made {count} calls to the model; expected {due}.")
        if not due:
            continue
        call, request = events["calls"][0], request_for(step, number, step["user"], step["text"])
        if call["messages"] != request:
            fault = _("The model was not sent `context(text)` of that customer's memory.")
            likely = _(
                "Send it unchanged. Do two customers share a memory? Even 'maya' and 'Maya' are two."
            )
            return f"{fault} {difference(call['messages'], request)} {likely}"
        if not is_lesson_model(call["model"]):
            model = brief(call["model"])
            return _(t"The request names the model {model}. Pass `model=MODEL`.")
        if events["returned"] != step["answer"]:
            fault = _("`reply` did not return the text of the model's answer.")
            return f"{fault} {changed_value(events['returned'], step['answer'])}"
    return None


@rule("opens each memory once, with the shop's settings", "chat", "outage")
def opens(given: Given, seen: list[Events]) -> Finding:
    if any(events["opened"] for events in seen[:1]):
        return _("The bot opened a memory before any customer came. Open each when first needed.")
    # Letting go of a memory at its goodbye is good housekeeping, so it may then be opened again.
    known: set[tuple[int, str]] = set()
    kept: set[tuple[int, str]] = set()
    for _number, step, events in _steps(given, seen, "reply", "goodbye"):
        customer, who = (step.get("bot", 0), step["user"]), _shown(step["user"])
        for opened in events["opened"]:
            if opened["user"] != step["user"]:
                other = _shown(opened["user"])
                return _(t"For {who}, it opened the memory of {other}. Pass the id unchanged.")
            if setting := next(iter(opened["wrong"]), None):
                return _(t"The memory of {who} was not given the bot's `{setting}`, unchanged.")
        if (times := len(events["opened"]) + (customer in kept)) > 1:
            return _(
                t"The memory of {who} was opened {times} times. Opening reads the whole file: keep it."
            )
        if step["do"] == "reply" and not events["opened"] and customer not in known:
            return _(
                t"The bot opened no memory for {who}. Is its dict made in `__init__`, or shared by "
                t"all bots? Does each id have its own key?"
            )
        known |= {customer} if events["opened"] else set()
        kept = kept | {customer} if step["do"] == "reply" else kept - {customer}
    return None


@rule("room for the reply", "chat")
def room_for_reply(given: Given, seen: list[Events]) -> Finding:
    window, cap = given["window"], REPLY_TOKENS
    budget = window - cap
    if not any(events["opened"] or events["calls"] for events in seen):
        return _("The bot opened no memory, and did not ask the model.")
    for events in seen:
        for opened in events["opened"]:
            if opened["max_tokens"] != budget:
                got = brief(opened["max_tokens"])
                return _(t"A window of {window} leaves a memory {budget} tokens, not {got}.")
        if any(call["cap"] != cap for call in events["calls"]):
            return _(t"The reply could outgrow its room. Pass `max_completion_tokens={cap}`.")
    return None


@rule("records each finished turn", "chat", "outage", if_crash="Let the model's own error through.")
def records(given: Given, seen: list[Events]) -> Finding:
    for _number, step, events in _steps(given, seen):
        if "error" in step and not events["raised"]:
            return _("The model's error was hidden. Let it reach the caller, and do not try again.")
        finished = step["do"] == "reply" and "error" not in step
        if (count := len(events["added"])) != (due := int(finished)):
            return _(
                t"A step made {count} calls of `add`; expected {due}. Add the message and its "
                t"answer as one turn, and only after the model has answered."
            )
        for added in events["added"]:
            turn = [{"role": m["role"], "content": m.get("content")} for m in added["turn"]]
            if turn != (expected := [user(step["text"]), assistant(step["answer"])]):
                fault = _("The turn that was added is not the customer's message and its answer.")
                return f"{fault} {difference(turn, expected)}"
            if added["user"] != step["user"]:
                who, other = _shown(step["user"]), _shown(added["user"])
                return _(t"The turn of {who} was added to the memory of {other}.")
    return None


@rule(
    "a goodbye closes the session",
    "chat",
    "outage",
    if_crash="A customer may say goodbye before writing, or twice.",
)
def closes(given: Given, seen: list[Events]) -> Finding:
    closed = set()  # those with no turn since their goodbye; closing again is then optional
    for _number, step, events in _steps(given, seen):
        customer, who = (step.get("bot", 0), step["user"]), _shown(step["user"])
        leaving = step["do"] == "goodbye"
        for other in map(_shown, (u for u in events["closed"] if not leaving or u != step["user"])):
            return _(t"`end_session` was called for {other}, who had not said goodbye.")
        if leaving and not events["closed"] and customer not in closed:
            return _(
                t"{who} said goodbye, but `end_session` was not called. Even if a customer has not "
                t"written since the bot started, their file may hold an open session."
            )
        if leaving:
            closed.add(customer)
        elif "error" not in step:
            closed.discard(customer)
    return None


EXERCISE = Exercise(
    id="support_bot",
    name="SupportBot",
    title="The support bot",
    points=3,
    part="capstone",
    cases=cases,
    drive=drive,
    rules=(answers, opens, room_for_reply, records, closes),
    hints=(
        "Keep a dict from user id to memory, and a small method that fills it on first use.",
        "`reply` has three steps: `context`, the call to the model, then `add`. If the call "
        "raises, the third step is never reached, which is what you want.",
    ),
    off_limits=("memorylab.worked.support_bot:SupportBot",),
    warm_up=lambda: __import__("openai"),
    explanation="The bot is small because the memory does the work. Go and talk to it.",
)
