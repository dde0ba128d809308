"""No server or folder outlives the process that started it, however that process ends."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from support.waiting import all_gone, eventually

OWNER = """
import os, sys, time
from memorylab import servers
from autograder.running import folders

with servers.workspace(sys.argv[1]):
    kept = [folder.path for folder in folders._supervised]
    child = os.fork()
    if not child:  # such as a multiprocessing worker that is still busy
        time.sleep(60)
        os._exit(0)
    print(child, *kept, flush=True)
    sys.stdin.read()
"""


ENDINGS = {
    "exits": lambda owner: owner.stdin.close(),
    "is killed": lambda owner: owner.kill(),
    "is killed with its group, as a kernel is": lambda owner: os.killpg(owner.pid, signal.SIGKILL),
}


@pytest.mark.parametrize(
    ("name", "ending"),
    [("postgres", "is killed"), *(("redis", ending) for ending in ENDINGS)],
    indirect=["name"],
)
def test_everything_goes_when_the_owner(name, ending):
    with subprocess.Popen(
        [sys.executable, "-c", OWNER, name],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as owner:
        child, *folders = owner.stdout.readline().split()
        family = psutil.Process(owner.pid).children(recursive=True)
        started = [process for process in family if process.pid != int(child)]
        assert any(name in process.name() for process in started)
        assert [Path(folder).is_dir() for folder in folders] == [True, True]

        ENDINGS[ending](owner)
        eventually(lambda: all_gone(started), seconds=20)
        with suppress(ProcessLookupError):
            os.kill(int(child), signal.SIGKILL)

    assert not any(Path(folder).exists() for folder in folders)
