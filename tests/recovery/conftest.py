import pytest

from brain import Brain

VAN = "# Van\n\nFour tyres cost 640 euros at the garage on Mill Lane.\n"


@pytest.fixture
def lived_in(brain, notes, notices):
    """A brain with a folder, a note of its own, an upload, a fact and a conversation."""
    brain.index(notes({"van.md": VAN, "soup.md": "Simmer the leeks.", "drafts/x.md": "Quokka."}), ignore=["drafts/"])
    with brain.uploads.kept([("lease.md", b"The lease ends in March.")]) as paths:
        brain.index(*paths, ignore_tags=["secret"])
    brain.notes.add("Check-up with Dr Okafor on Tuesday.", title="Dentist")
    brain.memory.add("I prefer metric units")
    brain.conversations.send("When is the check-up?", use_model=False)
    notices.clear()
    return brain


@pytest.fixture
def is_whole(notices):
    """Checks that a home holds all that `lived_in` did, and can be worked in."""

    def check(home):
        with Brain(home, on_notice=notices.append) as brain:
            (hit,) = brain.search("Okafor", mode="keyword")
            assert hit.path == str(home / "notes" / "dentist.md")
            assert brain.search("lease", mode="keyword")[0].path.startswith(str(home))
            assert brain.memory.facts() == ["I prefer metric units"] and brain.ignored_tags() == ["secret"]
            (citation,) = brain.conversations.turns("last")[0].citations
            assert (citation.id, citation.path) == (hit.id, hit.path)
            report = brain.index()
            assert (report.added, report.chunks_embedded, report.failed) == (0, 0, [])
            assert [note.title for note in brain.documents()] == ["Dentist", "lease", "soup", "Van"]
            assert brain.notes.edit("Dentist", append="Bring the card.").status == "applied"
            brain.changes.undo(within="notes")
            assert brain.changes.undo(within="notes").path == hit.path and not brain.notes.all()

    return check


@pytest.fixture
def holding():
    """The files in a folder that hold some words. Close the brain first: reading a file drops SQLite's locks on it."""

    def find(folder, words):
        files = (file for file in folder.rglob("*") if file.is_file() and file.suffix != ".lock")
        return [file for file in files if words.encode() in file.read_bytes()]

    return find
