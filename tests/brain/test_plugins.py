"""Sources and formats from other packages, through the real command."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import time
from importlib.util import find_spec
from pathlib import Path

import pytest
from filelock import FileLock

from brain.errors import NotFoundError

EXAMPLE = Path(__file__).parents[2] / "examples" / "brain-example"
REMOTE = """
from brain.sources import Source

class Remote(Source):
    def detect(self, location):
        return location.startswith("demo://")

    def sync(self, run):
        if not run.is_current("a", "1"):
            run.notice("Fetching a.")
            run.save("a", "The heron fishes at dawn.", version="1")
        run.save("b", "Malformed.", {"tags": "one"})
        if run.settings.get("DEMO_CRASH"):
            raise KeyError("token")
        run.keep_only(["a", "b"])
"""


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    source = shutil.copytree(EXAMPLE, folder / "source")
    uv = shutil.which("uv")
    installer = [uv, "pip", "install", "--python", sys.executable] if uv else [sys.executable, "-m", "pip", "install"]
    if not uv and not find_spec("pip"):
        pytest.skip("needs uv or pip")
    subprocess.run([*installer, "--quiet", "--target", folder / "site", source], check=True)
    return {"PYTHONPATH": str(folder / "site")}


@pytest.fixture
def enex_route(brain, installed, monkeypatch):
    monkeypatch.syspath_prepend(installed["PYTHONPATH"])
    monkeypatch.setenv("BRAIN_TRUSTED_MODULES", "enex_converter")
    file = brain.pipelines.edit("ingest_files")
    text = file.read_text("utf-8").replace("      routes:\n", "      routes:\n        enex: [.enex]\n")
    text = text.replace("\ncomponents:\n", "\ncomponents:\n  enex_reader:\n    type: enex_converter.EnexConverter\n")
    file.write_text(text + "  - {sender: finder.enex, receiver: enex_reader.sources}\n", "utf-8")


def keep_note(title, text):
    return json.dumps({"title": title, "textContent": text, "userEditedTimestampUsec": 1690866317287000})


def enex(**notes):
    content = "<note><title>{}</title><content><![CDATA[<en-note><div>{}</div></en-note>]]></content></note>"
    return f"<en-export>{''.join(content.format(*note) for note in notes.items())}</en-export>"


def counts(report):
    return report.added, report.updated, report.removed, report.unchanged


def test_an_installed_source_syncs_and_loses_nothing_when_it_is_uninstalled(cli, brain, notes, installed):
    files = {"Keep/van.json": keep_note("Van", "Tyres cost 640 euros."), "Keep/soup.json": keep_note("Soup", "Leeks.")}
    folder = notes(files) / "Keep"
    assert cli("index", folder, "--keyword-only", "--json", env=installed).json["added"] == 2
    (source,) = cli("sources", "--json", env=installed).json["sources"]
    assert (source["kind"], source["label"]) == ("keep", "Google Keep")

    (folder / "soup.json").unlink()
    notes({"Keep/van.json": "{"})
    report = cli("index", "--keyword-only", "--json", env=installed, code=3).json
    assert (report["removed"], len(report["failed"])) == (1, 1)

    assert "source plugin 'keep'" in cli("index", folder, "--keyword-only", code=3).err
    assert "Install it again" in brain.doctor("Sources")[0].detail
    assert brain.search("tyres")[0].path == str(folder / "van.json")
    assert brain.remove_source(folder) == 1


def test_a_broken_plugin_is_named_and_stops_nothing_else(cli, brain, notes, tmp_path):
    (tmp_path / "remote.py").write_text(REMOTE, "utf-8")
    (info := tmp_path / "demo-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: demo\nVersion: 1\n", "utf-8")
    (info / "entry_points.txt").write_text("[brain.sources]\nbroken = absent:X\nremote = remote:Remote\n", "utf-8")
    env = {"PYTHONPATH": str(tmp_path)}
    first = cli("index", "demo://birds", notes({"van.md": "Tyres."}), "--keyword-only", env=env, code=3)
    assert first.out.startswith("2 added") and "'broken' cannot be loaded" in first.err and "list of texts" in first.err
    second = cli("index", "--keyword-only", env=env | {"DEMO_CRASH": "1"}, code=3)
    assert "'remote' failed (KeyError" in second.err and "Fetching" in first.err and "Fetching" not in second.err
    assert [(hit.url, bool(hit.date)) for hit in brain.search("heron")] == [("demo://birds", True)]
    assert "demo://birds" in cli("list").out
    with pytest.raises(NotFoundError, match="No source reads"):
        brain.index("other://birds")


def test_a_search_looks_up_no_plugin(brain, notes):
    brain.index(notes({"van.md": "Tyres."}), keyword_only=True)
    code = "import brain.sources.registry as r, brain; r._entry_points = None; assert brain.Brain().search('tyres')"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.usefixtures("enex_route")
def test_each_part_of_a_file_is_a_document_that_follows_its_edits(cli, brain, notes, installed):
    folder = notes({"all.enex": enex(Van="Tyres cost 640 euros.", Soup="Simmer leeks.", Roof="Slates.")})
    assert cli("index", folder, "--keyword-only", "--json", env=installed).json["added"] == 3
    (cited,) = brain.ask("What do tyres cost?", use_model=False, mode="keyword").citations
    assert (cited.title, cited.path, cited.lines) == ("Van", str(folder / "all.enex"), None)
    assert "640" in cli("show", cited.id).out and "leeks" in brain.show("Soup").text
    with pytest.raises(NotFoundError, match="holds 3 documents"):
        brain.show(cited.path)
    os.utime(folder / "all.enex")
    assert brain.search("slates") and counts(brain.index(keyword_only=True)) == (0, 0, 0, 3)

    notes({"all.enex": enex(Soup="Simmer leeks.", Van="Tyres cost 700 euros.")})
    assert counts(brain.index(keyword_only=True)) == (0, 1, 1, 1)
    assert [(hit.id, hit.text) for hit in brain.search("tyres slates")] == [(cited.id, "Tyres cost 700 euros.")]

    notes({"all.enex": "<en-export>", "other.md": "A heron."})
    report = brain.index(keyword_only=True)
    assert counts(report) == (1, 0, 0, 2) and "not an Evernote file" in report.failed[0].reason
    assert brain.search("tyres")[0].stale

    (folder / "all.enex").unlink()
    assert brain.refresh_paths({str(folder): [folder / "all.enex"]}, give_way=lambda: True)[0].removed == 2
    assert brain.search("tyres leeks") == []


@pytest.mark.usefixtures("enex_route")
def test_the_example_reads_real_exports(cli, brain, installed, test_data, tmp_path):
    with tarfile.open(test_data / "other-apps.tar.gz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(tmp_path)
    keep = (tmp_path / "keep" / "notes").rename(tmp_path / "Keep")
    report = cli("index", keep, tmp_path / "evernote", "--keyword-only", "--json", env=installed, code=None).json
    assert report["failed"] == []
    assert [source.documents > least for source, least in zip(brain.sources(), (10, 71), strict=True)] == [True, True]


def test_the_service_follows_what_a_plugin_watches(cli, brain, notes, installed):
    folder = notes({"Keep/van.json": keep_note("Van", "Tyres.")}) / "Keep"
    cli("index", folder, "--keyword-only", env=installed)
    command = [sys.executable, "-m", "brain", "serve", "--port", "0"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | installed, **quiet) as service:
        try:
            # The first may be found by the sync at its start, and the second only by watching.
            for count, name in enumerate(("Soup", "Roof"), 2):
                notes({f"Keep/{name}.json": keep_note(name, "Text.")})
                deadline = time.monotonic() + 120
                while brain.status().documents < count and time.monotonic() < deadline and service.poll() is None:
                    time.sleep(0.2)
                assert brain.show(name).text == "Text."
        finally:
            service.terminate()


def test_the_format_in_the_docs_works(cli, home, notes, tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "sources.md").read_text("utf-8")
    files = {name: text for text, name in re.findall(r"```\w+\n(# (\S+)\n.*?)```", page, re.DOTALL)}
    (home / "components").mkdir(parents=True)
    (home / "components" / "cards.py").write_text(files["cards.py"], "utf-8")
    (home / ".env").write_text("BRAIN_TRUSTED_MODULES=cards\n", "utf-8")
    (tmp_path / "card-files.yaml").write_text(files["card-files.yaml"], "utf-8")
    cli("pipelines", "use", tmp_path / "card-files.yaml")
    cli("index", notes({"a.cards": "Heron\nFishes.\n---\nOwl\nHunts.", "b.md": "# Wren"}), "--keyword-only")
    assert [one["title"] for one in cli("list", "--json").json["documents"]] == ["Heron", "Owl", "Wren"]


def test_a_changed_file_with_a_failed_part_is_not_taken_for_unreadable(brain, notes, enex_route):
    bad = "<note><title>Bad</title><created>never</created><content>Gulls.</content></note></en-export>"
    report = brain.index(notes({"a.enex": enex(Van="Tyres cost 22.").replace("</en-export>", bad)}), keyword_only=True)
    assert (report.added, len(report.failed)) == (1, 1)
    notes({"a.enex": enex(Van="Tyres cost 25 euros.")})
    with FileLock(brain.home / "index.lock"):
        assert brain.search("tyres") == []
    assert "25" in brain.search("tyres")[0].text
