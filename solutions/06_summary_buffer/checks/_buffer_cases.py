"""The chats and summarisers that a summary buffer is tried on."""

from random import Random
from typing import Any

from autograder.checking.exercise import Case, Given
from autograder.language import _
from memorylab.messages import Turn, assistant, system, user
from memorylab.tokens import count_tokens
from solutions.shared.awkward import tool_turn
from solutions.shared.summaries import mixed
from solutions.shared.summaries.chats import PROMPT, chat, padded
from solutions.shared.summaries.mixed import Action

LONG_OUTAGE = 105  # turns. No more, since each `add` may measure all that wait


def cases(random: Random) -> list[Case]:
    def case(kind: str, story: str, turns: list[Turn], limit: int, **script: object) -> Case:
        return Case(
            kind, f"{story} `max_tokens={limit}`.", {"turns": turns, "limit": limit} | script
        )

    def limit() -> int:
        return random.randint(560, 640)

    def faulty(fault: str, story: str, turns: int = 40, **when: Any) -> Case:
        return case(fault, story, chat(random, turns), limit(), fault=fault, restored=8, **when)

    def ever_longer_questions(limit: int, step: int) -> Given:
        room = limit - count_tokens([system(PROMPT)])
        sizes = [20, *range(room // 3, room - 40, step), room - 40, room]
        *questions, longest = (padded(user("Read this:"), tokens)["content"] for tokens in sizes)
        return {"last_questions": questions, "longest_question": longest}

    roomy, tight, awkward_limit = limit(), random.randint(220, 260), limit()
    awkward = chat(random, 28)
    awkward[0] = [assistant("[1.1] Welcome to Senja Coffee! How can I help?")]
    awkward[13][2] = padded(awkward[13][2], awkward_limit + 50)
    awkward[20][0] = padded(awkward[20][0], awkward_limit // 2)
    # At some length of question, the last turn no longer fits but the one before it would.
    uneven = chat(random, 20) + chat(random, 22, plain=True)[20:]
    uneven[-1][-1] = padded(uneven[-1][-1], 80)
    return [
        case("healthy", _("The 20-turn check."), chat(random, 20), 500),
        case("steady", _("48 short turns."), chat(random, 48, plain=True), 800, restored=18),
        case(
            "healthy",
            _("Each summary is longer than the limit, and the last questions are long."),
            uneven,
            roomy,
            style="verbose",
            **ever_longer_questions(roomy, 50),
        ),
        case(
            "healthy",
            _("Each summary is longer than the one before, and the last questions are long."),
            _with_name_and_parts(chat(random, 20)),
            tight,
            style="growing",
            **ever_longer_questions(tight, 1),  # a token at a time, to meet the limit exactly
        ),
        case(
            "healthy",
            _("Turn 14 has a tool result larger than the limit, and turn 21 a long question."),
            awkward,
            awkward_limit,
            restored=12,
        ),
        case(
            "healthy",
            _("The system prompt takes 440 tokens, and each summary is longer than the limit."),
            chat(random, 18),
            roomy,
            prompt=padded(system(PROMPT), 440)["content"],
            style="verbose",
            restored=10,
        ),
        faulty("raises", _("`summarize` raises on its first and third calls."), on_calls=[1, 3]),
        faulty(
            "raises",
            _("`summarize` is verbose, and raises from turn 12 to turn 27."),
            turns=46,  # time enough for a design that waits twice as long after each failure
            on_turns=list(range(12, 28)),
            style="verbose",
        ),
        faulty("empty", _('`summarize` returns "" on its second call.'), on_calls=[2]),
        _two_memories(),
        _unchanged_summary(),
        _long_texts(),
        _long_questions_then_short(),
        _outage("raises", None, turns=LONG_OUTAGE, text="Hello"),
        _outage("empty", "", turns=24, text="Is it here yet? " * 8),
        case(
            "no room",
            _("The last question alone is larger than the limit."),
            chat(Random(0), 1),
            200,
            oversized_question=padded(user("Read this:"), 210)["content"],
        ),
    ]


def _with_name_and_parts(turns: list[Turn]) -> list[Turn]:
    """Both take tokens, which a count of the texts alone would miss."""
    question, reply = turns[-1]
    parts = [{"type": "text", "text": reply["content"]}]
    return [*turns[:-1], [question | {"name": "maya"}, reply | {"content": parts}]]


def _add(turn: Turn, *results: str | None, memory: str = "a") -> Action:
    return {"memory": memory, "add": turn, "results": list(results)}


def _ask(question: str, *results: str | None, memory: str = "a") -> Action:
    return {"memory": memory, "ask": question, "results": list(results)}


def _two_memories() -> Case:
    """Turns of every shape, which longer turns then push out to the summariser."""
    random = Random(0)
    turns = [mixed.GREETING, *mixed.awkward_turns(random)]
    turns += [[padded(user(f"Item {n}"), 55)] if n % 3 else mixed.THANKS for n in range(24)]
    results = mixed.awkward_summaries()
    dense = "咖啡☕👩‍👩‍👧<|endoftext|>" * 20  # no spaces, and many tokens a character
    steps = []
    for number, turn in enumerate(turns):
        result = f"Note {number}: {results[number % len(results)]}"
        steps.append(_add(turn, result))
        if number % 4 == 0:  # the same question comes again, and equals an earlier message
            steps.append(_ask("Thanks", result))
        if number % 2 == 0:
            steps.append(_add([padded(user(f"Other {number}"), 25)], dense, memory="b"))
        if number % 16 == 0:
            steps.append(_ask(" Is it\nhere? ", dense, memory="b"))
    steps.append(_ask(" Is it\nhere? ", dense, memory="b"))  # with nothing added in between
    return mixed.two_memories("healthy", steps, "max_tokens", {"b": 300, "a": 700})


def _unchanged_summary() -> Case:
    steps, result = [], "Nothing to note."
    for number in range(36):
        steps.append(_add([padded(user(f"Chat {number}"), 40)], result))
        steps += [_ask("Anything else?", result)] * (number % 6 == 5)
    call = _(t"Memory `a` has `max_tokens=400`, and `summarize` always returns {result!r}.")
    return Case("healthy", call, {"steps": steps, "limits": {"a": 400}})


def _long_texts() -> Case:
    """Texts of many characters and few tokens, which any design has room for."""
    long, result = " Congratulations" * 700, f"Notes {'-' * 2100} end"
    steps = [_add([user(f"Page {number}{long}")], result) for number in range(20)]
    steps[1] = _add(tool_turn("call_a", "SC-1001", long), result)
    steps[2] = _add(tool_turn("call_b", long, "Saved."), result)
    steps.insert(2, _ask(f"Read this:{long}", result))
    steps += [_ask("Anything else?", result), _add(mixed.THANKS, result), _ask("Bye", result)]
    limit = 12_000
    call = _(t"Memory `a` has `max_tokens={limit}`. The messages and the summary are long.")
    return Case("healthy", call, {"steps": steps, "limits": {"a": limit}})


def _long_questions_then_short() -> Case:
    """Each long question leaves room for less of a short summary. The short one leaves plenty."""
    result = (
        "Maya wants two bags of Gayo, ground for a moka pot, sent to Bogor by Friday 15 January."
    )
    limit = 500
    room = limit - count_tokens([system(mixed.PROMPTS["a"])])
    # Turns so large that no design must keep the newest one through a long question.
    steps = [_add([padded(user(f"Chat {number}"), 55)], result) for number in range(12)]
    for left in (120, 80, 60, 45):
        steps.append(_ask(padded(user("Read this:"), room - left)["content"], result))
    steps.append(_ask("Anything else?", result) | {"after_long_question": True})
    call = _(t"Memory `a` has `max_tokens={limit}`. A short question follows four long ones.")
    return Case("healthy", call, {"steps": steps, "limits": {"a": limit}})


def _outage(kind: str, failure: str | None, turns: int, text: str) -> Case:
    """A backlog of several batches. As it is summarised, one more call fails."""
    steps = [
        {"memory": "a", "many": turns, "text": text, "results": [failure]},
        _ask("Hello?", failure),
        _add([user("It is me again.")], "Note 0.", failure),
    ]
    for number in range(1, 16):
        # Long enough to need another call, which shows whether the failed batch was kept.
        steps.append(_add([padded(user(f"Later {number}"), 20)], f"Note {number}."))
        steps += [_ask("Anything else?", f"Note {number}.")] * (number % 5 == 0)
    steps[-1]["recovered"] = True
    call = _(
        t"Memory `a` has `max_tokens=450`. `summarize` fails for {turns} turns, "
        t"works once, fails once more, and then works."
    )
    return Case(kind, call, {"steps": steps, "limits": {"a": 450}})
