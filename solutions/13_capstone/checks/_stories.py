"""The stories on which a three-layer memory is checked, as steps for its driver.

Each question shares its rare words with one short message, document or summary, so that keywords
and vectors both find it. The chatter around it is over twice the budget, and shares none.
"""

from collections.abc import Iterable
from random import Random
from typing import Any

from autograder.checking.exercise import Case, Given
from memorylab.messages import Turn, assistant, user

Step = dict[str, Any]

BUDGET = 600
SYSTEM_PROMPT = "You help customers of Senja Coffee, a roaster in Bandung. Be brief."
_BEANS = ("Gayo", "Toraja", "Kintamani", "Flores Bajawa")
_NOTES = ("cedar", "caramel", "jasmine", "cocoa", "clove", "hazelnut", "citrus", "molasses")
_GEAR = ("a moka pot", "a siphon", "a paper cone", "a French press", "an espresso machine")


class Story:
    """Collects steps. Every code that it hands out is different."""

    def __init__(self, rng: Random, budget: int = BUDGET, prompt: str = SYSTEM_PROMPT) -> None:
        self.rng = rng
        self.steps: list[Step] = []
        self.user_id = "maya"
        self._numbers = iter(rng.sample(range(10_000, 100_000), 300))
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

    def chat(self, turns: int) -> None:
        for _ in range(turns):
            bean, gear = self.rng.choice(_BEANS), self.rng.choice(_GEAR)
            first, second = self.rng.sample(_NOTES, 2)
            self.say(
                f"Yesterday we brewed {bean} from lot {self.code('L')} in {gear}. Everyone tasted "
                f"{first}, then plenty of {second} as it cooled. Should we try anything else?",
                f"{bean} often shows {first} when brewed in {gear}. Try water at "
                f"{self.rng.randint(88, 96)} degrees, stir once, wait {self.rng.randint(2, 5)} "
                f"minutes, and see whether more {second} comes through. Happy brewing!",
            )

    def ask(
        self, question: str, tests: str = "", wants: Iterable[str] = (), why: str = "", **more: Any
    ) -> None:
        """The rule `tests` looks for `wants`, and says `why` if one is missing.

        It also looks for `shuns`, if given, and says `leak` if one is there.
        """
        self.do("ask", question=question, tests=tests, wants=list(wants), why=why, **more)

    def end(self, topic: str, cue: slice = slice(None)) -> str:
        """Close the session. Returns a code that only its summary holds.

        `cue` picks the user's messages, newest first, from which the summariser learns it.
        """
        code = self.code("TK")
        cues = []
        for step in reversed([step for step in self.steps if step["user"] == self.user_id]):
            if step["do"] == "end":
                break
            cues += [m["content"] for m in step.get("turn", []) if m["role"] == "user"]
        self.given["notes"].append([f"{topic.capitalize()} complaint outcome: {code}.", cues[cue]])
        self.do("end")
        return code

    def publish_fee(self, place: int = 0) -> str:
        """Add the document that answers `_ABOUT_FEE`. Returns the code in it."""
        fee = self.code("F")
        self.given["documents"].insert(place, f"The kettle engraving tariff is {fee}.")
        return fee

    def offer(self) -> list[str]:
        """Two short turns, for a follow-up that no search could answer."""
        return [
            *self.say("Any spare drippers?", f"Yes, {self.code('D')} in blue."),
            *self.say("And in red?", f"Only {self.code('D')}."),
        ]


