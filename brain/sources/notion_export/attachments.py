"""Hands the files in an export that are not pages to the file ingest graph."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from haystack.dataclasses import ByteStream

from brain.catalog.documents import Copies, Entry
from brain.events import Progress
from brain.sources.base import SyncRun
from brain.sources.files.folder import file_id
from brain.sources.notion_export import KIND
from brain_components.errors import Problem, UnreadableError
from brain_components.notion.export.attachments import Attachment
from brain_components.notion.export.contents import OpenedExport
from brain_components.text.dates import timestamp


def sync_attachments(run: SyncRun, export: OpenedExport) -> set[str]:
    """Returns the ids of the copies to keep: those that were saved, and those that failed this time."""
    converted = _converted_before(run)
    copies = run.catalog.copies(run.source)
    present: set[str] = set()
    changed = []
    for attachment in export.attachments:
        member, id = attachment.member, _id(attachment)
        if member.file and member.file.is_relative_to(run.settings.root) and not attachment.page:
            continue
        if not run.files.accepts(attachment.name):
            run.skipped.append(Problem(member.label, run.files.why_not(attachment.name)))
            continue
        if member.size > run.files.max_bytes:
            remedy = "raise max_megabytes with `brain pipelines edit ingest_files`"
            run.skipped.append(Problem(member.label, f"larger than {run.files.max_bytes / 1e6:g} MB; {remedy}"))
            continue
        present.add(id)
        holder, state = converted.get((id, member.signature), (None, {}))
        if holder and (entry := holder.get(id)):
            copies.put(_entry(attachment, entry.meta, entry.text, export), state | _state(attachment, run))
            run.report(member.label, state)
        else:
            changed.append(attachment)
    done = 0
    for batch in run.files.batches(changed, lambda file: file.name, lambda file: file.member.size):
        run.progress(Progress("Reading attachments", done, len(changed), "files"))
        present -= _convert(batch, run, export)
        done += len(batch)
        run.progress(Progress("Reading attachments", done, len(changed), "files"))
    return present


def _converted_before(run: SyncRun) -> dict[tuple[str, str], tuple[Copies, dict[str, Any]]]:
    """Where a file's text already is, by its id and signature. Each download repeats the files of the one before."""
    holders = [run.catalog.copies(source) for source in run.catalog.sources.all(KIND)]
    return {
        (id, state["stamp"]): (holder, state)
        for holder in ([] if run.refetch else holders)
        for id, state in holder.states().items()
        if state.get("recipe") == run.files.config_hash
    }


def _convert(batch: Sequence[Attachment], run: SyncRun, export: OpenedExport) -> set[str]:
    """Returns the ids of those that a reader skipped."""
    read, streams = [], []
    for attachment in batch:
        member = attachment.member
        try:
            named = f"{member.label}/{attachment.name}" if attachment.name != member.path[-1] else member.label
            streams.append(ByteStream(member.read(), {"file_path": named}))
            read.append(attachment)
        except UnreadableError as error:
            run.failed.append(Problem(member.label, str(error).removeprefix(f"{member.label} is ")))
    results = run.files.convert(streams)
    copies = run.catalog.copies(run.source)
    skipped = set()
    with run.catalog.database.transaction():
        for attachment, result in zip(read, results, strict=True):
            run.report(attachment.member.label, result.state)
            if result.document:
                meta = {"modified": timestamp(attachment.member.modified), **result.document.meta}
                state = _state(attachment, run) | result.state
                copies.put(_entry(attachment, meta, result.document.content or "", export), state)
            elif not result.failed:
                skipped.add(_id(attachment))
    return skipped


def _id(attachment: Attachment) -> str:
    """A file that somebody added is an ordinary note, and has the id that it would have in any folder."""
    return file_id(attachment.member.file) if attachment.member.file and not attachment.page else attachment.id


def _entry(attachment: Attachment, converted: dict[str, Any], text: str, export: OpenedExport) -> Entry:
    meta = {"name": PurePath(attachment.name).stem, **converted}
    meta.pop("file_path", None)
    if attachment.member.file:
        meta["file_path"] = str(attachment.member.file)
    if attachment.page:
        place = export.place(attachment.page)
        meta["attached_to"], meta["url"] = attachment.page, place["url"]
        meta["parents"] = [*place["parents"], export.title(attachment.page) or "Untitled"]
        meta["parent_ids"] = [*place["parent_ids"], attachment.page]
    return Entry(_id(attachment), meta, text)


def _state(attachment: Attachment, run: SyncRun) -> dict[str, Any]:
    state = {"stamp": attachment.member.signature, "recipe": run.files.config_hash}
    return {**state, "path": str(attachment.member.file)} if attachment.member.file and not attachment.page else state
