from memorylab import assistant, count_tokens, system, user
from memorylab.arena.attribution import Sources, tokens_by_layer, trace_request

SAID = [
    user("I live in Malang now."),
    assistant("Your parcels will go there."),
    user("Two bags, please."),
    assistant("They leave today."),
]
SOURCES = Sources(
    "Be brief and kind.", SAID, ["Place: I live in Malang now."], ["Returns take 14 days."]
)


def layers_of(request):
    parts = trace_request(request, SOURCES)
    assert sum(tokens_by_layer(request, parts).values()) == count_tokens(request)
    return [(part.layer, part.text.strip()) for part in parts]


def test_one_message_that_mixes_layers_is_split():
    lines = {
        "instructions": "Be brief and kind.",
        "framing": "Things that may help:",
        "episodic": "Place: I live in Malang now.",
        "recalled": "- user: I live in Malang now.",
        "documents": "- Returns take 14 days.",
    }
    assert layers_of([system("\n".join(lines.values())), *SAID[2:], user("Well?")]) == [
        *lines.items(),
        ("working", "Two bags, please."),
        ("working", "They leave today."),
        ("question", "Well?"),
    ]


def test_a_quotation_belongs_to_the_layer_that_its_speaker_names():
    note = "[2026-03-02]\nsummary: Name: Maya\n  Place: I live in Malang now.\nuser: Yes.\n"
    assert [layer for layer, _ in layers_of([user(note), user("Well?")])] == [
        "framing",
        "episodic",
        "recalled",
        "question",
    ]


def test_an_old_message_sent_as_it_was_is_recalled_and_not_working():
    layers = [layer for layer, _ in layers_of([SAID[0], *SAID[2:], user("Well?")])]
    assert layers == ["recalled", "working", "working", "question"]
