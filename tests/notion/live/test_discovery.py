import itertools

import pytest

from brain_components.errors import NotionError
from tests.notion.live.stand_in_http import NOT_FOUND, Reply, error

DEAD_CURSOR = error(400, "validation_error", "The start_cursor provided is invalid.")


def on_later_batches(reply):
    return lambda request: reply if "start_cursor" in request.body else None


def test_rows_that_search_does_not_list_are_indexed(notion, sync):
    home = notion.page("Home")
    tasks = notion.database("Tasks", home)
    row = notion.page("Paint", "Blue.", tasks, in_search=False)
    sync()
    assert sync.titles() == ["Home", "Paint"]
    assert sync.saved(row).meta["parents"] == ["Home", "Tasks"]
    assert sync.saved(row).meta["parent_ids"] == [home.id, tasks.id]


def test_what_search_hides_is_found_through_children_and_parents_and_kept_up_to_date(notion, sync):
    top = notion.page("Top", in_search=False)
    child = notion.page("Child", "", notion.page("Listed", "", top), in_search=False)
    row = notion.page("Row", "", notion.database("Hidden", child, in_search=False), in_search=False)
    notion.page("Under the row", "", row, in_search=False)
    sync()
    assert sync.titles() == ["Child", "Listed", "Row", "Top", "Under the row"]
    notion.page("New row", "", row.parent, in_search=False)
    notion.edit(child, title="Renamed")
    sync()
    assert sync.titles() == ["Listed", "New row", "Renamed", "Row", "Top", "Under the row"]


def test_every_source_of_a_database_is_read_under_the_databases_title(notion, sync):
    crm = notion.database("CRM")
    deal = notion.page("Deal", "", notion.data_source("Deals", crm, in_search=False), in_search=False)
    for _ in range(2):
        sync()
        assert sync.saved(deal).meta["parents"] == ["CRM"]


def test_short_batches_duplicates_and_partial_objects(notion, sync):
    notion.batch, notion.duplicates = 3, True
    tasks = notion.database("Tasks", partial=True)
    pages = [notion.page(f"P{n}", "", tasks if n % 2 else None, partial=n % 3 == 0) for n in range(10)]
    assert not sync().failed
    assert sorted(notion.pages_read()) == [page.id for page in pages]


def test_a_page_in_a_toggle_has_its_page_as_parent_until_the_toggle_moves(notion, sync):
    home, attic = notion.page("Home"), notion.page("Attic")
    column = notion.block(home)
    inner = notion.page("Inner", "", notion.block(column))
    sync()
    sync()
    assert sync.saved(inner).meta["parents"] == ["Home"]
    assert not notion.counts()["GET blocks/{id}"]
    column.parent = attic
    notion.edit(home, markdown="")
    sync()
    assert sync.saved(inner).meta["parents"] == ["Attic"]


def test_an_unshared_parent_ends_the_path(notion, sync):
    page = notion.page("Shared", "", notion.page("Private", shared=False))
    assert not sync().failed
    assert sync.saved(page).meta["parents"] == []


def test_a_capped_query_is_continued(notion, sync):
    notion.query_cap, notion.batch = 10, 4
    tasks = notion.database("Tasks")
    for n in range(35):
        notion.page(f"Row {n}", "", tasks, in_search=False)
    assert not sync().failed
    assert len(sync.titles()) == 35


def test_a_capped_query_that_cannot_advance_is_reported(notion, sync):
    notion.query_cap = 5
    tasks = notion.database("Tasks")
    for n in range(8):
        notion.page(f"Row {n}", "", tasks, in_search=False, created=notion.now)
    (problem,) = sync().failed
    assert '"Tasks" is incomplete' in problem.reason


@pytest.mark.parametrize(("pages", "complete"), [(14, True), (25, False)])
def test_a_capped_search_is_read_from_both_ends(notion, sync, pages, complete):
    notion.search_cap = 10
    for n in range(pages):
        notion.page(f"P{n}")
    assert bool(sync().failed) != complete
    assert len(sync.titles()) == min(pages, 20)


def test_a_dead_cursor_restarts_the_listing(notion, sync):
    notion.batch = 2
    for n in range(5):
        notion.page(f"P{n}")
    notion.fail("search", on_later_batches(DEAD_CURSOR), times=1)
    assert not sync().failed
    assert len(notion.pages_read()) == len(sync.titles()) == 5


def endless(cursors):
    return lambda _: Reply(200, {"object": "list", "results": [], "has_more": True, "next_cursor": str(next(cursors))})


