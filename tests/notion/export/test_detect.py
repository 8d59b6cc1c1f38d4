import subprocess
import sys

import pytest

from brain_components.notion.export.detect import is_export
from tests.notion.export.building import LAYOUTS, WRAPPER, Page, kitchen, laid_out, named, unpacked

EXPORT = laid_out(kitchen())


def within(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def notes(count, folder=""):
    return {f"{folder}note {number}.md": "text" for number in range(count)}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("wrapper", [".", WRAPPER, f"{WRAPPER}/Private & Shared", named("Docs", "")])
def test_an_unpacked_export_is_one(tmp_path, layout, wrapper):
    assert is_export(unpacked(tmp_path, within(wrapper, laid_out(kitchen(), layout))))


@pytest.mark.parametrize(
    "files",
    [
        {named("Alone"): "# Alone"},
        {f"{WRAPPER}-Part-1.zip": b"", f"{WRAPPER}-Part-2.zip": b""},
        {**EXPORT, "my own note.md": "text"},
        {**within("Team A", EXPORT), **within("Team B", EXPORT), "index.html": ""},
        laid_out([Page("Papers", attached={f"paper {number}.pdf": b"" for number in range(9)})], "flat"),
        within("Private & Shared", laid_out([Page("Papers", attached={"a.pdf": b"", "b.pdf": b""})], "titles")),
        laid_out([Page("Papers", attached={"a.pdf": b"", "b.pdf": b""})]),
    ],
    ids=["one page", "parts", "an added note", "teamspaces", "flat attachments", "wrapped attachments", "attachments"],
)
def test_these_are_exports_too(tmp_path, files):
    assert is_export(unpacked(tmp_path, files))


@pytest.mark.parametrize(
    "files",
    [
        {},
        notes(3),
        {**notes(5), named("Saved"): "", named("Kept"): ""},
        {**notes(40, "journal/"), named("Saved"): "", named("Kept"): ""},
        {**notes(1), **within(WRAPPER, EXPORT)},
        {**notes(2, "journal/"), **within("notion", EXPORT)},
        {f"{WRAPPER}-Part-1.zip": b"", "installer.exe": b""},
        {f"{'a' * 32}.md": "", f"{'b' * 32}.md": ""},
    ],
    ids=["empty", "notes", "a few", "a few on top", "subfolder", "subfolders", "downloads", "bare ids"],
)
def test_a_folder_of_notes_is_not(tmp_path, files):
    assert not is_export(unpacked(tmp_path, files))


def test_any_zip_file_is_and_no_other_file(tmp_path):
    unpacked(tmp_path, {"Holiday.ZIP": b"", named("Page"): "", "folder.zip/note.md": ""})
    assert is_export(tmp_path / "Holiday.ZIP")
    assert not any(is_export(tmp_path / name) for name in (named("Page"), "folder.zip", "missing"))


def test_asking_imports_nothing_heavy():
    code = (
        "import sys, brain_components.notion.export.detect; sys.exit('haystack' in sys.modules or 'bs4' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
