import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from brain import Brain
from brain.client.discovery import ServiceDiscovery
from brain.errors import UsageError


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_home_works_under_another_path(lived_in, home, tmp_path, carry, is_whole, notices):
    lived_in.close()
    carry(home, tmp_path / "elsewhere")
    is_whole(tmp_path / "elsewhere")
    assert not any("rebuilt" in notice for notice in notices)
    if carry is shutil.copytree:
        is_whole(home)


def test_a_home_that_never_recorded_its_path_moves_too(lived_in, home, tmp_path, is_whole):
    lived_in.close()
    with closing(sqlite3.connect(home / "catalog.sqlite3")) as catalog, catalog:
        catalog.execute("DELETE FROM facts WHERE key = 'home'")
    is_whole(shutil.move(home, tmp_path / "elsewhere"))


def test_sources_follow_to_another_user_name(tmp_path):
    (tmp_path / "ann" / "vault").mkdir(parents=True)
    (tmp_path / "ann" / "vault" / "van.md").write_text("Four tyres.")
    with Brain(tmp_path / "ann" / "data" / "brain") as brain:
        brain.index(tmp_path / "ann" / "vault")
    with Brain((tmp_path / "ann").rename(tmp_path / "bo") / "data" / "brain") as brain:
        assert [hit.path for hit in brain.search("tyres")] == [str(tmp_path / "bo" / "vault" / "van.md")]
        assert brain.index().chunks_embedded == 0


def test_a_home_from_windows_opens(brain, home, tmp_path):
    brain.notes.add("Check-up with Dr Okafor.", title="Dentist")
    brain.close()
    old = "C:\\Users\\ann\\brain"
    with closing(sqlite3.connect(home / "catalog.sqlite3")) as catalog, catalog:
        catalog.execute("UPDATE facts SET value = json_object('path', ?) WHERE key = 'home'", [old])
        catalog.execute("UPDATE sources SET location = ?", [f"{old}\\notes"])
        sql = "UPDATE copies SET state = json_set(state, '$.path', :file), meta = json_set(meta, '$.file_path', :file)"
        catalog.execute(sql, {"file": f"{old}\\notes\\dentist.md"})
    assert [hit.path for hit in brain.search("Okafor")] == [str(home / "notes" / "dentist.md")]


@pytest.mark.parametrize("how", ["renamed", "carried to another drive", "in a folder that is named"])
def test_a_renamed_source_is_one_source(brain, notes, tmp_path, how):
    folder = notes({"van.md": "Four tyres.", "a/soup.md": "Leeks.", "t.csv": "a,b\n1,2\n", "drafts/x.md": "Quokka."})
    brain.index(folder, ignore=["drafts/"])
    new = named = tmp_path / "vault"
    if how == "renamed":
        folder.rename(new)
    else:
        new = named / "notes" if "folder" in how else named
        shutil.copytree(folder, new, copy_function=shutil.copyfile)
        shutil.rmtree(folder)
    report = brain.index(named)
    assert (report.added, report.removed, report.chunks_embedded) == (0, 0, 0)
    assert [hit.path for hit in brain.search("tyres", mode="keyword")] == [str(new / "van.md")]
    assert not brain.search("quokka", mode="keyword") and not brain.index().failed


def test_a_source_that_is_renamed_inside_another_is_not_read_twice(brain, notes):
    folder = notes({"work/van.md": "Four tyres."})
    brain.index(folder, folder / "work", keyword_only=True)
    (folder / "work").rename(folder / "job")
    assert not brain.index(keyword_only=True).failed and len(brain.search("tyres")) == 1


def test_another_folder_is_not_taken_for_one_that_is_away(brain, notes, tmp_path):
    brain.index(notes({"index.md": "Four tyres."}), keyword_only=True)
    notes().rename(tmp_path / "unplugged")
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "index.md").write_text("Five leeks.")
    brain.index(tmp_path / "other", keyword_only=True)
    assert len(brain.sources()) == len(brain.documents()) == 2


def test_a_copy_that_lacks_a_file_does_not_replace_a_drive_that_is_away(brain, notes, tmp_path):
    shutil.copytree(notes({"a.md": "Tyres.", "b.md": "Leeks."}), tmp_path / "usb" / "vault")
    (tmp_path / "usb" / "vault" / "c.md").write_text("Kumquats.")
    brain.index(tmp_path / "usb" / "vault", keyword_only=True)
    (tmp_path / "usb").rename(tmp_path / "away")
    assert brain.index(notes(), keyword_only=True).removed == 0 and len(brain.sources()) == 2


def test_a_folder_is_followed_although_its_files_were_edited(brain, notes, tmp_path):
    brain.index(notes({"a.md": "Tyres.", "x.md": "Quokka."}), ignore=["x.md"], keyword_only=True)
    (tmp_path / "deeper").mkdir()
    brain.index(notes({"a.md": "Five tyres."}).rename(tmp_path / "deeper" / "vault"), keyword_only=True)
    assert [brain.show(note.id).text for note in brain.documents()] == ["Five tyres."]


def test_a_copy_does_not_use_the_service_of_the_original(brain, home, tmp_path):
    ServiceDiscovery(home).token()
    ServiceDiscovery(home).announce(1234)
    assert ServiceDiscovery(home).find() and not ServiceDiscovery(shutil.copytree(home, tmp_path / "copy")).find()


@pytest.mark.skipif(os.name != "posix", reason="needs modes")
def test_a_home_that_others_could_read_becomes_private(brain, home):
    home.chmod(0o755)
    brain.status()
    assert (home.stat().st_mode & 0o77, brain.settings.catalog_file.stat().st_mode & 0o77) == (0, 0)


def test_the_home_and_other_profiles_are_not_sources(brain, home):
    with Brain(home, "work") as work:
        work.notes.add("The merger is in May.")
        for one, path in [(brain, home), (brain, work.home / "notes"), (brain, home / "profiles"), (work, home)]:
            with pytest.raises(UsageError, match="brain's own folder"):
                one.index(path)
        assert work.index(work.home / "notes").unchanged == 1
