import pytest

from brain.sources.notion.source import read_page, workspace_name
from brain_components.errors import NotionError
from tests.notion.live.stand_in import TOKEN
from tests.notion.live.stand_in_http import BAD_GATEWAY, DROPPED, NOT_FOUND, Reply, error
from tests.notion.live.stand_in_workspace import prop, relation


def test_a_row_is_saved_whole(notion, sync):
    tasks = notion.database("Tasks")
    properties = {"Tags": prop("multi_select", [{"name": "home"}]), "Hours": prop("number", 2)}
    row = notion.page("Paint", "Two coats.\nBlue.", tasks, properties=properties)
    sync()
    assert sync.saved(row).text == "# Paint\n\n- Tags: home\n- Hours: 2\n\nTwo coats.\n\nBlue.\n"
    assert sync.saved(row).meta == {
        "title": "Paint",
        "url": row.url,
        "tags": ["home"],
        "parents": ["Tasks"],
        "parent_ids": [tasks.id],
        "created": "2026-01-01T00:00:00+00:00",
        "modified": "2026-01-01T00:00:00+00:00",
        "links": [],
        "properties": {"Tags": ["home"], "Hours": 2},
    }
    assert TOKEN not in sync.everything_saved()


def test_an_unchanged_workspace_costs_only_its_listings(notion, sync):
    home = notion.page("Home", "", notion.page("Private", shared=False))
    notion.page("Inner", "", notion.block(notion.block(home)))
    notion.database("Linked", home, shared=False)
    properties = {"Who": prop("people", [notion.user("Ada")]), "To": relation(home, notion.page("X", shared=False))}
    notion.page("Row", "", notion.database("Tasks", home), properties=properties, in_search=False)
    sync()
    before = sync.catalog.documents.revisions()
    sync()
    assert notion.counts() == {"GET users/me": 1, "POST search": 2, "POST data_sources/{id}/query": 1}
    assert sync.catalog.documents.revisions() == before
    sync(refetch=True)
    assert len(notion.pages_read()) == 3
    assert sync.catalog.documents.revisions() == before


def test_a_second_edit_within_the_minute_is_fetched(notion, sync):
    page = notion.page("Diary")
    notion.edit(page, markdown="First")
    sync()
    notion.wait(seconds=20)
    notion.edit(page, markdown="Second")
    notion.wait(hours=1)
    sync()
    assert "Second" in sync.saved(page).text
    sync()
    assert notion.pages_read() == []


def test_a_move_and_a_changed_formula_need_no_content_request(notion, sync):
    tasks, attic = notion.database("Tasks"), notion.page("Attic")
    row = notion.page("Row", "Cafe\u0301\n- Left: 9", tasks, properties={"Left": prop("formula", prop("number", 3))})
    sync()
    tasks.parent, row.properties = attic, {"Left": prop("formula", prop("number", 2))}
    sync()
    assert notion.pages_read() == []
    assert sync.saved(row).text == "# Row\n\n- Left: 2\n\nCafé\n\n- Left: 9\n"
    assert sync.saved(row).meta["parents"] == ["Attic", "Tasks"]


def test_a_lagging_search_does_not_bring_back_an_old_title(notion, sync):
    page = notion.page("Old", in_search=False)
    notion.stale_results = [notion.describe(page)]
    notion.edit(page, title="New")
    sync(page=page.id)
    sync()
    assert sync.titles() == ["New"]


@pytest.mark.parametrize(
    "fault", [error(400, "validation_error"), error(403, "restricted_resource"), BAD_GATEWAY, NOT_FOUND, Reply(200, {})]
)
def test_bad_pages_are_reported_and_keep_their_old_copies(notion, sync, fault):
    good, bad = notion.page("Good", "old"), [notion.page(f"Bad {n}", "old") for n in range(7)]
    sync()
    for page in (good, *bad):
        notion.edit(page, markdown="new")
    notion.fail(f"pages/(?!{good.id}).*/markdown", fault)
    assert sorted(problem.source for problem in sync().failed) == [page.url for page in bad]
    assert ("new" in sync.saved(good).text, "old" in sync.saved(bad[0]).text) == (True, True)
    notion.faults.clear()
    assert not sync().failed
    assert "new" in sync.saved(bad[0]).text


