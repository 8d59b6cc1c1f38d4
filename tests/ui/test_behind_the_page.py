"""What the `Brain` does for the page: uploads, the Notion token, tables, and finding a passage again."""

import os
from contextlib import closing
from pathlib import Path

import pytest

from brain.errors import NotFoundError, NotionError, UsageError
from brain.highlights import passage_span
from tests.notion.export.building import MADE, WRAPPER, kitchen, laid_out, zipped
from tests.notion.live.stand_in import TOKEN, StandIn


def upload(brain, *files):
    with brain.uploads.kept(files) as paths:
        return brain.index(*paths, keyword_only=True)


def kept(brain):
    return sorted(file.name for file in brain.uploads.folder.rglob("*") if file.is_file())


def test_no_uploaded_name_leaves_its_folder_or_replaces_another(brain):
    names = ["../../a.md", "..\\..\\a.md", "/a.md", "C:a.md", "NUL.md", ".hidden.md", "x\0y.md", "é" * 300 + ".md"]
    assert upload(brain, *((name, f"Note {n}.".encode()) for n, name in enumerate(names))).added == len(names)
    assert {Path(note.path).parent.parent for note in brain.documents()} == {brain.uploads.folder}
    assert kept(brain) == ["C_a.md", "_NUL.md", "a.md", "a.md", "a.md", "hidden.md", "x_y.md", "é" * 80 + ".md"]
    with brain.uploads.lent(("..", b"picture")) as lent:
        assert (lent.name, lent.read_bytes()) == ("upload", b"picture")
    assert not lent.parent.exists()


def test_a_copy_lasts_as_long_as_its_source(brain, notes):
    files = laid_out(kitchen())
    upload(brain, ("old.zip", zipped(files)))
    assert upload(brain, ("old.zip", zipped(files))).added == 0
    upload(brain, ("new.zip", zipped(files, made=(MADE[0] + 1, *MADE[1:]))))
    assert kept(brain) == ["new.zip"]
    own = notes({"own.md": "Mine."}) / "own.md"
    brain.index(own, keyword_only=True)
    for source in brain.source_locations():
        brain.remove_source(source)
    assert (list(brain.uploads.folder.iterdir()), own.exists()) == ([], True)
    with pytest.raises(UsageError, match="Choose one"):
        upload(brain)


@pytest.mark.parametrize("name", [f"{WRAPPER}-Part-{{}}.zip", "Part-{} (1).zip"])
def test_a_part_that_comes_later_joins_its_export(brain, name):
    files = [*laid_out(kitchen()).items()]
    for number in (1, 0, 1):
        assert upload(brain, (name.format(number + 1), zipped(dict(files[number::2])))).failed == []
    assert (len(brain.sources()), len(kept(brain))) == (1, 1)
    assert [row.title for row in brain.tables()[0].rows] == ["Salad", "Soup", "Stew"]


def test_the_first_part_of_another_export_of_the_same_name_replaces_nothing(brain):
    for page in kitchen():
        upload(brain, ("Export-Part-1.zip", zipped(laid_out([page]))))
    assert {"Kitchen", "Garden"} <= {note.title for note in brain.documents()}


def test_of_pictures_with_one_name_the_nearest_is_shown(brain, notes):
    svg = "<svg>{}</svg>".format
    files = {f"{name}/att/pic.svg": svg(name) for name in ("Garden", "Van")} | {"Van/n.md": "See ![[pic.svg]]"}
    brain.index(notes(files), keyword_only=True)
    assert brain.picture(brain.show("n").id, "pic.svg").data == b"<svg>Van</svg>"
    with pytest.raises(NotFoundError):
        brain.picture(brain.show("n").id, "./pic.svg")


def test_tables_hold_the_rows_of_databases_only(brain, notes):
    brain.index(notes({"a.md": "---\nStatus: Done\n---\nNo row."}), keyword_only=True)
    upload(brain, ("Export.zip", zipped(laid_out(kitchen()))))
    (table,) = brain.tables()
    assert (table.title, [row.title for row in table.rows]) == ("Kitchen > Recipes", ["Salad", "Soup", "Stew"])
    assert table.columns == ["Status", "Tags", "Cooked", "Serves", "When"]


def test_a_token_is_checked_before_it_is_saved_for_its_owner_alone(brain, home, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with closing(StandIn(None)) as notion:
        file, others = home / ".env", f"# Mine\nNOTION_BASE_URL={notion.url}\n"
        file.write_text(f"export NOTION_TOKEN='ntn_old'\n{others}", encoding="utf-16")
        before = file.read_bytes()
        for token, error in (("ntn_wrong", NotionError), (f"{TOKEN}\nOLLAMA_HOST=x", UsageError), ("", UsageError)):
            with pytest.raises(error) as raised:
                brain.connect_notion(token)
            assert file.read_bytes() == before and "ntn_wrong" not in str(raised.value)
        assert brain.connect_notion(f" {TOKEN}\n") == "Harbour Works"
        assert file.read_text(encoding="utf-8") == f"{others}NOTION_TOKEN={TOKEN}\n"
        assert os.name != "posix" or file.stat().st_mode & 0o777 == 0o600
        monkeypatch.setenv("NOTION_TOKEN", "ntn_other")
        with pytest.raises(UsageError, match="environment"):
            brain.connect_notion(TOKEN)


def test_a_passage_is_found_in_a_split_table_and_among_its_equals(brain, notes):
    rows = "".join(f"| part{n} | shelf {n} |\n" for n in range(300))
    texts = {"t.md": f"| Part | Place |\n| --- | --- |\n{rows}", "r.md": "# A\n\n## Mon\n\nRest.\n\n## Tue\n\nRest.\n"}
    brain.index(notes(texts), keyword_only=True)
    hit = brain.search("part299", mode="keyword")[0]
    start, end = passage_span(texts["t.md"], hit)
    assert "part299" in texts["t.md"][start:end] and "part0 " not in texts["t.md"][start:end]
    wide = f"| {'A long name ' * 9} |\n| - |\n| first |\n| wombat |"
    assert (
        wide[slice(*passage_span(wide, type(hit)(**vars(hit) | {"text": wide.replace("| first |\n", "")})))]
        == "| wombat |"
    )
    assert passage_span("Something else.", hit) is None
    second = type(hit)(**vars(hit) | {"text": "Rest.", "lines": [9, 9]})
    assert passage_span(texts["r.md"], second)[0] == texts["r.md"].rindex("Rest.")
