"""Holding a guest to the limits that the servers cannot enforce by themselves."""

import threading

from memorylab.servers.server import Gone, Server, Stuck

MEMORY_BYTES = 768 * 2**20
DISK_BYTES = 384 * 2**20
ROUND_SECONDS = 0.2


class Warden(threading.Thread):
    """Watches a server while it has a guest, and stops it if the guest goes past a limit."""

    def __init__(self, server: Server) -> None:
        super().__init__(daemon=True)
        self.server = server
        self.evicted = False
        self.strained = False
        self._dismissed = threading.Event()

    def run(self) -> None:
        try:
            while not self._dismissed.wait(ROUND_SECONDS):
                self._do_round()
        except Stuck:
            self.evicted = True
            self.server.stop()
        except Gone:
            pass  # reported when the workspace closes

    def dismiss(self) -> None:
        self._dismissed.set()
        self.join()

    def _do_round(self) -> None:
        share = max(
            self.server.memory_bytes() / MEMORY_BYTES, self.server.disk_bytes() / DISK_BYTES
        )
        if share > 1:
            raise Stuck("past the limit on memory or disk")
        # Space is not always given back, and the next guest must not pay for this one.
        self.strained |= share > 0.5
        self.server.patrol()
