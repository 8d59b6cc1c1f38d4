"""Tells what would leave the machine."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from brain_components.telemetry import turn_telemetry_off as turn_telemetry_off


def is_on_this_machine(url: str) -> bool:
    """Whether requests to `url` stay on this machine."""
    host = urlsplit(url).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def without_credentials(url: str) -> str:
    """`url` as it may be shown: without a name and a password."""
    return re.sub(r"(?<=://)[^/]*@", "", url)


def is_cloud_model(name: str) -> bool:
    """Whether the name alone makes Ollama forward the prompt to ollama.com."""
    return name.lower().endswith((":cloud", "-cloud"))


def outbound_notice(
    name: str, url: str | None, model: str = "", sent: str = "your text", *, is_ollama: bool = True
) -> str | None:
    """What to tell the user if `name` runs elsewhere.

    Given a `model`, the server is asked whether it forwards that one. A server that may not be Ollama is asked only if
    it is on this machine.
    """
    host = "ollama.com" if is_cloud_model(model) else None
    if url and model and not host and (is_ollama or is_on_this_machine(url)):
        host = _remote_host(url if is_ollama else url.rstrip("/").removesuffix("/v1"), model)
    if url and not host and not is_on_this_machine(url):
        host = urlsplit(url).hostname
    return host and f"{name} runs at {host}, not on this machine: {sent} is sent there."


def _remote_host(url: str, model: str) -> str | None:
    from brain_components.llm.ollama_listing import find_model, list_models

    try:
        entry = find_model(list_models(url, "tags", trust_env=not is_on_this_machine(url)), model)
    except ConnectionError:
        # No Ollama is there to forward anything. Whatever uses the model reports that.
        return None
    remote = (entry or {}).get("remote_host")
    return (urlsplit(remote).hostname or str(remote)) if remote else None
