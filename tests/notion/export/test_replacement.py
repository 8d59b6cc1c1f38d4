import pytest

from tests.notion.export.building import (
    WRAPPER,
    Page,
    download,
    id_of,
    kitchen,
    laid_out,
    named,
    sitemap,
    unpacked,
    zipped,
)

KITCHEN, GARDEN = kitchen()
ALL = {"Garden", "Kitchen", "manual", "Oven", "Salad", "Soup", "Stew", "Tools"}


class PipelineFiles:
    """A brain that is given one download after another."""

    def __init__(self, brain, folder, notices):
        self.brain, self.folder, self.notices = brain, folder, notices

    def add(self, name, pages, workspace=None, **options):
        files = laid_out(pages)
        return self.index(
            download(self.folder / name, files | (sitemap(files, workspace) if workspace else {}), **options)
        )

    def index(self, *paths, **options):
        return self.brain.index(*paths, keyword_only=True, **options)

    def titles(self):
        titles = [note.title for note in self.brain.documents()]
        assert len(titles) == len(set(titles))
        return set(titles)

    def sources(self):
        return [source.source.removeprefix(str(self.folder))[1:] for source in self.brain.sources()]


@pytest.fixture
def shelf(brain, tmp_path, notices):
    return PipelineFiles(brain, tmp_path, notices)


def test_an_export_of_the_same_pages_replaces_the_earlier_one(shelf):
    shelf.add("1.zip", [KITCHEN, GARDEN])
    (shelf.folder / "1.zip").unlink()
    report = shelf.add("2.zip", [Page("Kitchen", "Now tiled.", KITCHEN.children[:1]), GARDEN, Page("Shed")])
    assert (report.added, report.updated, report.removed, report.unchanged) == (1, 1, 3, 4)
    assert (shelf.titles(), shelf.sources()) == (ALL - {"Tools", "Oven", "manual"} | {"Shed"}, ["2.zip"])
    assert shelf.brain.search("descale", mode="keyword") == []
    assert any("replaces" in notice and "1.zip" in notice and ": 3." in notice for notice in shelf.notices)


def test_a_workspace_export_replaces_one_whose_top_page_was_deleted(shelf):
    shelf.add("1.zip", [KITCHEN, GARDEN], "ours")
    shelf.add("2.zip", [GARDEN, Page("Shed")], "ours")
    assert (shelf.titles(), shelf.sources()) == ({"Garden", "Shed"}, ["2.zip"])


def test_a_wider_export_replaces_those_of_its_pages(shelf):
    shelf.add("tools.zip", KITCHEN.children[1:])
    shelf.add("garden.zip", [GARDEN])
    shelf.add("all.zip", [KITCHEN, GARDEN], "ours")
    assert (shelf.titles(), shelf.sources()) == (ALL, ["all.zip"])


def test_an_export_of_some_pages_updates_them_and_removes_nothing(shelf):
    shelf.add("all.zip", [KITCHEN, GARDEN], "ours")
    assert shelf.add("garden.zip", [Page("Garden", "Plant onions.")]).updated == 1
    assert any("only some of its pages" in notice for notice in shelf.notices)
    shelf.index(refetch=True)
    assert (shelf.titles(), shelf.sources()) == (ALL, ["all.zip", "garden.zip"])
    assert "onions" in shelf.brain.show(id_of("Garden")).text


@pytest.mark.parametrize(
    ("pages", "options"),
    [
        ([Page("Payroll")], {"workspace": "theirs"}),
        ([Page("Payroll")], {"workspace": "ours"}),
        ([GARDEN], {"workspace": "theirs"}),
        (KITCHEN.children[1:], {"workspace": "ours"}),
        ([Page("Kitchen", f"[Tools](https://www.notion.so/Tools-{id_of('Tools')})"), GARDEN], {}),
        ([Page("Kitchen"), GARDEN], {"made": (2025, 1, 1, 0, 0, 0)}),
    ],
    ids=["another workspace", "a colleague's pages", "a moved page", "a subpage", "without subpages", "an older one"],
)
def test_these_never_wipe_an_earlier_export(shelf, pages, options):
    shelf.add("1.zip", [KITCHEN, GARDEN], "ours")
    assert shelf.add("2.zip", pages, **options).removed == 0
    assert shelf.titles() >= ALL


def test_one_part_of_a_later_export_removes_nothing(shelf):
    shelf.add("1.zip", [KITCHEN, GARDEN], "ours")
    files = laid_out([KITCHEN, GARDEN])
    part = shelf.folder / f"{WRAPPER}-Part-1.zip"
    part.write_bytes(
        zipped({name: text for name, text in files.items() if "Oven" not in name} | sitemap(files, "ours"))
    )
    assert shelf.index(part).removed == 0


def test_notes_added_to_a_replaced_folder_are_kept_and_its_pages_do_not_return(shelf):
    notes = unpacked(shelf.folder / "notes", {"diary.md": "Dear diary."})
    old = unpacked(notes / "export [old]", {**laid_out([KITCHEN, GARDEN]), named("Kitchen", "/") + "mine.md": "Mine."})
    shelf.index(notes, old)
    shelf.add("2.zip", [KITCHEN, GARDEN])
    assert shelf.titles() == ALL | {"diary", "mine"}
    shelf.index()
    assert shelf.titles() == ALL | {"diary", "mine"}
