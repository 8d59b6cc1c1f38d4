"""Requests to Notion's API, paced and retried."""

import json
import logging
import random
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from time import monotonic, sleep
from typing import Any
from urllib.parse import urlsplit

import httpx
from notion_client import Client
from notion_client.errors import HTTPResponseError, RequestTimeoutError
from tenacity import RetryCallState, Retrying, retry_if_exception

from brain_components.errors import BrainError, NotionError
from brain_components.https import http_client
from brain_components.notion.live import advice
from brain_components.privacy import is_on_this_machine
from brain_components.text.decoding import well_formed

Json = dict[str, Any]

#: Pinned, because the next version changes the Markdown dialect.
VERSION = "2026-03-11"
NOTION_URL = "https://api.notion.com"
NOTION_PACE = 3.0
#: Begins the id that stands for the workspace of a personal access token.
PERSON = "person "

_THROTTLED = (429, 529)
_THROTTLED_ATTEMPTS = 12
_LONG_WAIT = 5
_FAILURES_BEFORE_CHECK = 3
_UNKNOWN_CLOCK_SKEW = timedelta(minutes=2)

# Without a logger of its own the client adds a handler to stderr and warns there of every expected 404.
_CLIENT_LOG = logging.getLogger(f"{__name__}.client")


class RequestError(BrainError):
    """One request failed for good. Unlike `NotionError`, it says nothing about the next one."""

    def __init__(self, message: str, status: int | None = None, retry_after: float | None = None) -> None:
        super().__init__(message)
        #: None when no usable reply came.
        self.status = status
        self.retry_after = retry_after

    @property
    def passing(self) -> bool:
        """Whether the same request may work later."""
        return self.status is None or self.status in (408, 409, 429) or self.status >= 500