def test_a_malformed_page_does_not_stop_the_run(notion, sync):
    odd = notion.page("Odd", in_search=False)
    notion.stale_results = [{**notion.describe(odd), "last_edited_time": "soon"}, {"object": "agent"}]
    notion.page("Lone \ud83d half", "Half \ud83d")
    assert len(sync().failed) == 1
    assert sync.titles() == ["Lone \ufffd half"]


class TestDeletion:
    def test_absence_from_search_is_not_deletion_and_neither_is_an_error(self, notion, sync):
        page, _ = notion.page("Shy"), notion.page("Other")
        sync()
        page.in_search = False
        assert not sync().failed
        notion.fail(f"pages/{page.id}", BAD_GATEWAY)
        assert len(sync().failed) == 1
        assert sync.titles() == ["Other", "Shy"]

    @pytest.mark.parametrize("children_show_trash", [True, False])
    @pytest.mark.parametrize("markdown_is_404", [True, False])
    def test_a_trashed_page_takes_its_children_and_can_return(self, notion, sync, children_show_trash, markdown_is_404):
        notion.children_show_trash, notion.trashed_markdown_is_404 = children_show_trash, markdown_is_404
        top, _ = notion.page("Top"), notion.page("Other")
        notion.page("Row", "", notion.database("Tasks", notion.page("Child", "", top)))
        sync.export(top)
        sync()
        top.in_trash = True
        for _ in range(2):
            assert not sync().failed
            assert sync.titles() == ["Other"]
        top.in_trash = False
        sync()
        assert sync.titles() == ["Child", "Other", "Row", "Top"]

    @pytest.mark.parametrize("at_the_top", [True, False])
    def test_a_trashed_database_takes_its_rows(self, notion, sync, at_the_top):
        notion.children_show_trash = False
        home = notion.page("Home")
        tasks = notion.database("Tasks", None if at_the_top else home)
        notion.page("Row", "", tasks)
        sync()
        tasks.in_trash = True
        notion.edit(home, markdown="")
        sync()
        assert sync.titles() == ["Home"]

    def test_a_deleted_page_that_search_still_lists(self, notion, sync):
        page = notion.page("Gone")
        sync()
        notion.edit(page)
        notion.stale_results, page.shared = [notion.describe(page)], False
        assert not sync().failed
        assert sync.titles() == []

    def test_a_page_that_gets_an_ignored_tag_goes_with_its_exported_copy(self, notion, sync):
        tasks = notion.database("Tasks")
        row = notion.page("Row", "The code is xylophone.", tasks)
        sync.export(row)
        sync.catalog.left_out.set_tags(["secret"])
        sync()
        notion.wait(minutes=5)
        notion.edit(row, properties={"Tags": {"type": "multi_select", "multi_select": [{"name": "Secret"}]}})
        for _ in range(2):
            assert not sync().failed and sync.titles() == []
            sync.export(row)
        assert not sync.catalog.database.run("SELECT 1 FROM copies WHERE text IS NOT NULL")

    def test_the_last_page_can_be_deleted(self, notion, sync):
        page = notion.page("Only")
        sync()
        page.in_trash = True
        sync()
        assert sync.titles() == []

    def test_an_exported_page_is_hidden_by_the_trash_but_not_by_a_404(self, notion, sync):
        home, binned = notion.page("Home"), notion.page("Binned", in_trash=True)
        sync.export(
            binned, notion.page("Below", "", binned, in_search=False), notion.page("Mine", "", home, shared=False)
        )
        sync()
        assert sync.titles() == ["Home", "Mine (exported)"]


