"""Starts the service at login, by each system's own means and with no administrator's rights."""

import hashlib
import os
import plistlib
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from brain.atomic import replace_file
from brain.client import control
from brain.errors import BrainError
from brain.settings import Settings

# A login has none of the shell's variables. These tell where the models are, and hold no secret.
_CARRIED = ("HF_HOME", "HF_HUB_CACHE", "HF_ASSETS_CACHE", "HF_HUB_OFFLINE", "XDG_CACHE_HOME")
_COMMAND_SECONDS = 30


class Entry(Protocol):
    def place(self) -> str | None:
        """Where it is, if it is installed."""

    def add(self, command: Sequence[str]) -> bool:
        """Returns whether the system has also started the command."""

    def remove(self) -> None: ...


class _FileEntry:
    file: Path

    def place(self) -> str | None:
        return str(self.file) if self.file.is_file() else None


class SystemdUnit(_FileEntry):
    def __init__(self, name: str) -> None:
        self.file = _configuration() / "systemd" / "user" / f"{name}.service"

    def add(self, command: Sequence[str]) -> bool:
        lines = ["[Unit]", "Description=brain serve", "", "[Service]"]
        lines += [f"ExecStart={' '.join(_in_unit(part.replace('$', '$$')) for part in command)}"]
        lines += [f"Environment={_in_unit(f'{name}={value}')}" for name, value in _carried().items()]
        lines += ["Restart=on-failure", "RestartSec=30", "", "[Install]", "WantedBy=default.target", ""]
        replace_file(self.file, os.fsencode("\n".join(lines)))
        _run("systemctl", "--user", "daemon-reload")
        _run("systemctl", "--user", "enable", "--now", self.file.name)
        return True

    def remove(self) -> None:
        with suppress(BrainError):
            _run("systemctl", "--user", "disable", "--now", self.file.name)
        (self.file.parent / "default.target.wants" / self.file.name).unlink(missing_ok=True)
        self.file.unlink()
        with suppress(BrainError):
            _run("systemctl", "--user", "daemon-reload")


class DesktopAutostart(_FileEntry):
    """For a Linux without systemd."""

    def __init__(self, name: str) -> None:
        self.file = _configuration() / "autostart" / f"{name}.desktop"

    def add(self, command: Sequence[str]) -> bool:
        parts = ["env", *(f"{name}={value}" for name, value in _carried().items()), *command]
        quoted = " ".join('"' + re.sub(r'["`$\\]', r"\\\g<0>", part).replace("%", "%%") + '"' for part in parts)
        line = quoted.replace("\\", "\\\\").replace("\n", "\\n")
        lines = ["[Desktop Entry]", "Type=Application", "Name=brain serve", f"Exec={line}", "NoDisplay=true", ""]
        replace_file(self.file, os.fsencode("\n".join(lines)))
        return False

    def remove(self) -> None:
        self.file.unlink()


class LaunchAgent(_FileEntry):
    def __init__(self, name: str) -> None:
        self._label = f"local.{name}"
        self.file = Path.home() / "Library" / "LaunchAgents" / f"{self._label}.plist"
        self._domain = f"gui/{getattr(os, 'getuid', int)()}"

    def add(self, command: Sequence[str]) -> bool:
        job = {"Label": self._label, "ProgramArguments": [*command], "EnvironmentVariables": _carried()}
        starting = {"RunAtLoad": True, "KeepAlive": {"SuccessfulExit": False}, "ThrottleInterval": 30}
        replace_file(self.file, plistlib.dumps({**job, **starting}))
        _run("launchctl", "bootstrap", self._domain, str(self.file))
        return True

    def remove(self) -> None:
        with suppress(BrainError):
            _run("launchctl", "bootout", f"{self._domain}/{self._label}")
        self.file.unlink()


if sys.platform == "win32":
    import winreg

    class RunKey:
        """A scheduled task at login would need an administrator."""

        _KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
        _LONGEST = 260

        def __init__(self, name: str) -> None:
            self._name = name

        def place(self) -> str | None:
            with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, self._KEY) as key:
                winreg.QueryValueEx(key, self._name)
                return rf"HKEY_CURRENT_USER\{self._KEY}\{self._name}"
            return None

        def add(self, command: Sequence[str]) -> bool:
            if len(line := subprocess.list2cmdline(command)) > self._LONGEST:
                raise BrainError(
                    f"Windows runs no command of over {self._LONGEST} characters at login. Move brain or BRAIN_HOME "
                    "to a shorter path."
                )
            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, self._KEY) as key:
                winreg.SetValueEx(key, self._name, 0, winreg.REG_SZ, line)
            return False

        def remove(self) -> None:
            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, self._KEY) as key:
                winreg.DeleteValue(key, self._name)


def entries(settings: Settings) -> list[Entry]:
    """This system's ways, best first. Each brain has a name of its own."""
    name = f"brain-{hashlib.sha256(os.fsencode(settings.home)).hexdigest()[:8]}"
    if sys.platform == "win32":
        return [RunKey(name)]
    return [LaunchAgent(name)] if sys.platform == "darwin" else [SystemdUnit(name), DesktopAutostart(name)]


def installed(settings: Settings) -> str | None:
    return next(filter(None, (entry.place() for entry in entries(settings))), None)


def install(settings: Settings, options: Sequence[str]) -> tuple[str, bool, list[str]]:
    """Where the entry is, whether the system has started the service, and why better ways did not work."""
    uninstall(settings)
    failures: list[str] = []
    for entry in entries(settings):
        try:
            is_started = entry.add(control.command(settings, options))
            return str(entry.place()), is_started, failures
        except BrainError as error:
            failures.append(str(error))
            if entry.place():
                entry.remove()
    raise BrainError(f"The service cannot be started at login. {failures[0]} `brain serve --detach` starts it for now.")


def uninstall(settings: Settings) -> list[str]:
    """Returns the places that it was removed from."""
    found = [(entry, place) for entry in entries(settings) if (place := entry.place())]
    for entry, _ in found:
        entry.remove()
    return [place for _, place in found]


def _configuration() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def _carried() -> dict[str, str]:
    return {name: os.environ[name] for name in _CARRIED if os.environ.get(name)}


def _in_unit(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", "\\n").replace("%", "%%") + '"'


def _run(*command: str) -> None:
    try:
        done = subprocess.run(command, capture_output=True, timeout=_COMMAND_SECONDS, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BrainError(f"{command[0]} cannot be run ({getattr(error, 'strerror', 'it hangs')}).") from error
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split())[:200].rstrip(".")
        raise BrainError(f"{command[0]} failed ({cause}).")
