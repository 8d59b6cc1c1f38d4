"""Keeps libraries from reporting usage."""

import os
import sys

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
