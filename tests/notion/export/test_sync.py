import os

import pytest

from brain import Filters
from brain.errors import UnreadableError
from brain_components.notion.export import cursor
from tests.notion.export.building import (
    LAYOUTS,
    Page,
    download,
    id_of,
    kitchen,
    laid_out,
    named,
    table,
    unpacked,
)

FILES = laid_out(kitchen())
TITLES = ["Garden", "Kitchen", "manual", "Oven", "Salad", "Soup", "Stew", "Tools"]
NOT_TEXT = bytes(range(1, 9)) * 20


def index(brain, *paths, **options):
    return brain.index(*paths, keyword_only=True, **options)


def titles(brain, **filters):
    return [note.title for note in brain.documents(Filters(**filters))]


def found(brain, query):
    return [hit.title for hit in brain.search(query, mode="keyword")]


def counts(report):
    return report.added, report.updated, report.removed, report.unchanged


def test_pages_and_rows_can_be_searched_and_filtered(brain, tmp_path):
    assert counts(index(brain, download(tmp_path / "Export.zip", FILES))) == (8, 0, 0, 0)
    (hit,) = brain.search("leeks", mode="keyword")
    assert (hit.id, hit.path, hit.lines) == (id_of("Soup"), None, None)
    assert hit.url == f"https://www.notion.so/{id_of('Soup')}"
    assert titles(brain, within="Recipes") == ["Salad", "Soup", "Stew"]
    assert titles(brain, where="status=done") == ["Salad", "Stew"]
    assert titles(brain, where="Serves>5") == ["Salad"]
    assert titles(brain, where="When<2026-01-01") == ["Stew"]
    assert titles(brain, where="Cooked=Yes") == ["Soup"]
    assert titles(brain, tags="quick") == ["Salad", "Soup"]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("packed", [True, False])
def test_an_attachment_is_tied_to_its_page(brain, tmp_path, layout, packed):
    files = laid_out(kitchen(), layout)
    index(brain, download(tmp_path / "Export.zip", files) if packed else unpacked(tmp_path / "export", files))
    (hit,) = brain.search("descale", mode="keyword")
    assert (hit.title, hit.parents) == ("manual", ["Kitchen", "Tools", "Oven"])
    assert hit.url.endswith(id_of("Oven"))
    assert (hit.path is None) == packed
    assert titles(brain) == TITLES


def test_an_attachment_has_the_name_that_the_user_gave_it(brain, tmp_path):
    index(
        brain, download(tmp_path / "Export.zip", laid_out([Page("Cats", attached={"%D0%BA%D0%BE%D1%82.txt": "Purr."})]))
    )
    assert found(brain, "purr") == ["кот"]


def test_an_unchanged_zip_is_not_read_again_but_its_problems_are_reported(brain, tmp_path, monkeypatch):
    path = download(tmp_path / "Export.zip", {**FILES, named("Garden", "/") + "plan.dwg": b"x", named("Bad"): NOT_TEXT})
    first = index(brain, path)
    assert (len(first.skipped), len(first.failed)) == (1, 1)
    with monkeypatch.context() as patch:
        patch.setattr(cursor, "OpenedExport", None)
        again = index(brain)
    assert (counts(again), again.skipped, again.failed) == ((0, 0, 0, 8), first.skipped, first.failed)
    assert counts(index(brain, refetch=True)) == (0, 0, 0, 8)


def test_a_skipped_attachment_is_picked_up_once_it_has_a_reader(brain, tmp_path):
    path = download(tmp_path / "Export.zip", laid_out([Page("Server", attached={"boot.bootlog": "Kernel panic."})]))
    assert "no reader" in index(brain, path).skipped[0].reason
    graph = brain.pipelines.edit("ingest_files")
    graph.write_text(graph.read_text("utf-8").replace(".txt,", ".txt, .bootlog,"), "utf-8")
    assert index(brain).skipped == []
    assert found(brain, "panic") == ["boot"]


def test_a_deleted_download_keeps_its_pages(brain, tmp_path):
    path = download(tmp_path / "Export.zip", FILES)
    index(brain, path)
    path.unlink()
    assert index(brain).removed == 0
    assert titles(brain) == TITLES


def test_a_corrupt_zip_changes_nothing(brain, tmp_path):
    path = download(tmp_path / "Export.zip", FILES)
    index(brain, path)
    for broken in (tmp_path / "Other.zip", path):
        broken.write_bytes(path.read_bytes()[:-100])
        with pytest.raises(UnreadableError, match="corrupt"):
            index(brain, broken)
    assert (titles(brain), [source.source for source in brain.sources()]) == (TITLES, [str(path)])


@pytest.mark.parametrize("second", ["Export.zip", "Later.zip"])
def test_what_cannot_be_read_keeps_its_earlier_copy(brain, tmp_path, second):
    index(brain, download(tmp_path / "Export.zip", FILES))
    spoilt = {
        name: NOT_TEXT if name.endswith((named("Garden"), ".csv", ".txt")) else text for name, text in FILES.items()
    }
    report = index(brain, download(tmp_path / second, spoilt))
    assert (len(report.failed), report.removed, len(brain.sources())) == (4, 0, 1)
    assert found(brain, "garlic") == ["Garden"]
    assert titles(brain) == TITLES


def test_an_unpacked_export_follows_its_files(brain, tmp_path):
    folder = unpacked(tmp_path / "export", FILES)
    index(brain, folder)
    (hit,) = brain.search("garlic", mode="keyword")
    assert (hit.path, hit.lines) == (str(folder / named("Garden")), None)
    (folder / named("Garden")).write_text("# Garden\n\nPlant the onions in autumn.", "utf-8")
    next(folder.rglob("manual.txt")).unlink()
    assert counts(index(brain)) == (0, 1, 1, 6)
    for file in folder.rglob("*"):
        os.utime(file, (1e9, 1e9))
    assert counts(index(brain)) == counts(index(brain)) == (0, 0, 0, 7)


def test_files_added_to_an_unpacked_export_are_notes_or_reported(brain, tmp_path):
    added = {"mine.md": "# Mine\n\nAardvark.", named("Kitchen", "/") + "also.md": "Aardvark too.", "plan.dwg": b"x"}
    folder = unpacked(tmp_path / "export", {**FILES, **added})
    assert [problem.source for problem in index(brain, folder).skipped] == [str(folder / "plan.dwg")]
    hits = brain.search("aardvark", mode="keyword")
    assert {(hit.title, hit.url) for hit in hits} == {("Mine", None), ("also", None)}
    assert all(hit.lines and hit.path for hit in hits)


def test_a_row_that_left_the_csv_is_removed(brain, tmp_path):
    path = tmp_path / "Export.zip"
    index(brain, download(path, {named("Tasks", "_all.csv"): table(("Name",), ("Call",), ("Write",))}))
    assert counts(index(brain, download(path, {named("Tasks", "_all.csv"): table(("Name",), ("Write",))}))) == (
        0,
        0,
        1,
        1,
    )


def test_the_command_indexes_an_export_and_refuses_a_corrupt_one(cli, tmp_path):
    assert cli("index", download(tmp_path / "Export.zip", FILES), "--keyword-only", "--json").json["added"] == 8
    rows = cli("list", "--in", "Recipes", "--tag", "Quick", "--where", "Status=Done", "--json").json["documents"]
    assert [row["title"] for row in rows] == ["Salad"]
    (tmp_path / "Broken.zip").write_bytes(b"PK")
    result = cli("index", tmp_path / "Broken.zip", "--keyword-only", code=1)
    assert "Download the export from Notion again" in result.err
    assert "component" not in result.err
