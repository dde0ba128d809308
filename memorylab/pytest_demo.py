"""Runs a test that was written in a notebook cell under real pytest."""

import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder.language import _


def run_pytest(test: Callable[[Any], None], **memories: Callable[..., Any]) -> None:
    """Run `test` once for each of `memories`, which it receives as its `make_memory` fixture."""
    import pytest

    with suppress(Exception, pytest.fail.Exception):  # pytest will report those
        try:
            test(next(iter(memories.values())))
        except NotImplementedError:
            name = test.__name__
            print(_(t"Write {name} above, then run this cell again."))
            return

    class Fixtures:
        @pytest.fixture(params=list(memories))
        def make_memory(self, request: pytest.FixtureRequest) -> Callable[..., Any]:
            return memories[request.param]

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "test_window.py")
        file.write_text(f"from {test.__module__} import {test.__name__}\n")
        options = ["-q", "-rpf", "--tb=no", "--disable-plugin-autoload", "-p", "no:cacheprovider"]
        options += ["--import-mode=importlib", "--assert=plain", f"--rootdir={folder}"]
        sys.modules.pop(file.stem, None)  # or a second run would see the earlier test
        pytest.main([str(file), *options], plugins=[Fixtures()])
