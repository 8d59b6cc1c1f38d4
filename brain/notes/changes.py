"""Every write to a note or to long-term memory passes through here: proposed, approved or not, and undone."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from brain import home_files
from brain.catalog import Catalog
from brain.catalog.changes import Record
from brain.daily_logs import DailyLogs
from brain.errors import BrainError, ConflictError, NotFoundError, UnreadableError, UsageError
from brain.notes.line_diff import unified_diff
from brain.notes.note_text import body_of, clean
from brain.results import Change, ChangeAction
from brain_components.text.decoding import decode

NOTES, MEMORY = "notes/", "memory/"

_VERBS = {
    "add": ("Save", "Saved"),
    "update": ("Update", "Updated"),
    "delete": ("Delete", "Deleted"),
    "remember": ("Remember", "Remembered"),
    "forget": ("Forget", "Forgot"),
    "undo": ("Undo", "Undid"),
    "redo": ("Redo", "Redid"),
    "tool": ("Run", "Ran"),
}


class Changes:
    """`Brain.changes`. Deciding twice, even from two processes, does nothing the second time."""

    def __init__(
        self,
        home: Path,
        catalog: Callable[[], Catalog],
        publish: Callable[[Path], None],
        run_tool: Callable[[dict[str, Any]], str] | None = None,
    ) -> None:
        """Without `run_tool`, the call of a tool can be proposed but not approved."""
        self._home = home
        self._catalog = catalog
        self._publish = publish
        self._run_tool = run_tool
        self._lock = FileLock(home / "changes.lock")

    def get(self, id: str) -> Change:
        return self._shown(self._record(id))

    def pending(self, conversation: str | None = None) -> list[Change]:
        """What waits for a yes, oldest first: all of it, or one conversation's."""
        return [*map(self._shown, self._catalog().journal.pending(conversation))]

    def history(self, limit: int = 20) -> list[Change]:
        """The changes that were made, latest first."""
        return [*map(self._shown, self._catalog().journal.made(limit))]

    def approve(self, id: str, *, text: str | None = None) -> Change:
        """Make a pending change, and return it as it then stands: look at its `status`.

        For a new note, `text` replaces the proposed text, as when a person has corrected a draft.
        """
        journal = self._catalog().journal
        with self._lock:
            self.settle()
            record = self._record(id)
            if record.status != "pending":
                return self._shown(record)
            if text is not None:
                if record.action != "add" or not text.strip():
                    raise UsageError("Only a new note can be edited before it is saved, and not to nothing.")
                record = replace(record, after=clean(text).encode())
            if record.file is None and not self._run_tool:
                raise UsageError("The call of a tool can be approved only through Brain.changes.")
            if record.file is None:
                # Marked first, so that a crash cannot lead to a second run.
                journal.put(replace(record, status="failed", detail=record.detail | {"result": "it has not finished"}))
            else:
                record = self._apply(record)
        if record.file is None and self._run_tool:
            try:
                record = replace(
                    record, status="applied", detail=record.detail | {"result": self._run_tool(record.detail)}
                )
            except BrainError as error:
                record = replace(record, status="failed", detail=record.detail | {"result": str(error)})
            journal.put(record)
        return self._published(record)

    def reject(self, id: str) -> Change:
        """The proposed text is kept only if a stored conversation shows it."""
        catalog = self._catalog()
        with self._lock:
            self.settle()
            record = self._record(id)
            if record.status == "pending":
                turns = catalog.turns.of(record.conversation) if record.conversation else []
                with catalog.database.transaction():
                    catalog.journal.put(record := replace(record, status="rejected"))
                    if not any(id in turn.body["changes"] for turn in turns):
                        catalog.journal.drop_text(id)
        return self._shown(record)

    def settle(self) -> None:
        """Finish the record of each change that was cut short, by what its file holds now."""
        journal = self._catalog().journal
        if not journal.under_way():
            return
        with suppress(Timeout), self._lock.acquire(timeout=0):
            for id in journal.under_way():
                record = journal.get(id)
                if record and record.status == "pending":
                    if home_files.read(self._home / str(record.file)) != record.before:
                        record = self._applied(record)
                    else:
                        detail = record.detail | {"result": "it was cut short before anything was written"}
                        journal.put(record := replace(record, status="failed", detail=detail))
                if record:
                    self._published(record)
                journal.end(id)

    def undo(self, id: str | None = None, *, force: bool = False, within: str = "") -> Change:
        """Take back a change, by default the latest that still stands. An undo is a change too, undone by its id.

        `force` does so even if the file has been edited since; undoing the undo brings those edits back. `within` is
        "notes" or "memory", to take the latest change there.
        """
        return self.make(lambda: self.propose_undo(id, force=force, within=within))

    def redo(self, *, force: bool = False, within: str = "") -> Change:
        """Take back the latest undo. The arguments are those of `undo`."""
        return self.make(lambda: self.propose_redo(force=force, within=within))

    def propose_undo(
        self, id: str | None = None, conversation: str | None = None, *, force: bool = False, within: str = ""
    ) -> Change:
        self.settle()
        journal = self._catalog().journal
        made = self._record(id) if id else journal.last_undoable(within)
        if made is None:
            raise NotFoundError("There is nothing to undo.")
        if made.status != "applied" or made.file is None:
            raise UsageError(f"That cannot be undone: {'a tool ran' if made.file is None else f'it is {made.status}'}.")
        now = home_files.read(self._home / made.file)
        if now not in (made.after, made.before) and not force:
            raise ConflictError(
                f"{self._home / made.file} has been edited since. To go back all the same, run "
                f"`brain note undo --force {made.id}`; that can be undone too."
            )
        subject, detail = f"the change that {_VERBS[made.action][1].lower()} {made.subject}", {"undoes": made.id}
        if made.action == "undo":
            subject = made.subject
        redoes = made.action == "undo" and not made.detail.get("redoes")
        return self._stored(
            _new("undo", subject, made.file, now, made.before, detail | {"redoes": redoes}, conversation)
        )

    def propose_redo(self, conversation: str | None = None, *, force: bool = False, within: str = "") -> Change:
        self.settle()
        undo = self._catalog().journal.last_redoable(within)
        if undo is None:
            raise NotFoundError("There is nothing to redo.")
        return self.propose_undo(undo.id, conversation, force=force)

    def propose(
        self,
        action: ChangeAction,
        subject: str,
        file: Path,
        before: bytes | None,
        after: bytes | None,
        conversation: str | None = None,
    ) -> Change:
        """Store a change for approval. Nothing is written to `file`."""
        record = _new(action, subject, file.relative_to(self._home).as_posix(), before, after, {}, conversation)
        return self._stored(record)

    def propose_call(self, name: str, arguments: dict[str, Any], graph: str | None, conversation: str) -> Change:
        detail = {"name": name, "arguments": arguments, "graph": graph}
        return self._stored(_new("tool", f"the tool {name}", None, None, None, detail, conversation))

    def make(self, propose: Callable[[], Change]) -> Change:
        """Propose and apply with no other writer in between, for what the person has typed out themselves."""
        self._catalog()
        with self._lock:
            self.settle()
            record = self._apply(self._record(propose().id))
        if record.status != "applied":
            raise ConflictError(f"{self._shown(record).outcome} Try again.")
        return self._published(record)

    def _stored(self, record: Record) -> Change:
        self._catalog().journal.put(record)
        return self._shown(record)

    def _apply(self, record: Record) -> Record:
        catalog, file = self._catalog(), self._home / str(record.file)
        now = home_files.read(file)
        # An earlier release did not settle a crash between the write and its record.
        resumed = record.detail.get("begun") and now == record.after
        if now != record.before and not resumed:
            catalog.journal.put(record := replace(record, status="void"))
            return record
        # The old bytes are in the journal before the file loses them.
        catalog.journal.begin(record)
        home_files.write(file, record.after)
        return self._applied(record)

    def _applied(self, record: Record) -> Record:
        catalog = self._catalog()
        with catalog.database.transaction():
            catalog.journal.put(record := replace(record, status="applied"))
            undone, status = record, "undone"
            while earlier := catalog.journal.get(undone.detail.get("undoes", "")):
                catalog.journal.put(replace(earlier, status="undone" if status == "undone" else "applied"))
                undone, status = earlier, "applied" if status == "undone" else "undone"
        return record

    def _published(self, record: Record) -> Change:
        if record.status == "applied" and record.file:
            if record.before:
                # A log that cannot be read is recalled by nothing.
                with suppress(UnreadableError):
                    DailyLogs(self._home).stop_recalling(body_of(_text(record.before)), _text(record.after or b""))
            if record.file.startswith(NOTES):
                self._publish(self._home / record.file)
            self._catalog().journal.end(record.id)
        return self._shown(record)

    def _record(self, id: str) -> Record:
        record = self._catalog().journal.get(id)
        if record is None:
            raise NotFoundError(f"No change has the id {id!r}. `brain note history` lists them.")
        return record

    def _shown(self, record: Record) -> Change:
        asking, done = _VERBS["redo" if record.detail.get("redoes") else record.action]
        result = record.detail.get("result")
        outcomes = {
            "pending": "It waits for your yes.",
            "applied": f"{done} {record.subject}" + ("." if result is None else f": {result}"),
            "rejected": f"Nothing was changed: you chose not to {asking.lower()} {record.subject}.",
            "void": f"Nothing was changed: {record.file} is no longer as it was when this was proposed.",
            "failed": f"{record.subject.capitalize()} failed: {result}",
            "undone": f"{done} {record.subject}, which has since been undone.",
        }
        return Change(
            *(record.id, record.action, record.status, f"{asking} {record.subject}", _diff(record)),
            outcome=outcomes[record.status],
            path=record.file and str(self._home / record.file),
            text=None if record.after is None else _text(record.after),
            conversation=record.conversation,
            created=record.created,
        )


def _new(
    action: ChangeAction,
    subject: str,
    file: str | None,
    before: bytes | None,
    after: bytes | None,
    detail: dict[str, Any],
    conversation: str | None,
) -> Record:
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    return Record(os.urandom(5).hex(), action, "pending", subject, file, before, after, detail, conversation, now)


def _text(data: bytes) -> str:
    try:
        return decode(data)
    except BrainError:
        return data.decode(errors="replace")


def _diff(record: Record) -> str:
    if "arguments" in record.detail:
        return json.dumps(record.detail["arguments"], indent=2, ensure_ascii=False)
    sides = (record.before, record.after)
    old, new = (_text(data).removesuffix("\n").split("\n") if data else [] for data in sides)
    old_name, new_name = ("/dev/null" if data is None else str(record.file) for data in sides)
    return "\n".join(unified_diff(old, new, old_name, new_name))
