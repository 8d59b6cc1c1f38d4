"""Streams OpenAI's chat protocol on loopback, with the habits of Gemini's endpoint."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

from tests.scripted_server import ScriptedServer


class ScriptedOpenAI(ScriptedServer):
    """Each of `replies` is a list of pieces (text, or the fields of a delta), or an HTTP status and a message."""

    def __init__(self):
        self.replies = []
        self.finish_reason = "stop"
        #: Tokens of unseen thinking, which count towards `max_tokens`.
        self.thinking_tokens = 0
        self.requests = []
        super().__init__(_Handler, "/v1")


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        script = self.server.script
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        script.requests.append(request)
        # The last reply is repeated.
        reply = script.replies.pop(0) if len(script.replies) > 1 else script.replies[0]
        if isinstance(reply, tuple):
            self._begin(reply[0], "application/json")
            self.wfile.write(json.dumps([{"error": {"code": reply[0], "message": reply[1]}}]).encode())
            return
        self._begin(200, "text/event-stream")
        is_spent = script.thinking_tokens >= request["max_tokens"]
        for piece in () if is_spent else reply:
            self._event(choices=[{"index": 0, "delta": piece if isinstance(piece, dict) else {"content": piece}}])
        self._event(
            choices=[{"index": 0, "delta": {}, "finish_reason": "length" if is_spent else script.finish_reason}]
        )
        if request.get("stream_options"):
            self._event(choices=[], usage={"prompt_tokens": 100, "completion_tokens": len(reply)})

    def _begin(self, status, kind):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()

    def _event(self, **fields):
        with suppress(ConnectionError):
            self.wfile.write(f"data: {json.dumps(fields)}\n\n".encode())