@pytest.mark.parametrize("where", ["search", "query"])
@pytest.mark.parametrize(
    "fault",
    [
        on_later_batches(DEAD_CURSOR),
        on_later_batches(error(500, "internal_server_error")),
        endless(itertools.repeat("same")),
        endless(itertools.count()),
    ],
    ids=["dead cursor", "fault", "repeated cursor", "no end"],
)
def test_an_incomplete_listing_is_reported_and_removes_nothing(notion, sync, where, fault):
    notion.batch = 2
    tasks, gone = notion.database("Tasks"), notion.page("Gone")
    for n in range(5):
        notion.page(f"P{n}", "", tasks)
    sync()
    gone.in_trash = True
    notion.fail(where, fault)
    assert "incomplete" in sync().failed[0].reason
    assert len(sync.titles()) == 6
    notion.faults.clear()
    sync()
    assert "Gone" not in sync.titles()


def test_a_linked_database_that_answers_404_is_reported_on_every_run(notion, sync):
    home = notion.page("Home")
    view = notion.database("View", home, shared=False)
    for _ in range(2):
        run = sync()
        assert not run.failed
        assert [view.id in problem.source for problem in run.skipped] == [True]
    assert sync.titles() == ["Home"]


def test_a_database_whose_query_answers_404_keeps_its_rows(notion, sync):
    notion.page("Row", "", notion.database("Tasks"), in_search=False)
    sync()
    notion.fail("query", NOT_FOUND)
    assert "Tasks" in sync().skipped[0].reason
    assert sync.titles() == ["Row"]


@pytest.mark.parametrize("listed", [True, False])
def test_an_archived_page_is_not_a_deleted_one(notion, sync, listed):
    notion.search_lists_archived = listed
    notion.page("Other")
    page = notion.page("Retired")
    sync()
    page.is_archived = True
    sync()
    assert "Retired" in sync.titles()


class TestScope:
    @pytest.fixture
    def tree(self, notion):
        work, life = notion.page("Work"), notion.page("Life")
        tasks, pay = notion.database("Tasks", work), notion.page("Pay", "", notion.block(work))
        notion.page("Task", "", tasks, in_search=False)
        notion.page("Slip", "", pay)
        return {"work": work.id, "life": life.id, "tasks": tasks.id, "pay": pay.id}

    def test_roots_and_exclusions(self, notion, sync, tree):
        sync(roots=[tree["work"]], exclude=[tree["pay"]])
        assert sync.titles() == ["Task", "Work"]
        assert len(notion.pages_read()) == 2

    def test_a_database_as_root(self, sync, tree):
        sync(roots=[tree["tasks"]])
        assert sync.titles() == ["Task"]

    def test_an_excluded_database_is_not_queried(self, notion, sync, tree):
        sync(exclude=[tree["tasks"]])
        assert "Task" not in sync.titles()
        assert not notion.counts()["POST data_sources/{id}/query"]

    def test_narrowing_removes_without_hiding_an_export_and_widening_restores(self, notion, sync, tree):
        sync.export(notion.items[tree["work"]])
        sync()
        sync(roots=[tree["life"]])
        assert sync.titles() == ["Life", "Work (exported)"]
        sync()
        assert sync.titles() == ["Life", "Pay", "Slip", "Task", "Work"]

    def test_a_root_that_search_does_not_list(self, notion, sync):
        root = notion.page("Root", in_search=False)
        notion.page("Child", "", root, in_search=False)
        sync(roots=[root.id])
        assert sync.titles() == ["Child", "Root"]

    def test_a_page_in_an_unreadable_block_is_placed_by_the_text_that_names_it(self, notion, sync):
        root = notion.page("Root")
        inner = notion.page("Inner", "", notion.block(root, shared=False))
        sync(roots=[root.id])
        assert sync.saved(inner).meta["parents"] == ["Root"]

    def test_a_mistyped_root_removes_nothing(self, sync, tree):
        sync()
        with pytest.raises(NotionError, match="Connections"):
            sync(roots=["f" * 32])
        assert "root" in sync(roots=["f" * 32, tree["life"]]).failed[0].reason
        assert len(sync.titles()) == 5

    def test_a_page_whose_parents_cannot_be_told_is_not_read(self, notion, sync, tree):
        notion.fail("GET blocks", error(500, "internal_server_error"))
        assert len(sync(exclude=[tree["work"]]).failed) == 2
        assert sync.titles() == ["Life"]

    def test_one_page_needs_no_listing_and_removes_nothing_else(self, notion, sync, tree):
        sync(page=tree["pay"])
        assert sync.titles() == ["Pay"]
        assert not notion.counts()["POST search"]
        notion.items[tree["pay"]].in_trash = True
        sync(page=tree["life"])
        assert sync.titles() == ["Life", "Pay"]
        sync(page=tree["pay"])
        assert sync.titles() == ["Life"]

    def test_one_page_that_cannot_be_synced_says_why(self, sync, tree):
        for id, reason in ((tree["tasks"], "is a database"), ("f" * 32, "Check the link"), (tree["pay"], "excluded")):
            with pytest.raises(NotionError, match=reason):
                sync(page=id, exclude=[tree["work"]])
