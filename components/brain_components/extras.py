"""Tells which optional packages are there, without importing them."""

from importlib.util import find_spec


def installed(*modules: str) -> bool:
    return all(find_spec(module) for module in modules)
