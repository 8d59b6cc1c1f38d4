"""What the scripted model servers have in common."""

import threading
from http.server import ThreadingHTTPServer


class ScriptedServer:
    """Serves on a free loopback port within a `with` block. The handler finds this object as `server.script`."""

    def __init__(self, handler, path=""):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self._server.script = self
        self.url = f"http://127.0.0.1:{self._server.server_port}{path}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
