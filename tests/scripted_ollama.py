"""Speaks Ollama's protocol on loopback, and says what a test tells it to."""

import json
import select
from contextlib import suppress
from contextvars import ContextVar
from http.server import BaseHTTPRequestHandler

from tests.scripted_server import ScriptedServer

_CONNECTION = ContextVar("connection")


def call(tool, /, **arguments):
    """The piece with which a model calls a tool."""
    return {"tool_calls": [{"function": {"name": tool, "arguments": arguments}}]}


class ScriptedOllama(ScriptedServer):
    """`pieces` is the reply. A piece is text, the fields of a message, or a function to call at that point."""

    def __init__(self):
        self.models = [{"name": "scripted:latest", "model": "scripted:latest", "size": 2_000_000_000}]
        self.loaded = []
        self.pieces = ["Hello."]
        #: The pieces of the next replies, which come before `pieces`.
        self.replies = []
        #: None ends the stream without its last chunk.
        self.done_reason = "stop"
        self.prompt_tokens = 100
        #: HTTP statuses with which to answer the next chat requests.
        self.failures = []
        self.error = "the runner crashed"
        self.chats = []
        super().__init__(_Handler)

    def wait_for_hang_up(self):
        """In a piece: be silent, as a model that loads is. Returns whether the client left within a minute."""
        return bool(select.select([_CONNECTION.get()], [], [], 60)[0])

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.chats[-1]["messages"])


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        script = self.server.script
        self._begin(200, {"models": script.loaded if self.path == "/api/ps" else script.models})

    def do_POST(self):
        script = self.server.script
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        name = request["model"].lower().removeprefix("library/")
        model = next((m for m in script.models if m["name"].lower() in (name, f"{name}:latest")), None)
        if not model:
            self._begin(404, {"error": "model not found"})
        elif self.path == "/api/show":
            self._begin(200, {"capabilities": model.get("capabilities", ["completion"])})
        else:
            script.chats.append(request)
            self._chat(script, request["model"])

    def _chat(self, script, model):
        if script.failures:
            self._begin(script.failures.pop(0), {"error": script.error})
            return
        self._begin(200, None)
        _CONNECTION.set(self.connection)
        for piece in script.replies.pop(0) if script.replies else script.pieces:
            if callable(piece):
                piece()
                continue
            fields = piece if isinstance(piece, dict) else {"content": piece}
            self._line({"model": model, "message": {"role": "assistant", "content": "", **fields}, "done": False})
        if script.done_reason:
            counts = {"prompt_eval_count": script.prompt_tokens, "eval_count": len(script.pieces)}
            ending = {"done": True, "done_reason": script.done_reason, **counts}
            self._line({"model": model, "message": {"role": "assistant", "content": ""}, **ending})

    def _begin(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        if body is not None:
            self._line(body)

    def _line(self, body):
        with suppress(ConnectionError):
            self.wfile.write(json.dumps(body).encode() + b"\n")
