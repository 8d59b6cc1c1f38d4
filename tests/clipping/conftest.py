import os

import pytest

from tests.scripted_site import ScriptedSite


@pytest.fixture
def site(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    # Otherwise Windows and macOS would use the system's proxy.
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ScriptedSite() as server:
        yield server