def layers(rng: Random) -> Case:
    story = Story(rng)
    gate, voucher, locker = (story.code(prefix) for prefix in ("G", "V", "K"))
    story.given["documents"] = [
        f"Lot {story.code('L')}: {rng.choice(_BEANS)}, picked by hand and dried slowly on raised "
        f"beds, with {rng.choice(_NOTES)} notes."
        for _ in range(36)
    ]
    fee = story.publish_fee(place=rng.randint(16, 20))
    story.ask(_ABOUT_FEE, "documents", [fee], "One of 37 documents says so. Are they searched?")
    greeting = story.say("Any spare filters?", f"Yes, {story.code('D')}.")
    story.ask("Why so few?", "working", greeting, _NEWEST)
    story.say(f"My gate entry code is {gate}.")
    story.end("delay")
    story.chat(1)
    story.end("website")
    story.chat(3)
    first = story.end("invoice", cue=slice(-1, None))
    story.chat(2)
    story.say("Anything for regulars?", f"Your birthday voucher number is {voucher}.")
    second = story.end("packaging", cue=slice(1))
    story.chat(2)
    story.say(f"My office locker label is {locker}.")
    story.chat(14)
    newest = story.offer()
    story.ask("Why so few?", "working", newest, _WORKING)
    story.ask("What was the packaging complaint outcome?", "episodic", [second], _EPISODIC)
    why = (
        "It is in the summary of the conversation before last. Does a summary replace the others, "
        "or miss the start of its conversation?"
    )
    story.ask("What was the invoice complaint outcome?", "episodic", [first], why)
    why = (
        "She said it in her first conversation, and no summary has it. Are all old turns searched?"
    )
    story.ask("What is my gate entry code?", "semantic", [gate], why)
    why = "The assistant told her that. Are its messages searched too?"
    story.ask("What is my birthday voucher number?", "semantic", [voucher], why)
    why = "She said it earlier in this conversation. Can a turn be found once it is added?"
    story.ask("What is my office locker label?", "semantic", [locker], why)
    story.ask(_ABOUT_FEE, "documents", [fee], "One document says so. Do old turns crowd it out?")
    return story.case("layers", "Maya has five conversations.")


def restart(rng: Random) -> Case:
    story = Story(rng)
    gate, old, new, locker = (story.code(prefix) for prefix in ("G", "P", "P", "K"))
    fee = story.publish_fee()
    about_point = "What is my parcel pickup point?"
    story.say(f"My parcel pickup point is {old}.")
    story.say(f"My gate entry code is {gate}.")
    story.chat(3)
    ticket = story.end("invoice")
    story.say(f"My office locker label is {locker}.")
    story.chat(3)
    newest = story.offer()
    story.do("restart")
    lost = "She asked after a restart. Is {} written under `folder` at once, and read back?"
    why = lost.format("each turn") + " A name made with `hash()` changes at every restart."
    story.ask("Why so few?", "restart", newest, why)
    story.ask(
        "What was the invoice complaint outcome?", "restart", [ticket], lost.format("each summary")
    )
    story.ask("What is my office locker label?", "restart", [locker], lost.format("each turn"))
    why = "One document says so. Are the documents searched after a restart too?"
    story.ask(_ABOUT_FEE, "documents", [fee], why)
    story.ask(about_point)
    story.say(f"My parcel pickup point is now {new}.")
    story.chat(8)
    why = (
        f"She first said {old}, then changed it. Is the newer message skipped as a repeat, given "
        "an id that is in use, or missing from the index? Is only the best match sent?"
    )
    story.ask(about_point, "updates", [new], why)
    ticket = story.end("packaging")
    story.do("restart")
    why = "The restart came straight after `end_session`. Does that save the summary at once?"
    story.ask("What was the packaging complaint outcome?", "restart", [ticket], why)
    why = "She said it before the first of two restarts. Do new records overwrite the old ones?"
    story.ask("What is my gate entry code?", "restart", [gate], why)
    story.do("move to an empty folder")
    leak = "This time the folder was new and empty. Is the memory kept somewhere else?"
    story.ask("What is my gate entry code?", "restart", shuns=[gate], leak=leak)
    return story.case("restart", "Maya's memory is opened again on a copy of its folder.")


def isolation(rng: Random) -> Case:
    story = Story(rng)
    question = "What is my gate entry code?"
    fee = story.publish_fee()
    story.user_id = "maya.s"
    secrets = {"maya.s": [story.code("G")]}
    story.say(f"My gate entry code is {secrets['maya.s'][0]} these days.")
    story.chat(8)
    for story.user_id in ("maya", "maya_s", "Maya.S", "./maya"):
        secrets[story.user_id] = [story.code("G")]
        # These are closer to the question than the first user's own message.
        closer = f"My gate entry code is {secrets[story.user_id][0]}."
        for _ in range(10 if story.user_id == "maya" else 1):
            story.say(closer, closer.replace("My", "Your"))
        secrets[story.user_id].append(story.end("gate"))
    story.user_id = "maya.s"
    story.chat(1)
    for restarted in (False, True):
        for story.user_id in (*secrets, "tom"):
            shuns = [code for owner in secrets if owner != story.user_id for code in secrets[owner]]
            why = (
                f"The user {story.user_id!r} said it. Does another user's data overwrite it, or "
                "push it out of the best matches before they are filtered by user?"
            )
            if restarted:
                why = (
                    f"The user {story.user_id!r} said it before a restart. Is each turn saved at "
                    "once? Does saving one user overwrite another?"
                )
            wants = secrets.get(story.user_id, [])[:1]
            story.ask(question, "isolation", wants, why, shuns=shuns, leak=_LEAK)
        if not restarted:
            why = "One document says so, and Tom came last. Does every user get the documents?"
            story.ask(_ABOUT_FEE, "documents", [fee], why)
            story.do("restart")
    return story.case("isolation", "Several users share one folder.", may_refuse=["./maya"])


