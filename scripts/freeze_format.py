"""Saves what this version stores and offers, for tests/formats to check every later version against.

Run it just before a release: python scripts/freeze_format.py

It writes three files, named for the catalog's version: a small brain, the same brain with every graph edited, and the
public names. A file that exists is never overwritten.
"""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from brain import Brain
from brain.catalog.migrations import MIGRATIONS

FORMATS = Path(__file__).resolve().parent.parent / "tests" / "formats"
#: Stands for the folder that holds both `notes` and `home`.
PLACE = "/FROZEN"
NOTES = {
    "van.md": "---\ntags: [van]\nstatus: active\n---\n# Van\n\nFour tyres cost 640 euros.\n",
    "prices.csv": "item,euros\nladder,85\n",
}
MORE_NOTES = {
    "tasks/paint.md": "---\nstatus: Done\n---\n# Paint the shed\n\nGreen. DRAFT Two coats of paint.\n",
    "tasks/roof.md": "---\nstatus: Open\n---\n# Fix the shed roof\n\nFelt costs 30 euros. Nails cost 4 euros.\n",
    "tasks/door.md": "---\nstatus: Open\n---\n# Oil the shed door\n\nThe hinge squeaks.\n",
    "journal/2024-03-16.md": "Walked to the lighthouse.\n",
    "kayak.rst": "The kayak weighs 23 kilos.\n",
}
_CLEANER = """
  cleaner:
    type: haystack.components.preprocessors.document_cleaner.DocumentCleaner
    init_parameters:
      {keep_id: true, remove_substrings: ["DRAFT "], remove_extra_whitespaces: false, remove_empty_lines: false}

connections:
  - {sender: cleaner.documents, receiver: splitter.documents}
"""
_CONVERTER = """
  rst_reader:
    type: haystack.components.converters.txt.TextFileToDocument

connections:
  - {sender: finder.rst, receiver: rst_reader.sources}
"""
#: What a user might change in each graph, as the old text and the new.
EDITS = {
    "ask": [("max_quotes: 3", "max_quotes: 1"), ("gate", "bouncer"), ("relevance_bouncer", "relevance_gate")],
    "search": [("&k 10", "&k 2"), ("  passages:", "  best:"), ("passages.documents", "best.documents")],
    "chat": [("fetch_notion_page, ", ""), ("You help a person", "You are Marvin. You help a person")],
    "index": [("\nconnections:\n", _CLEANER)],
    "ingest_files": [("\nconnections:\n", _CONVERTER), ("        pdf:", "        rst: [.rst]\n        pdf:")],
    "ingest_export": [("max_nesting: 3", "max_nesting: 2")],
    "ingest_notion": [("max_retries: 5", "max_retries: 2")],
}
QUERIES = ("shed", "kayak", "coats of paint", "what happened on 16 March 2024")
QUESTIONS = ("What do felt and nails cost?", "How many tasks are open?", "What did I do on 16 March 2024?")


def observe(brain: Brain) -> dict[str, object]:
    """What the edited graphs do, for a later version to do again."""
    messages = (*QUESTIONS, "note that the gutter leaks", "undo")
    conversation, replies = None, []
    for message in messages:
        turn = brain.conversations.send(message, conversation, use_model=False)
        conversation = turn.conversation
        replies.append(turn.answer)
    return {
        "search": {query: [[hit.title, hit.text] for hit in brain.search(query)] for query in QUERIES},
        "ask": {question: brain.ask(question, use_model=False).answer for question in QUESTIONS},
        "chat": replies,
    }


def freeze(work: Path, *, edited: bool) -> dict[str, object]:
    for name, text in (NOTES | MORE_NOTES if edited else NOTES).items():
        (work / "notes" / name).parent.mkdir(parents=True, exist_ok=True)
        (work / "notes" / name).write_text(text, encoding="utf-8")
    with Brain(work / "home", "default") as brain:
        for info in brain.pipelines.list():
            file = brain.pipelines.edit(info.name)
            for old, new in EDITS.get(info.name, ()) if edited else ():
                assert old in file.read_text(encoding="utf-8"), f"{file.name} no longer has {old!r}"
                file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
        brain.index(work / "notes", keyword_only=not edited)
        brain.notes.add("The dentist is on Friday.", title="Dentist")
        brain.memory.add("I prefer metric units.")
        brain.pipelines.use("rank-fusion")
        observed = {"observed": observe(brain)} if edited else {}
        turn = brain.conversations.send("What do tyres cost?", use_model=False)
        brain.conversations.send("delete the note about the dentist", turn.conversation, use_model=False)
    with closing(sqlite3.connect(work / "home" / "catalog.sqlite3")) as catalog:
        statements = [*catalog.iterdump(), f"PRAGMA user_version = {len(MIGRATIONS)};"]
    kept = (
        file
        for file in sorted(work.rglob("*"))
        if file.suffix in (".md", ".csv", ".rst", ".yaml") or file.name == "active.json"
    )
    return observed | {
        "catalog": [statement.replace(str(work), PLACE) for statement in statements],
        "files": {file.relative_to(work).as_posix(): file.read_text(encoding="utf-8") for file in kept},
    }


def _save(name: str, data: object) -> None:
    if not (file := FORMATS / f"{name}-{len(MIGRATIONS)}.json").exists():
        file.write_text(json.dumps(data, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    from public_names import public_names

    for kind in ("version", "edited"):
        with tempfile.TemporaryDirectory() as folder:
            _save(kind, freeze(Path(folder).resolve(), edited=kind == "edited"))
    _save("names", public_names())
