"""Starting, stopping and idling."""

import json
import os
import plistlib
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import brain as package
from brain import pipelines_yaml
from brain.client import control, login
from brain.client.discovery import ServiceDiscovery
from tests.service.serving import VAN, eventually, serving

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="systemd")
SEARCH = shlex.join([sys.executable, "-m", "brain", "search", "tyres"])


@pytest.fixture
def discovery(brain, home, notes):
    brain.index(notes({"van.md": VAN}), keyword_only=True)
    brain.close()
    yield ServiceDiscovery(home)
    control.stop(home)


def state(brain):
    return " ".join(check.detail for check in brain.doctor("Service"))


def at_a_terminal(*command):
    """What it prints as the leader of a job, which is how a shell runs a typed command."""
    leader, follower = os.openpty()
    take = "import fcntl, os, sys, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0); os.execvp(sys.argv[1], sys.argv[1:])"
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), follower)
    environment = {name: value for name, value in os.environ.items() if name != "CI"}
    with subprocess.Popen([sys.executable, "-c", take, *command], start_new_session=True, env=environment, **streams):
        os.close(follower)
        printed = b""
        with suppress(OSError):
            while piece := os.read(leader, 4096):
                printed += piece
    os.close(leader)
    return printed.decode()


def test_detach_and_stop_and_the_port_stays(cli, brain, discovery):
    first = cli("serve", "--detach", "--json").json
    assert cli("serve", "--detach", "--json").json == first and f"Running at {first['url']}" in state(brain)
    assert "Serving at" in state(brain) and (os.name != "posix" or discovery.log_file.stat().st_mode & 0o077 == 0)
    assert cli("serve", "--stop", "--json").json == {"stopped": True} and "Not running" in state(brain)
    assert "was not running" in cli("serve", "--stop").out
    assert first["url"] in cli("serve", "--detach").out
    assert discovery.token() not in discovery.log_file.read_text(encoding="utf-8")


def test_a_start_that_fails_says_why(cli, discovery):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Cannot listen on port" in cli("serve", "--detach", "--port", taken.getsockname()[1], code=1).err


def test_stop_does_not_touch_the_process_that_a_dead_service_named(cli, brain, discovery):
    discovery.token()
    discovery.announce(1)
    assert "was not running" in cli("serve", "--stop").out and "crashed" in state(brain)


@posix_only
def test_a_typed_search_starts_it_once_and_nothing_else_does(cli, brain, discovery, monkeypatch):
    assert "Started" not in at_a_terminal(*shlex.split(SEARCH))
    monkeypatch.delenv("BRAIN_AUTO_SERVE")
    assert "640" in at_a_terminal("sh", "-c", f"{SEARCH}; true") and "640" in cli("search", "tyres").out
    assert brain.search("tyres") and not discovery.starting_file.exists() and not discovery.is_running()
    assert "Started `brain serve`" in at_a_terminal(*shlex.split(SEARCH))
    assert "Started" not in at_a_terminal(*shlex.split(SEARCH))
    eventually(discovery.running)
    assert "leaves after 240 idle minutes" in state(brain) and brain.status().without_vectors == 1
    cli("serve", "--detach")
    assert "Running" in state(brain) and "leaves" not in state(brain)


def test_it_frees_its_models_and_later_leaves(brain, home, discovery):
    with serving(home, None, "--free-after", "0.01") as service:
        eventually(lambda: not brain.status().without_vectors and "models freed" in state(brain))
        assert service.texts("wheels", mode="semantic")
    with serving(home, None, "--leave-after", "0.01") as service:
        assert service.process.wait(90) == 0 and not discovery.address_file.exists()


@pytest.fixture
def older(tmp_path):
    """Another installation of the package, from earlier."""
    copy = shutil.copytree(Path(package.__file__).parent, tmp_path / "older" / "brain")
    shutil.copytree(Path(pipelines_yaml.__file__).parent, copy / "pipelines_yaml", dirs_exist_ok=True)
    os.utime(copy / "api.py", (1e9, 1e9))
    return copy


