"""Brings a graph that was written for an earlier release up to date, in memory. The file is left as it is."""

from brain.pipelines.definition import Definition
from brain.settings import Settings


def upgraded(definition: Definition, settings: Settings) -> Definition:
    """Every graph so far has the same version."""
    return definition
