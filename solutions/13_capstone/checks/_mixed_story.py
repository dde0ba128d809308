"""Two users' calls in a random order, and a model of what each request must hold."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random

from autograder.checking.exercise import Case
from autograder.checking.sequences import sequence_case
from autograder.language import _
from memorylab.messages import assistant, user

from ._story import Note, Step, Story, about_outcome, outcome

_USERS = ("maya", "budi")
_TOPICS = ("bicycle tag", "garden shed", "library card", "parking bay")


def mixed(rng: Random) -> Case:
    story = Story(rng, budget=2_000)
    plans = {}
    for user_id in _USERS:
        plan = ["end", "end", "ask", *_TOPICS]
        rng.shuffle(plan)
        plans[user_id] = iter(plan)
    order = [*_USERS * 7, ""]
    rng.shuffle(order)
    for story.user_id in order:
        match next(plans[story.user_id]) if story.user_id else "restart":
            case "ask":
                _ask(story, rng.choice(_TOPICS))
            case ("end" | "restart") as action:
                story.do(action)
            case topic:
                code, ticket = story.code("N"), story.code("TK")
                turn = [user(f"My {topic} is {code}."), assistant("Noted.")]
                story.do("add", turn=turn, topic=topic, code=code, ticket=ticket)
                story.given["notes"].append(Note(text=outcome(topic, ticket), cue=code))
    story.do("restart")
    for story.user_id in _USERS:
        story.do("end")
        for topic in rng.sample(_TOPICS, 2):
            _ask(story, topic)
    return sequence_case("mixed", story.steps, _describe, **story.given)


def _ask(story: Story, topic: str) -> None:
    summary = story.rng.random() < 0.5
    question = about_outcome(topic) if summary else f"What is my {topic}?"
    story.do("ask", question=question, topic=topic, summary=summary)


def _describe(steps: list[Step]) -> str:
    def call(step: Step) -> str:
        match step["do"]:
            case "add":
                return f"`{step['user']}.add({step['turn'][0]['content']!r})`"
            case "ask":
                return f"`{step['user']}.context({step['question']!r})`"
            case "end":
                return f"`{step['user']}.end_session()`"
        return _("a restart")

    calls = ", ".join(map(call, steps))
    return _(t"Each user has a memory in one folder. In order: {calls}.")


def expectations(steps: list[Step]) -> Iterator[list[Step]]:
    """For each question, what its request must and must not hold, as `Story.ask` writes it."""
    conversations: dict[str, list[list[Step]]] = defaultdict(lambda: [[]])
    for step in steps:
        *closed, current = mine = conversations[step["user"]]
        if step["do"] == "add":
            current.append(step)
        elif step["do"] == "end" and current:
            mine.append([])
        elif step["do"] == "ask":
            key, searched = ("ticket", closed[-2:]) if step["summary"] else ("code", mine)
            found = [s[key] for turns in searched for s in turns if s["topic"] == step["topic"]]
            others = [s for s in steps if s["do"] == "add" and s["user"] != step["user"]]
            recall = step | {"tests": "restart"}
            why = (
                _("It is in the summary of one of this user's last two conversations.")
                if step["summary"]
                else _("This user said it.")
            )
            newest = _("It is in the two newest turns of this user's open conversation.")
            yield [
                recall | {"wants": [s["code"] for s in current[-2:]], "why": newest},
                recall | {"wants": found, "why": why},
                step
                | {
                    "tests": "isolation",
                    "wants": [],
                    "shuns": [s[secret] for s in others for secret in ("code", "ticket")],
                    "leak": _("That belongs to the other user."),
                },
            ]
