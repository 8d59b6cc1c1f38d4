import os
import subprocess
import sys
from pathlib import Path

import pytest

from brain import Filters
from tests.documents.making import needs_extra, pdf_of, picture, png
from tests.notion.export.building import Page, download, id_of, laid_out

REPORT = pdf_of("The ferry leaves at noon.", "", "The timber is sound.")


def age(folder):
    """A file that was written this instant is read again by the next run, in case it changed unseen."""
    for file in folder.rglob("*"):
        os.utime(file, (1e9, 1e9))
    return folder


def test_a_hit_and_a_citation_give_the_page_and_no_lines(cli, notes):
    folder = notes({"REPORT.PDF": REPORT, "broken.pdf": REPORT[:300], "~$lock.docx": "x"})
    report = cli("index", folder, "--keyword-only", "--json", code=3).json
    assert (report["added"], [Path(item["source"]).name for item in report["failed"]]) == (1, ["broken.pdf"])
    assert "REPORT, page 3" in cli("search", "timber", "--mode", "keyword").out
    assert "broken.pdf: is damaged or cut short" in cli("status").out
    (citation,) = cli("ask", "Is the timber sound?", "--mode", "keyword", "--json").json["citations"]
    assert (citation["page"], citation["page_unit"], citation["lines"]) == (3, "page", None)


def test_a_stock_splitter_gives_the_page_too(notes, index, find, brain, tmp_path):
    swap = tmp_path / "stock.yaml"
    swap.write_text(
        "components:\n  splitter:\n    type: haystack.components.preprocessors.document_splitter.DocumentSplitter\n"
        "    init_parameters: {split_by: page, split_length: 1}\n",
        encoding="utf-8",
    )
    brain.pipelines.use(str(swap))
    index(notes({"report.pdf": REPORT, "note.md": "Timber prices"}))
    assert {hit.title: hit.page for hit in find("timber")} == {"report": 3, "note": None}


def test_the_same_bytes_are_converted_once(notes, index, find, edit_graph, jobs, brain):
    folder = notes({"2024-01-05 report.pdf": REPORT})
    index(folder)
    (folder / "2024-01-05 report.pdf").rename(folder / "renamed.pdf")
    index()
    notes({"copy 📄.pdf": REPORT})
    edit_graph("max_pages: 5000", "max_pages: 6000")
    edit_graph("max_megabytes: 10", "max_megabytes: 11")
    for options in ({}, {"rebuild": True}, {"refetch": True}):
        assert not index(**options).failed
    assert len(jobs) == 1
    assert sorted((hit.title, hit.page) for hit in find("timber")) == [("copy 📄", 3), ("renamed", 3)]
    assert "2024-01-05" not in [note.date for note in brain.documents()]


def test_the_text_of_a_deleted_file_leaves_the_catalog(notes, index, brain, home):
    folder = notes({"report.pdf": REPORT, "other.csv": "walrus,1"})
    index(folder)
    (folder / "report.pdf").unlink()
    assert index().removed == 1
    brain.close()
    catalog = (home / "catalog.sqlite3").read_bytes()
    assert (b"timber is sound" in catalog, b"walrus" in catalog) == (False, True)


def test_a_file_that_breaks_keeps_its_copy_and_is_reported_without_being_read(notes, index, find, monkeypatch):
    folder = notes({"report.pdf": REPORT})
    index(folder)
    first = index(age(notes({"report.pdf": REPORT[:300]})))
    read, read_bytes = [], Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read.append(path.name) or read_bytes(path))
    assert (len(first.failed), index().failed) == (1, first.failed)
    assert "report.pdf" not in read
    assert [hit.page for hit in find("timber")] == [3]
    assert index(notes({"report.pdf": REPORT})).failed == []


def test_raising_a_limit_lets_the_file_in(notes, index, edit_graph):
    edit_graph("max_pages: 5000", "max_pages: 2")
    assert "over the limit" in index(age(notes({"report.pdf": REPORT}))).failed[0].reason
    edit_graph("max_pages: 2", "max_pages: 3")
    assert index().added == 1


