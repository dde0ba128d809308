"""One pool of legal but awkward values, on which every exercise draws.

Each kind has a name, so that feedback can say what is special about the value that failed. An
exercise takes the kinds that its contract covers, and puts them after its ordinary cases.
"""

import json
from dataclasses import dataclass
from random import Random

from autograder.language import N_
from memorylab.messages import Message, Turn, assistant, user


@dataclass(frozen=True)
class Awkward[T]:
    kind: str
    value: T
    about: str  # a sentence for feedback; pass it to `_`


# Sizes just past the round numbers at which code tends to cut a list, a text or a count.
PAST_A_HUNDRED = 130
PAST_FIVE_HUNDRED = 530
PAST_A_THOUSAND = 1_100
LONG_TEXT = 11_000  # characters: past 255, 1,000, 4,096 and 10,000

_SHARED_START = "customer-" * 30

NEAR_IDS: tuple[Awkward[tuple[str, str]], ...] = (
    Awkward("case", ("maya", "Maya"), N_("The two differ only in a capital letter.")),
    Awkward("end space", ("budi", "budi "), N_("The two differ only in a space at the end.")),
    Awkward("start space", ("tom", " tom"), N_("The two differ only in a space at the start.")),
    Awkward("inner space", ("a b", "a  b"), N_("The two differ only in the number of spaces.")),
    Awkward("accent", ("jose", "jos\xe9"), N_("The two differ only in an accent.")),
    Awkward(
        "unicode form",
        ("zo\xeb", "zoe\u0308"),
        N_("The two look alike, but one writes its accent as a separate character."),
    ),
    Awkward("wide letter", ("kim", "\uff4bim"), N_("One of the two has a full-width letter.")),
    Awkward("zeros", ("7", "007"), N_("The two are the same number, but different texts.")),
    Awkward("exponent", ("1000", "1e3"), N_("The two are the same number, but different texts.")),
    Awkward("prefix", ("ann", "anna"), N_("One is the start of the other.")),
    Awkward("colon", ("sari", "sari:1"), N_("One is the other, followed by a colon and more.")),
    Awkward("punctuation", ("a.b", "a_b"), N_("The two differ only in punctuation.")),
    Awkward("slash", ("a/b", "a-b"), N_("The two differ only in punctuation.")),
    Awkward("escape", ("x y", "x%20y"), N_("One is the other as a web address writes it.")),
    Awkward("pattern", ("li1", "li%"), N_("One holds a character that patterns use.")),
    Awkward("star", ("wu1", "wu*"), N_("One holds a character that patterns use.")),
    Awkward("quote", ("o'neil", "oneil"), N_("One holds a quotation mark.")),
    Awkward("script", ("玛雅", "美雅"), N_("Neither is written in Latin letters.")),
    Awkward(
        "long",
        (f"{_SHARED_START}1", f"{_SHARED_START}2"),
        N_("The two are long, and differ only in their last character."),
    ),
)

# What code might join two names with. Inside a name, it makes two different pairs look the same.
SEPARATORS = ("", *":|/-_.,;#@ \t\n\x1f\x1e", "::", "||", "__", "\\", '","', "', '")

TEXTS: tuple[Awkward[str], ...] = (
    Awkward("empty", "", N_("The text is empty.")),
    Awkward("spaces", "  two  spaces  ", N_("The text has extra spaces, also at its ends.")),
    Awkward("lines", "one\ntwo\r\nthree\r\n\n", N_("The text has line breaks of several kinds.")),
    Awkward(
        "rare line breaks",
        "one\u2028two\u2029three\x85four\x0cfive",
        N_("The text has rare line breaks, such as U+2028, at which `splitlines` also cuts."),
    ),
    Awkward("byte order mark", "\ufeffHello", N_("The text starts with the character U+FEFF.")),
    Awkward(
        "unicode form",
        "cafe\u0301, caf\xe9, \ufb01ne\xa0\uff21",
        N_("The text has characters that Unicode normalisation would change."),
    ),
    Awkward("script", "咖啡 قهوة кофе ☕👩‍👩‍👧", N_("The text is not in Latin letters.")),
    Awkward("quotes", 'it\'s "so" \\n %s {0} ; --', N_("The text has quotes and backslashes.")),
    Awkward("number", "007", N_("The text looks like a number.")),
    Awkward("json", '{"a": null}', N_("The text looks like JSON.")),
    Awkward("special token", "<|endoftext|>", N_("The text looks like a special token.")),
)


