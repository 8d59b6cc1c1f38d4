import difflib
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain import Brain, home_files
from brain.errors import ConflictError
from brain.notes.line_diff import unified_diff


def test_a_write_without_its_record_is_settled(brain, home, monkeypatch):
    brain.notes.add("The first.", title="First")
    write = home_files.write

    def write_and_stop(file, data):
        write(file, data)
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(home_files, "write", write_and_stop)
        brain.notes.add("The second, on quokkas.", title="Second")
    with Brain(home) as again:
        assert again.search("quokkas", mode="keyword")[0].title == "Second"
        assert again.changes.undo().path.endswith("second.md")
        assert [note.title for note in again.notes.all()] == ["First"]


def test_a_redo_keeps_an_edit_made_by_hand(brain, home):
    brain.notes.add("Tuesday.", title="Dentist")
    brain.notes.edit("Dentist", body="Friday.")
    brain.changes.undo()
    (home / "notes" / "dentist.md").write_text("Monday.")
    with pytest.raises(ConflictError, match="edited since"):
        brain.changes.redo()
    assert (home / "notes" / "dentist.md").read_text() == "Monday."


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_linked_memory_is_written_through_and_backed_up(brain, home, tmp_path):
    (tmp_path / "mine.md").write_text("- I like rowing\n")
    (home / "memory").mkdir()
    (home / "memory" / "MEMORY.md").symlink_to(tmp_path / "mine.md")
    brain.memory.add("I prefer metric units")
    assert (home / "memory" / "MEMORY.md").is_symlink() and "metric" in (tmp_path / "mine.md").read_text()
    with Brain(tmp_path / "new") as new:
        new.restore(brain.backup(tmp_path / "b.zip").file)
        assert len(new.memory.facts()) == 2


def test_storing_resumes_when_memory_is_on_again(brain, home):
    id = None
    for is_on, message in [(False, "hi"), (True, "hello"), (False, "thanks"), (True, "hey")]:
        brain.memory.switch(is_on)
        id = brain.conversations.send(message, id, use_model=False).conversation
    assert [turn.question for turn in brain.conversations.turns(id)] == ["hi", "hello", "thanks", "hey"]
    with Brain(home) as again:
        assert [turn.question for turn in again.conversations.turns(id)] == ["hello", "hey"]


@pytest.mark.parametrize("is_answered", [True, False])
def test_a_draft_is_not_kept_while_memory_is_off(brain, home, holding, is_answered):
    brain.notes.add("Eggs.", title="Shopping")
    brain.memory.switch(False)
    (draft,) = brain.conversations.send("add xylophone to my Shopping note", use_model=False).pending
    if is_answered:
        assert brain.changes.reject(draft.id).status == brain.changes.reject(draft.id).status == "rejected"
    brain.close()
    assert holding(home, "xylophone") == []


@pytest.mark.parametrize("how", ["deleted", "edited", "undone"])
def test_text_that_left_a_note_is_not_recalled_from_the_log(brain, notes, ollama, how):
    brain.index(notes({"van.md": "The van has a check-up in May."}), keyword_only=True)
    brain.notes.add("Check-up with Dr Okafor.", title="Dentist")
    assert "Okafor" in brain.conversations.send("Who does the dentist check-up?", use_model=False).answer
    {
        "deleted": lambda: brain.notes.delete("Dentist"),
        "edited": lambda: brain.notes.edit("Dentist", body="Cancelled."),
        "undone": brain.changes.undo,
    }[how]()
    brain.conversations.send("When is the check-up of the van?")
    assert ollama.chats and "Okafor" not in str(ollama.chats)


def test_a_deleted_file_is_not_recalled_from_the_log(brain, notes, ollama):
    brain.index(notes({"van.md": "The van has a check-up in May.", "dentist.md": "Check-up with Dr Okafor."}))
    assert "Okafor" in brain.conversations.send("Who does the dentist check-up?", use_model=False).answer
    (notes() / "dentist.md").unlink()
    brain.index()
    brain.conversations.send("When is the check-up of the van?")
    assert ollama.chats and "Okafor" not in str(ollama.chats)


def test_a_made_title_follows_its_text(brain):
    assert brain.notes.add("Dr. Ito rang", title=None).title == "Dr. Ito rang"
    for note in (brain.notes.add("the call is at 3"), brain.notes.add("the bus is at 3", title="Bus at 3")):
        brain.notes.edit(note.id, replace=("3", "4"))
    assert [note.title for note in brain.documents()] == ["Bus at 3", "Dr. Ito rang", "The call is at 4"]


_LINES = st.lists(st.sampled_from("abcdef"), max_size=30)


@given(_LINES, _LINES)
def test_a_diff_turns_the_old_lines_into_the_new(old, new):
    lines, made, place = list(unified_diff(old, new, "a", "b"))[2:], [], 0
    for line in lines:
        if line.startswith("@@"):
            start, _, size = line.split()[1][1:].partition(",")
            made, place = made + old[place : int(start) - (size != "0")], int(start) - (size != "0")
        else:
            assert line[0] == "+" or old[place] == line[1:]
            made, place = made + [line[1:]] * (line[0] != "-"), place + (line[0] != "+")
    assert made + old[place:] == new
    assert list(unified_diff([], new, "a", "b")) == list(difflib.unified_diff([], new, "a", "b", lineterm=""))
