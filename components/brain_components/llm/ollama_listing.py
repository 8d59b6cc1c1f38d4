"""Reads an Ollama server's lists of models."""

from functools import cache
from typing import Any

import httpx

PROBE_SECONDS = 5
# Windows takes two seconds to refuse a closed port on this machine, and no time to accept at an open one.
_LOCAL_CONNECT_SECONDS = 0.2


@cache
def client_options(trust_env: bool) -> dict[str, Any]:
    """Each httpx client would otherwise load the certificates again, which takes a megabyte and 10 ms or more."""
    if trust_env:
        from brain_components.https import trusted_certificates

        return {"trust_env": True, "verify": trusted_certificates()}
    return {"trust_env": False, "verify": httpx.create_ssl_context(trust_env=False)}


def list_models(url: str, listing: str, *, trust_env: bool) -> list[dict[str, Any]]:
    """The entries of "tags" (installed) or "ps" (loaded). Raises `ConnectionError` if no Ollama answers."""
    timeout = httpx.Timeout(PROBE_SECONDS, connect=PROBE_SECONDS if trust_env else _LOCAL_CONNECT_SECONDS)
    try:
        response = httpx.get(f"{url.rstrip('/')}/api/{listing}", timeout=timeout, **client_options(trust_env))
        return [dict(model) for model in response.raise_for_status().json().get("models") or ()]
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, TypeError, AttributeError) as error:
        raise ConnectionError(str(error)) from error


def model_name(entry: dict[str, Any]) -> str:
    return str(entry.get("model") or entry.get("name"))


def find_model(entries: list[dict[str, Any]], name: str) -> dict[str, Any] | None:
    """The entry that Ollama would run for `name`."""
    return next((entry for entry in entries if _short_name(model_name(entry)) == _short_name(name)), None)


def _short_name(name: str) -> str:
    name = name.lower().rpartition("://")[2]
    return name.removeprefix("registry.ollama.ai/").removeprefix("library/").removesuffix(":latest")
