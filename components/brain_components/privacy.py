"""Keeps libraries from reporting usage, and tells what would leave the machine."""

import os
import re
import sys
from ipaddress import ip_address
from urllib.parse import urlsplit

_SWITCHES = {
    "HAYSTACK_TELEMETRY_ENABLED": "False",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
}


def turn_telemetry_off() -> None:
    """Switch off every known usage report, also in a library that has already been imported."""
    os.environ.update(_SWITCHES)
    # Each of these reads its switch once, at import.
    if haystack_telemetry := sys.modules.get("haystack.telemetry._telemetry"):
        vars(haystack_telemetry)["telemetry"] = None
    if hub_constants := sys.modules.get("huggingface_hub.constants"):
        vars(hub_constants)["HF_HUB_DISABLE_TELEMETRY"] = True
    if onnxruntime := sys.modules.get("onnxruntime"):
        onnxruntime.disable_telemetry_events()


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
    """Whether a local Ollama would forward the prompt to ollama.com."""
    return name.endswith((":cloud", "-cloud"))


def outbound_notice(name: str, url: str | None, model: str = "", sent: str = "your text") -> str | None:
    """What to tell the user if `name` runs elsewhere. `model` is its name in Ollama, if it has one."""
    if is_cloud_model(model):
        host: str | None = "ollama.com"
    else:
        host = urlsplit(url).hostname if url and not is_on_this_machine(url) else None
    return host and f"{name} runs at {host}, not on this machine: {sent} is sent there."
