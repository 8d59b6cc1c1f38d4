import os
import re
import subprocess
import sys
import time
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

# It gives up being root once the imports are done, since another user may not be able to read this Python.
AS_ANOTHER_USER = """
import http.client, encodings.idna, os, sys
os.setuid(65534)
connection = http.client.HTTPConnection("127.0.0.1", int(sys.argv[1]))
connection.request("GET", sys.argv[2])
print(connection.getresponse().status)
"""


@pytest.fixture
def client(served):
    with httpx.Client(base_url=served.url, trust_env=False, timeout=120) as opened:
        yield opened


def every_route():
    from brain.ui.app import application

    return [(min(route.methods), re.sub(r"\{.*?\}", "x", route.path)) for route in application(None).routes]


def test_nothing_is_given_or_done_without_the_token(served, client):
    routes = [*every_route(), ("GET", "/static/style.css"), ("GET", "/?token=wrong"), ("GET", "/?token=%C3%A9")]
    assert len(routes) > 40
    assert {client.request(method, path).status_code for method, path in routes} == {401}
    entered = client.get(served.entrance.replace("/?", "/search?q=van&"))
    assert entered.headers["location"] == f"{served.url}/search?q=van"
    assert re.search("HttpOnly.*SameSite=lax", entered.headers["set-cookie"])
    assert served.entrance.partition("token=")[2] not in entered.headers["set-cookie"]
    replies = {(method, path): client.request(method, path) for method, path in every_route()}
    assert {route: reply.text[-500:] for route, reply in replies.items() if reply.status_code >= 500} == {}
    assert replies["GET", "/"].headers["cache-control"] == "no-store"


def test_only_the_page_itself_is_answered_and_only_on_loopback(served, client, cli, dead_address):
    port = urlsplit(served.url).port
    assert (
        "frame-ancestors 'none'"
        in client.get(served.entrance, follow_redirects=True).headers["Content-Security-Policy"]
    )
    for origin in ("https://other.test", dead_address, "null"):
        assert client.post("/new", data={"body": "Planted"}, headers={"Origin": origin}).status_code == 403
    assert client.get("/", headers={"Host": f"other.test:{port}"}).status_code == 403
    from_another_port = {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"}
    assert client.get("/search", headers=from_another_port).status_code == 403
    assert client.get("/search", headers=from_another_port | {"Sec-Fetch-Dest": "document"}).status_code == 200
    listening = [one.laddr for one in psutil.Process(served.pid).net_connections() if one.status == "LISTEN"]
    assert listening == [("127.0.0.1", port)] or sys.platform == "win32"
    assert served.count("network") == 0
    assert "Choose another with --port" in cli("ui", "--port", port, "--no-browser", code=1).err


def test_the_address_on_the_browsers_command_line_lets_in_only_the_owner(served, client):
    while not (launched := re.search(r"watched: browser (\S+)\s", served.log)):
        time.sleep(0.05)
    address = urlsplit(launched[1])
    if sys.platform == "linux" and os.getuid() == 0:
        command = [sys.executable, "-c", AS_ANOTHER_USER, str(address.port), f"/?{address.query}"]
        assert subprocess.run(command, capture_output=True, check=True).stdout == b"401\n"
    assert client.get(launched[1], follow_redirects=True).status_code == 200


def test_odd_addresses_get_a_page_and_no_crash(served, client, brain, notes):
    brain.index(notes({"a.md": "One line."}), keyword_only=True)
    client.get(served.entrance)
    note = f"/notes/{brain.documents()[0].id}"
    odd = ("%00", "%ED%A0%80", "-1", "9" * 5000, "٣", "0-999999999", "..%2F..", "%22%3E%3Cb%3E")
    names = ("q", "n", "part", "line", "passage", "check", "name", "path", "in", "after", "where", "mode", "sql", "of")
    views = (note, f"{note}/picture", "/search", "/tasks", "/databases", "/sources/browse", "/map/points", "/chat")
    for value in odd:
        paths = [f"{view}?{name}={value}" for view in views for name in names]
        for path in [*paths, f"/notes/{value}", f"/chat/{value}", f"/databases/{value}", f"/static/{value}"]:
            reply = client.get(path)
            assert reply.status_code < 500 and '"><b>' not in reply.text.replace('\\"><b>', ""), path


@pytest.mark.parametrize(("command", "library"), [("ui", "bokeh"), ("mcp", "mcp")])
def test_a_missing_extra_is_named(command, library):
    script = f"import sys; sys.modules[{library!r}] = None; from brain.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", script, command], capture_output=True, encoding="utf-8", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert "pip install" in done.stderr and f'[{command}]"' in done.stderr
