"""HTTP clients that work on a company's network."""

import os
import ssl
from functools import cache
from typing import Any

import certifi
import httpx
import truststore

from brain_components.errors import BrainError


def trusted_certificates() -> ssl.SSLContext:
    """The system's, among which a company puts its own, beside those that httpx would trust alone."""
    return _context(os.environ.get("SSL_CERT_FILE") or certifi.where())


def http_client(*, trust_env: bool = True, **options: Any) -> httpx.Client:
    try:
        return httpx.Client(trust_env=trust_env, verify=trusted_certificates(), **options)
    except (ValueError, httpx.InvalidURL):
        # The library's message would quote the address, with any password in it.
        raise BrainError(
            "The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY cannot be used. Write it as http://HOST:PORT or "
            "socks5://HOST:PORT, or unset it."
        ) from None


@cache
def _context(file: str) -> ssl.SSLContext:
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        context.load_verify_locations(file)
    except OSError as error:
        raise BrainError(f"Cannot read the certificates in {file}. Correct or unset SSL_CERT_FILE.") from error
    return context
