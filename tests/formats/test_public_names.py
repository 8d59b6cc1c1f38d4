"""A program that was written against a release finds every name that it used."""

import importlib
import json

import pytest

from scripts.freeze_format import FORMATS
from scripts.public_names import public_names


@pytest.fixture(scope="module")
def current():
    return public_names()


@pytest.fixture(params=sorted(FORMATS.glob("names-*.json")), ids=lambda file: file.stem)
def released(request):
    return json.loads(request.param.read_bytes())


def accepts_every_call_of(new, old):
    """Whether each parameter is still there and in its place, and none has become required."""
    new, old = new.split(), old.split()
    names = [parameter.strip("*=") for parameter in new]
    positional = [parameter.rstrip("=") for parameter in old if not parameter.startswith("*")]
    required = {parameter.lstrip("*") for parameter in new if not parameter.endswith("=")}
    return (
        all(parameter.strip("*=") in names for parameter in old)
        and [parameter.rstrip("=") for parameter in new[: len(positional)]] == positional
        and required <= {parameter.lstrip("*") for parameter in old}
    )


def test_every_module_still_imports(released):
    assert all(importlib.import_module(name) for name in released["modules"] if not name.endswith("quick_start"))


@pytest.mark.parametrize("kind", ["library", "components"])
def test_every_call_still_fits(kind, released, current):
    broken = [
        f"{owner}.{name}"
        for owner, members in released[kind].items()
        for name, old in members.items()
        if name not in current[kind].get(owner, {})
        or not (old == "args= kwargs=" or accepts_every_call_of(current[kind][owner][name], old))
    ]
    assert broken == []


@pytest.mark.parametrize("kind", ["commands", "nodes"])
def test_no_flag_or_node_is_gone(kind, released, current):
    gone = {name: set(members) - set(current[kind][name]) for name, members in released[kind].items()}
    assert {name: members for name, members in gone.items() if members} == {}


def test_no_route_is_gone(released, current):
    assert set(released["routes"]) <= set(current["routes"])
