"""Runs the real `brain serve`."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from tests.scripted_ollama import ScriptedOllama

VAN = "# Van\n\nFour tyres cost 640 euros."


@dataclass
class Service:
    home: Path
    folder: Path
    url: str
    process: subprocess.Popen
    ollama: ScriptedOllama | None = None

    def post(self, path, body, **headers):
        token = (self.home / "serve.token").read_text(encoding="utf-8")
        headers = {"Authorization": f"Bearer {token}", **headers}
        return httpx.post(self.url + path, json=body, headers=headers, trust_env=False, timeout=120)

    def texts(self, query, **options):
        return [hit["text"] for hit in self.post("/v1/search", {"query": query, **options}).json()["results"]]


@contextmanager
def serving(home, folder, *arguments, **settings):
    environment = {**os.environ, "BRAIN_HOME": str(home), **settings}
    command = [sys.executable, "-m", "brain", "serve", "--json", *arguments]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Service(home, folder, json.loads(process.stdout.readline())["url"], process)
        finally:
            process.terminate()


def eventually(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
