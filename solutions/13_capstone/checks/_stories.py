"""The ordinary stories on which a three-layer memory is checked.

Each question shares its rare words with one short message, document or summary, so that keywords
and vectors both find it. The small talk around it shares none, and is larger than the budget.
"""

from random import Random

from autograder.checking.exercise import Case
from autograder.language import _
from memorylab.messages import assistant, system, user
from memorylab.tokens import count_tokens

from ._story import BEANS, FLAVOURS, FOLLOW_UP, SYSTEM_PROMPT, Story, about_outcome

ABOUT_GATE = "What is my gate entry code?"
_ABOUT_FEE = "What is the kettle engraving tariff?"


def _publish_fee(story: Story, place: int = 0) -> str:
    fee = story.code("F")
    story.given["documents"].insert(place, f"The kettle engraving tariff is {fee}.")
    return fee


def _in_the_newest_turn() -> str:
    return _("That is in the newest turn, which is short. If not every turn fits, drop the oldest.")


def question_that_leaves(room: int, story: Story) -> str:
    """A question about Gayo that leaves exactly `room` tokens of the budget."""
    fixed = count_tokens([system(story.given["system_prompt"]), user("Which Gayo?")])
    words: int = story.given["budget"] - fixed - room
    return "Which Gayo" + " please" * words + "?"


def layers(rng: Random) -> Case:
    story = Story(rng)
    gate, voucher, locker = (story.code(prefix) for prefix in ("G", "V", "K"))
    story.given["documents"] = [
        f"Lot {story.code('L')}: {rng.choice(BEANS)}, picked by hand and dried slowly on raised "
        f"beds, with {rng.choice(FLAVOURS)} notes."
        for _lot in range(36)
    ]
    fee = _publish_fee(story, place=rng.randint(16, 20))
    why = _("One of 37 documents says so. Are they searched?")
    story.ask(_ABOUT_FEE, "documents", [fee], why)
    greeting = story.say("Any spare filters?", f"Yes, {story.code('D')}.")
    story.ask(FOLLOW_UP, "working", greeting, _in_the_newest_turn())
    story.say(f"My gate entry code is {gate}.")
    story.end("delay", gate)
    story.end("website", story.chat(1))
    first = story.note("invoice", story.chat(1))
    story.chat(2)
    story.do("end")
    story.chat(2)
    story.say("Anything for regulars?", f"Your birthday voucher number is {voucher}.")
    second = story.end("packaging", "Anything for regulars?")
    story.chat(2)
    story.say(f"My office locker label is {locker}.")
    story.chat(14)
    why = _(
        "It is in the two newest turns, which a follow-up needs word for word and in order, "
        "though it shares no word with them."
    )
    story.ask(FOLLOW_UP, "working", story.offer(), why)
    why = _(
        "Only the summary of her last conversation holds it. Does `end_session` pass all that "
        "conversation to `summarize`, and does the result reach the request? If not all the "
        "summaries fit, drop the oldest."
    )
    story.ask(about_outcome("packaging"), "episodic", [second], why)
    why = _(
        "It is in the summary of the conversation before last. Does a summary replace the others, "
        "or miss the start of its conversation?"
    )
    story.ask(about_outcome("invoice"), "episodic", [first], why)
    why = _(
        "She said it in her first conversation, and no summary has it. Are all old turns searched?"
    )
    story.ask(ABOUT_GATE, "semantic", [gate], why)
    why = _("The assistant told her that. Are its messages searched too?")
    story.ask("What is my birthday voucher number?", "semantic", [voucher], why)
    why = _("She said it earlier in this conversation. Can a turn be found once it is added?")
    story.ask("What is my office locker label?", "semantic", [locker], why)
    why = _("One document says so. Do old turns push it out?")
    story.ask(_ABOUT_FEE, "documents", [fee], why)
    return story.case("layers", _("Maya has five conversations."))


def short_visit(rng: Random) -> Case:
    """A little of each layer, with new codes on each seed."""
    story = Story(rng)
    fee, gate = _publish_fee(story), story.code("G")
    story.say(f"My gate entry code is {gate}.")
    ticket = story.end("invoice", gate)
    story.ask(FOLLOW_UP, "working", story.offer(), _("It is in the two newest turns."))
    story.ask(about_outcome("invoice"), "episodic", [ticket], _("It is in her summary."))
    story.ask(ABOUT_GATE, "semantic", [gate], _("She said it in her first conversation."))
    story.ask(_ABOUT_FEE, "documents", [fee], _("One document says so."))
    return story.case("layers", _("Maya has two short conversations."))