class TestWholeFailures:
    @pytest.fixture(autouse=True)
    def synced(self, notion, sync):
        notion.page("Kept")
        sync()
        yield
        assert sync.titles() == ["Kept"]

    def test_no_token(self, sync, monkeypatch):
        monkeypatch.delenv("NOTION_TOKEN")
        with pytest.raises(NotionError, match=r"not set.*\.env"):
            sync()
        (sync.settings.root / ".env").write_text(f"NOTION_TOKEN={TOKEN}", encoding="utf-8")
        sync()

    def test_wrong_token(self, sync, monkeypatch):
        monkeypatch.setenv("NOTION_TOKEN", "ntn_wrong")
        with pytest.raises(NotionError, match="wrong or revoked"):
            sync()

    def test_nothing_shared(self, notion, sync):
        notion.items.clear()
        with pytest.raises(NotionError, match=r"no page is shared.*Connections"):
            sync()

    def test_another_workspace(self, notion, sync):
        notion.items.clear()
        notion.id = "another"
        notion.page("Theirs")
        with pytest.raises(NotionError, match="--profile"):
            sync()

    @pytest.mark.parametrize(("owner", "message"), [("bo", "--profile"), (None, "none of the pages")])
    def test_a_personal_token_and_then_one_of_another_workspace(self, notion, sync, owner, message):
        notion.token_owner = "ann"
        assert not sync().failed
        notion.items.clear()
        notion.token_owner = owner
        notion.page("Theirs")
        with pytest.raises(NotionError, match=message):
            sync()

    @pytest.mark.parametrize("where", ["", "search"])
    def test_unreachable(self, notion, sync, where):
        notion.fail(where, DROPPED)
        with pytest.raises(NotionError, match="Cannot reach Notion"):
            sync()


def test_a_connection_that_may_not_read_content_is_told_so(notion, sync):
    for n in range(20):
        notion.page(f"P{n}")
    notion.fail("markdown", error(403, "restricted_resource"))
    with pytest.raises(NotionError, match="Read content"):
        sync()


def test_an_outage_stops_the_sync_and_the_next_resumes(notion, sync):
    for n in range(30):
        notion.page(f"P{n}")
    notion.fail("", DROPPED, after=15)
    with pytest.raises(NotionError, match="continues where it stopped"):
        sync()
    assert len(sync.titles()) == 12
    assert len(notion.log) < 40
    notion.faults.clear()
    sync()
    assert (len(notion.pages_read()), len(sync.titles())) == (18, 30)


def test_a_limited_run_says_what_is_left_and_the_next_gets_further(notion, sync):
    for n in range(5):
        notion.page(f"P{n}", edited=notion.now)
    for expected in (2, 4, 5):
        sync(max_pages=2)
        assert (len(notion.pages_read()), len(sync.titles())) == (2, expected)
    assert sync.notices[0].startswith("3 Notion pages are left")


def test_a_refetch_that_is_cut_short_is_continued(notion, sync):
    for n in range(5):
        notion.page(f"P{n}")
    sync()
    sync(refetch=True, max_pages=2)
    sync()
    assert len(notion.pages_read()) == 3


def test_progress_counts_the_pages_to_read(notion, sync):
    notion.page("Hidden", "", notion.page("Top"), in_search=False)
    sync()
    reading = [(step.done, step.total) for step in sync.progress if step.stage == "Reading Notion"]
    assert reading == [(0, 1), (1, 2), (2, 2)]


def test_one_page_is_read_live_and_not_saved(notion, sync):
    page = notion.page("Soup", "Simmer.", notion.page("Home"))
    graph = sync.graphs.graph("ingest_notion")
    entry = read_page(graph, page.id)
    assert (entry.text, entry.meta["parents"], sync.titles()) == ("# Soup\n\nSimmer.\n", ["Home"], [])
    notion.fail("markdown", error(400, "validation_error"))
    with pytest.raises(NotionError, match="400"):
        read_page(graph, page.id)
    page.in_trash = True
    with pytest.raises(NotionError, match="trash"):
        read_page(graph, page.id)


def test_the_token_check_asks_once(notion, sync, waits):
    graph = sync.graphs.graph("ingest_notion")
    assert workspace_name(graph) == "Harbour Works"
    notion.fail("", error(429, "rate_limited", retry_after=600))
    with pytest.raises(NotionError):
        workspace_name(graph)
    assert (len(notion.log), waits) == (2, [])