def long_text(random: Random, ending: str = "", characters: int = LONG_TEXT) -> str:
    """Numbered sentences, so that any cut shows, and then `ending`."""
    first = random.randrange(1000, 9000)
    filler = " ".join(f"Scan {first + n} is fine." for n in range(characters // 19 + 1))
    return f"{filler} {ending}".strip()


def short_turns(count: int, start: int = 1) -> list[Turn]:
    """Many different turns of few tokens, for a case in which a cap could hide."""
    return [[user(f"q{n}"), assistant(f"a{n}")] for n in range(start, start + count)]


def _tool_call(*ids: str, content: str | None = None) -> Message:
    function = {"name": "track", "arguments": '{"order": "SC-1001"}'}
    calls = [{"id": call_id, "type": "function", "function": dict(function)} for call_id in ids]
    return {"role": "assistant", "content": content, "tool_calls": calls}


def _tool_result(call_id: str, text: str) -> Message:
    return {"role": "tool", "tool_call_id": call_id, "content": text}


def _parts(role: str, *texts: str) -> Message:
    return {"role": role, "content": [{"type": "text", "text": text} for text in texts]}


def tool_turn(call_id: str, argument: str, result: str) -> Turn:
    """A turn with these texts in its tool call and its result, where a cut is easy to miss."""
    call = _tool_call(call_id)
    call["tool_calls"][0]["function"]["arguments"] = json.dumps({"note": argument})
    return [user(f"Look up {call_id}."), call, _tool_result(call_id, result), assistant("Found.")]


def long_turn(text: str) -> Turn:
    """A long text in every place of a turn that can hold one."""
    _question, call, result, _reply = tool_turn("call_long", text, text)
    return [user(text), call, result, _parts("assistant", text), assistant(text)]


TURNS: tuple[Awkward[Turn], ...] = (
    Awkward(
        "name",
        [user("It is me.") | {"name": "maya"}, assistant("Hello.") | {"name": "desk"}],
        N_("Its messages have a `name`."),
    ),
    Awkward("empty reply", [user("Hi"), assistant("")], N_("Its reply is an empty text.")),
    Awkward(
        "parts",
        [user("Two things?"), _parts("assistant", "The first.", "The second.")],
        N_("Its reply's content is a list of parts."),
    ),
    Awkward(
        "tools",
        [
            user("Where are they?"),
            _tool_call("call_a", "call_b"),
            _tool_result("call_a", "In Bogor."),
            _tool_result("call_b", ""),
            assistant("One is in Bogor."),
        ],
        N_("It has two tool calls with no text, and one empty result."),
    ),
    Awkward(
        "text and tool",
        [
            user("And mine?"),
            _tool_call("call_c", content="Let me look."),
            _tool_result("call_c", "Delivered."),
            assistant("It has arrived."),
        ],
        N_("One of its messages has both a text and a tool call."),
    ),
    Awkward("alone", [user("Is anyone there?")], N_("It has only one message.")),
    Awkward(
        "repeat",
        [user("Ready?"), assistant("One moment."), assistant("One moment.")],
        N_("It has the same reply twice."),
    ),
)
DEVELOPER: Message = {"role": "developer", "content": "Answer in one sentence."}
QUESTION_IN_PARTS: Message = _parts("user", "My order is late.", "Where is it?")


def text_turns() -> list[Awkward[Turn]]:
    """A turn for each awkward text, which stands in its question and in its reply."""
    return [
        Awkward(text.kind, [user(text.value or "?"), assistant(text.value)], text.about)
        for text in TEXTS
    ]
