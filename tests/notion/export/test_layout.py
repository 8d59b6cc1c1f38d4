import pytest

from tests.notion.export.building import (
    LAYOUTS,
    Page,
    by_title,
    download,
    encoded,
    id_of,
    kitchen,
    laid_out,
    named,
    read,
    unpacked,
)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_tree(tmp_path, layout):
    pages = by_title(tmp_path, laid_out(kitchen(), layout))
    assert {title: page.meta["parents"] for title, page in pages.items()} == {
        "Kitchen": [],
        "Garden": [],
        "Tools": ["Kitchen"],
        "Oven": ["Kitchen", "Tools"],
        **{dish: ["Kitchen", "Recipes"] for dish in ("Soup", "Salad", "Stew")},
    }
    assert pages["Soup"].id == id_of("Soup")
    assert pages["Soup"].meta["url"] == f"https://www.notion.so/{id_of('Soup')}"
    assert pages["Soup"].meta["parent_ids"] == [id_of("Kitchen"), id_of("Recipes")]
    assert pages["Soup"].meta["properties"]["Serves"] == 4
    assert pages["Kitchen"].meta["links"] == [id_of("Recipes"), id_of("Tools")]
    assert not any("%20" in page.content for page in pages.values())


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "title",
    [
        "Café: qu'est-ce que c'est? Les résumés de l'été / automne (première partie)",
        "회의록 2026",
        "#ideas & (old",
        "1) Intro",
        ".NET notes...",
        "100% [draft]",
    ],
)
def test_titles_come_from_the_page_and_not_its_lossy_name(tmp_path, layout, title):
    pages = by_title(tmp_path, laid_out([Page("Top", children=[Page(title, children=[Page("Leaf")])])], layout))
    assert pages["Leaf"].meta["parents"] == ["Top", title]
    assert pages["Top"].content.endswith(f"[{title}](https://www.notion.so/{id_of(title)})\n")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_siblings_with_one_title_keep_their_own_children(tmp_path, layout):
    twins = [Page("Untitled", children=[Page(f"Under {key}")], key=key) for key in "ab"]
    parents = {
        page.meta["title"]: page.meta["parent_ids"]
        for page in read(download(tmp_path / "e.zip", laid_out(twins, layout)))
    }
    assert (parents["Under a"], parents["Under b"]) == ([id_of("a")], [id_of("b")])


def test_a_folder_may_be_told_from_its_twin_by_the_ends_of_the_id(tmp_path):
    files = {named("Notes", key=key): "# Notes" for key in "ab"}
    files[f"Notes {id_of('b')[:4]}-{id_of('b')[-4:]}/{named('Leaf')}"] = "# Leaf"
    assert read(download(tmp_path / "export.zip", files))[-1].meta["parent_ids"] == [id_of("b")]


def test_in_a_flat_export_a_link_back_or_a_mention_makes_no_parent(tmp_path):
    back = f"[Top]({encoded(named('Top'))})\n\nSee [Other]({encoded(named('Other'))}) too."
    pages = by_title(tmp_path, laid_out([Page("Top", children=[Page("Child", back)]), Page("Other")], "flat"))
    assert [pages[title].meta["parents"] for title in ("Top", "Child", "Other")] == [[], ["Top"], []]


def test_in_a_flat_export_the_sitemap_gives_the_tree(tmp_path):
    lists = (
        f'<ul id="id::{id_of("Top")}"><li><ul id="id::{id_of("Child")}"></ul></li></ul><ul id="id::{id_of("B")}"></ul>'
    )
    pages = by_title(tmp_path, {**laid_out([Page("Top"), Page("Child"), Page("B")]), "index.html": lists})
    assert [pages[title].meta["parents"] for title in ("Top", "Child", "B")] == [[], ["Top"], []]


def test_a_page_held_twice_comes_once(tmp_path):
    files = {
        named("Top"): "# Top",
        named("Twice"): "# Twice",
        named("Top", "/") + named("Twice"): "# Twice\n\nIn full.",
    }
    assert "In full." in by_title(tmp_path, files)["Twice"].content


def test_only_an_unpacked_page_has_a_path(tmp_path):
    files = {named("Top"): "# Top"}
    assert "file_path" not in by_title(tmp_path, files)["Top"].meta
    meta = read(unpacked(tmp_path / "export", files))[0].meta
    assert (meta["file_path"], meta["rewritten"]) == (str(tmp_path / "export" / named("Top")), True)


def test_a_path_of_over_260_characters_is_read(tmp_path):
    page = Page("Leaf")
    for level in range(12):
        page = Page(f"A rather long title for the page at level {level}", children=[page])
    assert len(by_title(tmp_path, laid_out([page]))["Leaf"].meta["parents"]) == 12