def restart(rng: Random) -> Case:
    story = Story(rng)
    gate, old, new, newest, locker, seat = (story.code(prefix) for prefix in "GPPPKS")
    fee = _publish_fee(story)
    about_point = "What is my parcel pickup point?"
    story.say(f"My parcel pickup point is {old}.")
    story.say(f"My gate entry code is {gate}.")
    invoice = story.end("invoice", story.chat(3))
    story.say(f"My office locker label is {locker}.")
    packaging = story.note("packaging", locker)
    story.chat(3)
    offer = story.offer()

    story.do("restart")
    why = _(
        "She asked after a restart. Is each turn written under `folder` at once, and read back? "
        "A name made with `hash()` changes at every restart."
    )
    story.ask(FOLLOW_UP, "restart", offer, why)
    story.ask("What is my office locker label?", "restart", [locker], why)
    why = _(
        "She asked after a restart. Is each summary written under `folder` at once, and read back?"
    )
    story.ask(about_outcome("invoice"), "restart", [invoice], why)
    why = _("One document says so. Are the documents searched after a restart too?")
    story.ask(_ABOUT_FEE, "documents", [fee], why)
    story.ask(about_point)
    story.say(f"My workshop seat number is {seat}.")
    story.say(f"My parcel pickup point is now {new}.")
    story.chat(8)
    why = _(
        t"She first said {old}, then changed it. Is the newer message skipped as a repeat, given "
        t"an id that is in use, or missing from the index? Is only the best match sent?"
    )
    story.ask(about_point, "updates", [new], why)
    story.do("end")

    deposit = story.code("F")
    story.do("restart", documents=[f"The crate rental deposit is {deposit}."])
    why = _(
        "The restart came straight after `end_session`. Does that save the summary at once? "
        "Does `summarize` also get the turns from before an earlier restart?"
    )
    story.ask(about_outcome("packaging"), "restart", [packaging], why)
    why = _("It is in the summary of the conversation before last. Do both summaries survive?")
    story.ask(about_outcome("invoice"), "restart", [invoice], why)
    why = _("That document was new at a restart. Are the `documents` given this time searched?")
    story.ask("What is the crate rental deposit?", "documents", [deposit], why)
    story.say(f"My parcel pickup point is now {newest}.")
    courier = story.note("courier", newest)
    story.offer()
    why = _("She has changed it twice. Are only the older statements sent?")
    story.ask(about_point, "updates", [newest], why)

    story.do("restart")
    story.do("end")
    why = _(
        "She said it several restarts ago. Do new records overwrite the old ones? A counter starts "
        "again at each restart."
    )
    story.ask(ABOUT_GATE, "restart", [gate], why)
    story.ask("What is my workshop seat number?", "restart", [seat], why)
    why = _(
        "`end_session` was the first call after a restart. Does it know which turns belong to the "
        "open conversation?"
    )
    story.ask(about_outcome("courier"), "restart", [courier], why)
    story.do("empty the folder")
    leak = _("This time the folder was new and empty. Is the memory kept somewhere else?")
    story.ask(ABOUT_GATE, "restart", shuns=[gate], leak=leak)
    return story.case("restart", _("Maya's memory is opened again on a copy of its folder."))


def isolation(rng: Random) -> Case:
    story = Story(rng)
    fee = _publish_fee(story)
    story.user_id = "maya.s"
    secrets = {"maya.s": [story.code("G")]}
    story.say(f"My gate entry code is {secrets['maya.s'][0]} these days.")
    story.chat(8)
    for story.user_id in ("maya", "maya_s", "Maya.S", "./maya"):
        gate = story.code("G")
        # These are closer to the question than the first user's own message.
        for _repeat in range(10 if story.user_id == "maya" else 1):
            story.say(f"My gate entry code is {gate}.", f"Your gate entry code is {gate}.")
        secrets[story.user_id] = [gate, story.end("gate", gate)]
    story.user_id = "maya.s"
    story.chat(1)
    leak = _(
        "That belongs to another user. Are turns, summaries and the search all kept by user? "
        "Can two ids that look alike lead to one file? Are turns added to the list `documents`?"
    )
    for restarted in (False, True):
        for story.user_id in (*secrets, "tom"):
            who = repr(story.user_id)
            shuns = [code for owner in secrets if owner != story.user_id for code in secrets[owner]]
            why = _(
                t"The user {who} said it. Does another user's data overwrite it, or "
                t"push it out of the best matches before they are filtered by user?"
            )
            if restarted:
                why = _(
                    t"The user {who} said it before a restart. Is each turn saved at "
                    t"once? Does saving one user overwrite another?"
                )
            wants = secrets.get(story.user_id, [])[:1]
            story.ask(ABOUT_GATE, "isolation", wants, why, shuns=shuns, leak=leak)
        story.ask(about_outcome("gate"), "isolation", shuns=shuns, leak=leak)
        if not restarted:
            why = _("One document says so, and Tom came last. Does every user get the documents?")
            story.ask(_ABOUT_FEE, "documents", [fee], why)
            story.do("restart")
    return story.case("isolation", _("Several users share one folder."), may_refuse=["./maya"])


