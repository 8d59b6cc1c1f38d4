import json
import random
import threading
import zipfile
from pathlib import Path

import pytest
from filelock import FileLock

from brain import Brain
from brain.catalog.migrations import MIGRATIONS
from brain.errors import BackupError, ConflictError, UsageError
from tests.formats.test_frozen import thaw


def rewritten(file, change):
    with zipfile.ZipFile(file) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(files["brain-backup.json"])
    change(files, manifest)
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in (files | {"brain-backup.json": json.dumps(manifest)}).items():
            archive.writestr(name, data)


def test_a_backup_holds_no_token_and_restores_whole(lived_in, home, tmp_path, cli, is_whole):
    (home / ".env").write_text("NOTION_TOKEN=ntn_abc\nPG_CONN_STR=postgres://a:ntn_abc@db\nJUDGE_MODEL=small:1b\n")
    (home / "serve.token").write_text("ntn_abc")
    lived_in.pipelines.use("rank-fusion")
    assert cli("backup", tmp_path / "b.zip", "--json").json["files"] > 5
    with zipfile.ZipFile(tmp_path / "b.zip") as archive:
        assert not any(b"ntn_abc" in archive.read(name) for name in archive.namelist())
    assert "Restored" in cli("restore", tmp_path / "b.zip", env={"BRAIN_HOME": str(tmp_path / "new")}).out
    is_whole(tmp_path / "new")
    with Brain(tmp_path / "new") as new:
        assert (new.pipelines.active_swaps(), new.settings.get("JUDGE_MODEL")) == (["rank-fusion"], "small:1b")


def test_a_brain_is_replaced_only_when_asked_and_is_kept(lived_in, home, tmp_path, is_whole):
    lived_in.backup(tmp_path / "b.zip")
    lived_in.notes.add("Written after the backup.", title="Later")
    (home / ".env").write_text("NOTION_TOKEN=ntn_abc\n")
    with pytest.raises(ConflictError, match="--force"):
        lived_in.restore(tmp_path / "b.zip")
    with FileLock(home / "serve.lock"), pytest.raises(ConflictError, match="brain serve"):
        lived_in.restore(tmp_path / "b.zip", force=True)
    assert len(lived_in.notes.all()) == 2
    with Brain(lived_in.restore(tmp_path / "b.zip", force=True).replaced) as before:
        assert before.search("backup", mode="keyword")[0].title == "Later"
    is_whole(home)
    assert lived_in.settings.get("NOTION_TOKEN") == "ntn_abc"


def add(name):
    def change(files, manifest):
        files[name], manifest["files"][name] = files["notes/a.md"], manifest["files"]["notes/a.md"]

    return change


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda files, manifest: manifest.update(format=2), "newer version"),
        (lambda files, manifest: manifest.update(catalog_version=99), "newer version"),
        (lambda files, manifest: files.pop("notes/a.md"), "damaged"),
        (lambda files, manifest: files.update({"notes/a.md": files["notes/a.md"].upper()}), "another content"),
        (lambda files, manifest: manifest["files"]["notes/a.md"].update(size=10**15), "Free some space"),
        *[(add(name), "not a file of a brain") for name in ("../x", "notes/../../x", "/x", "serve.token", "index/x")],
    ],
)
def test_a_bad_backup_changes_nothing(brain, home, tmp_path, change, message):
    (home / "notes").mkdir()
    (home / "notes" / "a.md").write_text("Four tyres.")
    brain.backup(tmp_path / "b.zip")
    rewritten(tmp_path / "b.zip", change)
    with pytest.raises(BackupError, match=message):
        brain.restore(tmp_path / "b.zip", force=True)
    assert len(brain.notes.all()) == 1 and not [*home.glob(".rest*"), *home.glob("backups"), *tmp_path.glob("x")]


def test_damage_anywhere_is_refused_or_does_no_harm(brain, tmp_path):
    brain.memory.add("I prefer metric units")
    data, chance, refused = Path(brain.backup(tmp_path / "b.zip").file).read_bytes(), random.Random(0), 0
    for number in range(60):
        place = chance.randrange(len(data))
        bad = data[:place] + (bytes([data[place] ^ 0x55]) + data[place + 1 :]) * (number % 4 > 0)
        (tmp_path / "bad.zip").write_bytes(bad)
        with Brain(tmp_path / str(number)) as new:
            try:
                new.restore(tmp_path / "bad.zip")
                assert new.memory.facts() == ["I prefer metric units"]
            except BackupError:
                refused += 1
    assert refused > 45


def test_a_backup_overwrites_nothing_else(brain, home, tmp_path):
    (tmp_path / "thesis.zip").write_text("Years of work.")
    with pytest.raises(ConflictError, match="not a backup"):
        brain.backup(tmp_path / "thesis.zip")
    brain.notes.add("Four tyres.")
    for _ in range(2):
        brain.backup(tmp_path / "b.zip")
    brain.close()
    brain.settings.catalog_file.unlink()
    with pytest.raises(ConflictError, match="lost its catalog"):
        brain.backup(tmp_path / "b.zip")
    with pytest.raises(UsageError, match="folder"):
        brain.backup(tmp_path)
    with pytest.raises(UsageError, match="inside the brain"):
        brain.backup(home / "notes" / "b.zip")


def test_a_backup_among_writers_is_consistent(brain, tmp_path):
    def write():
        with brain.twin() as other:
            for number in range(60):
                other.memory.add(f"Fact {number}")

    brain.memory.add("The first")
    writer = threading.Thread(target=write)
    writer.start()
    files = [brain.backup(tmp_path / f"{number}.zip").file for number in range(4)]
    writer.join()
    for file in files:
        with Brain(f"{file}-home") as new:
            new.restore(file)
            assert len(new.memory.facts()) == len(new.changes.history(100))


@pytest.mark.parametrize("version", [1, 2])
def test_a_released_brain_survives_a_move_a_backup_and_a_restore(tmp_path, version):
    thaw(f"version-{version}.json", tmp_path)
    with Brain((tmp_path / "home").rename(tmp_path / "moved")) as moved:
        backups = [moved.backup(tmp_path / "b.zip").file, *moved.home.glob("backups/before-migration-*.zip")]
    assert len(backups) == (2 if version < len(MIGRATIONS) else 1)
    for number, file in enumerate(backups):
        with Brain(tmp_path / f"new-{number}") as brain:
            brain.restore(file)
            assert [note.title for note in brain.documents()] == ["Dentist", "prices", "Van"]
            assert brain.memory.facts() == ["I prefer metric units."] and brain.memory.logs(days=100_000)
            assert brain.search("dentist")[0].path == str(brain.home / "notes" / "dentist.md")
            _, deleting = brain.conversations.turns("last")
            assert brain.changes.approve(deleting.pending[0].id).status == "applied"
            assert [note.title for note in brain.documents()] == ["prices", "Van"]
