from brain_components.notion.live import splicing
from tests.notion.live.stand_in_http import BAD_GATEWAY
from tests.notion.live.stand_in_workspace import prop, text

CLEANER = """  cleaner:
    type: haystack.components.preprocessors.document_cleaner.DocumentCleaner
    init_parameters: {remove_substrings: [Secret]}
connections:
  - {sender: fetcher.documents, receiver: cleaner.documents}
"""


class TestTruncation:
    def test_blocks_are_spliced_in_place_and_gaps_are_left(self, notion, sync):
        page = notion.page("Long")
        rest, private, loop = notion.block(page), notion.block(page, shared=False), notion.block(page)
        deeper, untagged = notion.block(page, "```\n\tx\n```"), notion.block(page, "Tail")
        rest.markdown, rest.unknown = f"- b\n\t{deeper.tag}", [deeper]
        loop.markdown, loop.unknown = loop.tag, [loop]
        page.markdown, page.unknown = (
            f"- a\n\t{rest.tag}\n{private.tag}\n{loop.tag}\nEnd",
            [rest, private, loop, untagged],
        )
        assert not sync().failed
        assert sync.saved(page).text == "# Long\n\n- a\n  - b\n\n    ```\n    \tx\n    ```\n\nEnd\n\nTail\n"
        assert len(notion.pages_read()) == 6

    def test_a_block_that_fails_fails_its_page(self, notion, sync):
        page = notion.page("Long", "old")
        sync()
        rest = notion.block(page, "rest")
        notion.edit(page, markdown=f"new\n{rest.tag}", unknown=[rest])
        notion.fail(rest.id, BAD_GATEWAY)
        assert len(sync().failed) == 1
        assert "old" in sync.saved(page).text

    def test_the_budget_is_reported_on_every_run(self, notion, sync, monkeypatch):
        monkeypatch.setattr(splicing, "MAX_REQUESTS", 3)
        page = notion.page("Long")
        page.unknown = [notion.block(page, f"part{n}") for n in range(5)]
        for _ in range(2):
            assert sync().skipped[0].reason.startswith('2 blocks of "Long"')
        assert "part2" in sync.saved(page).text

    def test_a_bookmark_gets_its_address(self, notion, sync):
        page = notion.page("Links")
        mark = notion.block(page, content=prop("bookmark", {"url": "https://example.com/a", "caption": text("A <b>")}))
        page.markdown = mark.tag.replace("/>", ' alt="bookmark"/>')
        sync()
        assert sync.saved(page).text.endswith("[A <b>](https://example.com/a)\n")


class TestOptions:
    def test_transcripts(self, notion, sync):
        meeting = "<meeting-notes>\n\tWeekly\n\t<transcript>\n\t\t{transcript}\n\t</transcript>\n</meeting-notes>"
        page = notion.page("Meeting", meeting, transcript="We agreed.")
        sync()
        assert sync.saved(page).text == "# Meeting\n\nWeekly\n"
        sync(transcripts=True)
        assert "We agreed." in sync.saved(page).text

    def test_comments_arrive_once_they_may_be_read_and_are_renewed_weekly(self, notion, sync):
        comment = {
            "id": "1",
            "created_by": notion.user("Ada"),
            "created_time": "2026-05-02T08:00",
            "rich_text": text("Yes"),
        }
        page = notion.page("Plan", "Body", comments=[comment])
        notion.may_read_comments = False
        assert "Read comments" in sync(comments=True).failed[0].reason
        assert sync.saved(page).text == "# Plan\n\nBody\n"
        notion.may_read_comments = True
        sync(comments=True)
        assert sync.saved(page).text.endswith("Body\n\n## Comments\n\n- Ada (2026-05-02): Yes\n")
        page.comments.clear()
        notion.wait(days=8)
        sync(comments=True)
        assert "Comments" not in sync.saved(page).text

    def test_a_changed_graph_reads_again_but_a_changed_pace_does_not(self, notion, sync):
        page = notion.page("Plan", "Secret recipe")
        sync()
        sync.edit_graph("ingest_notion", "requests_per_second: null", "requests_per_second: 9")
        sync()
        assert notion.pages_read() == []
        sync.edit_graph("ingest_notion", "connections: []", CLEANER)
        sync()
        page.parent = notion.page("Attic")
        sync()
        assert sync.saved(page).meta["parents"] == ["Attic"]
        assert "recipe" in sync.saved(page).text
        assert "Secret" not in sync.saved(page).text
