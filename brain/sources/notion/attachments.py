"""Keeps the files that are attached to live Notion pages in step with them."""

from collections.abc import Mapping, Sequence
from typing import Any

from haystack.dataclasses import ByteStream

from brain.catalog.documents import Copies, Entry
from brain.pipelines.definition import fingerprint
from brain.sources.base import SyncRun
from brain_components.errors import Problem
from brain_components.notion.live.attachments import Attachment
from brain_components.notion.live.crawl import Visit
from brain_components.notion.live.page_sync import file_source
from brain_components.notion.live.ttl_cache import TtlCache

#: Begins the cache keys of the files that were skipped.
SKIPPED = "skipped "


def live_copies(run: SyncRun) -> Copies:
    """A live page counts before any export's copy of it."""
    return run.catalog.copies(run.source, precedence=1)


class Attachments:
    """A file that was downloaded and then skipped is remembered in the cache; trying again would re-read its page."""

    def __init__(self, run: SyncRun, states: Mapping[str, dict[str, Any]], cache: TtlCache) -> None:
        self._run = run
        self._copies = live_copies(run)
        self._states = states
        self._cache = cache
        #: The page and the name in reports of each file that is on its way.
        self._expected: dict[str, tuple[Visit, str]] = {}

    def unwanted(self) -> frozenset[str]:
        """The ids of the files that are current, or that would only be skipped again."""
        keys = (key for key in self._cache.to_dict() if self._cache.get(key, self._run.files.config_hash))
        return frozenset({*(key.removeprefix(SKIPPED) for key in keys), *filter(self._is_current, self._states)})

    def follow(self, visit: Visit) -> None:
        """Drop the files that left the page, give the others its new place, and report those that are not read."""
        if visit.rewritten:
            self._copies.remove(set(self._copies.attachments(visit.id)) - {file.id for file in visit.files})
        for file in visit.files:
            source, state = file_source(visit.shared_meta["url"], file), self._states.get(file.id)
            if reason := self._reason_to_skip(file):
                self._run.skipped.append(Problem(source, reason))
                if state:
                    self._copies.remove([file.id])
                continue
            if not self._is_current(file.id):
                self._expected[file.id] = visit, source
            elif state:
                self._run.report(source, state)
            if state and state.get("place") != _place(visit) and (entry := self._copies.get(file.id)):
                moved = Entry(file.id, {**entry.meta, **visit.shared_meta}, entry.text)
                self._copies.put(moved, {**state, "place": _place(visit)})

    def save(self, streams: Sequence[ByteStream], refused: Mapping[str, str]) -> None:
        for id, reason in refused.items():
            self._skip(id, reason)
        streams = [stream for stream in streams if stream.meta["attachment"] in self._expected]
        bare = [ByteStream(stream.data, {"file_path": stream.meta["file_path"]}) for stream in streams]
        for stream, result in zip(streams, self._run.files.convert(bare), strict=True):
            id = stream.meta["attachment"]
            visit, source = self._expected.pop(id)
            self._run.report(source, result.state)
            if result.document:
                meta = {**result.document.meta, **visit.shared_meta}
                del meta["file_path"]
                state = {"attached_to": visit.id, "recipe": self._run.files.config_hash, "place": _place(visit)}
                self._copies.put(Entry(id, meta, result.document.content or ""), state | result.state)
            elif result.skipped and not result.failed and not result.temporary:
                self._skip(id, result.skipped)

    def _is_current(self, id: str) -> bool:
        return not self._run.refetch and self._states.get(id, {}).get("recipe") == self._run.files.config_hash

    def _reason_to_skip(self, file: Attachment) -> str | None:
        if not self._run.files.accepts(file.name):
            return self._run.files.why_not(file.name)
        remembered: str | None = self._cache.get(SKIPPED + file.id, self._run.files.config_hash)
        return file.refusal or remembered

    def _skip(self, id: str, reason: str) -> None:
        self._cache.set(SKIPPED + id, reason, self._run.files.config_hash)
        self._copies.remove([id])


def _place(visit: Visit) -> str:
    return fingerprint({key: value for key, value in visit.shared_meta.items() if key != "modified"})
