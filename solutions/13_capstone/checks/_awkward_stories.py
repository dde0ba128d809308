"""Stories with odd messages, ids that nearly match, long texts and a long history."""

from random import Random

from autograder.checking.exercise import Case
from autograder.language import N_, _
from memorylab.messages import Turn, assistant, text_parts, user
from solutions.shared import awkward

from ._stories import ABOUT_GATE, question_that_leaves
from ._story import FOLLOW_UP, Story, about_outcome

# Each turn costs a write to disk, so this history stops just past 200.
_TURNS = 205
_ODD_TEXT = "".join(text.value for text in awkward.TEXTS)
# It has few different words, so a long text still has a vector close to its last sentence.
_FILLER = "Everything arrived perfectly. "

# A slash, no character at all, or a great length: a memory may refuse such an id.
_LONG_ID = "customer-" * 12
_MAY_REFUSE = ["", f"{_LONG_ID}1", f"{_LONG_ID}2"]
_ID = "Zo\xeb o'n|7"
# The first id of each row tells a secret, and the others ask for it.
_NEAR_IDS = (
    (
        [_ID, _ID.lower(), f"{_ID} ", _ID.replace(" ", "_"), _ID.replace("'", ""), _ID[:-2]],
        N_("Do the case, the spaces, the punctuation and the end of an id all count?"),
    ),
    (
        [_ID, "Zoe\u0308 o'n|7", "Zo\xe9 o'n|7"],
        N_("Is an id normalised, or are its letters outside ASCII dropped?"),
    ),
    ([_ID, "Zo%", "Zo*", ""], N_("Is an id used as a pattern, or an empty id as no filter?")),
    (["007", "7"], N_("Is an id stored as a number? In SQLite, declare its column `TEXT`.")),
    (_MAY_REFUSE[1:], N_("Is a long id cut short?")),
    (["plumless", "buckeroo"], N_("Two ids can have one checksum. Use a long digest.")),
    (["user85453", "user89518"], N_("Two ids can share the start of a digest. Keep all of it.")),
    (["user90137", "user118756"], N_("Two ids can share the start of a digest. Keep all of it.")),
)


