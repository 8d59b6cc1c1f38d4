import pytest

from brain import Brain
from brain.errors import CatalogError

DAMAGE = {
    "missing": lambda file: file.unlink(),
    "empty": lambda file: file.write_bytes(b""),
    "damaged": lambda file: file.write_bytes(b"not a database" * 100),
}


@pytest.mark.parametrize("what", DAMAGE)
def test_a_lost_catalog_is_reported_and_what_the_user_made_is_found(lived_in, home, notices, what):
    lived_in.close()
    DAMAGE[what](home / "catalog.sqlite3")
    assert [hit.title for hit in lived_in.search("Okafor", mode="keyword")] == ["Dentist"]
    assert f"was {what}" in notices[0] and "brain restore" in notices[0]
    assert lived_in.memory.facts() and lived_in.notes.edit("Dentist", append="Bring the card.")
    kept = [file.read_bytes() for file in home.glob("backups/damaged-*/catalog.sqlite3")]
    assert kept == {"missing": [], "empty": [b""], "damaged": [b"not a database" * 100]}[what]
    lived_in.index(keyword_only=True)
    assert [note.title for note in lived_in.documents()] == ["Dentist", "lease", "soup", "Van"]
    assert lived_in.ignored_tags() == ["secret"]


@pytest.mark.parametrize("how", ["a page", "cut short"])
def test_conversations_are_saved_from_a_catalog_that_is_partly_damaged(lived_in, home, notices, how):
    page = lived_in._catalog.database.run("SELECT rootpage FROM sqlite_schema WHERE name = 'copies'")[0][0]
    lived_in.close()
    data = bytearray((home / "catalog.sqlite3").read_bytes())
    if how == "a page":
        data[(page - 1) * 4096 : page * 4096] = b"\xff" * 4096
    (home / "catalog.sqlite3").write_bytes(data if how == "a page" else data[:-4096])
    if how == "a page":
        with pytest.raises(CatalogError, match="Run the command again"):
            lived_in.documents()
    assert [note.title for note in lived_in.notes.all()] == ["Dentist"] and "was damaged" in notices[0]
    assert lived_in.conversations.turns("last")[0].question == "When is the check-up?"
    assert not lived_in.index().failed and len(lived_in.documents()) == 4
    assert any("damaged catalog" in check.detail for check in lived_in.doctor("Home"))


def test_a_new_brain_hears_of_no_loss(brain, notices, home):
    brain.memory.switch(False)
    brain.status()
    with Brain(home, on_notice=notices.append) as again:
        again.status()
    assert notices == [] and not (home / "backups").exists()
