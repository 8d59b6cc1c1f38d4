import base64
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st

from brain.errors import AmbiguousError, ConflictError, NotFoundError, ReadOnlyError, UsageError
from brain.notes.note_text import Edit, body_of, clean, edited, new_note
from brain_components.text.front_matter import read_front_matter


def test_no_title_overwrites_or_escapes(stocked):
    titles = ["Plan", "plan", "Plan", "../../up", "a/b\\c", "CON", "..", "予算" * 100, "x: [y] # z", "12:30"]
    added = [stocked.notes.add(f"Body {n}", title=title) for n, title in enumerate(titles)]
    assert [note.title for note in added] == titles
    assert {Path(note.path).parent for note in added} == {stocked.notes.folder}
    assert len({file.name.casefold() for file in stocked.notes.folder.iterdir()} - {"con.md"}) == len(titles)
    with pytest.raises(AmbiguousError):
        stocked.notes.delete("Plan")


def test_a_first_note_is_found_by_meaning_and_the_next_index_run_agrees(brain):
    note = brain.notes.add("The dentist is on Friday.", tags="health")
    brain.notes.add("Buy paint for the shed.")
    assert brain.search("tooth appointment", mode="semantic")[0].id == note.id
    report = brain.index()
    assert (report.unchanged, report.added, report.updated, report.chunks_embedded) == (2, 0, 0, 0)


def test_a_note_does_not_wait_for_an_index_run(stocked, home):
    with FileLock(home / "index.lock"):
        note = stocked.notes.add("The gate code is 7741.")
        assert [hit.id for hit in stocked.search("gate code", mode="keyword")] == [note.id]


def test_every_change_is_undone_in_turn_byte_for_byte(stocked, dentist):
    file = Path(dentist.path)
    file.write_bytes("---\r\ntitle: Dentist\r\nmood: calm # mine\r\n---\r\nCafé on Tuesday.\r\n".encode("cp1252"))
    by_hand = file.read_bytes()
    stocked.notes.edit("Dentist", replace=("Tuesday", "Friday"), tags=["health"])
    assert "mood: calm # mine\r\n" in file.read_bytes().decode()
    assert [hit.tags for hit in stocked.search("Friday", mode="keyword")] == [["health"]]
    stocked.notes.delete("last")
    stocked.changes.undo()
    stocked.changes.undo()
    assert file.read_bytes() == by_hand
    with pytest.raises(ConflictError, match="edited since"):
        stocked.changes.undo()
    forced = stocked.changes.undo(force=True)
    assert not file.exists()
    with pytest.raises(NotFoundError, match="nothing to undo"):
        stocked.changes.undo()
    stocked.changes.undo(forced.id)
    assert file.read_bytes() == by_hand


def test_an_editors_text_is_kept_when_the_file_changed_under_it(stocked, dentist):
    def editor(text):
        Path(dentist.path).write_text("Changed meanwhile.", "utf-8")
        return f"{text}My long addition.\n"

    with pytest.raises(ConflictError, match="is saved as"):
        stocked.notes.rewrite(dentist.id, editor)
    assert stocked.search("addition", mode="keyword")[0].title == "Dentist (your edit)"


def test_bad_input_is_refused(stocked, dentist, notes):
    for body in (" ", "x" * 1_000_001):
        with pytest.raises(UsageError):
            stocked.notes.add(body)
    with pytest.raises(UsageError, match="0 times"):
        stocked.notes.edit(dentist.id, replace=("Monday", "Friday"))
    with pytest.raises(ReadOnlyError):
        stocked.notes.edit(str(notes() / "van.md"), append="x")
    assert len(stocked.changes.history()) == 1


def test_the_note_commands(stocked, cli):
    stocked.close()
    added = cli("note", "add", "--title", "Gate", "--tag", "home", "--json", "-", input="Code \x1b[2J 7741").json
    assert (added["title"], added["tags"]) == ("Gate", ["home"])
    assert "\x1b" not in cli("note", "delete", added["id"], code=1).out
    assert Path(added["path"]).exists()
    cli("note", "delete", "Gate", input="y\n")
    assert not Path(added["path"]).exists()
    cli("note", "undo")
    assert "7741" in Path(added["path"]).read_text("utf-8")


def test_a_picture_in_chat_becomes_a_draft_to_correct(stocked, send, ollama, tmp_path):
    picture = tmp_path / "my page.png"
    picture.write_bytes(b"\x89PNG\r\n\x1a\n pixels")
    ollama.models.append({"name": "eyes:latest", "size": 1, "capabilities": ["completion", "vision"]})
    ollama.pieces = ["<think>hm</think>Buy 3 lemins"]
    (draft,) = send(f"save this '{picture}' please").pending
    assert ollama.chats[0]["model"] == "eyes:latest"
    assert base64.b64decode(ollama.chats[0]["messages"][0]["images"][0]) == picture.read_bytes()
    assert stocked.notes.all() == []
    stocked.changes.approve(draft.id, text=draft.text.replace("lemins", "lemons"))
    assert stocked.search("lemons", mode="keyword")[0].text == "Buy 3 lemons"


def test_without_a_vision_model_ocr_reads_the_picture(brain, tmp_path, notices):
    pytest.importorskip("rapidocr")
    from PIL import Image, ImageDraw, ImageFont

    page = Image.new("RGB", (700, 160), "white")
    ImageDraw.Draw(page).text((30, 50), "Call the plumber on Monday", "black", ImageFont.load_default(40))
    page.save(tmp_path / "page.png")
    draft = brain.notes.transcribe(tmp_path / "page.png")
    assert ("plumber" in draft.text, draft.model) == (True, None)
    assert "OCR" in notices[0]


_TEXT = st.text(st.sampled_from("ab-:#[]'\"\n\r é\x00\u2028"), min_size=1, max_size=20)


@given(_TEXT, _TEXT, _TEXT)
def test_a_title_and_a_body_come_back_as_given(title, body, more):
    text = edited(new_note(f"{body}x", "old", []), Edit(title=f"{title}x", append=f"x{more}x"))
    assert read_front_matter(text)["title"] == " ".join(clean(f"{title}x").split())
    assert body_of(text).startswith(clean(f"{body}x").strip("\n"))
    assert body_of(text).endswith(clean(f"x{more}x"))
