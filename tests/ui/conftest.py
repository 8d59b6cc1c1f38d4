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
from tests.scripted_ollama import ScriptedOllama

# The command, telling of each model that it loads, each sync, each file that it opens and each use of the network.
WATCHED = """
import sys, click, onnxruntime
from brain import Brain
from brain.cli.main import main

def tell(*words):
    print("watched:", *words, file=sys.stderr, flush=True)

def telling(name, function):
    return lambda *given, **named: tell(name) or function(*given, **named)

def audit(event, given):
    host = given[0] if event == "socket.getaddrinfo" else given[1][0] if event == "socket.connect" else None
    if host not in (None, "127.0.0.1"):
        tell("network", host)
        raise OSError("The test allows loopback only")

sys.addaudithook(audit)
onnxruntime.InferenceSession.__init__ = telling("model", onnxruntime.InferenceSession.__init__)
Brain.index = telling("sync", Brain.index)
click.launch = lambda path, locate: tell("launch", path) or 0
main()
"""
OWN_CONFIG = """
[browser]
gatherUsageStats = true
[server]
address = "0.0.0.0"
baseUrlPath = "elsewhere"
[client]
toolbarMode = "developer"
[theme]
font = "Remote:{remote}/font.css"
"""


@dataclass
class Served:
    url: str
    pid: int
    root: Path
    log: Path
    ollama: ScriptedOllama
    notion: StandIn

    def count(self, event):
        return self.log.read_text(encoding="utf-8").count(f"watched: {event}")


@pytest.fixture(scope="module")
def served(tmp_path_factory, dead_address):
    pytest.importorskip("streamlit")
    from brain import Brain

    folder = tmp_path_factory.mktemp("ui")
    (folder / ".streamlit").mkdir()
    (folder / ".streamlit" / "config.toml").write_text(OWN_CONFIG.format(remote=dead_address), encoding="utf-8")
    (folder / "first.md").write_text("This downloads the embedder, if no test has yet.", encoding="utf-8")
    with Brain(folder / "home", "default") as other_profile:
        other_profile.index(folder / "first.md")
    command = [sys.executable, "-c", WATCHED, "ui", "--port", "0", "--no-browser", "--json", "--profile", "page"]
    with ScriptedOllama() as ollama, closing(StandIn(None)) as notion, (folder / "log").open("wb") as log:
        ollama.models = []
        env = {name: value for name, value in os.environ.items() if not name.startswith(("NOTION", "OLLAMA", "QDRANT"))}
        env |= {"BRAIN_HOME": str(folder / "home"), "OLLAMA_HOST": ollama.url, "NOTION_BASE_URL": notion.url}
        env |= {"STREAMLIT_BROWSER_GATHER_USAGE_STATS": "true", "no_proxy": "127.0.0.1"}
        with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=log) as server:
            try:
                line = server.stdout.readline()
                assert line, (folder / "log").read_text(encoding="utf-8")
                yield Served(json.loads(line)["url"], server.pid, folder / "home", folder / "log", ollama, notion)
            finally:
                server.terminate()
        assert server.returncode == 0 or os.name == "nt"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("chromium is not on PATH")
    playwright.expect.set_options(timeout=120_000)
    options = {"executable_path": program, "args": ["--disable-gpu"]}
    with playwright.sync_playwright() as driver, closing(driver.chromium.launch(**options)) as launched:
        yield launched


@pytest.fixture
def page(browser, served):
    faults = []

    def check(address):
        if not address.startswith((f"{served.url}/", f"ws{served.url[4:]}/", "data:", "blob:")):
            faults.append(address)

    with closing(browser.new_context(viewport={"width": 1200, "height": 900}, reduced_motion="reduce")) as context:
        context.set_default_timeout(120_000)
        opened = context.new_page()
        context.on("request", lambda request: check(request.url))
        opened.on("websocket", lambda socket: check(socket.url))
        opened.on("dialog", lambda dialog: faults.append(dialog.message))
        # The policy is a second line of defence: that it had to block something is a fault too.
        opened.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        opened.goto(served.url)
        yield opened
    assert faults == []
    assert served.count("network") == 0
    assert "Traceback" not in served.log.read_text(encoding="utf-8")
