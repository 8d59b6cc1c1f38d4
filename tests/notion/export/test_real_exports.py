"""Exports that Notion itself made. The expected pages and rows are counted here without the reader."""

import csv
import io
import re
import tarfile
import zipfile
from collections import Counter
from datetime import datetime

import pytest

from brain import Filters
from tests.notion.export.building import read, unpacked


def members(path):
    if path.suffix == ".gz":
        with tarfile.open(path) as archive:
            return {info.name: archive.extractfile(info).read() for info in archive if info.isfile()}
    with zipfile.ZipFile(path) as outer, zipfile.ZipFile(io.BytesIO(outer.read(outer.namelist()[0]))) as part:
        return {name: part.read(name) for name in part.namelist()}


@pytest.mark.parametrize(
    ("name", "pages"), [("workspace-markdown.zip", 278), ("workspace-html.zip", 4), ("devnotes-unpacked.tar.gz", 47)]
)
def test_every_page_is_indexed_once(brain, test_data, tmp_path, name, pages):
    path = test_data / "notion-exports" / name
    files = members(path)
    ids = sorted(found[1] for file in files if (found := re.search(r"([0-9a-f]{32})\.(md|html)$", file)))
    assert len(ids) == pages
    for source in ([path] if path.suffix == ".zip" else []) + [unpacked(tmp_path / "x", files)]:
        assert brain.index(source, keyword_only=True).failed == []
        assert sorted(note.id for note in brain.documents()) == ids
    assert len(brain.sources()) == 1


def test_the_rows_are_the_csvs_and_can_be_filtered(brain, cli, test_data):
    path = test_data / "notion-exports" / "workspace-markdown.zip"
    (text,) = (data.decode("utf-8-sig") for name, data in members(path).items() if name.endswith("_all.csv"))
    expected = Counter(
        (title.strip(), *(tick == "Yes" for tick in ticks), datetime.strptime(moment, "%B %d, %Y %I:%M %p").isoformat())
        for title, *ticks, moment in list(csv.reader(io.StringIO(text)))[1:]
    )
    assert cli("index", path, "--keyword-only", "--json").json["added"] == 278
    rows = cli("list", "--in", "Habit Tracker", "--where", "Full date>2000-01-01", "--json").json["documents"]
    assert len(rows) == 269
    # The last ten pages have relative titles, such as @Yesterday, where the CSV has the day.
    assert Counter(((*row["aliases"], row["title"])[0], *row["properties"].values()) for row in rows) == expected
    assert all(row["title"] == (*row["aliases"], row["title"])[0] for row in rows)
    assert len(brain.documents(Filters(where="meditated=no"))) == sum(not row[2] for row in expected.elements())
    early = sum(row[-1] < "2025" for row in expected.elements())
    assert len(brain.documents(Filters(where="Full date<2025-01-01"))) == early
    # The database's template lies in its folder too, and is no row.
    assert len(brain.documents(Filters(within="Habit Tracker"))) == 269


def test_html_blocks_leave_their_text_and_none_of_their_markup(test_data):
    pages = {page.meta["title"]: page.content for page in read(test_data / "notion-exports" / "workspace-html.zip")}
    blocks = pages["Block Reference"]
    assert "### A Toggle Heading 3\n\nWith a hidden text block." in blocks
    assert "```python\n# This is a plain-text code block" in blocks
    assert blocks.count("A LaTeX Equation Block") == blocks.count("Itemisation Blocks") == 1
    assert not any(re.search(r"<span|<div|katex|font-size|%20", text) for text in pages.values())
