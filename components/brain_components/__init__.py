"""Haystack components for notes, usable in any pipeline.

Import each from its own module: those paths are what a YAML `type:` names, so they are public and stable.
Importing this package turns off the usage reports of the libraries beneath it, and lets `Pipeline.loads` use the
project's components.
"""

import os

from brain_components import moved
from brain_components.aliases import install_aliases
from brain_components.llm.ollama_host import normalize_host_variable
from brain_components.telemetry import turn_telemetry_off

turn_telemetry_off()
normalize_host_variable()
# Without the right to make links, as is usual on Windows, the cache of models works all the same.
os.environ.setdefault("HF_HUB_DISABLE_SYMLINKS_WARNING", "1")
install_aliases(__name__, moved.MODULES, moved.NAMES)

# Haystack has a function for this, but importing Haystack takes most of a second.
_ALLOWLIST = "HAYSTACK_DESERIALIZATION_ALLOWLIST"
_allowed = [*filter(None, os.environ.get(_ALLOWLIST, "").split(",")), __name__, "brain.components"]
os.environ[_ALLOWLIST] = ",".join(dict.fromkeys(_allowed))
