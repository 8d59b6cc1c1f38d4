"""Judged queries: over a corpus in BEIR's layout, or over a folder of notes."""

import gzip
import hashlib
import json
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from brain.errors import NotFoundError, UnreadableError
from brain_components.text.decoding import decode, well_formed

_LAYOUT = "A set is a folder with corpus.jsonl, queries.jsonl and qrels/test.tsv."


@dataclass(frozen=True)
class Query:
    id: str
    text: str
    #: The grade of each judged document, by its id in the corpus. Above 0 is relevant.
    grades: dict[str, int]
    #: Passages that a good answer rests on.
    evidence: tuple[str, ...] = ()
    answer: str | None = None
    #: What the person asked before, if this is a follow-up.
    history: tuple[str, ...] = ()


class JudgedSet:
    """`corpus.jsonl`, `queries.jsonl` and `qrels/SPLIT.tsv` in a folder. Each may be gzipped."""

    def __init__(self, folder: Path, split: str = "test", queries_from: Path | None = None) -> None:
        """`queries_from` is another set with the same ids, such as a translation, whose queries are asked instead."""
        self.folder = folder.expanduser().resolve()
        self.name = self.folder.name
        if not self.folder.is_dir():
            raise NotFoundError(f"{self.folder} is not a folder. {_LAYOUT}")
        self._corpus = self._file("corpus.jsonl")
        grades = _grades(self._file(f"qrels/{split}.tsv"))
        asking = JudgedSet(queries_from, split) if queries_from else self
        records = (record for record in _records(asking._file("queries.jsonl")) if record["_id"] in grades)
        #: The queries that have judgements, in the file's order.
        self.queries = [
            Query(r["_id"], r["text"], grades[r["_id"]], _evidence(r), _answer(r), _history(r)) for r in records
        ]
        if not self.queries:
            raise UnreadableError(f"No query in {self.folder} is judged. Use the same ids in queries and qrels.")

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the corpus."""
        with self._corpus.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:12]

    def write_notes(self, folder: Path) -> list[str]:
        """Save the corpus as Markdown, unless that is done. Returns the ids; a file is named by its place among them.

        An id often describes its document, so as a file name it would help the search.
        """
        listing = folder / ".ids.json"
        if not listing.is_file():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            ids = []
            for number, record in enumerate(_records(self._corpus)):
                (folder / f"n{number}.md").write_bytes(well_formed(_markdown(record)).encode())
                ids.append(record["_id"])
            draft = listing.with_suffix(".new")
            draft.write_text(json.dumps(ids), encoding="utf-8")
            draft.replace(listing)
        return list(json.loads(listing.read_bytes()))

    @staticmethod
    def place_of(path: str) -> int:
        """The place among the ids of a file that `write_notes` made."""
        return int(Path(path).stem[1:])

    def _file(self, name: str) -> Path:
        for file in (self.folder / name, self.folder / f"{name}.gz"):
            if file.is_file():
                return file
        raise NotFoundError(f"{self.folder} has no {name}. {_LAYOUT}")


class JudgedNotes:
    """A file with a JSON object on each line: a `query`, and the paths in the folder `notes` that are `relevant`."""

    def __init__(self, file: Path, notes: Path) -> None:
        self.notes = notes.expanduser().resolve()
        self.name = self.notes.name
        self.fingerprint = hashlib.sha256(os.fsencode(self.notes)).hexdigest()[:12]
        if not self.notes.is_dir():
            raise NotFoundError(f"{self.notes} is not a folder. Name the folder of the notes that are asked about.")
        self.queries = [self._query(line, f"{file}, line {number}") for number, line in _lines(file)]
        if not self.queries:
            raise UnreadableError(f"{file} is empty. Write a query on each line.")

    def _query(self, line: str, place: str) -> Query:
        try:
            record = json.loads(line)
            text, relevant = record["query"].strip(), record["relevant"]
            paths = [path.replace("\\", "/") for path in ([relevant] if isinstance(relevant, str) else relevant)]
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            text, paths = "", []
        if not text or not paths:
            raise UnreadableError(f"{place}: expected a JSON object with a 'query' and a list of 'relevant' paths.")
        for path in paths:
            if not (self.notes / path).is_file():
                raise NotFoundError(f"{place}: {self.notes} has no {path}. Correct the path, or name another folder.")
        return Query(text, text, {PurePosixPath(path).as_posix(): 1 for path in paths})


def _history(record: dict[str, Any]) -> tuple[str, ...]:
    turns = [turn for turn in record.get("history") or () if isinstance(turn, dict)]
    return tuple(text for turn in turns if turn.get("role") == "user" and (text := str(turn.get("text") or "").strip()))


def _markdown(record: dict[str, Any]) -> str:
    title, text = " ".join(str(record.get("title") or "").split()), record["text"]
    return text if not title or re.match(r"\s*# |---\n", text) else f"# {title}\n\n{text}"


def _evidence(record: dict[str, Any]) -> tuple[str, ...]:
    given = record.get("evidence") or ()
    return tuple(text for text in ([given] if isinstance(given, str) else given) if isinstance(text, str))


def _answer(record: dict[str, Any]) -> str | None:
    return str(record["answer"]) if record.get("answer") else None


def _lines(file: Path) -> Iterator[tuple[int, str]]:
    try:
        text = decode(gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes())
    except (OSError, EOFError, zlib.error, UnreadableError) as error:
        raise UnreadableError(f"{file} cannot be read: {error}. Fetch the set again.") from error
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


def _records(file: Path) -> Iterator[dict[str, Any]]:
    for number, line in _lines(file):
        try:
            record = json.loads(line)
            yield {**record, "_id": str(record["_id"]), "text": record["text"] + ""}
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise UnreadableError(f"{file}, line {number}: expected a JSON object with '_id' and 'text'.") from error


def _grades(file: Path) -> dict[str, dict[str, int]]:
    grades: dict[str, dict[str, int]] = {}
    for place, (number, line) in enumerate(_lines(file)):
        try:
            query, document, grade = (cell.strip().strip('"') for cell in line.strip().split("\t"))
            value = int(float(grade if query and document else ""))
        except (ValueError, OverflowError) as error:
            if place == 0:
                continue
            raise UnreadableError(
                f"{file}, line {number}: expected a query id, a document id and a grade, with tabs between."
            ) from error
        grades.setdefault(query, {})[document] = value
    return grades