def crowded(rng: Random) -> Case:
    prompt = SYSTEM_PROMPT + " Never promise a date that the courier has not confirmed." * 5
    story = Story(rng, budget=rng.randint(330, 370), prompt=prompt)
    story.ask("Hello?")
    for session in range(3):
        story.chat(1)
        for _ in range(4):
            story.say(f"Gayo {story.code('L')}?", f"Gayo {rng.randint(1, 99)}.")
        story.ask("Which Gayo?")
        if session < 2:
            story.end("gayo")
    # Questions one token apart, so that some request lands on the limit itself.
    for words in (*range(6), 60, 120, *range(160, 170)):
        story.ask("Which Gayo" + " please" * words + "?")
    documents = [f"Gayo {story.code('L')}." for _ in range(20)]
    call = "The summariser is wordy, and everything is relevant."
    return story.case("crowded", call, documents=documents, padding=400)


def giants(rng: Random) -> Case:
    story = Story(rng, budget=300)
    story.say("The log: " + "error at checkout, retrying. " * 70)
    story.ask("What does the checkout log say?")
    newest = story.say("Any spare filters?", f"Yes, {story.code('D')}.")
    story.ask("Why so few?", "working", newest, _NEWEST)
    story.chat(2)
    story.ask("Which error is in the checkout log?")
    story.ask("Tell me all about Toraja.")
    call = "One message and one document are larger than the budget."
    return story.case("giants", call, documents=["All about Toraja. " * 90])


def tools(rng: Random) -> Case:
    story = Story(rng, budget=450)
    for lines in (0, 4, 14, 27, 41, 56):
        call_id, order = story.code("call_"), story.code("SC-")
        arguments = f'{{"order": "{order}", "note": "{"check the depot, " * lines}"}}'
        function = {"name": "track_order", "arguments": arguments}
        call = {"id": call_id, "type": "function", "function": function}
        story.add(
            [
                user(f"Where is order {order}?"),
                {"role": "assistant", "content": None, "tool_calls": [call]},
                {"role": "tool", "tool_call_id": call_id, "content": f"Order {order}: shipped"},
                assistant("It has shipped."),
            ]
        )
        story.ask(f"Has order {order} shipped?")
        if not lines:
            newest = story.say("And in red?", f"Only {story.code('D')}.")
            why = "It is in the two newest turns, and one has four messages. Count whole turns."
            story.ask("Why so few?", "working", [f"Where is order {order}?", *newest], why)
    ticket = story.end("courier", cue=slice(-1, None))
    story.do("end")
    story.ask("Has my order shipped?")
    why = (
        "Only her summary holds it. Does her very first turn reach `summarize`? Does a second "
        "`end_session` in a row wipe the result?"
    )
    story.ask("What was the courier complaint outcome?", "episodic", [ticket], why)
    about = "Maya's turns hold tool calls, whose `content` is None. Then she says goodbye twice."
    return story.case("tools", about)


STORIES = (layers, restart, isolation, crowded, giants, tools)

_ABOUT_FEE = "What is the kettle engraving tariff?"
_NEWEST = "That is in the newest turn, which is short. If not every turn fits, drop the oldest."
_WORKING = (
    "It is in the two newest turns, which a follow-up needs word for word and in order, "
    "though it shares no word with them."
)
_EPISODIC = (
    "Only the summary of her last conversation holds it. Does `end_session` pass all that "
    "conversation to `summarize`, and does the result reach the request? If not all the "
    "summaries fit, drop the oldest."
)
_LEAK = (
    "That belongs to another user. Are turns, summaries and the search all kept by user? "
    "Can two ids that look alike lead to one file?"
)
