"""A source: the `Keep` folder of a Google Takeout, which has a JSON file for each note."""

import json
from datetime import UTC, datetime
from pathlib import Path

from brain import Problem
from brain.sources import Source, SyncRun


class KeepSource(Source):
    def detect(self, location: str) -> bool:
        return Path(location).name == "Keep" and any(Path(location).glob("*.json"))

    def label(self, location: str) -> str:
        return "Google Keep"

    def sync(self, run: SyncRun) -> None:
        kept = []
        for file in sorted(Path(run.location).iterdir()):
            if file.suffix != ".json":
                continue
            try:
                note = json.loads(file.read_bytes())
                if note.get("isTrashed"):
                    continue
                items = [f"- [{'x' if one['isChecked'] else ' '}] {one['text']}" for one in note.get("listContent", [])]
                meta = {
                    "title": note.get("title") or file.stem,
                    "tags": [label["name"] for label in note.get("labels", [])],
                    "modified": datetime.fromtimestamp(note["userEditedTimestampUsec"] / 1e6, UTC),
                    "file_path": str(file),
                }
            except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
                run.failed.append(Problem(str(file), f"not a Keep note ({error}); export it again"))
            else:
                run.save(file.name, "\n".join([note.get("textContent", ""), *items]).strip() or meta["title"], meta)
            # A note that failed is kept too, so that its earlier copy stays.
            kept.append(file.name)
        run.keep_only(kept)
