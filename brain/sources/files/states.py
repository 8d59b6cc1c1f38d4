"""What is saved with a file's copies, so that a later sync can tell whether to read it again."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from brain.catalog.documents import file_id_of
from brain.pipelines.definition import fingerprint
from brain.sources.base import SyncRun
from brain_components.readers.folder_walk import FoundFile
from brain_components.text.dates import timestamp

State = dict[str, Any]
#: By the id of a file.
States = dict[str, State]


def by_file(states: Iterable[tuple[str, State]]) -> States:
    """One state for each file, with the problems of all its parts. It has no recipe if its reading was cut short."""
    merged: States = {}
    for id, state in states:
        first = merged.setdefault(file_id_of(id), {**state, "problems": []})
        first["problems"] += [*state.get("problems", ()), *state.get("file_problems", ())]
        if any(first.get(key) != state.get(key) for key in ("stamp", "recipe", "context")):
            first["recipe"] = None
        if first.get("embedded_in") != state.get("embedded_in"):
            first["embedded_in"] = []
    return merged


def state_of(file: FoundFile, run: SyncRun) -> State:
    """A file is read again if any of this differs from what was saved."""
    state = {"path": str(file.path), "stamp": file.signature, "recipe": run.files.config_hash}
    if run.files.has_parts(file):
        # A part with an ignored tag has no state of its own that could bring it back.
        state["context"] = fingerprint(file.read_as, file.context, run.ignored_tags)
    return state


def edited(file: FoundFile) -> str:
    # Windows cannot convert a time in the first day of 1970, or before it.
    seconds = min(max(file.modified_ns / 1e9, 86_400), 2**33)
    return timestamp(datetime.fromtimestamp(seconds, UTC).astimezone())
