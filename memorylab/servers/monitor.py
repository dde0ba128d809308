"""Holding a client to the limits that the servers cannot enforce by themselves."""

import threading

from memorylab.servers.server import Server, ServerDied, ServerUnresponsive

MEMORY_BYTES = 768 * 2**20
DISK_BYTES = 384 * 2**20
POLL_SECONDS = 0.2


class ResourceMonitor(threading.Thread):
    """Watches a server while it has a client, and stops it if the client goes past a limit."""

    def __init__(self, server: Server) -> None:
        super().__init__(daemon=True)
        self.server = server
        self.stopped_server = False
        self.used_much = False
        self._finished = threading.Event()

    def run(self) -> None:
        try:
            while not self._finished.wait(POLL_SECONDS):
                self._poll()
        except ServerUnresponsive:
            self.stopped_server = True
            self.server.stop()
        except ServerDied:
            pass  # reported when the workspace closes

    def finish(self) -> None:
        self._finished.set()
        self.join()

    def _poll(self) -> None:
        share = max(
            self.server.memory_bytes() / MEMORY_BYTES, self.server.disk_bytes() / DISK_BYTES
        )
        if share > 1:
            raise ServerUnresponsive("past the limit on memory or disk")
        # Space is not always given back, and the next client must not pay for this one.
        self.used_much |= share > 0.5
        self.server.end_slow_statements()
