"""The real command, and a real browser that reports whatever the page should never do."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.notion.live.stand_in import StandIn

# The command, telling of each sync, each file and browser that it opens, and each use of the network.
WATCHED = """
import sys, time, click, pathlib, webbrowser
from brain import Brain
from brain.cli.main import main
from brain.ui.host import Job

def tell(*words):
    print("watched:", *words, file=sys.stderr, flush=True)

def audit(event, given):
    host = given[0] if event == "socket.getaddrinfo" else given[1][0] if event == "socket.connect" else None
    if host not in (None, "127.0.0.1"):
        tell("network", host)
        raise OSError("The test allows loopback only")

def advance(job, progress, real=Job.advance):
    real(job, progress)
    while progress.done and pathlib.Path("hold").exists():
        time.sleep(0.05)

sys.addaudithook(audit)
Brain.index = lambda *given, real=Brain.index, **named: tell("sync") or real(*given, **named)
Job.advance = advance
click.launch = lambda path, wait, locate: tell("launch", path) or 0
webbrowser.open = lambda url: tell("browser", url)
main()
"""


@dataclass
class Served:
    #: As the command printed it, with the token.
    entrance: str
    pid: int
    folder: Path
    notion: StandIn

    @property
    def url(self):
        return self.entrance.partition("/?")[0]

    @property
    def log(self):
        return (self.folder / "log").read_text(encoding="utf-8")

    @property
    def hold(self):
        """While this file exists, a sync stands still at its next step."""
        return self.folder / "hold"

    def count(self, event):
        return self.log.count(f"watched: {event}")


@pytest.fixture
def served(tmp_path, sample_home, ollama):
    """On the test's own home. `sample_home` has downloaded the embedder. Ollama has no model until a test gives one."""
    pytest.importorskip("bokeh")
    ollama.models = []
    command = [sys.executable, "-c", WATCHED, "ui", "--port", "0", "--json"]
    with closing(StandIn(None)) as notion, (tmp_path / "log").open("wb") as log:
        env = os.environ | {"NOTION_BASE_URL": notion.url, "no_proxy": "127.0.0.1"}
        with subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, stderr=log) as server:
            try:
                line = server.stdout.readline()
                assert line, (tmp_path / "log").read_text(encoding="utf-8")
                yield Served(json.loads(line)["url"], server.pid, tmp_path, notion)
            finally:
                server.terminate()
        assert server.returncode == 0 or os.name == "nt"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("chromium is not on PATH")
    playwright.expect.set_options(timeout=int(os.environ.get("BRAIN_TEST_PATIENCE", "120")) * 1000)
    options = {"executable_path": program, "args": ["--disable-gpu"]}
    with playwright.sync_playwright() as driver, closing(driver.chromium.launch(**options)) as launched:
        yield launched


@pytest.fixture
def page(browser, served):
    faults = []

    def check(request):
        if not request.url.startswith((f"{served.url}/", "data:")):
            faults.append(request.url)

    options = {"viewport": {"width": 1200, "height": 800}, "base_url": served.url}
    with closing(browser.new_context(**options)) as context:
        context.set_default_timeout(int(os.environ.get("BRAIN_TEST_PATIENCE", "120")) * 1000)
        opened = context.new_page()
        context.on("request", check)
        context.on("response", lambda response: response.status >= 500 and faults.append(response.url))
        opened.on("dialog", lambda dialog: faults.append(dialog.message))
        opened.on("pageerror", lambda error: faults.append(str(error)))
        # The policy is a second line of defence: that it had to block something is a fault too.
        opened.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        opened.goto(served.entrance)
        yield opened
    assert faults == []
    assert served.count("network") == 0
    assert "Traceback" not in served.log
