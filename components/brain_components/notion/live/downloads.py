"""Downloads an attachment from its signed link."""

from io import BytesIO
from time import monotonic, sleep

import httpx
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from brain_components.https import http_client
from brain_components.notion.live.api import RequestError
from brain_components.privacy import is_on_this_machine

MAX_REDIRECTS = 5
MAX_SECONDS = 900
_ATTEMPTS = 3


class RefusedError(RequestError):
    """The download broke one of our own rules, and would again."""

    @property
    def passing(self) -> bool:
        return False


class Downloader:
    """Has a client of its own, which never sees the token. Its errors never quote a link, as links are signed."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._client: httpx.Client | None = None

    def close(self) -> None:
        if self._client:
            self._client.close()

    def download(self, url: str, max_bytes: int) -> bytes:
        retrying = Retrying(
            retry=retry_if_exception(lambda error: isinstance(error, RequestError) and error.passing),
            stop=stop_after_attempt(_ATTEMPTS),
            wait=wait_exponential(0.5),
            sleep=sleep,
            reraise=True,
        )
        return retrying(self._attempt, url, max_bytes)

    def _attempt(self, url: str, max_bytes: int) -> bytes:
        self._client = self._client or http_client(timeout=self._timeout, headers={"Accept-Encoding": "identity"})
        try:
            target = httpx.URL(url)
            for _ in range(MAX_REDIRECTS + 1):
                if target.scheme != "https":
                    raise RefusedError("its link leads to an address that is not https, so it was not downloaded")
                if is_on_this_machine(str(target)) and not is_on_this_machine(url):
                    raise RefusedError("its link leads to this machine, so it was not downloaded")
                with self._client.stream("GET", target) as response:
                    if not response.has_redirect_location:
                        return _body(response, max_bytes)
                    target = target.join(response.headers["location"])
        except (httpx.InvalidURL, ValueError):
            raise RefusedError("its link is malformed") from None
        except httpx.HTTPError as error:
            raise RequestError(f"the download failed ({type(error).__name__})") from None
        raise RefusedError(f"its link redirects more than {MAX_REDIRECTS} times")


def _body(response: httpx.Response, max_bytes: int) -> bytes:
    if response.status_code != 200:
        raise RequestError(f"the download answered {response.status_code}", response.status_code)
    too_large = RefusedError(f"larger than the limit of {max_bytes / 1e6:g} MB for a file")
    declared = response.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > max_bytes:
        raise too_large
    deadline = monotonic() + MAX_SECONDS
    data = BytesIO()
    for chunk in response.iter_bytes():
        data.write(chunk)
        if data.tell() > max_bytes:
            raise too_large
        if monotonic() > deadline:
            raise RequestError(f"the download took more than {MAX_SECONDS // 60} minutes", response.status_code)
    return data.getvalue()
