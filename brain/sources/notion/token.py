"""Checks a Notion token, and keeps it where the settings will find it."""

import copy
import io
import os
from collections.abc import Iterator
from typing import Literal

from dotenv.parser import Binding, parse_stream
from haystack.utils import Secret

from brain import home_files
from brain.errors import GraphError, UsageError
from brain.pipelines.graph import Graph
from brain.settings import Settings
from brain_components.notion.live.fetcher import NotionFetcher
from brain_components.text.decoding import decode

_NAME = "NOTION_TOKEN"


def connect(token: str, settings: Settings, graph: Graph) -> str:
    """Returns the workspace's name. A token that Notion refuses is not saved, so it displaces none that works."""
    token = token.strip()
    if not (token.isascii() and token.replace("_", "").replace("-", "").isalnum()):
        raise UsageError("That is not a token, which has only letters, digits, '_' and '-'. Copy it again from Notion.")
    if os.environ.get(_NAME, "").strip() not in ("", token):
        raise UsageError(f"{_NAME} is set in the environment, which comes before a saved token. Unset it and restart.")
    fetcher = next((one for _, one in graph.pipeline.walk() if isinstance(one, NotionFetcher)), None)
    if fetcher is None:
        raise GraphError("ingest_notion has no NotionFetcher. Restore it with `brain pipelines reset ingest_notion`.")
    trial = copy.copy(fetcher)
    trial.token = Secret.from_token(token)
    workspace = trial.workspace_name()
    settings.create_home()
    _save(settings, f"{_NAME}={token}\n")
    return workspace


def disconnect(settings: Settings) -> None:
    if place(settings) == "saved":
        _save(settings, "")


def place(settings: Settings) -> Literal["saved", "elsewhere"] | None:
    if any(entry.key == _NAME and entry.value for entry in _entries(settings)):
        return "saved"
    return "elsewhere" if settings.get(_NAME) else None


def _entries(settings: Settings) -> Iterator[Binding]:
    return parse_stream(io.StringIO(decode(home_files.read(settings.home / ".env") or b"")))


def _save(settings: Settings, line: str) -> None:
    others = "".join(entry.original.string for entry in _entries(settings) if entry.key != _NAME).rstrip()
    # This writes a new file that only its owner can read, so the token is at no moment open to others.
    home_files.write(settings.home / ".env", f"{others}\n{line}".lstrip().encode())
