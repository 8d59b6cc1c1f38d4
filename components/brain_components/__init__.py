"""Haystack components for notes, usable in any pipeline.

Import each from its own module: those paths are what a YAML `type:` names, so they are public and stable.
Importing this package turns off the usage reports of the libraries beneath it.
"""

from brain_components import moved
from brain_components.aliases import install_aliases
from brain_components.privacy import turn_telemetry_off

turn_telemetry_off()
install_aliases(__name__, moved.MODULES, moved.NAMES)