def test_a_graph_pasted_from_a_web_page_is_the_same_graph(brain):
    shipped, file = brain.pipelines.show("ingest_files"), brain.pipelines.edit("ingest_files")
    pasted = file.read_text(encoding="utf-8").replace("\n  ", "\n\xa0\xa0").replace(": ", ":\xa0")
    file.write_text(f"```yaml\n{pasted}```\n", encoding="utf-16", newline="\r\n")
    assert brain.pipelines.show("ingest_files") == shipped


@needs_extra
def test_what_needs_the_extra_is_reported_until_it_is_installed(notes, index, find, absent, tmp_path):
    folder = age(notes({"mixed.pdf": pdf_of("The ferry leaves.", picture("Walrus")), "sign.png": png("Narwhal")}))
    pages = [Page("Trip", attached={"ticket.png": png("Narwhal")})]
    report = index(folder, download(tmp_path / "Export.zip", laid_out(pages)))
    assert (report.added, report.failed, len(report.skipped)) == (2, [], 3)
    assert all("[documents]" in problem.reason for problem in report.skipped)
    assert set(index().skipped) == set(report.skipped)
    assert (len(find("ferry")), find("walrus")) == (1, [])
    absent.clear()
    assert index().skipped == []
    assert [hit.page for hit in find("walrus")] == [2]
    (ticket,) = find("narwhal", filters=Filters(within="Trip"))
    assert ticket.embedded_in == [{"id": id_of("Trip"), "title": "Trip", "path": None}]
    assert len(find("narwhal")) == 2


@needs_extra
def test_an_interrupted_scan_goes_on_and_notes_are_searchable_meanwhile(notes, index, find, jobs):
    folder = notes({"scan.pdf": pdf_of(picture("Walrus"), picture("Narwhal")), "note.md": "Ferry times"})

    def interrupt(progress):
        # The first pass over the file looks for text, and the second does the OCR.
        if (progress.stage, progress.done, len(jobs)) == ("Reading scan.pdf", 1, 2):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        index(folder, on_progress=interrupt)
    assert [hit.title for hit in find("ferry")] == ["note"]
    index()
    assert [job[-1] for job in jobs] == [set(), set(), {0}, {0}]
    assert [hit.page for word in ("walrus", "narwhal") for hit in find(word)] == [1, 2]


def test_notes_alone_start_no_worker_and_import_no_converter_library(notes):
    script = (
        "import sys; from brain import Brain\n"
        "assert Brain().index(sys.argv[1], keyword_only=True).added == 1\n"
        "print(*{'pypdfium2', 'docling', 'rapidocr', 'brain_components.extraction.worker'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script, notes({"a.md": "Text"})], capture_output=True, check=True)
    assert (done.stdout.strip(), done.stderr) == (b"", b"")


@pytest.mark.skipif(sys.platform != "linux", reason="the limit differs between systems")
def test_a_path_past_the_systems_limit_is_reported(notes, index, monkeypatch):
    monkeypatch.chdir(folder := notes())
    for depth in range(18):
        Path("d" * 240).mkdir()
        os.chdir("d" * 240)
        if depth in (2, 17):
            Path("report.pdf").write_bytes(REPORT)
    os.chdir(folder)
    report = index(folder)
    assert (report.added, len(report.failed)) == (1, 1)
    assert "longer than the system allows" in report.failed[0].reason


@needs_extra
def test_each_real_document_is_found_by_a_phrase_on_its_page(test_data, index, find):
    report = index(test_data / "documents", ignore=["expected/"])
    assert (report.added, report.skipped, report.failed) == (7, [], [])
    for phrase, name, page, heading in [
        ("fewer decoding steps", "2305.03393v1-pg9.pdf", 1, "5.2 Quantitative Results"),
        ("beveled locking shoulder", "amt_handbook_sample.pdf", 1, "Stainless Steel Self-Locking Nut"),
        ("easy self contained package", "ocr_test.pdf", 1, ""),
        ("quick brown dog", "phototest.png", None, ""),
        ("rectangle shape", "powerpoint_sample.pptx", 2, "Second slide title"),
        ("forget to drink water", "word_sample.docx", None, "Swimming in the lake > Let’s swim!"),
        ("scatter chart", "xlsx_01.xlsx", 2, "Sheet2"),
    ]:
        hit = find(phrase)[0]
        assert (Path(hit.path).name, hit.page, hit.heading, hit.lines) == (name, page, heading, None)
        assert phrase in hit.text.lower()
