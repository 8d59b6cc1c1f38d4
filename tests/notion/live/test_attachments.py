import itertools
import json
from urllib.parse import quote

import pytest

from brain_components import extras
from brain_components.notion.live.file_links import in_notions_storage
from tests.documents.making import needs_extra, pdf_of, picture
from tests.notion.live.stand_in import TOKEN
from tests.notion.live.stand_in_http import Reply
from tests.notion.live.stand_in_workspace import dashed, prop

pytestmark = pytest.mark.usefixtures("https")


def attach(notion, name, data=b"Mind the gap."):
    return f'<file src="{notion.file(name, data)}"></file>'


def uploaded(notion, name, data):
    return {"name": name, "type": "file", "file": {"url": notion.file(name, data), "expiry_time": "soon"}}


def test_an_attachment_is_a_document_tied_to_its_page(notion, sync):
    home = notion.page("Home")
    page = notion.page("Trip", attach(notion, "Zürich notes.txt"), home)
    assert not sync().failed
    (file,) = sync.attachments()
    assert "Mind the gap." in file.text
    assert "file_path" not in file.meta
    assert (file.meta["title"], file.meta["attached_to"], file.meta["url"]) == ("Zürich notes", page.id, page.url)
    assert (file.meta["parents"], file.meta["parent_ids"]) == (["Home", "Trip"], [home.id, page.id])
    assert TOKEN not in str(notion.downloads)
    assert "X-Amz" not in sync.everything_saved()


@needs_extra
def test_scanned_pages_are_reported_each_time_until_ocr_is_installed(notion, sync, monkeypatch):
    notion.page("Trip", attach(notion, "tickets.pdf", pdf_of("The ferry leaves at noon.", picture("Walrus"))))
    with monkeypatch.context() as without_extra:
        without_extra.setattr(extras, "find_spec", lambda name: None)
        for downloads in (1, 0):
            assert ["OCR can read page 2" in problem.reason for problem in sync().skipped] == [True]
            assert len(notion.downloads) == downloads
    assert not sync().skipped
    assert ["Walrus" in file.text for file in sync.attachments()] == [True]


def test_it_is_downloaded_once_and_follows_its_page(notion, sync):
    page, attic = notion.page("Trip", attach(notion, "a.md")), notion.page("Attic")
    sync()
    (before,) = sync.attachments()
    page.parent = attic
    sync()
    assert (notion.pages_read(), notion.downloads) == ([], [])
    notion.edit(page, markdown=f"More\n{page.markdown}")
    sync()
    (after,) = sync.attachments()
    assert (after.id, after.meta["parents"], notion.downloads) == (before.id, ["Attic", "Trip"], [])
    notion.edit(page, markdown=attach(notion, "a.md", b"Replaced."))
    sync()
    assert ["Replaced." in file.text for file in sync.attachments()] == [True]
    page.in_trash = True
    sync()
    assert sync.attachments() == []


def test_a_file_without_a_reader_waits_for_one(notion, sync):
    properties = {"Scan": prop("files", [uploaded(notion, "b.log", b"In a property.")])}
    notion.page("Trip", attach(notion, "a.log"), notion.database("Trips"), properties=properties)
    for _ in range(2):
        run = sync()
        assert [problem.reason for problem in run.skipped] == [run.files.why_not("a.log")] * 2
        assert notion.downloads == []
    assert notion.pages_read() == []
    notion.wait(days=1)
    sync.edit_graph("ingest_files", "[.md,", "[.log, .md,")
    assert not sync().skipped
    assert len(sync.attachments()) == 2
    sync()
    assert (notion.pages_read(), notion.downloads) == ([], [])


@pytest.mark.parametrize("form", ["file", "notion-file-block"])
def test_an_internal_reference_is_resolved_through_its_block(notion, sync, form):
    page = notion.page("Trip")
    block = dashed(notion.block(page, content=prop("file", uploaded(notion, "a.md", b"Found."))).id)
    reference = quote(json.dumps({"source": "attachment:1:a.md", "permissionRecord": {"id": block}}))
    page.markdown = f'<file src="{form}://{reference if form == "file" else block + "/1"}"></file>'
    sync()
    assert "Found." in sync.attachments()[0].text


