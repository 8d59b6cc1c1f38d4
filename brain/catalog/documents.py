"""The documents in the catalog: each source's own copies, and the one copy of each that counts."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from brain.catalog.database import Database, among, to_json
from brain.catalog.left_out import WITHHELD, LeftOut, has_tag, tags_of
from brain.catalog.sources import SourceRecord
from brain_components.text.decoding import well_formed

_PAGE = 2000
# A part's id is its file's, "." and a hash. As "/" follows ".", a file's copies are one range of ids.
# The plus sign keeps SQLite from scanning the whole source instead.
_OF_FILE = "id >= ? AND id < ? AND +source_id = ?"


def file_id(path: Path) -> str:
    """A file's document id, which depends on its path alone."""
    return hashlib.sha256(well_formed(os.path.normcase(path)).encode()).hexdigest()[:16]


def part_id(file_id: str, key: str) -> str:
    """The id of one of the several documents in a file."""
    return f"{file_id}.{hashlib.sha256(key.encode(errors='backslashreplace')).hexdigest()[:12]}"


def file_id_of(id: str) -> str:
    return id.partition(".")[0]


@dataclass(frozen=True)
class Entry:
    """A document as the catalog holds it. `meta` is a `NoteMeta`; `text` is empty unless it was asked for."""

    id: str
    meta: dict[str, Any]
    text: str = ""
    source_id: int | None = None


