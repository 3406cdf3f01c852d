"""A stand-in for an OpenAI-compatible server, on loopback. It gives the responses of a script.

with ModelServer() as server:
    server.script += [use("read_notes"), say("There are none.")]
"""

import json
import select
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

from tests.services import PATIENCE


@dataclass
class Response:
    """A script may also hold a function from the request to one of these."""

    deltas: list = field(default_factory=list)
    """An Event among them holds the rest back until it is set, or the client hangs up."""
    finish: str | None = "stop"
    status: int = 200
    body: str | None = None
    """Sent as it is, in place of a stream."""


def say(*pieces, finish="stop"):
    return Response([{"content": p} if isinstance(p, str) else p for p in pieces], finish)


def use(tool, /, **arguments):
    return use_all((tool, json.dumps(arguments)))


def use_all(*calls, finish="tool_calls"):
    """Each is a name and JSON text, which arrives in two pieces."""
    deltas = []
    for index, (name, text) in enumerate(calls):
        first = {
            "index": index,
            "id": f"id{index}",
            "function": {"name": name, "arguments": text[:3]},
        }
        rest = {"index": index, "function": {"arguments": text[3:]}}
        deltas += [{"tool_calls": [first]}, {"tool_calls": [rest]}]
    return Response(deltas, finish)


def fail(status, message="No."):
    return Response(status=status, body=json.dumps({"error": {"message": message}}))


class ModelServer(ThreadingHTTPServer):
    def __init__(self, patience=PATIENCE):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests, self.headers = [], [], []
        self.otherwise = fail(500, "The script has ended.")
        self.hung_up, self.patience = Event(), patience

    def __enter__(self):
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    @property
    def heard(self):
        """All that was ever sent to it."""
        return json.dumps(self.requests, ensure_ascii=False)

    @property
    def last_message(self):
        return self.requests[-1]["messages"][-1]["content"]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        server.headers.append(self.headers)
        response = server.script.pop(0) if server.script else server.otherwise
        response = response(request) if callable(response) else response
        with suppress(ConnectionError):
            self.send_response(response.status)
            streams = response.body is None
            self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
            self.end_headers()
            self._stream(response) if streams else self.wfile.write(response.body.encode())

    def _stream(self, response):
        for delta in response.deltas:
            if not isinstance(delta, Event):
                self._send(delta)
            elif not self._wait_for(delta):
                return
        if response.finish:
            self._send({}, response.finish)
            self.wfile.write(b"data: [DONE]\n\n")

    def _wait_for(self, event):
        for _ in range(int(self.server.patience / 0.1)):
            if event.is_set():
                return True
            if select.select([self.connection], [], [], 0.1)[0]:
                self.server.hung_up.set()
                break
        return False

    def _send(self, delta, finish=None):
        chunk = {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def log_message(self, *arguments):
        pass
