"""The sources that a brain remembers, and what went wrong in the last sync of each."""

import json
import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from brain.catalog.database import Database, to_json
from brain_components.errors import Problem
from brain_components.text.decoding import well_formed

Kind = Literal["folder", "file", "export", "notion"]


@dataclass(frozen=True)
class Source:
    id: int
    kind: Kind
    #: An absolute path, or "notion".
    location: str
    #: What the user chose, such as ignore patterns.
    options: dict[str, Any]
    #: What one sync leaves for the next.
    state: dict[str, Any]
    synced: str | None


class Sources:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Source]:
        return [_source(row) for row in self._database.run("SELECT * FROM sources ORDER BY id")]

    def find(self, location: str) -> Source | None:
        rows = self._database.run("SELECT * FROM sources WHERE location = ?", location)
        return _source(rows[0]) if rows else None

    def remember(self, kind: Kind, location: str, options: dict[str, Any] | None = None) -> Source:
        """Add the source if it is new. Its options stay as they were unless new ones are given."""
        with self._database.transaction():
            known = self.find(location)
            kept = to_json(options if options is not None else known.options if known else {})
            if known:
                self._database.run("UPDATE sources SET kind = ?, options = ? WHERE id = ?", kind, kept, known.id)
            else:
                self._database.run(
                    "INSERT INTO sources (kind, location, options) VALUES (?, ?, ?)", kind, location, kept
                )
            return _source(self._database.run("SELECT * FROM sources WHERE location = ?", location)[0])

    def forget(self, source: Source) -> None:
        """Drop the source with its copies. The store follows at the end of the run."""
        self._database.run("DELETE FROM sources WHERE id = ?", source.id)

    def set_state(self, source: Source, state: dict[str, Any]) -> None:
        self._database.run("UPDATE sources SET state = ? WHERE id = ?", to_json(state), source.id)

    def record_sync(
        self, source: Source, skipped: Iterable[Problem], failed: Iterable[Problem], *, finished: bool
    ) -> None:
        """Replace the source's list of problems, and note the time if the sync got to its end."""
        now = datetime.now(UTC).isoformat(timespec="seconds") if finished else source.synced
        with self._database.transaction():
            if self.find(source.location):
                self._database.run("UPDATE sources SET synced = ? WHERE id = ?", now, source.id)
                self._database.run("DELETE FROM problems WHERE source_id = ?", source.id)
                self._add_problems(source, skipped, failed)

    def amend_problems(
        self, source: Source, was_read: Callable[[str], bool], skipped: Iterable[Problem], failed: Iterable[Problem]
    ) -> None:
        """Replace the problems of the items that were read again, and keep the others."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        with self._database.transaction():
            rows = self._database.run("SELECT rowid, item FROM problems WHERE source_id = ?", source.id)
            self._database.run_many(
                "DELETE FROM problems WHERE rowid = ?", [row[:1] for row in rows if was_read(row[1])]
            )
            self._database.run("UPDATE sources SET synced = ? WHERE id = ?", now, source.id)
            self._add_problems(source, skipped, failed)

    def problems(self, kind: Literal["skipped", "failed"]) -> list[Problem]:
        rows = self._database.run("SELECT item, reason FROM problems WHERE kind = ? ORDER BY item", kind)
        return [Problem(*row) for row in rows]

    def _add_problems(self, source: Source, skipped: Iterable[Problem], failed: Iterable[Problem]) -> None:
        rows = [
            (source.id, kind, well_formed(problem.source), well_formed(problem.reason))
            for kind, problems in (("skipped", skipped), ("failed", failed))
            for problem in problems
        ]
        self._database.run_many("INSERT INTO problems VALUES (?, ?, ?, ?)", rows)


def _source(row: sqlite3.Row) -> Source:
    options, state = json.loads(row["options"]), json.loads(row["state"])
    return Source(row["id"], row["kind"], row["location"], options, state, row["synced"])
