"""The brain that answers a file of cases. An evaluation never changes the user's notes, memory or conversations."""

import hashlib
import shutil
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from brain import Brain, BrainError, IndexReport
from brain.events import OnProgress
from brain_evals.cases import CaseFile
from brain_evals.workbench import try_variant

#: A brain, and the graph to give it if not the usual one.
Subject = tuple[Brain, str | None]


@contextmanager
def subject(brain: Brain, cases: CaseFile, variant: str | None, chats: bool, progress: OnProgress) -> Iterator[Subject]:
    if cases.notes:
        name = hashlib.sha256(cases.notes.encode(errors="replace")).hexdigest()[:12]
        with brain.scratch(f"cases-{name}") as scratch:
            yield _prepared(scratch, cases, variant, progress, [Path(cases.notes)])
        return
    with brain.twin() as own:
        usual = own.pipelines.show("index")
        graphs = try_variant(own, variant)
        writes = chats or cases.extra_notes or any(case.memory or case.earlier for case in cases.cases)
        if not writes and not graphs.keys() & {"index", "chat"} and own.pipelines.show("index") == usual:
            yield own, next(iter(graphs.values()), None)
            return
    copy = brain.scratch(f"copy-{uuid.uuid4().hex[:12]}")
    try:
        _copy_catalog(brain, copy)
        yield _prepared(copy, cases, variant, progress, [])
    finally:
        if (copy.home / "catalog.sqlite3").exists():
            copy.pipelines.graph("index").store().delete_all_documents()
        copy.close()
        shutil.rmtree(copy.home, ignore_errors=True)


def forget_everything(scratch: Brain) -> None:
    """Each case begins with no memory of those before it, and none of the notes that they took."""
    for note in scratch.notes.all():
        scratch.notes.delete(note.id)
    for conversation in scratch.conversations.all():
        scratch.conversations.delete(conversation.id)
    shutil.rmtree(scratch.home / "memory", ignore_errors=True)


def _prepared(
    scratch: Brain, cases: CaseFile, variant: str | None, progress: OnProgress, folders: list[Path]
) -> Subject:
    graphs = try_variant(scratch, variant)
    extra = scratch.home / "extra"
    shutil.rmtree(extra, ignore_errors=True)
    extra.mkdir(parents=True)
    for name, text in cases.extra_notes.items():
        plain_name = "".join(letter for letter in name.removesuffix(".md") if letter.isalnum() or letter in " -_")
        (extra / f"{plain_name or 'note'}.md").write_text(text, encoding="utf-8")
    check_indexed(scratch.index(*folders, extra, pipeline=graphs.pop("index", None), on_progress=progress))
    return scratch, next(iter(graphs.values()), None)


def _copy_catalog(brain: Brain, copy: Brain) -> None:
    """The catalog has the vectors, so the copy's index is made without embedding."""
    brain.source_locations()
    copy.home.mkdir(parents=True)
    with (
        closing(sqlite3.connect(brain.home / "catalog.sqlite3")) as original,
        closing(sqlite3.connect(copy.home / "catalog.sqlite3")) as duplicate,
    ):
        original.backup(duplicate)


def check_indexed(report: IndexReport) -> None:
    if report.failed:
        first = report.failed[0]
        raise BrainError(f"The notes were not wholly indexed, so no figure would hold. {first.source}: {first.reason}")
