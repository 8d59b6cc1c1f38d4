import logging
from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from email.utils import format_datetime

import pytest

from brain_components.errors import NotionError
from brain_components.notion.live import api as api_module
from brain_components.notion.live.api import NotionApi, RequestError
from tests.notion.live.stand_in import TOKEN, StandIn
from tests.notion.live.stand_in_http import BAD_GATEWAY, DROPPED, Reply, error


@pytest.fixture
def api(notion: StandIn, notices: list[str]) -> Iterator[NotionApi]:
    with closing(NotionApi(TOKEN, base_url=f"{notion.url}/v1/", notice=notices.append)) as api:
        yield api


@pytest.mark.parametrize(
    "fault",
    [
        error(409, "conflict_error"),
        error(429, "rate_limited"),
        error(500, "internal_server_error"),
        error(503, "database_connection_unavailable"),
        error(504, "gateway_timeout"),
        error(529, "service_overload"),
        Reply(200, b"<html>"),
        Reply(403, b"<html>"),
        BAD_GATEWAY,
        DROPPED,
    ],
    ids=lambda fault: str(fault.status),
)
def test_a_passing_fault_is_retried_with_growing_waits(api, notion, waits, fault):
    notion.fail("POST search", fault, times=3)
    assert api.post("search", {})["results"] == []
    assert len(waits) == 3
    assert waits == sorted(waits)


@pytest.mark.parametrize("status", [400, 403, 404])
def test_a_refusal_is_not_retried(api, notion, status):
    notion.fail("POST search", error(status, "validation_error", "No."))
    with pytest.raises(RequestError, match=f"{status} validation_error: No"):
        api.post("search", {})
    assert len(notion.log) == 1


@pytest.mark.parametrize("status", [429, 529, 503])
def test_retry_after_is_honoured_in_full_and_announced(api, notion, waits, notices, status):
    notion.fail("search", error(status, "rate_limited", retry_after=400), times=1)
    api.post("search", {})
    assert waits == [400]
    assert "400 seconds" in notices[0]


def test_retry_after_may_be_a_date(api, notion, waits):
    later = format_datetime(notion.now + timedelta(seconds=75), usegmt=True)
    notion.fail("search", error(429, "rate_limited", retry_after=later), times=1)
    api.post("search", {})
    assert waits == [75]


def test_being_slowed_down_outlasts_the_retries_for_faults_but_not_for_ever(api, notion):
    notion.fail("search", error(429, "rate_limited", retry_after=1), times=10)
    api.post("search", {})
    notion.fail("search", error(429, "rate_limited", retry_after=1))
    with pytest.raises(NotionError, match="Sync again later"):
        api.post("search", {})


def test_a_blocked_connection_is_final(api, notion):
    notion.fail(
        "search", error(429, "rate_limited", additional_data={"rate_limit_reason": "public_api_request_blocked"})
    )
    with pytest.raises(NotionError, match="blocked"):
        api.post("search", {})
    assert len(notion.log) == 1


def test_a_404_that_is_not_notions_own_does_not_mean_gone(api, notion):
    notion.fail("GET pages", Reply(404, b"<html>Not here</html>"))
    with pytest.raises(RequestError, match="proxy"):
        api.find(f"pages/{'a' * 32}")


def test_notion_is_paced_and_this_machine_is_not(api):
    with closing(NotionApi(TOKEN)) as real:
        assert (real.base_url, real.interval) == ("https://api.notion.com", 1 / 3)
    assert api.interval == 0


def test_a_given_pace_is_kept(notion, waits, monkeypatch):
    monkeypatch.setattr(api_module, "monotonic", lambda: 100 + sum(waits))
    with closing(NotionApi(TOKEN, base_url=notion.url, requests_per_second=4)) as api:
        for _ in range(3):
            api.bot()
    assert waits == [0.25, 0.25]


def test_the_token_is_in_no_error_and_no_log(api, notion, caplog):
    caplog.set_level(logging.DEBUG)
    notion.fail("search", error(400, "invalid_request", f"Bad header: Bearer {TOKEN}"))
    with pytest.raises(RequestError) as raised:
        api.post("search", {})
    assert raised.value.__cause__ is None
    assert TOKEN not in f"{raised.value} {caplog.text}"


@pytest.mark.parametrize("token", ["ntn_se cret", "ntn_se\ncret", "“ntn_secret”"])
def test_a_mangled_token_is_refused_without_being_quoted(notion, token):
    with pytest.raises(NotionError, match="Copy it again") as raised:
        NotionApi(token, base_url=notion.url)
    assert "cret" not in str(raised.value)


@pytest.mark.parametrize("address", ["localhost:9", "ftp://127.0.0.1", "http://[", "http://me:pw@127.0.0.1"])
def test_a_bad_address_is_explained(address):
    with pytest.raises(NotionError, match="NOTION_BASE_URL"):
        NotionApi(TOKEN, base_url=address)
