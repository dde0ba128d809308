"""The chats and summarisers that a summary buffer is tried on."""

from random import Random

from autograder.checking.exercise import Case, Given
from memorylab.messages import Turn, assistant, system, user
from memorylab.tokens import count_tokens
from solutions.shared.summaries.chats import PROMPT, chat, padded


def cases(random: Random) -> list[Case]:
    def case(kind: str, story: str, turns: list[Turn], limit: int, **script: object) -> Case:
        return Case(
            kind, f"{story}, `max_tokens={limit}`.", {"turns": turns, "limit": limit} | script
        )

    def limit() -> int:
        return random.randint(560, 640)

    def faulty(fault: str, story: str, **when: object) -> Case:
        return case(fault, story, chat(random, 40), limit(), fault=fault, restored=8, **when)

    def ever_longer_questions(limit: int, step: int) -> Given:
        room = limit - count_tokens([system(PROMPT)])
        sizes = [20, *range(room // 3, room - 40, step), room - 40, room]
        *questions, brimful = (padded(user("Read this:"), tokens)["content"] for tokens in sizes)
        return {"last_questions": questions, "brimful_question": brimful}

    roomy, tight, awkward_limit = limit(), random.randint(220, 260), limit()
    awkward = chat(random, 28)
    awkward[0] = [assistant("[1.1] Welcome to Senja Coffee! How can I help?")]
    awkward[13][2] = padded(awkward[13][2], awkward_limit + 50)
    awkward[20][0] = padded(awkward[20][0], awkward_limit // 2)
    # At some length of question, the last turn no longer fits but the one before it would.
    uneven = chat(random, 20) + chat(random, 22, plain=True)[20:]
    uneven[-1][-1] = padded(uneven[-1][-1], 80)
    return [
        case("healthy", "The 20-turn check", chat(random, 20), 500),
        case("steady", "48 short turns", chat(random, 48, plain=True), 800, restored=18),
        case(
            "healthy",
            "Each summary is longer than the limit, and the last questions are long",
            uneven,
            roomy,
            style="verbose",
            **ever_longer_questions(roomy, 50),
        ),
        case(
            "healthy",
            "Each summary is longer than the one before, and the last questions are long",
            chat(random, 20),
            tight,
            style="growing",
            **ever_longer_questions(tight, 1),  # a token at a time, to meet the limit exactly
        ),
        case(
            "healthy",
            "Turn 14 has a tool result larger than the limit, and turn 21 a long question",
            awkward,
            awkward_limit,
            restored=12,
        ),
        case(
            "healthy",
            "The system prompt takes 440 tokens, and each summary is longer than the limit",
            chat(random, 18),
            roomy,
            prompt=padded(system(PROMPT), 440)["content"],
            style="verbose",
            restored=10,
        ),
        faulty("raises", "`summarize` raises on its first and third calls", on_calls=[1, 3]),
        faulty(
            "raises",
            "`summarize` is verbose, and raises from turn 12 to turn 27",
            on_turns=list(range(12, 28)),
            style="verbose",
        ),
        faulty("empty", '`summarize` returns "" on its second call', on_calls=[2]),
    ]
