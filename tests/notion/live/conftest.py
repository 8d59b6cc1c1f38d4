from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

from brain_components.notion.live import api, downloads
from tests.notion.live.stand_in import TOKEN, StandIn
from tests.notion.live.stand_in_http import make_certificate
from tests.notion.live.syncing import Syncer


@pytest.fixture(scope="session")
def certificate(tmp_path_factory: pytest.TempPathFactory) -> Path | None:
    return make_certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def waits(monkeypatch: pytest.MonkeyPatch) -> list[float]:
    """The seconds of each wait, which is recorded and not waited."""
    recorded: list[float] = []
    monkeypatch.setattr(api, "sleep", recorded.append)
    monkeypatch.setattr(downloads, "sleep", recorded.append)
    return recorded


@pytest.fixture
def notion(certificate: Path | None, waits: list[float], monkeypatch: pytest.MonkeyPatch) -> Iterator[StandIn]:
    with closing(StandIn(certificate)) as server:
        monkeypatch.setenv("NOTION_TOKEN", TOKEN)
        monkeypatch.setenv("NOTION_BASE_URL", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        if certificate:
            monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        yield server


@pytest.fixture
def https(certificate: Path | None) -> None:
    if certificate is None:
        pytest.skip("openssl is needed to serve files over https")


@pytest.fixture
def sync(notion: StandIn, tmp_path: Path) -> Iterator[Syncer]:
    with closing(Syncer(tmp_path / "synced", notion)) as syncer:
        yield syncer
