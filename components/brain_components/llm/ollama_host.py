"""Reads OLLAMA_HOST as the `ollama` command does."""

import os

_DEFAULT_PORT = 11434


def host_url(value: str) -> str:
    """The address to connect to. Raises `ValueError` if `value` is none."""
    from contextlib import suppress
    from ipaddress import ip_address
    from urllib.parse import urlsplit

    value = _normalized(value)
    if value == "ollama.com":
        return "https://ollama.com"
    parts = urlsplit(value if "://" in value else f"http://{value}")
    port = parts.port or (None if "://" in value else _DEFAULT_PORT)
    if parts.scheme not in ("http", "https"):
        raise ValueError(f"unknown scheme {parts.scheme!r}")
    host = parts.hostname or "127.0.0.1"
    with suppress(ValueError):
        if ip_address(host).is_unspecified:
            host = "127.0.0.1"
    if ":" in host:
        host = f"[{host}]"
    return f"{parts.scheme}://{host}{f':{port}' if port else ''}{parts.path.rstrip('/')}"


def normalize_host_variable() -> None:
    """Respell OLLAMA_HOST with the same meaning: importing the `ollama` package fails on quotes or a bare `::`."""
    if value := os.environ.get("OLLAMA_HOST"):
        os.environ["OLLAMA_HOST"] = _normalized(value)


def _normalized(value: str) -> str:
    """Without quotes around it, and with an IPv6 address in brackets."""
    scheme, separator, rest = value.strip().strip("\"'").strip().rpartition("://")
    host, slash, path = rest.partition("/")
    if host.count(":") > 1:
        # Every command comes here, so nothing is imported without need.
        from contextlib import suppress
        from ipaddress import IPv6Address

        with suppress(ValueError):
            host = f"[{IPv6Address(host)}]"
    return f"{scheme}{separator}{host}{slash}{path}"
