"""Reads an Ollama server's lists of models."""

from functools import cache
from typing import Any

import httpx

PROBE_SECONDS = 5


@cache
def client_options(trust_env: bool) -> dict[str, Any]:
    """Each httpx client would otherwise load the certificates again, which takes a megabyte and 10 ms or more."""
    return {"trust_env": trust_env, "verify": httpx.create_ssl_context(trust_env=trust_env)}


def list_models(url: str, listing: str, *, trust_env: bool) -> list[dict[str, Any]]:
    """The entries of "tags" (installed) or "ps" (loaded). Raises `ConnectionError` if no Ollama answers."""
    try:
        response = httpx.get(f"{url.rstrip('/')}/api/{listing}", timeout=PROBE_SECONDS, **client_options(trust_env))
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
