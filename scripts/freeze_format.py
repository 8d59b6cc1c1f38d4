"""Saves a small brain as this version stores it, for tests/formats to open in every later one.

Run it once for each new version of the catalog, just before the release: python scripts/freeze_format.py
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


def freeze(work: Path) -> dict[str, object]:
    (work / "notes").mkdir()
    for name, text in NOTES.items():
        (work / "notes" / name).write_text(text, encoding="utf-8")
    with Brain(work / "home", "default") as brain:
        brain.index(work / "notes", keyword_only=True)
        brain.notes.add("The dentist is on Friday.", title="Dentist")
        brain.memory.add("I prefer metric units.")
        turn = brain.conversations.send("What do tyres cost?", use_model=False)
        brain.conversations.send("delete the note about the dentist", turn.conversation, use_model=False)
        brain.pipelines.use("rank-fusion")
        for info in brain.pipelines.list():
            brain.pipelines.edit(info.name)
    with closing(sqlite3.connect(work / "home" / "catalog.sqlite3")) as catalog:
        statements = [*catalog.iterdump(), f"PRAGMA user_version = {len(MIGRATIONS)};"]
    kept = (
        file
        for file in sorted(work.rglob("*"))
        if file.suffix in (".md", ".csv", ".yaml") or file.name == "active.json"
    )
    return {
        "catalog": [statement.replace(str(work), PLACE) for statement in statements],
        "files": {file.relative_to(work).as_posix(): file.read_text(encoding="utf-8") for file in kept},
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        frozen = freeze(Path(folder).resolve())
    (FORMATS / f"version-{len(MIGRATIONS)}.json").write_text(json.dumps(frozen, indent=1) + "\n", encoding="utf-8")
