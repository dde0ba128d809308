import os
import signal

import pytest

from autograder.running.launchers import fastest_launcher

pytest_plugins = ["support.browser"]

# Whatever the developer has set, tests spend nothing.
os.environ.pop("MEMORYLAB_MODEL", None)
# A shell starts background jobs with Ctrl+C ignored, but a kernel listens for it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A skip is for a user's machine. CI installs everything, so there it is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def launcher_for():
    """Gives a warm launcher for a lesson. Tests come lesson by lesson, so one is kept."""
    warm = {}

    def close():
        for launcher in warm.values():
            launcher.__exit__()
        warm.clear()

    def launcher_for(lesson):
        if lesson not in warm:
            close()
            warm[lesson] = fastest_launcher([lesson])
        return warm[lesson]

    yield launcher_for
    close()
