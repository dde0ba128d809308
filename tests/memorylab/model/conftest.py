import json
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from memorylab.model import reasoning, spend


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        if self.path == "/v1/chat/completions":
            self.server.received.append((self.headers, body))
        status, reply = self.server.reply(self.path, body)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST

    def log_message(self, *args):
        pass


@pytest.fixture
def serve(monkeypatch):
    """Starts a mock server that answers with `reply(path, body)`, and makes it the chosen model."""

    def start(reply, name="any"):
        mock = stack.enter_context(HTTPServer(("127.0.0.1", 0), Handler))
        mock.reply, mock.received = reply, []
        mock.url = f"http://127.0.0.1:{mock.server_port}/v1"
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        stack.callback(mock.shutdown)
        monkeypatch.setenv("MEMORYLAB_MODEL", f"{name}@{mock.url}")
        return mock

    monkeypatch.delenv("MEMORYLAB_API_KEY", raising=False)
    monkeypatch.setattr(spend, "get_ipython", lambda: None)
    spend.spend_on.cache_clear()
    reasoning.reasoning_of.cache_clear()
    with ExitStack() as stack:
        yield start