class Copies:
    """One source's copies. A sync writes here and nowhere else; the index follows afterwards."""

    def __init__(self, database: Database, source: SourceRecord, precedence: int = 0) -> None:
        self._database = database
        self._left_out = LeftOut(database)
        self._source = source
        self._source_id = source.id
        self._precedence = precedence

    def states(self) -> dict[str, dict[str, Any]]:
        """The state that was saved with each copy, by id. Attachments are included and tombstones are not."""
        sql = "SELECT id, state FROM copies WHERE source_id = ? AND revision IS NOT NULL"
        return {row["id"]: json.loads(row["state"]) for row in self._database.run(sql, self._source_id)}

    def each_state(self, file_id: str | None = None) -> Iterator[tuple[str, dict[str, Any]]]:
        """The same, or just that of one file's copies, with a few in memory at a time."""
        sql = f"SELECT id, state FROM copies WHERE {_OF_FILE} AND revision IS NOT NULL ORDER BY id LIMIT {_PAGE}"
        first, end = (file_id, f"{file_id}/") if file_id else ("", "\U0010ffff")
        while rows := self._database.run(sql, first, end, self._source_id):
            yield from ((row["id"], json.loads(row["state"])) for row in rows)
            first = f"{rows[-1]['id']}\x01"

    def states_under(self, paths: Iterable[Path]) -> dict[str, dict[str, Any]]:
        """The same for the copies of these files, and of the files in these folders."""
        sql = """SELECT id, state FROM copies
            WHERE source_id = ? AND json_extract(state, '$.path') >= ? AND json_extract(state, '$.path') < ?"""
        after_separator = chr(ord(os.sep) + 1)
        ranges = [ends for p in paths for ends in ((f"{p}", f"{p}\x01"), (f"{p}{os.sep}", f"{p}{after_separator}"))]
        rows = (row for ends in ranges for row in self._database.run(sql, self._source_id, *ends))
        return {row["id"]: json.loads(row["state"]) for row in rows}

    def names_in(self, folder: str) -> set[str]:
        """The names of the files and folders directly in this one from which there are copies."""
        sql = """SELECT json_extract(state, '$.path') FROM copies
            WHERE source_id = ? AND json_extract(state, '$.path') > ? AND json_extract(state, '$.path') < ?"""
        top = folder.rstrip(os.sep)
        rows = self._database.run(sql, self._source_id, top + os.sep, top + chr(ord(os.sep) + 1))
        return {row[0][len(top) + 1 :].partition(os.sep)[0] for row in rows}

    def first_of_file(self, file_id: str) -> tuple[str, dict[str, Any]] | None:
        """The id and the state of one of a file's copies."""
        sql = f"SELECT id, state FROM copies WHERE {_OF_FILE} AND revision IS NOT NULL LIMIT 1"
        rows = self._database.run(sql, file_id, f"{file_id}/", self._source_id)
        return (rows[0][0], json.loads(rows[0][1])) if rows else None

    def get(self, id: str) -> Entry | None:
        sql = "SELECT * FROM copies WHERE id = ? AND source_id = ? AND revision IS NOT NULL"
        rows = self._database.run(sql, id, self._source_id)
        return _entry(rows[0]) if rows else None

    def attachments(self, id: str) -> list[str]:
        sql = "SELECT id FROM copies WHERE source_id = ? AND attached_to = ?"
        return [row["id"] for row in self._database.run(sql, self._source_id, id)]

    def of_file(self, file_id: str, *, with_attachments: bool = True) -> list[str]:
        """The ids of the copies that were made of one file."""
        sql = f"SELECT id FROM copies WHERE {_OF_FILE} AND (? OR attached_to IS NULL)"
        return [row["id"] for row in self._database.run(sql, file_id, f"{file_id}/", self._source_id, with_attachments)]

    def confirm(self, file_id: str, ids: Collection[str], state: dict[str, Any], problems: list[list[str]]) -> bool:
        """Add `state` to that of these parts of a file and their attachments, and keep `problems` with one of them.

        Returns whether there is one.
        """
        sql = f"SELECT id, attached_to, state FROM copies WHERE {_OF_FILE} AND revision IS NOT NULL ORDER BY id LIMIT ?"
        first, is_held = file_id, False
        while rows := self._database.run(sql, first, f"{file_id}/", self._source_id, _PAGE):
            for id, page, before in rows:
                own = {key: value for key, value in json.loads(before).items() if key != "file_problems"}
                if (page or id) in ids:
                    own |= state | ({"file_problems": problems} if problems and not (is_held or page) else {})
                    is_held |= not page
                self.set_state(id, own)
            first = f"{rows[-1]['id']}\x01"
        return is_held

    def put(self, entry: Entry, state: dict[str, Any]) -> bool:
        """Save a copy with what its source needs to tell later whether it changed.

        Saving the same text and meta again, whatever its `modified`, costs no indexing. Returns False for a document
        with an ignored tag, which is withheld instead.
        """
        if self.is_withheld(entry):
            self.withhold(entry.id)
            return False
        text = well_formed(entry.text)
        meta = well_formed(
            json.dumps({k: v for k, v in entry.meta.items() if k != "modified"}, default=str, ensure_ascii=False)
        )
        revision = hashlib.sha256(f"{meta}\n{text}".encode()).hexdigest()[:32]
        self._database.run(
            "INSERT OR REPLACE INTO copies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(entry.id, self._source_id, self._precedence, entry.meta.get("attached_to"), revision),
            *(entry.meta.get("modified"), to_json(state), meta, text),
        )
        return True

    def withhold_tagged(self) -> None:
        """Withhold the copies that have a tag which was not ignored when they were saved."""
        sql = "SELECT id, precedence FROM copies WHERE source_id = ? AND revision IS NOT NULL"
        for id, precedence in self._database.run(sql, self._source_id):
            copies = Copies(self._database, self._source, precedence)
            if (entry := copies.get(id)) and copies.is_withheld(entry):
                copies.withhold(id)

    def erase(self, ids: Iterable[str]) -> None:
        """Remove these copies, and have what conversations and the index keep of them erased too."""
        with self._database.transaction():
            for id in list(ids):
                for entry in filter(None, map(self.get, (id, *self.attachments(id)))):
                    self._left_out.erase_later(entry.id, entry.text)
                self.remove([id])

    def withhold(self, id: str) -> None:
        """Erase a document with an ignored tag, and the older copies behind it. A tombstone keeps those out."""
        sql = "SELECT * FROM copies WHERE id = ? AND (precedence, source_id) <= (?, ?)"
        with self._database.transaction():
            for row in self._database.run(sql, id, self._precedence, self._source_id):
                Copies(self._database, replace(self._source, id=row["source_id"])).erase([id])
            sql = "INSERT OR REPLACE INTO copies (id, source_id, precedence, state) VALUES (?, ?, ?, ?)"
            self._database.run(sql, id, self._source_id, self._precedence, WITHHELD)

    def is_withheld(self, entry: Entry) -> bool:
        if not (tags := self._left_out.tags()):
            return False
        page, rank = entry.meta.get("attached_to"), (self._precedence, self._source_id)
        sql = f"""SELECT 1 FROM copies WHERE id = ? AND revision IS NULL AND state = ?
            AND (precedence, source_id) {">=" if page else ">"} (?, ?)"""
        is_tagged = any(has_tag(tags_of(entry.meta, entry.text), tag) for tag in tags)
        return is_tagged or bool(self._database.run(sql, page or entry.id, WITHHELD, *rank))

    def set_state(self, id: str, state: dict[str, Any]) -> None:
        sql = "UPDATE copies SET state = ? WHERE id = ? AND source_id = ?"
        self._database.run(sql, to_json(state), id, self._source_id)

    def remove(self, ids: Iterable[str]) -> None:
        """Drop these copies and their attachments. Another source's copy of the same document then counts."""
        if not (rows := [(self._source_id, id) for id in ids]):
            return
        with self._database.transaction():
            self._database.run_many("DELETE FROM copies WHERE source_id = ? AND id = ?", rows)
            self._database.run_many("DELETE FROM copies WHERE source_id = ? AND attached_to = ?", rows)

    def remove_files(self, file_ids: Iterable[str]) -> None:
        self.remove([id for file_id in file_ids for id in self.of_file(file_id)])

    def bury(self, ids: Iterable[str]) -> None:
        """Leave tombstones, so that these documents stay deleted although an export holds them."""
        ids = list(ids)
        with self._database.transaction():
            self.remove(ids)
            sql = "INSERT INTO copies (id, source_id, precedence) VALUES (?, ?, ?)"
            self._database.run_many(sql, [(id, self._source_id, self._precedence) for id in set(ids)])

    def hand_over(self, ids: Iterable[str], to: SourceRecord) -> None:
        sql = "UPDATE OR REPLACE copies SET source_id = ? WHERE id = ? AND source_id = ?"
        self._database.run_many(sql, [(to.id, id, self._source_id) for id in ids])


