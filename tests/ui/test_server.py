import http.client
import subprocess
import sys
from contextlib import closing
from urllib.parse import urlsplit

import psutil
import pytest

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
    "Sec-WebSocket-Protocol": "streamlit",
}


def test_only_the_page_itself_is_answered_and_only_on_loopback(served, cli, dead_address):
    port = urlsplit(served.url).port

    def get(path, **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
            connection.request("GET", path, headers=headers)
            with connection.getresponse() as response:
                return response.status, response.headers

    status, headers = get("/")
    assert status == 200
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert get("/_stcore/stream", Origin=served.url, **UPGRADE)[0] == 101
    for origin in ("https://other.test", dead_address, "null"):
        assert get("/_stcore/stream", Origin=origin, **UPGRADE)[0] == get("/", Origin=origin)[0] == 403
    rebound = {"Host": f"other.test:{port}", "Origin": f"http://other.test:{port}"}
    assert get("/_stcore/stream", **rebound, **UPGRADE)[0] == get("/", Host=rebound["Host"])[0] == 403
    listening = [one.laddr for one in psutil.Process(served.pid).net_connections() if one.status == "LISTEN"]
    assert listening == [("127.0.0.1", port)] or sys.platform == "win32"
    assert served.count("network") == 0
    assert "Choose another with --port" in cli("ui", "--port", port, "--no-browser", code=1).err


@pytest.mark.parametrize(("command", "library"), [("ui", "streamlit"), ("mcp", "mcp")])
def test_a_missing_extra_is_named(command, library):
    script = f"import sys; sys.modules[{library!r}] = None; from brain.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", script, command], capture_output=True, encoding="utf-8", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert "pip install" in done.stderr and f'[{command}]"' in done.stderr
