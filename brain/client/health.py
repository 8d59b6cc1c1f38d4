"""What `brain doctor` says of the service."""

from collections.abc import Iterator
from contextlib import suppress

from brain.client import control, login
from brain.client.discovery import BUILD, ServiceDiscovery
from brain.client.wire import GREETING_SECONDS, exchange, is_genuine
from brain.results import Check
from brain.settings import Settings

_LOG_LINES = 3


def service_checks(settings: Settings) -> Iterator[Check]:
    discovery, entry = ServiceDiscovery(settings.home), login.installed(settings)
    if running := discovery.running():
        where = f"{running['url']} (process {running['pid']})"
        if running.get("version") != BUILD:
            advice = "Commands do not use it. Run `brain serve --stop`, then `brain serve --detach`."
            yield Check("Service", "warning", f"Another version runs at {where}. {advice}")
        else:
            yield _of_running(discovery, where, running.get("since"), running.get("leave_after"))
    elif discovery.is_running():
        yield Check("Service", "ok", "It is starting.")
    elif discovery.address_file.exists() or discovery.starting_file.exists():
        yield Check("Service", "warning", "It has crashed, was killed or did not start. Run `brain serve --detach`.")
    else:
        when = "A search at a terminal starts it" if control.may_start(settings) else "BRAIN_AUTO_SERVE is off"
        yield Check("Service", "ok", f"Not running. {when}; `brain serve --install` starts it at every login.")
    if entry:
        yield Check("Service", "ok", f"It starts at login, through {entry}.")
    if lines := control.last_lines(discovery.log_file, _LOG_LINES):
        yield Check("Log", "ok", f"{discovery.log_file} ends: {' | '.join(line[:200] for line in lines)}")


def _of_running(discovery: ServiceDiscovery, where: str, since: object, leave_after: object) -> Check:
    with suppress(OSError, ValueError, KeyError):
        if (found := discovery.find()) and is_genuine(*found, ""):
            if not is_genuine(*found, "ask"):
                advice = "than this shell has, so questions do not use it. Put the settings in .env, or restart it."
                return Check("Service", "warning", f"It runs at {where} with other settings {advice}")
            (state,) = exchange(found[0], "GET /v1/service", GREETING_SECONDS, found[1])
            models = "loaded" if state["holds_models"] else "freed"
            leaving = f" It leaves after {leave_after:g} idle minutes." if leave_after else ""
            return Check("Service", "ok", f"Running at {where} since {since}, with its models {models}.{leaving}")
    return Check("Service", "warning", f"It runs at {where}, but does not answer. Run `brain serve --stop`.")
