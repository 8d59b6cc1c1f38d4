"""`brain serve`."""

import os
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from brain import Brain, IndexReport, Problem
from brain.cli.index import summary, tell_problems
from brain.cli.options import global_options, open_brain, wants_json
from brain.cli.search import run_for_client
from brain.cli.terminal import one_line, say, say_json, tell
from brain.client import control, login
from brain.client.discovery import ServiceDiscovery
from brain.client.wire import DECISIVE

_MINUTES: dict[str, Any] = {"type": click.FloatRange(0), "show_default": True, "metavar": "MINUTES"}
_PASSED_ON = ("port", "notion_every", "free_after", "leave_after")


@click.command()
@click.option("--detach", is_flag=True, help="Run in the background.")
@click.option("--stop", is_flag=True, help="End the one that runs.")
@click.option("--install", is_flag=True, help="Start it now, and at every login.")
@click.option("--uninstall", is_flag=True, help="End it, and no longer start it at login.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: its last one, or any free one]"
)
@click.option("--notion-every", default=15, help="How often to sync Notion and remote plugins; 0 is never.", **_MINUTES)
@click.option("--free-after", default=10, help="Free the models when idle for so long; 0 is never.", **_MINUTES)
@click.option("--leave-after", default=0, help="End when idle for so long; 0 is never.", **_MINUTES)
# For a start in the background, which has no terminal and may have none of the shell's variables.
@click.option("--home", hidden=True)
@global_options
def serve(detach: bool, stop: bool, install: bool, uninstall: bool, home: str | None, **given: Any) -> None:
    """Stay running: watch the sources and answer at once.

    Other commands find the service and use it. It also offers an HTTP API, on this machine only, which chat apps can
    use as they would OpenAI's.
    """
    if detach + stop + install + uninstall > 1:
        raise click.UsageError("Give only one of --detach, --stop, --install and --uninstall.")
    if home:
        os.environ["BRAIN_HOME"] = home
    brain, source_of = open_brain(use_service=False), click.get_current_context().get_parameter_source
    chosen = (name for name in _PASSED_ON if source_of(name) is not ParameterSource.DEFAULT)
    options = [part for name in chosen for part in (f"--{name.replace('_', '-')}", str(given[name]))]
    if stop or uninstall:
        _stop(brain, uninstall)
    elif install:
        _install(brain, options)
    elif detach:
        address, is_new = control.detach(brain.settings, options)
        if options and not is_new:
            tell("It keeps the options that it was started with. To change them, run `brain serve --stop` first.")
        _say_running(brain, address, "Serving" if is_new else "Already serving")
    else:
        _run(brain, options, is_logged=bool(home), **given)


def _stop(brain: Brain, uninstall: bool) -> None:
    was_running = ServiceDiscovery(brain.home).is_running()
    removed = login.uninstall(brain.settings) if uninstall else []
    control.stop(brain.home)
    if wants_json():
        say_json({"stopped": was_running} | ({"uninstalled": removed} if uninstall else {}))
        return
    say("The service has stopped." if was_running else "The service was not running.")
    if uninstall:
        say(f"Removed {one_line(', '.join(removed))}." if removed else "It was not set to start at login.")
    elif login.installed(brain.settings):
        say("It starts again at the next login, unless you run `brain serve --uninstall`.")


def _install(brain: Brain, options: list[str]) -> None:
    brain.source_locations()
    discovery = ServiceDiscovery(brain.home)
    control.stop(brain.home)
    place, is_started, failures = login.install(brain.settings, options)
    for failure in failures:
        tell(f"{failure} So it starts with your desktop instead.")
    if names := [name for name in (*DECISIVE["ask"], "NOTION_TOKEN", "OPENAI_API_KEY") if os.environ.get(name)]:
        tell(f"At login it will not see this shell's {', '.join(names)}. Put that in {brain.home / '.env'}.")
    address = control.wait_for_login(discovery) if is_started else control.detach(brain.settings, options)[0]
    if address is None:
        tell(f"It is not answering yet. `brain doctor` shows its state and its log, {discovery.log_file}.")
    if address or wants_json():
        _say_running(brain, address or {}, "Serving", installed=place)
    if not wants_json():
        say(f"It starts at login, through {one_line(place)}.")


def _say_running(brain: Brain, address: dict[str, Any], verb: str, **more: str) -> None:
    discovery = ServiceDiscovery(brain.home)
    if wants_json():
        files = {"token_file": str(discovery.token_file), "log_file": str(discovery.log_file)}
        say_json({"url": address.get("url"), "pid": address.get("pid"), **files, **more})
    else:
        say(f"{verb} {one_line(brain.home)} at {address['url']}, in the background. `brain serve --stop` ends it.")
        say(f"For a chat app, the address is {address['url']}/v1 and the key is in {one_line(discovery.token_file)}.")


def _run(
    brain: Brain,
    options: list[str],
    *,
    is_logged: bool,
    port: int,
    notion_every: float,
    free_after: float,
    leave_after: float,
) -> None:
    def log(text: object, colour: str | None = "yellow") -> None:
        tell(f"{datetime.now():{'%Y-%m-%d ' * is_logged}%H:%M:%S} {text}", colour)

    if is_logged:
        brain.settings.create_home()
        _write_to(ServiceDiscovery(brain.home).log_file)
        log("Starting.")
    import logging

    from brain.service.lifetime import IdleLimits
    from brain.service.server import AlreadyRunningError
    from brain.service.server import serve as run

    for name in ("brain.service", "uvicorn.error"):
        logging.getLogger(name).setLevel(logging.ERROR)
    told: set[Problem] = set()

    def on_ready(url: str) -> None:
        if is_logged:
            log(f"Serving at {url}.")
        elif wants_json():
            say_json({"url": url, "token_file": str(brain.home / "serve.token")})
        else:
            say(f"Serving {one_line(brain.home)} at {url}. Ctrl-C stops it.")

    def on_report(report: IndexReport) -> None:
        tell_problems(*([one for one in problems if one not in told] for problems in (report.skipped, report.failed)))
        told.update(report.skipped, report.failed)
        if report.added or report.updated or report.removed or report.chunks_embedded:
            log(summary(report), None)

    def restart() -> None:
        if sys.platform != "win32":
            # It keeps its process id, so systemd and launchd go on looking after it.
            os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
        control.launch(brain.settings, options)
        log("It goes on in the background.")

    # systemd and launchd would start it again and again after a failure.
    with suppress(*[AlreadyRunningError] * is_logged):
        run(
            *(brain, port, notion_every, on_ready, on_report, log),
            limits=IdleLimits(free_after, leave_after),
            options=options,
            search_command=run_for_client,
            on_replaced=restart,
        )
    if is_logged:
        log("Stopped.")


def _write_to(file: Path) -> None:
    """Send all output there, that of native libraries too."""
    descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    sys.stdout = sys.stderr = os.fdopen(descriptor, "a", buffering=1, encoding="utf-8", errors="replace")
    for standard in (1, 2):
        os.dup2(descriptor, standard)
