"""Brings one page up to date, with as few requests as its saved state allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from haystack.dataclasses import ByteStream

from brain_components.errors import Problem
from brain_components.meta import NoteMeta
from brain_components.notion.live import attachments, splicing
from brain_components.notion.live.api import RequestError
from brain_components.notion.live.attachments import Attachment, Signed
from brain_components.notion.live.comments import comments_section
from brain_components.notion.live.crawl import Crawl, Event, Failure, PageState, Skip, Visit
from brain_components.notion.live.dialect import clean
from brain_components.notion.live.downloads import Downloader, RefusedError
from brain_components.notion.live.nodes import Node, digest
from brain_components.notion.live.properties import named, related_pages
from brain_components.notion.live.ttl_cache import LIFETIME
from brain_components.notion.live.workspace import Workspace
from brain_components.notion.page import page_document
from brain_components.text.dates import timestamp
from brain_components.text.decoding import well_formed

# Raise this when the same page would come out differently; every page is then read again.
_VERSION = 1


class Need(IntEnum):
    """Why a page's text is requested, most pressing first, so that a limited run always gets further."""

    NEW = 0
    CHANGED = 1
    UNSURE = 2


@dataclass(frozen=True)
class Options:
    transcripts: bool
    comments: bool
    file_hosts: Sequence[str]


class PageReader:
    """Its methods raise `RequestError`, before any event, when the page cannot be read."""

    def __init__(self, workspace: Workspace, crawl: Crawl, options: Options, downloader: Downloader) -> None:
        self._workspace = workspace
        self._api = workspace.api
        self._crawl = crawl
        self._options = options
        self._downloader = downloader
        self._config_hash = digest(_VERSION, crawl.recipe, options)

    def need(self, page: Node) -> Need | None:
        state = self._crawl.known.get(page.id)
        if state is None:
            return Need.NEW
        if state.edited != page.edited.timestamp() or state.recipe != self._config_hash:
            return Need.CHANGED
        # A new comment is no edit, so only time can show that the comments may be out of date.
        aged = self._options.comments and self._api.now().timestamp() - state.read > LIFETIME
        # Only the text has fresh links to the files in it.
        unsure = self._crawl.refetch or not state.settled or aged or self._wanted(state.files)
        return Need.UNSURE if unsure else None

    def read(self, page: Node) -> Iterator[Event]:
        started, names = self._api.now(), self._workspace.name
        splicer = splicing.Splicer(self._api, transcripts=self._options.transcripts)
        content = clean(splicer.read(page.id), names, transcripts=self._options.transcripts)
        comments = comments_section(self._api, page.id, names) if self._options.comments else ""
        body = well_formed(f"{content.text}\n\n{comments}").strip("\n")
        signed = attachments.in_body(self._api, page.id, content.media, self._options.file_hosts)
        meta = self._meta(page, content.links)
        state = PageState(
            edited=page.edited.timestamp(),
            read=started.timestamp(),
            settled=page.settled_by(started),
            recipe=self._config_hash,
            head=digest(meta),
            body_length=len(body),
            body_hash=digest(body),
            links=content.links,
            children=content.children,
            files=tuple(signed),
            left_out=splicer.left_out,
        )
        return self._events(page, meta, state, body, signed)

    def refresh(self, page: Node) -> Iterator[Event] | None:
        """The events for a page whose text is unchanged; None if that text is needed and was not saved as it came."""
        state = self._crawl.known[page.id]
        meta = self._meta(page, state.links)
        if digest(meta) == state.head:
            return self._events(page, meta, state, None, {})
        text = self._crawl.saved_text(page.id)
        body = text.removesuffix("\n")[-state.body_length :] if text and state.body_length else ""
        if digest(body) != state.body_hash:
            return None
        return self._events(page, meta, replace(state, head=digest(meta)), body, {})

    def _meta(self, page: Node, links: Sequence[str]) -> NoteMeta:
        above, values = self._workspace.lineage(page).above, self._workspace.values(page)
        return {
            "title": page.title,
            "url": page.url,
            "parents": [node.title or "Untitled" for node in above],
            "parent_ids": [node.id for node in above],
            "created": timestamp(page.created or page.edited),
            "modified": timestamp(page.edited),
            "links": [id for id in dict.fromkeys((*links, *related_pages(values))) if id != page.id],
            "properties": {name: named(value, self._workspace.name) for name, value in values.items()},
        }

    def _events(
        self, page: Node, meta: NoteMeta, state: PageState, body: str | None, signed: Signed
    ) -> Iterator[Event]:
        title = page.title or "Untitled"
        files = tuple({file.id: file for file in (*page.files, *state.files)}.values())
        shared = {
            "attached_to": page.id,
            "url": page.url,
            "parents": [*meta["parents"], title],
            "parent_ids": [*meta["parent_ids"], page.id],
            "modified": meta["modified"],
        }
        if body is not None:
            yield page_document(page.id, body, meta)
        yield Visit(page.id, state, body is not None, title, shared, files)
        if state.left_out:
            limits = f"{splicing.MAX_REQUESTS:,} requests or {splicing.MAX_NESTING} levels for one page"
            reason = f'{state.left_out:,} blocks of "{title}" lie beyond the limit of {limits}; split the page'
            yield Skip(Problem(page.url, reason))
        for file in self._wanted(files):
            source = file_source(page.url, file)
            try:
                data = self._downloader.download(self._link(page, file, signed), self._crawl.max_file_bytes)
            except RefusedError as error:
                yield Skip(Problem(source, str(error)), file.id)
            except RequestError as error:
                yield Failure(Problem(source, f"{error}; the next sync tries again"))
            else:
                yield ByteStream(data, {**shared, "file_path": f"{file.id}/{file.name}", "attachment": file.id})

    def _wanted(self, files: Sequence[Attachment]) -> list[Attachment]:
        return [file for file in files if not file.refusal and self._crawl.wants_file(file)]

    def _link(self, page: Node, file: Attachment, signed: Signed) -> str:
        if file not in signed:
            # The links that came with the listing may have expired by now, so they were not kept.
            signed.update(attachments.in_properties(page.id, self._api.get(f"pages/{page.id}").get("properties") or {}))
        if file not in signed:
            raise RequestError("it was taken off its page during the sync")
        return signed[file]


def file_source(page_url: str, file: Attachment) -> str:
    """How an attachment is named in a report."""
    return f"{file.name} in {page_url}"