class NotionApi:
    """A connection for one thread.

    notion-client's own retries are off: they never repeat a search or a query, and they shorten `Retry-After`.
    """

    def __init__(
        self,
        token: str,
        *,
        base_url: str | None = None,
        requests_per_second: float | None = None,
        timeout: float = 60,
        max_retries: int = 5,
        notice: Callable[[str], None] = lambda _: None,
    ) -> None:
        # An HTTP library quotes a header that it refuses, so such a token must not get that far.
        if not re.fullmatch(r"[!-~]+", token):
            raise NotionError(advice.MALFORMED_TOKEN if token else advice.NO_TOKEN)
        self.base_url = _address(base_url)
        local = is_on_this_machine(self.base_url)
        pace = requests_per_second or (None if local else NOTION_PACE)
        #: Seconds from the start of one request to the start of the next.
        self.interval = 1 / pace if pace else 0.0
        if not local and self.base_url.startswith("http:"):
            notice(f"NOTION_BASE_URL is {self.base_url}: the token and your pages travel there unencrypted.")
        self._token = token
        self._max_retries = max_retries
        self._notice = notice
        self._next_start = 0.0
        self._failures_in_a_row = 0
        self._server_time: datetime | None = None
        self._client = Client(
            client=http_client(trust_env=not local, event_hooks={"response": [self._read_clock]}),
            auth=token,
            base_url=self.base_url,
            notion_version=VERSION,
            timeout_ms=int(timeout * 1000),
            retry=False,
            logger=_CLIENT_LOG,
            log_level=logging.ERROR,
        )

    def close(self) -> None:
        self._client.close()

    def now(self) -> datetime:
        """A time that Notion's clock has certainly reached, however wrong this machine's is."""
        return self._server_time or datetime.now(UTC) - _UNKNOWN_CLOCK_SKEW

    def bot(self, *, patient: bool = True) -> Json:
        """What Notion says of this connection, or `NotionError`. Unless `patient`, it is asked only once."""
        try:
            if patient:
                user = self._retrying(min(2, self._max_retries))(self._send, "GET", "users/me", None, None)
            else:
                user = self._send("GET", "users/me", None, None)
        except RequestError as error:
            raise NotionError(advice.unreachable(self.base_url, str(error), error.status)) from None
        if isinstance(user.get("bot"), dict):
            return dict(user["bot"])
        # A personal access token is a person, who names no workspace.
        return {"workspace_id": f"{PERSON}{user['id']}"} if user.get("id") else {}

    def get(self, path: str, query: Json | None = None) -> Json:
        return self._request("GET", path, query, None)

    def find(self, path: str, query: Json | None = None) -> Json | None:
        """Like `get`, but None for what is deleted or not shared; Notion does not say which."""
        try:
            return self.get(path, query)
        except RequestError as error:
            if error.status == 404:
                return None
            raise

    def post(self, path: str, body: Json) -> Json:
        """Only for searches and queries, which are safe to repeat."""
        return self._request("POST", path, None, body)

    def _request(self, method: str, path: str, query: Json | None, body: Json | None) -> Json:
        try:
            reply = self._retrying(self._max_retries)(self._send, method, path, query, body)
        except RequestError as error:
            if error.status == 429:
                raise NotionError(advice.RATE_LIMITED) from None
            if error.passing:
                self._sleep(error.retry_after or 0)
                self._failures_in_a_row += 1
                if self._failures_in_a_row % _FAILURES_BEFORE_CHECK == 0:
                    # Tells a few bad pages from an outage, in which every remaining page would use up its retries.
                    self.bot()
            raise
        self._failures_in_a_row = 0
        return reply

    def _retrying(self, retries: int) -> Retrying:
        def exhausted(state: RetryCallState) -> bool:
            return state.attempt_number >= (_THROTTLED_ATTEMPTS if _error(state).status in _THROTTLED else retries + 1)

        return Retrying(
            retry=retry_if_exception(lambda error: isinstance(error, RequestError) and error.passing),
            stop=exhausted,
            wait=_wait,
            sleep=self._sleep,
            reraise=True,
        )

    def _sleep(self, seconds: float) -> None:
        if seconds >= _LONG_WAIT:
            self._notice(f"Notion is busy; waiting {seconds:.0f} seconds. It is safe to stop and sync again later.")
        if seconds > 0:
            sleep(seconds)

    def _send(self, method: str, path: str, query: Json | None, body: Json | None) -> Json:
        if (early := self._next_start - monotonic()) > 0:
            sleep(early)
        self._next_start = monotonic() + self.interval
        try:
            reply = self._client.request(path, method, query=query, body=body)
        except HTTPResponseError as error:
            raise self._refusal(error) from None
        except RequestTimeoutError:
            raise RequestError("the request timed out") from None
        except httpx.HTTPError as error:
            raise RequestError(f"the connection failed: {self._quoted(str(error) or type(error).__name__)}") from None
        except ValueError:
            reply = None
        if not isinstance(reply, dict):
            raise RequestError("the reply was not a JSON object")
        return reply

    def _refusal(self, error: HTTPResponseError) -> BrainError:
        if error.status == 401:
            return NotionError(advice.WRONG_TOKEN)
        if error.status == 429 and "public_api_request_blocked" in error.body:
            return NotionError(advice.BLOCKED)
        try:
            details = json.loads(error.body)
            said = f" {self._quoted(str(details['code']))}: {self._quoted(str(details['message']))}"
        except (ValueError, KeyError, TypeError):
            if error.status in (403, 404):
                # Not Notion's own word, so it must not be taken to mean that a page is gone.
                return RequestError(f"a proxy or firewall on the way answered {error.status}")
            said = ""
        return RequestError(f"Notion answered {error.status}{said}", error.status, self._retry_after(error.headers))

    def _quoted(self, text: str) -> str:
        return " ".join(well_formed(text).replace(self._token, "[token]").split())[:200].rstrip(".")

    def _retry_after(self, headers: httpx.Headers) -> float | None:
        value = headers.get("retry-after", "").strip()
        if re.fullmatch(r"[0-9]{1,8}(\.[0-9]+)?", value):
            return float(value)
        moment = _http_date(value)
        return max(0.0, (moment - self.now()).total_seconds()) if moment else None

    def _read_clock(self, response: httpx.Response) -> None:
        self._server_time = _http_date(response.headers.get("date", ""))


def _address(base_url: str | None) -> str:
    address = (base_url or NOTION_URL).strip().rstrip("/").removesuffix("/v1")
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(address)
        if url.scheme in ("http", "https") and urlsplit(address).hostname and not url.userinfo:
            return address
    raise NotionError(f"NOTION_BASE_URL is no usable address. Unset it, or write it like {NOTION_URL}.")


def _http_date(value: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(value)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _error(state: RetryCallState) -> RequestError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, RequestError)
    return error


def _wait(state: RetryCallState) -> float:
    asked = _error(state).retry_after
    return asked if asked is not None else min(2.0 ** (state.attempt_number - 2), 30) * random.uniform(0.75, 1)
