"""A note of the brain's own reaches the catalog first, and the index afterwards."""

from contextlib import closing

import pytest

from brain.catalog import Catalog
from brain.notes.publishing import publish, record


@pytest.fixture
def catalog(brain):
    brain.settings.create_home()
    opened = Catalog(brain.settings.catalog_file)
    with closing(opened.database):
        yield opened


@pytest.mark.parametrize("finish", ["publish", "index"])
def test_a_recorded_note_is_listed_at_once_and_found_later(finish, brain, catalog, notices):
    def save(text):
        file.write_text(text, encoding="utf-8") if text else file.unlink()
        record(file, brain.settings, catalog)

    def catch_up():
        if finish == "publish":
            publish(file, brain.settings, catalog, brain.pipelines, notices.append)
        else:
            brain.index()
        assert catalog.index_state.outdated_in_store() == set()

    file = brain.home / "notes" / "van.md"
    file.parent.mkdir()
    save("# Van\n\nFour tyres.")
    (note,) = brain.documents()
    catch_up()
    assert [hit.id for hit in brain.search("tyres")] == [note.id]

    save("# Van\n\nA new clutch.")
    assert "clutch" in catalog.documents.get([note.id], with_text=True)[note.id].text
    assert catalog.index_state.outdated_in_store() == {note.id}
    catch_up()
    assert "clutch" in brain.search("clutch")[0].text

    save(None)
    assert [*catalog.documents] == [] and catalog.index_state.outdated_in_store() == {note.id}
    catch_up()


def test_a_long_note_waits_for_its_embeddings_and_holds_up_no_other(brain, notices):
    def by_meaning():
        return {hit.title for hit in brain.search("pets", mode="semantic")}

    brain.notes.add("The cat sleeps.", title="Cat")
    brain.notes.add("\n\n".join(f"## Day {day}\n\n{'Walked the dog. ' * 30}" for day in range(150)), title="Dog")
    assert "by meaning once" in notices[-1] and brain.search("dog", mode="keyword")
    brain.notes.add("The parrot talks.", title="Parrot")
    assert by_meaning() == {"Cat", "Parrot"}
    brain.index()
    assert by_meaning() == {"Cat", "Dog", "Parrot"}
