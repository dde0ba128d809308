import json
import sys
from random import Random

import openai
import pytest
import tiktoken

from memorylab import MODEL, clip_text, conversation, count_tokens, text_tokens, user
from memorylab.model.client import practice_client
from memorylab.tokens import LONGEST_TEXT

RUNS = [" ", "a", "7", "\n", "漢", "\ud800", "/\n", "e\u0301", "☕"]


@pytest.mark.parametrize("unit", RUNS, ids=ascii)
def test_a_very_long_run_is_counted_and_clipped(unit):
    text = unit * 1_100_000
    sample = len(tiktoken.encoding_for_model(MODEL).encode_ordinary(unit * 11_000))
    assert count_tokens([user(text)]) == pytest.approx(sample * 100, rel=0.03)
    clipped = clip_text(text, 500)
    assert text.startswith(clipped)
    assert 495 <= text_tokens(clipped) <= 500


@pytest.mark.parametrize("model", [MODEL, "gpt-4"])
def test_long_ordinary_text_has_tiktokens_own_count(model):
    random, messages = Random(1), conversation(150).messages
    bits = [*"aB7 \n\t\r.,'\"/-_漢。☕é\u0301\u00a0\x1c\ud800", "'s", "  ", "word", "123", "\n\n"]
    texts = [
        json.dumps(messages * 3, indent=2),
        json.dumps([{"id": n} for n in range(9000)], separators=(",", ":")),
        "我的咖啡还没有到\uff0c请帮我查一下。" * 3000,
        "bean\n" * 9000,
        *("".join(random.choices(bits, k=40_000)) for _ in range(20)),
    ]
    encoding = tiktoken.encoding_for_model(model)
    for text in texts:
        assert text_tokens(text, model) == len(encoding.encode_ordinary(text))


def test_a_text_past_the_limit_is_refused_with_the_limit():
    text = " " * (LONGEST_TEXT + 1)
    assert text_tokens(text[1:]) > 0
    for call in (text_tokens, lambda t: clip_text(t, 5), lambda t: count_tokens([user(t)])):
        with pytest.raises(ValueError, match=r"5,000,001 characters.*limit is 5,000,000"):
            call(text)
    with pytest.raises(openai.BadRequestError) as refused:
        practice_client().chat.completions.create(model=MODEL, messages=[user(text)])
    assert refused.value.code == "context_length_exceeded"


def test_the_cache_does_not_keep_a_huge_text():
    text = "bean " * 50_000
    references = sys.getrefcount(text)
    text_tokens(text)
    assert sys.getrefcount(text) == references


@pytest.mark.parametrize("model", ["gpt-6-luna", "llama3.2", ""])
def test_a_model_that_tiktoken_does_not_know_still_counts(model):
    text = "Pesanan saya belum sampai."
    assert count_tokens([user(text)], model) == count_tokens([user(text)])
    assert clip_text(text, 3, model) == clip_text(text, 3)
