"""A multi-threaded chat server on an exported package. It replies with what the model would get."""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from chat_memory import ThreeLayerMemory, assistant, practice_vectors, user

memories = {}


def memory_of(name):
    if name not in memories:
        opened = ThreeLayerMemory("Be brief.", lambda *_: "They chatted.", 300, name, sys.argv[1])
        memories.setdefault(name, opened)
    return memories[name]


class Chat(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        memory, request = memory_of(body["user"]), []
        if self.path == "/forget":
            memory.forget()
        elif self.path == "/goodbye":
            memory.end_session()
        else:
            request = memory.context(body["text"])
            memory.add([user(body["text"]), assistant("Noted.")])
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(request[:-1]).encode())

    def log_message(self, *_):
        pass


ThreadingHTTPServer.request_queue_size = 64
with practice_vectors(), ThreadingHTTPServer(("127.0.0.1", 0), Chat) as server:
    print(server.server_port, flush=True)
    server.serve_forever()
