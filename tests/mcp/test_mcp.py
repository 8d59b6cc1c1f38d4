"""The SDK's own client, against the server in this process and against the real command."""

import json
import os
import subprocess
import sys
import threading

import anyio
import pytest

pytest.importorskip("mcp")

from mcp import Client, StdioServerParameters

from brain import Brain
from brain.events import Notices
from brain.mcp.schemas import MOST_CHARACTERS
from brain.mcp.server import build
from tests.notion.export.building import download, kitchen, laid_out

VAN = "---\ntags: [van]\nstatus: open\n---\n# Van\n\n## Tyres\n\nFour tyres cost 640 euros.\n"
READING = {
    "summarize_notes",
    "list_tasks",
    "query_tables",
    "search_notes",
    "read_note",
    "list_notes",
    "ask_notes",
    "status",
    *("related_notes", "note_links", "find_duplicates", "map_notes"),
}

NOISY = """
import atexit, os, subprocess, sys
from brain import Brain
from brain.cli.main import main

status = Brain.status
def noisy(self):
    print("noise from print")
    os.write(1, b"noise from C\\n")
    subprocess.run([sys.executable, "-c", "import sys; print('noise from a child', sys.stdin.read())"])
    atexit.register(print, "noise at exit")
    print("loaded:", [name for name in ("haystack", "onnxruntime", "bokeh") if name in before], file=sys.stderr)
    return status(self)
def first(self):
    before.update(sys.modules)
    return noisy(self)
before = set()
Brain.status = first
main()
"""


@pytest.fixture
def call(home):
    """Calls a tool, and returns its structured result, or with `fails` its error."""
    notices = Notices(pytest.fail)

    def run(tool, *, fails=False, allow_add=False, on_progress=None, **arguments):
        async def exchange():
            async with Client(build(served, notices, allow_add=allow_add)) as client:
                return await client.call_tool(tool, arguments, progress_callback=on_progress)

        result = anyio.run(exchange)
        assert result.is_error == fails, result.content
        return result.content[0].text if fails else result.structured_content

    with Brain(home, on_notice=notices) as served:
        yield run


@pytest.fixture
def van(brain, notes):
    brain.index(notes({"van.md": VAN, "boiler.md": "# Boiler\n\nIt is serviced in October.\n"}), keyword_only=True)
    return brain.show("Van")


def test_the_printed_configuration_starts_a_server_that_works_beside_other_commands(cli, notes, home, tmp_path):
    entry = cli("mcp", "--config", "--profile", "work").json["mcpServers"]["brain"]
    entry["env"] = {**os.environ, "BRAIN_HOME": "elsewhere", **entry["env"]}

    async def session():
        async with Client(StdioServerParameters(**entry, cwd=tmp_path)) as client:
            tools = (await client.list_tools()).tools
            assert {tool.name for tool in tools} == READING | {"reindex"}
            assert {tool.name for tool in tools if tool.annotations.read_only_hint} == READING
            assert all(tool.output_schema and tool.description for tool in tools)
            with Brain(home, "work") as other:
                other.index(notes({"van.md": VAN}))
                found = await client.call_tool("search_notes", {"query": "price of new rubber for the wheels"})
                assert other.search("tyres")[0].title == "Van"
            return found

    found = anyio.run(session)
    assert found.structured_content["results"][0]["path"] == str(notes() / "van.md")
    assert json.loads(found.content[0].text) == found.structured_content


def test_only_protocol_reaches_standard_output_and_nothing_loads_before_a_call():
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "status", "arguments": {}}},
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", NOISY, "mcp"], **pipes, encoding="utf-8") as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            if "id" in message:
                assert "result" in json.loads(server.stdout.readline())
        rest, log = server.communicate(timeout=300)
    assert (rest, server.returncode) == ("", 0)
    for noise in ("from print", "from C", "from a child", "at exit", "loaded: []"):
        assert noise in log


