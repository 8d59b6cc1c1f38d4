import subprocess
import sys
import zipfile

import pytest

from brain import Filters, NotionOptions
from tests.notion.live.stand_in import TOKEN
from tests.notion.live.stand_in_http import DROPPED, error
from tests.notion.live.stand_in_workspace import prop, relation


def titles(documents):
    return sorted(document["title"] if isinstance(document, dict) else document.title for document in documents)


@pytest.fixture
def pages(notion):
    home = notion.page("Home", "<callout>\n\tThe spare key is under the flowerpot.\n</callout>")
    projects = notion.database("Projects", home)

    def row(title, body, status, due):
        properties = {
            "Status": prop("status", {"name": status}),
            "Due": prop("date", {"start": due}),
            "Tags": prop("multi_select", [{"name": title.lower()}]),
            "Place": relation(home),
        }
        return notion.page(title, body, projects, properties=properties, in_search=False)

    roof = row("Roof", "Replace the cracked slates.", "Done", "2025-11-01")
    van = row("Van", "Winter tyres cost \\$480.", "Open", "2026-02-01")
    return {"home": home, "roof": roof, "van": van}


def test_pages_are_searched_filtered_and_cited_with_their_links(brain, pages):
    assert brain.index(notion=True).added == 3
    assert brain.search("where can I find a way to unlock the door")[0].url == pages["home"].url
    assert titles(brain.documents(Filters(within="Projects", where="place=home"))) == ["Roof", "Van"]
    assert titles(brain.documents(Filters(where=["status=done", "Due<2026-01-01"], tags="roof"))) == ["Roof"]
    answer = brain.ask("What do winter tyres cost?", use_model=False)
    assert "$480" in answer.answer
    assert (answer.citations[0].url, answer.citations[0].path) == (pages["van"].url, None)


def test_edits_and_deletions_reach_the_index(brain, notion, pages):
    brain.index(notion=True, keyword_only=True)
    notion.edit(pages["van"], markdown="Sold it.")
    pages["roof"].in_trash = True
    report = brain.index(keyword_only=True)
    assert (report.added, report.updated, report.removed, report.unchanged) == (0, 1, 1, 1)
    assert brain.search("tyres slates", mode="keyword") == []
    assert titles(brain.search("sold", mode="keyword")) == ["Van"]


def test_the_scope_is_remembered_and_one_page_is_not(brain, pages):
    brain.index(notion=NotionOptions(page=pages["van"].url, exclude=[pages["roof"].url]), keyword_only=True)
    assert titles(brain.documents()) == ["Van"]
    brain.index(keyword_only=True)
    assert titles(brain.documents()) == ["Home", "Van"]


@pytest.mark.usefixtures("https")
def test_an_attachment_is_found_and_opens_its_page(brain, notion):
    page = notion.page("Boiler", f'<file src="{notion.file("manual.md", b"Bleed the radiators yearly.")}"></file>')
    brain.index(notion=True, keyword_only=True)
    (hit,) = brain.search("radiators", mode="keyword", filters=Filters(within="Boiler"))
    assert (hit.title, hit.url, hit.path) == ("manual", page.url, None)


def test_an_exported_page_appears_once_and_stays_deleted(brain, pages, tmp_path):
    export = tmp_path / "Export.zip"
    with zipfile.ZipFile(export, "w") as archive:
        for page in (pages["home"], pages["roof"]):
            archive.writestr(f"{page.title} {page.id}.md", f"# {page.title}\n\nAs exported.")
    pages["roof"].in_trash, pages["roof"].in_search = True, True
    brain.index(export, keyword_only=True)
    brain.index(notion=True, keyword_only=True)
    brain.index(keyword_only=True, refetch=True)
    assert titles(brain.documents()) == ["Home", "Van"]
    assert brain.search("exported", mode="keyword") == []
    brain.remove_source("notion")
    brain.index(keyword_only=True)
    assert titles(brain.search("exported", mode="keyword")) == ["Home", "Roof"]


def test_the_command_syncs_within_its_options_and_keeps_the_token_to_itself(cli, home, notion, pages):
    index = ("index", "--notion", "--keyword-only", "--json")
    first = cli("--debug", *index, "--root", pages["roof"].parent.parent.url, "--max-pages", 1)
    assert first.json["added"] == 1
    assert "1 Notion page is left" in first.err
    notion.fail(f"{pages['home'].id}/markdown", error(400, "validation_error", f"Bearer {TOKEN}"))
    second = cli("--debug", *index, "--everything", code=3)
    assert (second.json["added"], [problem["source"] for problem in second.json["failed"]]) == (1, [pages["home"].url])
    assert TOKEN not in first.err + second.err + second.out + cli("pipelines", "show", "ingest_notion").out
    assert not [file for file in home.rglob("*") if file.is_file() and TOKEN.encode() in file.read_bytes()]


def test_a_wrong_token_is_one_short_error(cli, notion):
    run = cli("index", "--notion", env={"NOTION_TOKEN": "ntn_wrong"}, code=1)
    assert "wrong or revoked" in run.err
    assert len(run.err.splitlines()) <= 2


def test_show_live_and_doctor(cli, brain, notion, pages):
    assert "$480" in cli("show", pages["van"].url, "--live", "--json").json["text"]
    assert brain.documents() == []
    assert notion.name in str(brain.doctor())


def test_a_killed_sync_resumes(brain, notion):
    for n in range(80):
        notion.page(f"P{n}")
    command = [sys.executable, "-m", "brain", "index", "--notion", "--keyword-only"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        notion.fail("markdown", lambda _: process.kill() or DROPPED, times=1, after=70)
    notion.log.clear()
    brain.index(keyword_only=True)
    assert len(brain.documents()) == 80
    assert 10 <= len(notion.pages_read()) <= 60