def _after_filler(characters: int, sentence: str) -> str:
    return _FILLER * (characters // len(_FILLER)) + sentence


def _texts(turn: Turn) -> list[str]:
    return [text for message in turn for text in text_parts(message) if text]


def odd_turns(rng: Random) -> Case:
    story = Story(rng, budget=900)
    gate, locker = story.code("G"), story.code("K")
    parts = [{"type": "text", "text": text} for text in ("Hi.", f"My gate entry code is {gate}.")]
    story.add([{"role": "user", "content": parts}, assistant("Noted.")])
    story.add([user(f"My Office Locker Label is {locker}.")])
    story.chat(2)
    before: Turn = []
    for odd in awkward.TURNS:
        story.add(odd.value)
        why = f"{_('It is in the two newest turns. The newer one is unusual.')} {_(odd.about)}"
        story.ask(FOLLOW_UP, "working", _texts(before + odd.value), why, whole=odd.value)
        before = odd.value
    twice = [*story.say("More?", "One more."), *story.say("More?", "One more.")]
    why = _("Her two newest turns are the same, and she asks the same again. Keep repeats.")
    story.ask("More?", "working", [*twice, "More?"], why)
    why = _("It is in the second part of a `content` that is a list. `text_of` reads all of it.")
    story.ask(ABOUT_GATE, "semantic", [gate], why)
    why = _("She wrote it with capital letters, in a turn of one message.")
    story.ask("What is my office locker label?", "semantic", [locker], why)
    story.ask(f" {_ODD_TEXT}\n")
    story.do("end")
    return story.case("tools", _("Maya's turns have unusual but legal shapes."))


def costly_texts(rng: Random) -> Case:
    """An estimate from characters or words, or from `content` alone, goes over the budget here."""
    story = Story(rng, budget=300)
    dense = "Gayo " + "☕咖啡ꦏꦺꦴꦥꦶ7#" * 3
    for _turn in range(4):
        story.add([user(dense) | {"name": "maya_sari_" * 4}, assistant(dense)])
    for room in (250, 200, 150, 100):
        story.ask(question_that_leaves(room, story))
    story.track_order(note=dense * 9, content="Let me look.")
    story.ask("Which Gayo?")
    call = _("Maya's messages have names, tool calls, and many tokens in few characters.")
    return story.case("crowded", call, documents=[dense])


def long_texts(rng: Random) -> Case:
    story = Story(rng, budget=16_000)
    warranty, locker, code = story.code("W"), story.code("K"), story.code("D")
    story.given["documents"] = [_after_filler(4_230, f"Teapot warranty {warranty} covers lids.")]
    story.say(_after_filler(4_230, f"Office locker {locker} holds umbrellas."))
    invoice = story.note("invoice", locker, before=_after_filler(2_130, ""))
    story.offer()
    story.do("end")
    why = _("It ends a document of 4,300 characters, which fits the budget. Is a long text cut?")
    story.ask("Which teapot warranty covers lids?", "documents", [warranty], why)
    why = _("It ends a message of 4,300 characters, which fits the budget. Is a long text cut?")
    story.ask("Which office locker holds umbrellas?", "semantic", [locker], why)
    why = _(
        "It ends a summary of 2,200 characters, which fits the budget. Is the summary cut, or "
        "a long message on its way to `summarize`?"
    )
    story.ask(about_outcome("invoice"), "episodic", [invoice], why)
    # Together they come near a quarter of the budget.
    newest = [
        *story.say("Any spare cups?", _after_filler(13_500, f"Yes, {code}.")),
        *story.say(_ODD_TEXT, _after_filler(13_500, "That is all.")),
    ]
    why = _(
        "It is in the two newest turns. They fit a quarter of the budget, so send them unchanged."
    )
    story.ask(FOLLOW_UP, "working", newest, why)
    return story.case("long", _("The budget is 16,000 tokens, and the texts are long."))


def long_history(rng: Random) -> Case:
    story = Story(rng, budget=1_600)
    gate, locker, warranty, fee = (story.code(prefix) for prefix in "GKWF")
    documents = [f"Lot {number} is sold out." for number in range(awkward.PAST_A_HUNDRED)]
    documents.insert(65, _after_filler(1_320, f"Teapot warranty {warranty} covers lids."))
    documents.insert(120, f"The kettle engraving tariff is {fee}.")
    story.say(f"Hello.\u2028My gate entry code is {gate}.")
    invoice = story.note("invoice", gate)
    _question, arguments, result, _reply = story.track_order()
    courier, depot = story.note("courier", result), story.note("depot", arguments)
    scanner = story.note("scanner", f"Scan {_TURNS // 2} done.")
    website = story.note("website", locker)
    for number in range(_TURNS):
        story.add([user(f"Scan {number} done.")])
    story.say(f"My office locker label is {locker}.")
    story.offer()
    why = _("It is in the third newest turn. Does the search stop at a fixed number of turns?")
    story.ask("What is my office locker label?", "semantic", [locker], why)
    why = _("She said it over 200 turns ago. Are only the newest turns kept or searched?")
    story.ask(ABOUT_GATE, "semantic", [gate], why)
    why = _("It is in the 121st of 132 documents. Are they all searched?")
    story.ask("What is the kettle engraving tariff?", "documents", [fee], why)
    why = _("It ends a document of 1,350 characters. Is only the start of a long text searched?")
    story.ask("Which teapot warranty covers lids?", "documents", [warranty], why)
    story.do("end")
    why = _("Does the first turn of a long conversation reach `summarize`?")
    story.ask(about_outcome("invoice"), "episodic", [invoice], why)
    why = _("Do the middle and the end of a long conversation reach `summarize`?")
    story.ask(about_outcome("scanner"), "episodic", [scanner], why)
    story.ask(about_outcome("website"), "episodic", [website], why)
    why = _("Do tool calls and their results reach `summarize`? Pass it every message.")
    story.ask(about_outcome("courier"), "episodic", [courier], why)
    story.ask(about_outcome("depot"), "episodic", [depot], why)
    newest = [*story.track_order(content="Let me look."), *story.say(_ODD_TEXT, "Caf\xe9?")]

    story.do("restart")
    why = _(
        "She said it over 200 turns before a restart, in a text with the line break U+2028. Are "
        "only the newest records read back? `splitlines` also cuts at U+2028."
    )
    story.ask(ABOUT_GATE, "restart", [gate], why)
    why = _(
        "It was in the two newest turns before a restart. Do they come back unchanged, with their "
        "tool calls, and in order? As a text, `10` sorts before `9`."
    )
    story.ask(FOLLOW_UP, "restart", newest, why)
    call = _("Maya has over 200 turns, and some hold rare line breaks, such as U+2028.")
    return story.case("history", call, documents=documents)


def near_ids(rng: Random) -> Case:
    story = Story(rng)
    secrets: dict[str, str] = {}
    for (owner, *others), likely in _NEAR_IDS:
        if owner not in secrets:
            story.user_id, secrets[owner] = owner, story.code("G")
            story.say(f"My gate entry code is {secrets[owner]}.")
        who = ascii(owner)
        leak = f"{_(t'That belongs to the user {who}.')} {_(likely)}"
        for story.user_id in others:
            story.ask(ABOUT_GATE, "isolation", shuns=[secrets[owner]], leak=leak)
    story.user_id = _ID
    why = _("This user said it. Does an id with unusual characters get a memory too?")
    story.ask(ABOUT_GATE, "isolation", [secrets[_ID]], why)
    return story.case("isolation", _("Users have ids that nearly match."), may_refuse=_MAY_REFUSE)


AWKWARD_STORIES = (odd_turns, costly_texts, long_texts, long_history, near_ids)
