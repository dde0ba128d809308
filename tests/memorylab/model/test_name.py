import inspect
import re
from typing import get_args

import pytest
import tiktoken
from openai.types.shared import chat_model

from memorylab import MODEL, PRICES
from memorylab.default_model import EARLIER_MODELS
from memorylab.paths import ROOT
from support.course import COURSE


def test_the_sdk_offers_the_model_and_announces_no_end():
    assert MODEL in get_args(chat_model.ChatModel)
    _, _, notices = inspect.getsource(chat_model).partition("Deprecated values")
    assert '"gpt-' in notices, "The SDK lists its shutdown dates somewhere else now."
    assert f'"{MODEL}"' not in notices, "Choose another model in memorylab/default_model.py."


@pytest.mark.parametrize("name", [MODEL, *EARLIER_MODELS])
def test_every_name_that_an_answer_may_use_counts_alike_and_has_a_price(name):
    assert tiktoken.encoding_for_model(name).name == "o200k_base"
    assert PRICES[name].input > 0


def test_the_lessons_price_has_a_source_and_the_fee_that_lesson_04_describes():
    price = PRICES[MODEL]
    assert price.source.endswith(MODEL)
    assert price.cached_input < price.input < price.cache_write


def test_lessons_and_docs_name_no_other_model():
    pages = [*COURSE.notebooks.glob("*.ipynb"), *(ROOT / "docs").glob("*.md"), ROOT / "README.md"]
    for page in pages:
        text = page.read_text(encoding="utf-8")
        named = set(re.findall(r"\bgpt-\d[\w.-]*\w|\bgpt-\d", text))
        # gpt-4 is named for its older tokenizer, and the docs say which old answers still pass.
        allowed = {MODEL, "gpt-4", *(EARLIER_MODELS if page.suffix == ".md" else ())}
        assert named <= allowed, page.name
        assert set(re.findall(r"openai:(gpt[\w.-]*\w)", text)) <= {MODEL}, page.name
