"""The journal of changes to the brain's own files: those that wait for a yes, and those that can be undone."""

import json
import sqlite3
from dataclasses import dataclass, field, replace
from typing import Any

from brain.catalog.database import Database, to_json
from brain.results import ChangeAction, ChangeStatus

_UNDER_WAY = "change under way "


@dataclass(frozen=True)
class Record:
    id: str
    action: ChangeAction
    status: ChangeStatus
    #: What is changed, in words: 'the note “Tyres”'.
    subject: str
    #: Relative to the home folder, with forward slashes. None for the call of a tool.
    file: str | None
    before: bytes | None
    after: bytes | None
    detail: dict[str, Any] = field(default_factory=dict)
    conversation: str | None = None
    created: str = ""


class Journal:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, record: Record) -> None:
        """Save a record. One that is applied takes its place in the order of undoing, and keeps it."""
        sql = """INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL) ON CONFLICT (id) DO UPDATE
            SET status = excluded.status, after = excluded.after, detail = excluded.detail"""
        with self._database.transaction():
            self._database.run(
                sql,
                *(record.id, record.action, record.status, record.subject, record.file, record.before, record.after),
                *(to_json(record.detail), record.conversation, record.created),
            )
            sql = """UPDATE changes SET sequence = (SELECT coalesce(max(sequence), 0) + 1 FROM changes)
                WHERE id = ? AND status = 'applied' AND sequence IS NULL"""
            self._database.run(sql, record.id)

    def begin(self, record: Record) -> None:
        """Call this before the file is touched, and `end` once the catalog has the file as it then is."""
        with self._database.durable():
            self.put(replace(record, detail=record.detail | {"begun": True}))
            self._database.set_fact(_UNDER_WAY + record.id, True)

    def end(self, id: str) -> None:
        self._database.drop_fact(_UNDER_WAY + id)

    def under_way(self) -> list[str]:
        """The changes that were begun and not ended. Their process is still at it, or was stopped."""
        return list(self._database.facts(_UNDER_WAY))

    def drop_text(self, id: str) -> None:
        """Keep only that there was a change, and what came of it."""
        sql = """UPDATE changes SET subject = 'a draft', file = NULL, before = NULL, after = NULL,
            detail = '{}' WHERE id = ?"""
        self._database.run(sql, id)

    def get(self, id: str) -> Record | None:
        return next(iter(self._select("id = ?", id)), None)

    def pending(self, conversation: str | None) -> list[Record]:
        return self._select(
            "status = 'pending' AND (? OR conversation = ?) ORDER BY rowid", not conversation, conversation
        )

    def made(self, limit: int) -> list[Record]:
        """Latest first."""
        return self._select("sequence IS NOT NULL ORDER BY sequence DESC LIMIT ?", limit)

    def files(self) -> set[str]:
        """Every file that a change was made to."""
        return {row[0] for row in self._database.run("SELECT DISTINCT file FROM changes WHERE sequence IS NOT NULL")}

    def last_undoable(self, folder: str) -> Record | None:
        condition = "status = 'applied' AND action != 'undo' AND file LIKE ? ORDER BY sequence DESC LIMIT 1"
        return next(iter(self._select(condition, f"{folder}%")), None)

    def last_redoable(self, folder: str) -> Record | None:
        """The latest undo that still stands."""
        condition = """status = 'applied' AND action = 'undo' AND file LIKE ? AND json_extract(detail, '$.undoes')
            IN (SELECT id FROM changes WHERE action != 'undo') ORDER BY sequence DESC LIMIT 1"""
        return next(iter(self._select(condition, f"{folder}%")), None)

    def drop_unmade(self, conversation: str) -> None:
        self._database.run(
            "DELETE FROM changes WHERE conversation = ? AND (sequence IS NULL OR file IS NULL)", conversation
        )

    def drop_folder(self, folder: str) -> None:
        self._database.run("DELETE FROM changes WHERE file LIKE ?", f"{folder}%")

    def _select(self, condition: str, *parameters: object) -> list[Record]:
        return [_record(row) for row in self._database.run(f"SELECT * FROM changes WHERE {condition}", *parameters)]


def _record(row: sqlite3.Row) -> Record:
    fields = {key: value for key, value in dict(row).items() if key != "sequence"}
    return Record(**fields | {"detail": json.loads(row["detail"])})
