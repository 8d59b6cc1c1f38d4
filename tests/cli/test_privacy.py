"""Runs the real command, and watches every address that Python resolves or connects to."""

import os
import subprocess
import sys

import pytest

WATCHED = """
import sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0] if event.startswith("socket.get") else arguments[1][0]
        print("CONTACT", host, file=sys.stderr)
        if host != "127.0.0.1":
            raise OSError("not this machine")
sys.addaudithook(watch)
from brain.cli.main import main
main()
"""
VAN = "# Van\n\nFour tyres cost 640 euros. ![photo](https://images.example/tyre.png)"


def contacts(*arguments):
    # Asking for telemetry from outside must make no difference.
    environment = {**os.environ, "HAYSTACK_TELEMETRY_ENABLED": "True", "HF_HUB_DISABLE_TELEMETRY": "0"}
    command = [sys.executable, "-c", WATCHED, *map(str, arguments)]
    errors = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", check=True).stderr
    return {line.split()[1] for line in errors.splitlines() if line.startswith("CONTACT")}


@pytest.mark.usefixtures("sample_home")
def test_nothing_but_ollama_is_contacted_once_the_model_is_cached(notes, ollama):
    assert contacts("index", notes({"van.md": VAN})) == set()
    assert contacts("search", "tyres") == contacts("pipelines", "draw", "ask") == set()
    assert contacts("ask", "What do tyres cost?") == {"127.0.0.1"}
    assert len(ollama.chats) == 1


def test_haystack_reports_nothing_even_if_it_was_imported_first(tmp_path):
    code = "import haystack, brain_components; from haystack.telemetry._telemetry import telemetry; print(telemetry)"
    environment = {
        **os.environ,
        "HAYSTACK_TELEMETRY_ENABLED": "True",
        "HOME": str(tmp_path),
        "USERPROFILE": str(tmp_path),
    }
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).strip() == "None"


def test_a_first_run_offline_names_the_model_and_still_searches_by_keyword(cli, notes, tmp_path, dead_address):
    offline = {"HF_HUB_CACHE": str(tmp_path / "empty"), "HF_ENDPOINT": dead_address}
    run = cli("index", notes({"van.md": VAN}), env=offline, code=3)
    assert "granite-embedding" in run.err and "keyword search works" in run.err
    assert cli("search", "tyres", "--json", env=offline).json["results"][0]["title"] == "Van"
    assert "640" in cli("ask", "What do tyres cost?", env=offline).out
    assert "not downloaded yet" in cli("doctor", env=offline).out
    assert cli("index", "--json").json["chunks_embedded"] == 1
    assert "Searching by keyword only" in cli("search", "tyres", env=offline).err


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes")
def test_the_home_and_a_file_with_a_token_are_for_their_owner_alone(cli, tmp_path):
    cli("status", env={"BRAIN_HOME": str(tmp_path / "new")})
    (tmp_path / "new" / ".env").write_text("NOTION_TOKEN=hush", encoding="utf-8")
    cli("status", env={"BRAIN_HOME": str(tmp_path / "new")})
    assert [path.stat().st_mode & 0o077 for path in (tmp_path / "new", tmp_path / "new" / ".env")] == [0, 0]