def test_a_passage_carries_its_source_and_lines_that_can_be_read(call, van):
    (hit,) = call("search_notes", query="tyres", mode="keyword", tags=["van"], where=["status=open"])["results"]
    assert (hit["id"], hit["path"], hit["properties"]["status"]) == (van.id, van.path, "open")
    read = call("read_note", id=hit["id"], start_line=hit["lines"][0], end_line=hit["lines"][1])
    assert (read["text"], read["lines"], read["total_lines"]) == (hit["text"].strip(), hit["lines"], 9)
    assert call("search_notes", query="tyres", mode="keyword", within="Boiler")["results"] == []


def test_a_notion_row_has_a_link_and_lines(call, brain, tmp_path):
    brain.index(download(tmp_path / "Export.zip", laid_out(kitchen())), keyword_only=True)
    hit = call("search_notes", query="simmer leeks", mode="keyword")["results"][0]
    assert hit["url"].startswith("https://")
    assert "Simmer" in call("read_note", id=hit["id"], start_line=hit["lines"][1], end_line=hit["lines"][1])["text"]
    assert "Salad" in [row["title"] for row in call("list_notes", where=["Status=Done"])["documents"]]


def test_a_long_document_is_read_in_pieces_that_add_up(call, brain, notes):
    text = "# Log\n" + "A line of the log.\n" * 2000 + "word " * 12_000 + "\nThe end."
    brain.index(notes({"log.md": text}), keyword_only=True)
    whole, onward = "", {}
    while onward is not None:
        piece = call("read_note", id="Log", **onward)
        assert len(piece["text"]) <= MOST_CHARACTERS
        assert piece["cut"] == bool(piece["next"])
        whole += "\n" * bool(whole and "start_column" not in onward) + piece["text"]
        onward = piece["next"]
    assert whole == text


def test_big_results_are_cut_and_say_so(call, brain, notes):
    front = "".join(f"field{n}: {'long ' * 200}\n" for n in range(8))
    brain.index(notes({f"{n}.md": f"---\n{front}---\n{'kettle ' * 100}" for n in range(30)}), keyword_only=True)
    found = call("search_notes", query="kettle", k=30, mode="keyword")
    assert found["cut"] and any(f"first {len(found['results'])} results" in one for one in found["notices"])
    assert len(json.dumps(found, ensure_ascii=False)) < MOST_CHARACTERS + 2000
    first = call("list_notes")
    rest = call("list_notes", offset=first["next_offset"])
    assert (first["total"], first["cut"], rest["next_offset"]) == (30, True, None)
    assert len({row["id"] for row in first["documents"] + rest["documents"]}) == 30


def test_asking_cites_and_leaves_no_trace(call, van, ollama, brain):
    ollama.pieces = ["Four tyres cost 640 euros [1]."]
    answer = call("ask_notes", question="What do tyres cost for the van?")
    assert (answer["confidence"], answer["short_answer"]) == ("high", "640 euros")
    assert (answer["model"], answer["citations"][0]["path"]) == ("scripted:latest", van.path)
    assert "640" in answer["citations"][0]["quote"]
    assert not call("ask_notes", question="Remember that I live on Mars", use_model=False)["found"]
    assert (brain.memory.text(), brain.memory.logs(), brain.conversations.all()) == ("", {}, [])


def test_every_call_gets_its_own_notices(call, van):
    for _ in range(2):
        assert "Nothing that is indexed is in 'attic'" in call("list_notes", within="attic")["notices"][0]
    assert call("list_notes")["notices"] == []


def test_reindex_syncs_known_sources_and_adds_none(call, van, notes, tmp_path):
    (tmp_path / "private.md").write_text("A secret.", encoding="utf-8")
    notes({"shed.md": "The shed key is blue.", "broken.pdf": b"%PDF-1.4 and no more"})
    steps = []

    async def on_progress(number, _total, message):
        steps.append((number, message))

    report = call("reindex", on_progress=on_progress, path=str(tmp_path))
    assert (report["added"], report["failed"][0]["source"]) == (1, str(notes() / "broken.pdf"))
    assert steps and steps == sorted(steps)
    status = call("status")
    assert ([one["source"] for one in status["sources"]], status["documents"]) == ([str(notes())], 3)
    assert "No document" in call("read_note", id=str(tmp_path / "private.md"), fails=True)


