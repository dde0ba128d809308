"""What a real restart would change, without the cost of a new process."""

import builtins
from collections.abc import Collection
from contextlib import AbstractContextManager
from unittest import mock


def new_hashes(user_ids: Collection[str]) -> AbstractContextManager[object]:
    """`hash` gives these ids other values. All else keeps its own, as libraries rely on that."""
    before = builtins.hash

    def after(value: object) -> int:
        is_an_id = isinstance(value, str) and value in user_ids
        return before(("restarted", before(value))) if is_an_id else before(value)

    return mock.patch.object(builtins, "hash", after)
