"""The processes that a process has started, and its threads."""

from contextlib import suppress
from pathlib import Path

import psutil

_LISTS_CHILDREN = Path("/proc/thread-self/children").exists()


def descendants(process: psutil.Process) -> list[psutil.Process]:
    """Quick enough to ask often on Linux. Elsewhere psutil reads every process on the machine."""
    if not _LISTS_CHILDREN:
        return process.children(recursive=True)
    found = [process]
    for parent in found:
        for listing in thread_files(parent, "children").values():
            for pid in listing.split():
                with suppress(psutil.NoSuchProcess):
                    found.append(psutil.Process(int(pid)))
    return found[1:]


def thread_files(process: psutil.Process, name: str) -> dict[Path, bytes]:
    """What Linux says under that name about each thread. Other systems say nothing."""
    said = {}
    with suppress(OSError):
        for thread in Path(f"/proc/{process.pid}/task").iterdir():
            with suppress(OSError):  # it has just ended
                said[thread] = (thread / name).read_bytes()
    return said