def test_external_and_local_files_are_never_opened(notion, sync, tmp_path):
    local = tmp_path / "private.md"
    local.write_text("Private.", encoding="utf-8")
    external = {"name": "b.md", "type": "external", "external": {"url": f"{notion.storage_url}/b.md"}}
    markdown = f'![x]({notion.storage_url}/a.md)\n<file src="{local.as_uri()}"></file>'
    notion.page("Trip", markdown, notion.database("Trips"), properties={"F": prop("files", [external])})
    run = sync()
    assert (notion.downloads, sync.attachments(), run.skipped, run.failed) == ([], [], [], [])


def test_plain_http_is_refused_in_a_link_and_in_a_redirect(notion, sync):
    notion.file_replies["b.md"] = Reply(302, b"", {"Location": f"{notion.url}/v1/leak"})
    notion.page("Trip", f'<file src="{notion.url}/v1/leak.md?X-Amz-Signature=1"></file>\n{attach(notion, "b.md")}')
    assert ["not https" in problem.reason for problem in sync().skipped] == [True, True]
    assert "leak" not in str(notion.log)


def test_an_https_redirect_is_followed_but_not_for_ever(notion, sync):
    notion.file_replies = {
        "a.md": Reply(307, b"", {"Location": "/moved"}),
        "moved": Reply(200, b"Arrived."),
        "b.md": Reply(302, b"", {"Location": "/b.md"}),
    }
    notion.page("Trip", f"{attach(notion, 'a.md')}\n{attach(notion, 'b.md')}")
    assert "redirects more than" in sync().skipped[0].reason
    assert "Arrived." in sync.attachments()[0].text


@pytest.mark.parametrize("body", [b"x" * 1_000_001, itertools.repeat(b"x" * 65_536)], ids=["declared", "endless"])
def test_a_file_over_the_limit_is_cut_off_and_not_tried_again(notion, sync, body):
    sync.edit_graph("ingest_files", "max_megabytes: 200", "max_megabytes: 1")
    notion.file_replies["big.txt"] = Reply(200, body)
    notion.page("Trip", attach(notion, "big.txt"))
    for _ in range(2):
        assert ["limit of 1 MB" in problem.reason for problem in sync().skipped] == [True]
    assert (notion.pages_read(), notion.downloads) == ([], [])


def test_an_expired_link_is_reported_and_renewed_by_the_next_sync(notion, sync):
    notion.link_seconds = 0
    notion.page("Trip", attach(notion, "a.md"))
    (problem,) = sync().failed
    assert "403" in problem.reason
    assert "X-Amz" not in str(problem)
    assert sync.titles() == ["Trip"]
    notion.link_seconds = 3600
    assert not sync().failed
    assert len(sync.attachments()) == 1


def test_a_file_that_its_reader_refuses_is_reported(notion, sync):
    notion.page("Trip", attach(notion, "a.txt", bytes(range(256)) * 20))
    run = sync()
    assert [problem.source.startswith("a.txt in ") for problem in run.failed + run.skipped] == [True]


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://prod-files-secure.s3.us-west-2.amazonaws.com/a/b.pdf", True),
        ("https://s3.us-west-2.amazonaws.com/secure.notion-static.com/a/b.pdf", True),
        ("https://file.notion.so/f/f/a/b.pdf", True),
        ("https://my-bucket.s3.us-west-2.amazonaws.com/a.pdf?X-Amz-Signature=1", False),
        ("https://s3.us-west-2.amazonaws.com/my-bucket/a.pdf", False),
        ("https://file.notion.so.example.com/a.pdf", False),
        ("https://file.notion.so@example.com/a.pdf", False),
    ],
)
def test_notions_storage_is_told_from_lookalikes(url, expected):
    assert in_notions_storage(url) == expected
