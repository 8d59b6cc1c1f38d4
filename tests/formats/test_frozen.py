"""What an earlier version stored, edited graphs included, opens whole in this one."""

import json
import sqlite3
from contextlib import closing

import pytest

from brain import Brain, Filters
from brain.catalog.migrations import MIGRATIONS
from scripts.freeze_format import FORMATS, PLACE


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_frozen_brain_opens_whole(version, tmp_path):
    frozen = json.loads((FORMATS / f"version-{version}.json").read_bytes())
    for name, text in frozen["files"].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    with closing(sqlite3.connect(tmp_path / "home" / "catalog.sqlite3")) as catalog:
        catalog.executescript("\n".join(frozen["catalog"]).replace(PLACE, tmp_path.as_posix()))
    with Brain(tmp_path / "home") as brain:
        brain.pipelines.check()
        assert brain.pipelines.active_swaps() == ["rank-fusion"]
        assert [note.title for note in brain.documents()] == ["Dentist", "prices", "Van"]
        assert brain.search("tyres", filters=Filters(where="status=active"))[0].tags == ["van"]
        assert brain.memory.facts() == ["I prefer metric units."] and brain.memory.logs(days=100_000)
        asked, deleting = brain.conversations.turns(brain.conversations.resolve("last"))
        assert asked.citations[0].quote == "Four tyres cost 640 euros."
        assert not brain.index().failed
        assert brain.changes.approve(deleting.pending[0].id).status == "applied"
        assert [note.title for note in brain.documents()] == ["prices", "Van"]
