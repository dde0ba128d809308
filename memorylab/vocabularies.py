"""Lets tiktoken work offline, in the learner's code as well as ours."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from memorylab.paths import DATA

BUNDLED = DATA / "tiktoken"


def make_available() -> None:
    """Point tiktoken at the bundled files, or add them to a cache that the user chose."""
    cache = os.environ.setdefault("TIKTOKEN_CACHE_DIR", str(BUNDLED))
    if not cache:  # tiktoken reads an empty setting as "never cache"
        return
    with suppress(OSError):  # a read-only cache is the user's to fill
        for vocabulary in BUNDLED.iterdir():
            if not Path(cache, vocabulary.name).exists():
                Path(cache).mkdir(parents=True, exist_ok=True)
                shutil.copy(vocabulary, cache)
