"""A story: steps for the driver, and what the request for each question must hold."""

from collections.abc import Iterable
from random import Random
from typing import Any, NotRequired, TypedDict

from autograder.checking.exercise import Case, Given
from memorylab.messages import Turn, assistant, user

Step = dict[str, Any]


class Note(TypedDict):
    """A sentence that the summariser writes if it is given the text `cue`."""

    text: str
    cue: str
    conversation: NotRequired[int]


BUDGET = 600
SYSTEM_PROMPT = "You help customers of Senja Coffee, a roaster in Bandung. Be brief."
FOLLOW_UP = "Why so few?"  # it shares no word with anything, so no search can answer it
BEANS = ("Gayo", "Toraja", "Kintamani", "Flores Bajawa")
FLAVOURS = ("cedar", "caramel", "jasmine", "cocoa", "clove", "hazelnut", "citrus", "molasses")
_GEAR = ("a moka pot", "a siphon", "a paper cone", "a French press", "an espresso machine")


def outcome(topic: str, code: str) -> str:
    return f"{topic.capitalize()} complaint outcome: {code}."


def about_outcome(topic: str) -> str:
    return f"What was the {topic} complaint outcome?"


class Story:
    """Collects steps. Every code that it hands out is different."""

    def __init__(self, rng: Random, budget: int = BUDGET, prompt: str = SYSTEM_PROMPT) -> None:
        self.rng = rng
        self.steps: list[Step] = []
        self._numbers = iter(rng.sample(range(10_000, 100_000), 150))
        # An id of its own, so that a memory kept outside `folder` does not spoil the other stories.
        self.user_id = self.code("maya")
        self.given: Given = {
            "system_prompt": prompt,
            "budget": budget,
            "documents": [],
            "notes": [],
        }

    def case(self, kind: str, call: str, **settings: Any) -> Case:
        return Case(kind, call, self.given | settings | {"steps": self.steps})

    def code(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def do(self, action: str, **details: Any) -> None:
        self.steps.append({"do": action, "user": self.user_id, **details})

    def add(self, turn: Turn) -> None:
        self.do("add", turn=turn)

    def say(self, text: str, reply: str = "Noted, thanks.") -> list[str]:
        self.add([user(text), assistant(reply)])
        return [text, reply]

    def chat(self, turns: int) -> str:
        """Small talk. Returns a code that only the last question holds."""
        for _ in range(turns):
            bean, gear, lot = self.rng.choice(BEANS), self.rng.choice(_GEAR), self.code("L")
            first, second = self.rng.sample(FLAVOURS, 2)
            self.say(
                f"Yesterday we brewed {bean} from lot {lot} in {gear}. Everyone tasted "
                f"{first}, then plenty of {second} as it cooled. Should we try anything else?",
                f"{bean} often shows {first} when brewed in {gear}. Try water at "
                f"{self.rng.randint(88, 96)} degrees, stir once, wait {self.rng.randint(2, 5)} "
                f"minutes, and see whether more {second} comes through. Happy brewing!",
            )
        return lot

    def ask(
        self, question: str, tests: str = "", wants: Iterable[str] = (), why: str = "", **more: Any
    ) -> None:
        """The rule `tests` looks for `wants`, in order, and says `why` if one is missing.

        It also looks for `shuns`, if given, and says `leak` if one is there.
        """
        self.do("ask", question=question, tests=tests, wants=list(wants), why=why, **more)

    def note(self, topic: str, cue: str, before: str = "") -> str:
        """A code that only the open conversation's summary holds, if `cue` reaches `summarize`."""
        code = self.code("TK")
        conversation = sum(step["do"] == "end" for step in self.steps)
        text = before + outcome(topic, code)
        self.given["notes"].append(Note(text=text, cue=cue, conversation=conversation))
        return code

    def end(self, topic: str, cue: str) -> str:
        """Close the conversation, and return the code of its `note`."""
        code = self.note(topic, cue)
        self.do("end")
        return code

    def offer(self) -> list[str]:
        """Two short turns, for a follow-up."""
        return [
            *self.say("Any spare drippers?", f"Yes, {self.code('D')} in blue."),
            *self.say("And in red?", f"Only {self.code('D')}."),
        ]

    def track_order(
        self, note: str = "", reply: str = "It has shipped.", content: str | None = None
    ) -> list[str]:
        """A turn with a tool call. Returns its texts, and a code in the call's arguments."""
        call_id, order, depot = self.code("call_"), self.code("SC-"), self.code("B")
        function = {"name": "track_order", "arguments": f'{{"depot": "{depot}", "note": "{note}"}}'}
        call = {"id": call_id, "type": "function", "function": function}
        question, result = f"Where is order {order}?", f"Order {order}: shipped"
        self.add(
            [
                user(question),
                {"role": "assistant", "content": content, "tool_calls": [call]},
                {"role": "tool", "tool_call_id": call_id, "content": result},
                assistant(reply),
            ]
        )
        return [question, depot, result, reply]
