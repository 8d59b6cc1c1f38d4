"""Checks and compares web addresses, and tells those of this machine or its network from public ones."""

import re
import socket
from contextlib import suppress
from ipaddress import ip_address

import httpx

from brain.errors import UsageError

_TRACKING = re.compile(r"utm_\w+|fbclid|gclid|mc_cid|mc_eid")
_LOCAL_ENDINGS = (".localhost", ".local", ".internal", ".lan", ".home.arpa")


def web_address(text: str) -> httpx.URL | None:
    """None unless it is a well-formed http or https address."""
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(text.strip())
        is_host = re.fullmatch(rb"(?:[\w-]{1,63}\.?)++|[\da-f:.]+:[\da-f:.]*", url.raw_host, re.IGNORECASE)
        if url.scheme in ("http", "https") and is_host and url.host and 0 <= (url.port or 0) < 65536:
            return url
    return None


def typed_address(text: str) -> httpx.URL:
    if url := web_address(text):
        return url
    # It is not quoted, since a password in a malformed address cannot be told from the rest.
    raise UsageError("That is not a web address. Give all of it, from http:// or https:// on, as a browser shows it.")


def shown(url: httpx.URL) -> httpx.URL:
    """Without a name and a password."""
    return url.copy_with(userinfo=b"")


def is_same_page(one: httpx.URL, other: httpx.URL) -> bool:
    """The scheme, a closing slash, the fragment and a campaign's parameters make no other page."""

    def key(url: httpx.URL) -> object:
        query = [pair for pair in url.query.decode().split("&") if not _TRACKING.fullmatch(pair.partition("=")[0])]
        return url.host, url.port, url.path.rstrip("/"), [*filter(None, query)]

    return key(one) == key(other)


def is_local_ip(ip: str) -> bool:
    address = ip_address(ip)
    address = getattr(address, "ipv4_mapped", None) or address
    return not address.is_global or address.is_multicast


def localities(url: httpx.URL) -> set[bool]:
    """Whether each of the host's IP addresses is local. A name that only a proxy can look up is judged by its form."""
    host = url.raw_host.decode()
    with suppress(ValueError):
        return {is_local_ip(host)}
    try:
        return {is_local_ip(str(found[4][0])) for found in socket.getaddrinfo(host, None)}
    except OSError:
        name = host.rstrip(".")
        return {"." not in name or name.endswith(_LOCAL_ENDINGS) or name.rpartition(".")[2][:1].isdigit()}