def test_it_gives_way_to_a_newer_version(cli, brain, home, discovery, older):
    with serving(home, None, PYTHONPATH=str(older.parent), PYTHONSAFEPATH="1") as service:
        assert "Another version" in state(brain)
        assert cli("serve", "--detach", "--json").json["url"] == service.url and service.process.wait(60) == 0
    assert discovery.find()


def test_it_starts_anew_when_it_is_upgraded_in_place(home, discovery, older):
    with serving(home, None, PYTHONPATH=str(older.parent), PYTHONSAFEPATH="1") as service:
        os.utime(older / "api.py", (1.5e9, 1.5e9))
        eventually(lambda: (discovery.running() or {}).get("version", "").endswith("+1500000000000000000"))
        assert service.texts("tyres")


@pytest.fixture
def systemctl(tmp_path, monkeypatch):
    """Stands in for the system's manager. It notes its arguments, and starts what the unit names."""
    file = tmp_path / "bin" / "systemctl"
    file.parent.mkdir()
    file.write_text(
        f"""#!{sys.executable}
import os, pathlib, shlex, subprocess, sys
print(*sys.argv[1:], file=open({str(tmp_path / "calls")!r}, "a"))
if "enable" in sys.argv:
    unit = pathlib.Path(os.environ["XDG_CONFIG_HOME"], "systemd", "user", sys.argv[-1]).read_text()
    command = shlex.split(unit.partition("ExecStart=")[2].partition("\\n")[0])
    del os.environ["BRAIN_HOME"]
    subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
""",
        encoding="utf-8",
    )
    file.chmod(0o755)
    monkeypatch.setenv("PATH", str(file.parent))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return file


@linux_only
@pytest.mark.parametrize("has_systemd", [True, False])
def test_install_and_uninstall_on_linux(cli, brain, discovery, systemctl, tmp_path, has_systemd):
    if not has_systemd:
        systemctl.unlink()
    done = cli("serve", "--install", "--notion-every", "5", "--json")
    entry = Path(done.json["installed"])
    assert entry.suffix == (".service" if has_systemd else ".desktop") and "OLLAMA_HOST" in done.err
    assert '"--notion-every" "5.0"' in entry.read_text(encoding="utf-8") and str(entry) in state(brain)
    assert discovery.running()["url"] == done.json["url"]
    assert cli("serve", "--uninstall", "--json").json == {"stopped": True, "uninstalled": [str(entry)]}
    assert not discovery.is_running() and not [file for file in (tmp_path / "config").rglob("*") if file.is_file()]
    assert not has_systemd or f"--user disable --now {entry.name}" in (tmp_path / "calls").read_text(encoding="utf-8")


def test_odd_paths_stay_text_in_a_unit_and_a_launch_agent(tmp_path, monkeypatch):
    calls, command = [], ["/opt/my apps/python", '50% "off" $HOME\\x']
    monkeypatch.setattr(login, "_run", lambda *arguments: calls.append(arguments))
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    unit, agent = login.SystemdUnit("brain-x"), login.LaunchAgent("brain-x")
    assert unit.add(command) and agent.add(command) and calls[-1][:2] == ("launchctl", "bootstrap")
    assert r'ExecStart="/opt/my apps/python" "50%% \"off\" $$HOME\\x"' in unit.file.read_text(encoding="utf-8")
    assert plistlib.loads(agent.file.read_bytes())["ProgramArguments"] == command


@pytest.mark.skipif(sys.platform != "win32", reason="the registry")
def test_install_and_uninstall_on_windows(cli, brain, discovery):
    try:
        assert "CurrentVersion\\Run" in cli("serve", "--install", "--json").json["installed"] and discovery.running()
    finally:
        assert cli("serve", "--uninstall", "--json").json["uninstalled"]
    assert not login.installed(brain.settings) and not discovery.is_running()


def test_a_setting_in_the_shell_and_the_same_one_in_the_services_file_agree(brain, home, discovery, dead_address):
    (home / ".env").write_text(f"OLLAMA_HOST={json.dumps(dead_address)}\n", encoding="utf-8")
    with serving(home, None, OLLAMA_HOST=""):
        assert "Running at" in state(brain)
        (home / ".env").write_text("", encoding="utf-8")
        assert "other settings" in state(brain)