def crowded(rng: Random) -> Case:
    prompt = SYSTEM_PROMPT + " Never promise a date that the courier has not confirmed." * 5
    story = Story(rng, budget=350, prompt=prompt)
    story.ask("Hello?")
    for conversation in range(3):
        lot = story.chat(1)
        for _turn in range(4):
            newest = story.say(f"Gayo {story.code('L')}?", f"Gayo {rng.randint(1, 99)}.")
        why = _("That is in the newest turn. Do summaries or search results take its share?")
        story.ask("Which Gayo?", "working", newest, why)
        if conversation < 2:
            story.end("gayo", lot)
    # Questions one token apart, so that some request lands on the limit itself.
    for room in (*range(254, 250, -1), 190, 130, *range(90, 80, -1), 60, 45):
        story.ask(question_that_leaves(room, story))
    documents = [f"Gayo {story.code('L')}." for _lot in range(20)]
    call = _("The summaries are long, and everything is relevant.")
    padding = " They also chatted about Gayo." * 80
    return story.case("crowded", call, documents=documents, padding=padding)


def giants(rng: Random) -> Case:
    story = Story(rng, budget=300)
    log = "The log: " + "error at checkout, retrying. " * 70
    story.say(log)
    story.ask("What does the checkout log say?")
    newest = story.say("Any spare filters?", f"Yes, {story.code('D')}.")
    story.ask(FOLLOW_UP, "working", newest, _in_the_newest_turn())
    story.chat(2)
    story.ask("Which error is in the checkout log?")
    story.ask("Tell me all about Toraja.")
    story.say(f"My gate entry code is {(gate := story.code('G'))}.")
    story.say(log)
    why = _(
        "She said it just before a turn that is too large to send. Does the search skip the two "
        "newest turns even when they are not sent?"
    )
    story.ask(ABOUT_GATE, "semantic", [gate], why)
    story.say("Is Gayo in stock?", "Gayo is in stock.")
    for room in (20, 8, 3, 0):
        story.ask(question_that_leaves(room, story))
    call = _("Some texts are larger than the budget, and some questions only just fit it.")
    return story.case("giants", call, documents=["All about Toraja. " * 90])


def tools(rng: Random) -> Case:
    story = Story(rng, budget=450)
    first = story.track_order()
    newest = story.say("And in red?", f"Only {story.code('D')}.")
    why = _("It is in the two newest turns, and one has four messages. Count whole turns.")
    story.ask(FOLLOW_UP, "working", [*first, *newest], why)
    voucher = story.code("V")
    story.track_order(reply=f"Your birthday voucher number is {voucher}.")
    for lines in (4, 14, 27, 41, 56):
        story.track_order(note="check the depot, " * lines)
        story.ask("Has my order shipped?")
    why = _("It is in the last message of a turn of four. Is every message of a turn searched?")
    story.ask("What is my birthday voucher number?", "semantic", [voucher], why)
    courier = story.end("courier", first[0])
    story.add([user("Is it fixed?"), assistant(f"Yes, {(fix := story.code('R'))}.")])
    website = story.end("website", fix)
    story.do("end")
    story.ask("Has my order shipped?")
    why = _(
        "Only the summary of her last conversation holds it, and that had one turn. Do the "
        "assistant's messages reach `summarize`? Does a second `end_session` in a row wipe the "
        "result?"
    )
    story.ask(about_outcome("website"), "episodic", [website], why)
    why = _(
        "It is in the summary of the conversation before last. Does her very first turn reach "
        "`summarize`? Does a second `end_session` in a row store a summary that takes its place?"
    )
    story.ask(about_outcome("courier"), "episodic", [courier], why)
    call = _("Maya's turns hold tool calls, whose `content` is None. Later she says goodbye twice.")
    return story.case("tools", call)


STORIES = (layers, restart, isolation, crowded, giants, tools)
