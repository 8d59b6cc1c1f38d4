"""The sources that a brain remembers, and what went wrong in the last sync of each."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from brain.catalog.database import Database, to_json
from brain_components.errors import Problem
from brain_components.text.decoding import well_formed

_REMOVED = "removed sources"


@dataclass(frozen=True)
class SourceRecord:
    id: int
    #: The name under which the registry has its `Source`.
    kind: str
    #: An absolute path, an address, or "notion".
    location: str
    #: What the user chose, such as ignore patterns.
    options: dict[str, Any]
    #: What one sync leaves for the next.
    state: dict[str, Any]
    synced: str | None

    @property
    def path(self) -> Path | None:
        """Where it is on this machine, if anywhere."""
        return Path(self.location) if Path(self.location).is_absolute() else None


class Sources:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self, kind: str | None = None) -> list[SourceRecord]:
        """Every source, or those of one kind, oldest first."""
        sql = "SELECT * FROM sources WHERE kind = coalesce(?, kind) ORDER BY id"
        return [_source(row) for row in self._database.run(sql, kind)]

    def find(self, location: str) -> SourceRecord | None:
        rows = self._database.run("SELECT * FROM sources WHERE location = ?", location)
        return _source(rows[0]) if rows else None

    def remember(self, kind: str, location: str, options: dict[str, Any] | None = None) -> SourceRecord:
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

    def forget(self, source: SourceRecord) -> None:
        """Drop the source with its copies. The store follows at the end of the run."""
        with self._database.transaction():
            removed = self.removed()
            removed.setdefault(source.location, []).append(source.id)
            self._database.set_fact(_REMOVED, removed)
            self._database.run("DELETE FROM sources WHERE id = ?", source.id)
            self.set_listings(source, dict.fromkeys(self.listings(source)))

    def removed(self) -> dict[str, list[int]]:
        """The ids that each forgotten location has had. By them a later purge finds what conversations saw of it."""
        return dict(self._database.fact(_REMOVED) or {})

    def drop_removed(self, location: str) -> None:
        self._database.set_fact(_REMOVED, {other: ids for other, ids in self.removed().items() if other != location})

    def set_state(self, source: SourceRecord, state: dict[str, Any]) -> None:
        self._database.run("UPDATE sources SET state = ? WHERE id = ?", to_json(state), source.id)

    def listings(self, source: SourceRecord) -> dict[str, str]:
        """What `FolderScan` has saved of each of its folders."""
        return self._database.facts(f"listing {source.id} ")

    def set_listings(self, source: SourceRecord, listings: Mapping[str, str | None]) -> None:
        """None drops one."""
        with self._database.transaction():
            for folder, listing in listings.items():
                if listing is None:
                    self._database.drop_fact(f"listing {source.id} {folder}")
                else:
                    self._database.set_fact(f"listing {source.id} {folder}", listing)

    def record_sync(
        self, source: SourceRecord, skipped: Iterable[Problem], failed: Iterable[Problem], *, finished: bool
    ) -> None:
        """Replace the source's list of problems, and note the time if the sync got to its end."""
        now = datetime.now(UTC).isoformat(timespec="seconds") if finished else source.synced
        with self._database.transaction():
            if self.find(source.location):
                self._database.run("UPDATE sources SET synced = ? WHERE id = ?", now, source.id)
                self._database.run("DELETE FROM problems WHERE source_id = ?", source.id)
                self._add_problems(source, skipped, failed)

    def amend_problems(
        self,
        source: SourceRecord,
        was_read: Callable[[str], bool],
        skipped: Iterable[Problem],
        failed: Iterable[Problem],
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

    def _add_problems(self, source: SourceRecord, skipped: Iterable[Problem], failed: Iterable[Problem]) -> None:
        rows = [
            (source.id, kind, well_formed(problem.source), well_formed(problem.reason))
            for kind, problems in (("skipped", skipped), ("failed", failed))
            for problem in problems
        ]
        self._database.run_many("INSERT INTO problems VALUES (?, ?, ?, ?)", rows)


def _source(row: sqlite3.Row) -> SourceRecord:
    options, state = json.loads(row["options"]), json.loads(row["state"])
    return SourceRecord(row["id"], row["kind"], row["location"], options, state, row["synced"])