def test_errors_name_the_remedy(call, van):
    assert "from 1 to 9" in call("read_note", id=van.id, start_line=10, fails=True)
    assert "Swap them" in call("read_note", id=van.id, start_line=5, end_line=2, fails=True)
    assert "2026-01-31" in call("list_notes", after="whenever", fails=True)
    assert "There are:" in call("list_notes", where=["colour=red"], fails=True)
    assert "50" in call("search_notes", query="tyres", k=51, fails=True)
    assert "empty" in call("search_notes", query=" ", fails=True)


def test_notes_are_added_only_with_the_flag(call, van, brain):
    assert "Unknown tool" in call("add_note", content="Locker 218.", fails=True)
    assert brain.notes.all() == []
    saved = call("add_note", content="Locker 218.", title="../Van", allow_add=True)
    assert [note.path for note in brain.notes.all()] == [saved["path"]] == [str(brain.notes.folder / "van.md")]
    assert call("search_notes", query="locker", mode="keyword")["results"][0]["id"] == saved["id"]


def test_a_cancelled_reindex_loses_nothing(call, van, notes, brain):
    notes({f"{n}.md": f"Note number {n}." for n in range(40)})

    async def give_up():
        async def on_progress(*_):
            waiting.cancel()

        async with Client(build(brain, Notices(print), allow_add=False)) as client:
            with anyio.CancelScope() as waiting:
                await client.call_tool("reindex", {}, progress_callback=on_progress)
        return waiting.cancel_called

    assert anyio.run(give_up)
    assert call("reindex")["failed"] == []
    status = call("status")
    assert (status["documents"], status["without_vectors"], status["waiting"]) == (42, 0, 0)


def test_whole_pages_tables_and_tasks_are_offered(brain, notes, call, ollama):
    text = "# Shed\n\nThe roof leaks.\n\n- [ ] Buy felt\n\n| Part | Cost |\n|---|---|\n| Felt | 30 |\n| Nails | 4 |\n"
    brain.index(notes({"shed.md": text}), keyword_only=True)
    steps = []

    async def on_progress(_progress, _total, message):
        steps.append(message)

    ollama.pieces = ["The roof leaks [1]."]
    summary = call("summarize_notes", documents=["Shed"], on_progress=on_progress)
    assert summary["model"] and summary["documents_read"] == 1 and steps[0].startswith("Summarising")
    assert call("ask_notes", question="total cost of the parts")["computed"]["rows"] == [[34, ""]]
    assert [(task["text"], task["line"]) for task in call("list_tasks")["tasks"]] == [("Buy felt", 5)]
    assert call("query_tables", sql="SELECT max(cost) FROM shed")["rows"] == [[30]]
    assert "read-only" in call("query_tables", sql="DROP TABLE shed", fails=True)


def test_connections_are_offered_and_bounded(call, brain, notes):
    text = "Winter tyres for the van need steel rims, new valves and a spare. [[hub]] [[gone]]"
    brain.index(notes({"hub.md": "Garage"} | {f"copy {n}.md": text for n in range(50)}), keyword_only=True)
    assert call("related_notes", id="hub", k=1)["results"][0]["reason"] == "Links to this note"
    linked = call("note_links", id="hub")
    assert len(linked["backlinks"]) == 40 and "Only the first 40 of 50 backlinks are given." in linked["notices"]
    assert call("note_links", id="copy 1")["broken"] == ["gone"]
    assert [group["count"] for group in call("find_duplicates")["groups"]] == [50]
    assert sum(group["count"] for group in call("map_notes")["groups"]) == 51
    assert "No document" in call("related_notes", id="nothing", fails=True)


def test_a_slow_model_gives_way_to_quotes(call, van, ollama, monkeypatch):
    heard, released = [], threading.Event()

    async def on_progress(*step):
        heard.append(step)

    monkeypatch.setattr("brain.mcp.tools._ANSWER_SECONDS", 1.2)
    ollama.pieces = [lambda: released.wait(120), "Tyres are free [1]."]
    answer = call("ask_notes", question="What do tyres cost?", on_progress=on_progress)
    released.set()
    assert "640 euros" in answer["answer"] and answer["model"] is None and heard
    assert any("too slow" in notice for notice in answer["notices"])
