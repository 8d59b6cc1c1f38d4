import unicodedata
from pathlib import Path
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain import Filters
from brain.cli.passages import caption
from brain_components.readers.markdown_reader import describe
from brain_components.text.embeds import embedded_files
from tests.documents.making import pdf_of

SCAN = pdf_of("The walrus is insured.")


@pytest.mark.parametrize(
    "markup",
    [
        "![](a%20b.png)",
        "![x [1]](a b.png)",
        '![x](<a b.png> "Title")',
        "[![x](a%20b.png?raw=1)](https://example.com/c.png)",
        "![[a b.png|300]]",
        "![[a b.png#page=2]]",
        "![x][one]\n\n[One]: a%20b.png",
        '<img width=9 src="a b.png">',
    ],
)
def test_each_way_to_embed_a_file(markup):
    assert describe(f"Text {markup}", "note")["embeds"] == ["a b.png"]


def test_code_links_and_remote_pictures_embed_nothing():
    text = "`![](a.png)` [b](b.pdf) ![](https://h/c.png) ![](//h/d.png) ![[Note]]\n\n```\n![](e.png)\n```"
    assert "embeds" not in describe(text, "note")


@given(st.text("ab é(%'&予", min_size=1, max_size=12), st.text("![]()<>\"' a.\n", max_size=30))
def test_any_quoted_name_is_found_after_any_text(name, noise):
    assert f"x{name}.png" in embedded_files(f"{noise}\n\n]) ![](x{quote(name)}.png)")


def embedders(find):
    return {Path(hit.path).parent.name: [note["title"] for note in hit.embedded_in] for hit in find("walrus")}


def test_the_tie_follows_the_note(notes, index, find):
    name = unicodedata.normalize("NFD", "Reçu 1.PDF")
    folder = notes({"trips/a.md": "# Arctic\n\n![[reçu 1.pdf]]", f"files/{name}": SCAN, f"files/old/{name}": SCAN})
    index(folder)
    assert embedders(find) == {"files": ["Arctic"], "old": []}
    for place in ("Arctic", folder / "trips" / "a.md"):
        (hit,) = find("walrus", filters=Filters(within=place))
        assert caption(hit, None, "1.").endswith("(in Arctic)\x1b[0m")
    assert index().updated == 0
    index(notes({"trips/a.md": "# Polar\n\n![](../files/old/Re%C3%A7u%201.PDF)", "z.md": "![[old/Reçu 1.PDF]]"}))
    assert embedders(find) == {"files": [], "old": ["Polar", "z"]}
    assert len(find("walrus", filters=Filters(within="z"))) == 1
    (folder / "trips" / "a.md").unlink()
    (folder / "z.md").unlink()
    index()
    assert embedders(find) == {"files": [], "old": []}


def test_a_file_that_arrives_or_changes_later_is_tied(notes, index, find):
    index(notes({"a.md": "![](scan.pdf)"}))
    for data in (SCAN, pdf_of("The walrus has left.")):
        index(notes({"scan.pdf": data}))
        assert embedders(find) == {"notes": ["a"]}


def test_a_file_in_a_hidden_folder_lasts_as_long_as_its_note(notes, index, find):
    files = {".assets/scan.pdf": SCAN, ".private/scan.pdf": SCAN, ".brainignore": ".private/"}
    index(notes({"a.md": "![](.assets/scan.pdf) ![](.private/scan.pdf)", **files}))
    assert embedders(find) == {".assets": ["a"]}
    assert index().unchanged == 2
    assert index(notes({"a.md": "Nothing"})).removed == 1


def test_a_single_note_brings_its_files_but_none_from_outside_its_folder(notes, index, find):
    folder = notes({"in/a.md": "![](scan.pdf) ![](../scan.pdf)", "in/scan.pdf": SCAN, "scan.pdf": SCAN})
    report = index(folder / "in" / "a.md")
    assert embedders(find) == {"in": ["a"]}
    assert [(problem.source, "outside" in problem.reason) for problem in report.skipped] == [
        (str(folder / "scan.pdf"), True)
    ]