class Documents:
    """What the user sees: each document once, however many sources hold it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def __iter__(self) -> Iterator[Entry]:
        last = ""
        sql = "SELECT id, source_id, modified, meta FROM documents WHERE id > ? ORDER BY id LIMIT ?"
        while rows := self._database.run(sql, last, _PAGE):
            yield from map(_entry, rows)
            last = rows[-1]["id"]

    def get(self, ids: Iterable[str], *, with_text: bool = False) -> dict[str, Entry]:
        columns = "id, source_id, modified, meta" + (", text" if with_text else "")
        sql = f"SELECT {columns} FROM documents WHERE id IN (SELECT value FROM json_each(?))"
        return {row["id"]: _entry(row) for row in self._database.run(sql, to_json(list(ids)))}

    def dates(self) -> list[sqlite3.Row]:
        """Each document's id, `modified`, `date`, `created`, and its properties as JSON text."""
        sql = """SELECT id, modified, json_extract(meta, '$.date'), json_extract(meta, '$.created'),
            json_extract(meta, '$.properties') FROM documents"""
        return self._database.run(sql)

    def texts(self) -> Iterator[tuple[str, list[str], str]]:
        """Each document's id, its title and file name, and its text. Only a few are in memory at a time."""
        sql = """SELECT id, json_extract(meta, '$.title', '$.name'), text FROM documents
            WHERE id > ? ORDER BY id LIMIT 200"""
        last = ""
        while rows := self._database.run(sql, last):
            yield from ((id, [*filter(None, json.loads(names))], text) for id, names, text in rows)
            last = rows[-1]["id"]

    def holding(self, marks: Sequence[str], ids: Iterable[str] | None = None) -> Iterator[Entry]:
        """With their texts, the documents in which one of these strings stands, a few at a time."""
        tests = " OR ".join("instr(text, ?)" for _ in marks)
        sql, *parameters = among(f"SELECT id FROM documents WHERE ({tests}) AND {{among}} ORDER BY id", ids)
        return self.whole([row[0] for row in self._database.run(sql, *marks, *parameters)])

    def whole(self, ids: Sequence[str]) -> Iterator[Entry]:
        """These documents with their texts, in this order, a few at a time."""
        for start in range(0, len(ids), 200):
            found = self.get(ids[start : start + 200], with_text=True)
            yield from (found[id] for id in ids[start : start + 200] if id in found)

    def names(self) -> list[tuple[str, str]]:
        """Each document's id with its title, and again with its file's name and each alias."""
        rows = self._database.run("SELECT id, json_extract(meta, '$.title', '$.name', '$.aliases') FROM documents")
        named = ((id, *json.loads(names)) for id, names in rows)
        return [
            (id, one)
            for id, title, name, aliases in named
            for one in dict.fromkeys([title, name, *(aliases or ())])
            if one
        ]

    def version(self) -> str:
        """Changes whenever a document does."""
        rows = self._database.run("SELECT id || revision || coalesce(modified, '') FROM documents ORDER BY id")
        return hashlib.sha256("".join(row[0] for row in rows).encode()).hexdigest()

    def sample(self, count: int) -> list[str]:
        """The beginnings of some documents. Ids are hashes, so the first few are a fair sample."""
        rows = self._database.run("SELECT substr(text, 1, 2000) FROM documents ORDER BY id LIMIT ?", count)
        return [row[0] for row in rows]

    def guessed_encodings(self) -> list[sqlite3.Row]:
        """The id, path and encoding of each document whose encoding is a guess of low confidence."""
        sql = """SELECT id, json_extract(meta, '$.file_path'), json_extract(meta, '$.guessed_encoding') AS encoding
            FROM documents WHERE instr(meta, 'guessed_encoding') AND encoding IS NOT NULL ORDER BY 2"""
        return self._database.run(sql)

    def revisions(self, ids: Iterable[str] | None = None) -> dict[str, tuple[str, int]]:
        """The revision and the source of each document, or of each of these, by id."""
        rows = self._database.run(*among("SELECT id, revision, source_id FROM documents WHERE {among}", ids))
        return {row[0]: (row[1], row[2]) for row in rows}

    def states(self, ids: Iterable[str]) -> list[tuple[str, int, dict[str, Any], bool]]:
        """The id, source and state of each of these, and whether its file failed in the last sync."""
        sql = """SELECT id, source_id, state, EXISTS (
                SELECT 1 FROM problems WHERE kind = 'failed' AND item = json_extract(documents.state, '$.path')
            ) FROM documents WHERE {among}"""
        return [(row[0], row[1], json.loads(row[2]), bool(row[3])) for row in self._database.run(*among(sql, ids))]

    def states_with(self, key: str, source: SourceRecord | None = None) -> Iterator[tuple[str, int, dict[str, Any]]]:
        """The id, source and state of each copy whose state has this key, a few at a time."""
        sql = f"""SELECT rowid, id, source_id, state FROM copies
            WHERE rowid > ? AND instr(state, ?) AND +source_id = coalesce(?, source_id) ORDER BY rowid LIMIT {_PAGE}"""
        last = 0
        while rows := self._database.run(sql, last, f'"{key}"', source and source.id):
            yield from ((row[1], row[2], state) for row in rows if key in (state := json.loads(row[3])))
            last = rows[-1][0]

    def count_by_source(self) -> dict[int, int]:
        return {row[0]: row[1] for row in self._database.run("SELECT source_id, count(*) FROM documents GROUP BY 1")}


def _entry(row: sqlite3.Row) -> Entry:
    meta = {**json.loads(row["meta"]), "modified": row["modified"]}
    return Entry(row["id"], meta, dict(row).get("text", ""), row["source_id"])
