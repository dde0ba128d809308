"""Tokens and conversations."""

import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memorylab import clip_text, conversation, count_tokens, split_turns, text_of, text_tokens, user
from memorylab.model.client import practice_client


def test_a_known_count():
    # o200k_base splits this into "Hello", ",", " world" and "!".
    assert count_tokens([user("Hello, world!")]) == 3 + 3 + 1 + 4


@pytest.mark.parametrize("own_cache", [False, True])
def test_plain_tiktoken_works_offline(own_cache, tmp_path):
    environment = {k: v for k, v in os.environ.items() if k != "TIKTOKEN_CACHE_DIR"}
    environment |= {"TIKTOKEN_CACHE_DIR": str(tmp_path)} if own_cache else {}
    script = (
        "import memorylab, os, tiktoken, tiktoken.load\n"
        "tiktoken.load.read_file = None  # its only way to download\n"
        "print([tiktoken.encoding_for_model(m).name for m in ('gpt-4o', 'gpt-4')])\n"
        "print(os.environ['TIKTOKEN_CACHE_DIR'])"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    names, cache = printed.splitlines()
    assert names == "['o200k_base', 'cl100k_base']"
    assert (cache == str(tmp_path)) == own_cache


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8"), max_size=40), st.integers(0, 20))
def test_a_clipped_text_fits_and_is_a_start_of_the_text(text, max_tokens):
    clipped = clip_text(text, max_tokens)
    assert text_tokens(clipped) <= max_tokens
    assert text.startswith(clipped)
    assert (clipped == text) == (text_tokens(text) <= max_tokens)


@pytest.mark.parametrize("language", ["en", "id"])
@pytest.mark.parametrize("seed", [0, 1, 2, 3])
def test_a_conversation_is_sendable_and_states_each_fact_once(language, seed):
    chat = conversation(300, language=language, seed=seed)
    assert split_turns(chat.messages) == chat.turns
    assert len({turn[0]["content"] for turn in chat.turns}) == 300
    response = practice_client().chat.completions.create(model="gpt-4o", messages=chat.messages)
    assert response.usage.prompt_tokens == count_tokens(chat.messages)
    assert len(chat.facts) == 7
    for fact in chat.facts:
        holders = [message for message in chat.messages if fact.value in text_of(message)]
        assert holders == [chat.turns[fact.turn - 1][0]]
