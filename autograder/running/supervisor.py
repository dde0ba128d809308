"""A small process that runs commands in a folder, and clears both away when its owner ends.

The owner holds the other end of our standard input. The system closes it however the owner
ends, even by SIGKILL, so no signal handler or polling is needed. This file runs as a script,
on the standard library alone.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

GRACE_SECONDS = 8  # a database may give a stuck connection five seconds before it kills it


def run(command: list[str], plan: dict[str, Any], released: threading.Event) -> bool:
    """Run a command until it ends or the owner lets go. True if it ended well by itself."""
    process = subprocess.Popen(
        command, cwd=plan["folder"], stdin=subprocess.DEVNULL, **plan["account"]
    )
    while process.poll() is None:
        if released.wait(0.1):
            process.send_signal(getattr(signal, plan["stop_signal"], signal.SIGTERM))
            try:
                process.wait(GRACE_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
            return False
    return process.returncode == 0


def remove(folder: Path) -> None:
    # A server's last children may still hold or write files for a moment.
    for _ in range(50):
        shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            return
        time.sleep(0.1)


def main(plan: dict[str, Any]) -> None:
    released = threading.Event()

    def wait_for_owner() -> None:
        os.read(sys.stdin.fileno(), 1)
        released.set()

    threading.Thread(target=wait_for_owner, daemon=True).start()
    signal.signal(signal.SIGTERM, lambda *_: released.set())
    try:
        if not plan["commands"]:
            released.wait()
        for command in plan["commands"]:
            if not run(command, plan, released):
                break
    except OSError as error:
        print(error)
    finally:
        remove(Path(plan["folder"]))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
