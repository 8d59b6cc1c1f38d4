import json
import subprocess
import sys

import pytest

DOCUMENT = {"id", "title", "path", "url", "tags", "properties", "modified"}
HIT = DOCUMENT | {"heading", "lines", "page", "score", "text"}
TYRES = "What do tyres cost for the van?"
HOSTILE = (
    "{{ 7*7 }} [bold]loud[/bold] <script>alert(1)</script> \x1b]0;title\x07\x1b[31m ![x](https://images.example/x.png)"
)


def test_the_json_of_each_command_has_the_promised_fields(sample, cli):
    (hit,) = cli("search", "tyres", "-k", "1", "--json").json["results"]
    assert hit.keys() >= HIT and hit["title"] == "Van maintenance"
    answer = cli("ask", TYRES, "--json").json
    assert (answer["found"], answer["model"]) == (True, None) and answer["citations"][0].keys() >= HIT | {"n", "quote"}
    assert cli("show", hit["id"], "--json").json.keys() >= DOCUMENT | {"text"}
    documents = cli("--json", "list").json["documents"]
    assert documents[0].keys() >= DOCUMENT
    status = cli("status", "--json").json
    assert status["documents"] == len(documents) == status["sources"][0]["documents"] < status["chunks"]
    assert cli("doctor", "--json").json["ok"]


def test_ask_from_indexes_first_and_prints_the_answer_with_its_sources(cli, notes):
    folder = notes({"van.md": "# Van\n\n## Tyres\n\nFour tyres for the van cost 640 euros.\n"})
    run = cli("ask", "--from", folder, TYRES)
    answer = "640 euros\n\nFour tyres for the van cost 640 euros. [1]"
    assert run.out == f"{answer}\n\n[1] Van > Tyres\n    {folder / 'van.md'}:5\nConfidence: high\n"
    assert "1 added" in run.err and "ollama pull" in run.err and "quotes your notes" in run.err


def test_index_ends_with_counts_and_exits_with_3_when_an_item_failed(cli, notes):
    folder = notes({"good.md": "Fine.", "bad.md": bytes(range(256)) * 4, "song.mp3": "x"})
    run = cli("index", folder, "--keyword-only", code=3)
    assert run.out.startswith("1 added, 0 updated, 0 removed, 0 unchanged, 1 skipped, 1 failed; 0 chunks embedded")
    assert "bad.md: not a text file" in run.err
    report = cli("index", "--keyword-only", "--json", code=3).json
    assert report["skipped"] == [{"source": str(folder / "song.mp3"), "reason": "no reader for .mp3 files"}]
    assert "bad.md" in cli("status").out
    assert "1 document" in cli("sources", "remove", folder).out
    assert cli("sources", "--json").json == {"sources": []}


def test_a_batch_prints_one_object_a_line(sample, cli, tmp_path):
    (tmp_path / "queries.txt").write_text("tyres\r\n\r\n予算\r\nzzzz\r\n", encoding="utf-16", newline="")
    lines = cli("search", "--batch", tmp_path / "queries.txt", "--mode", "keyword", "--json").out.splitlines()
    assert [(one["query"], bool(one["results"])) for one in map(json.loads, lines)] == [
        ("tyres", True),
        ("予算", True),
        ("zzzz", False),
    ]


def test_list_prints_a_table_and_can_count_and_group(brain, cli, notes):
    files = {
        f"{name}.md": f"---\nstatus: {status}\n---\nx"
        for name, status in zip("abc", ("Done", "done", "Open"), strict=True)
    }
    brain.index(notes(files), keyword_only=True)
    header, *rows = cli("list", "--sort", "status", "--desc").out.splitlines()
    assert header.split() == ["Id", "Title", "status", "Date", "Where"] and rows[0].split()[1:3] == ["c", "Open"]
    assert cli("list", "--where", "Status=DONE", "--count").out == "2\n"
    assert cli("list", "--group-by", "Status").out.lower().split() == ["status", "count", "done", "2", "open", "1"]


def test_a_note_and_a_question_stay_text_in_the_prompt_and_the_terminal(brain, cli, notes, ollama):
    brain.index(notes({"van.md": f"# Van \x1b[2J\n\nTyres cost 640 euros {HOSTILE} today."}))
    ollama.pieces = ["Tyres cost 640 euros \x1b[31m [bold]loud[/bold]."]
    for arguments in (["ask", "What do tyres cost {{ 6*6 }}?"], ["search", "tyres"], ["show", "van"]):
        out = cli(*arguments).out
        assert "[bold]loud[/bold]" in out and "\\x1b[31m" in out and not {"\x1b", "\x07"} & set(out)
    assert "\x1b" not in cli("list").out
    assert "{{ 7*7 }}" in ollama.prompt and "{{ 6*6 }}" in ollama.prompt


def test_output_is_utf8_whatever_the_code_page(sample, cli):
    assert "来年の予算" in cli("show", "yosan", env={"PYTHONIOENCODING": "cp1252"}).out


def test_profiles_are_separate_brains(cli, notes):
    cli("--profile", "work", "index", notes({"a.md": "Text."}), "--keyword-only")
    assert cli("list", "--count").out == "0\n"
    assert (
        cli("list", "--count", "--profile", "work").out
        == cli("list", "--count", env={"BRAIN_PROFILE": "work"}).out
        == "1\n"
    )


@pytest.mark.parametrize(
    ("arguments", "code", "expected"),
    [
        (["index", "nowhere"], 1, "does not exist"),
        (["show", "nothing"], 1, "No document"),
        (["sources", "remove", "nothing"], 1, "brain sources"),
        (["pipelines", "show", "serch"], 1, "Did you mean 'search'"),
        (["--profile", "../out", "status"], 2, "profile's name"),
        (["list", "--where", "nonsense"], 2, "not a condition"),
        (["index", "--max-pages", "3"], 2, "--notion"),
        (["search"], 2, "Give a QUERY"),
    ],
)
def test_an_error_is_short_and_goes_to_standard_error(cli, arguments, code, expected):
    run = cli(*arguments, code=code)
    assert run.out == "" and expected in run.err and "Traceback" not in run.err and len(run.err.splitlines()) <= 4


def test_debug_shows_the_traceback(cli):
    assert "Traceback" in cli("show", "nothing", "--debug", code=1).err


def test_the_pipelines_commands_work_together(cli, home):
    file = home / "pipelines" / "search.yaml"
    assert cli("pipelines", "edit", "search").out.strip() == str(file)
    assert "rank-fusion" in cli("pipelines", "use", "rank-fusion").out
    states = {line.split()[0]: line.split()[2] for line in cli("pipelines", "list").out.splitlines()}
    assert (states["search"], states["index"], states["rank-fusion"]) == ("edited", "shipped", "on")
    assert "fusion: ranks" in cli("pipelines", "show", "search").out
    assert cli("pipelines", "draw", "search").out.startswith("flowchart TD\n")
    file.write_text(file.read_text(encoding="utf-8").replace("top_k", "topk"), encoding="utf-8")
    assert "'retriever'" in cli("pipelines", "check", code=1).err
    assert ".bak" in cli("pipelines", "reset", "--all").out
    assert "fine" in cli("pipelines", "check").out


def test_the_shell_completes_commands_and_graph_names(cli):
    assert "_BRAIN_COMPLETE" in cli("completion", "bash").out
    typed = {"_BRAIN_COMPLETE": "bash_complete", "COMP_WORDS": "brain pipelines use ra", "COMP_CWORD": "3"}
    assert cli(env=typed).out.split() == ["plain,rank-fusion"]


def test_help_and_the_catalog_commands_do_not_import_haystack():
    code = "import sys, brain.cli.main; b = brain.Brain(); b.status(); b.documents(); b.close(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "click" in modules and not {"haystack", "onnxruntime", "numpy"} & set(modules)


def test_a_mistyped_command_gets_a_suggestion(cli):
    assert "Did you mean one of: 'search'" in cli("serch", "tyres", code=2).err


def test_only_a_swap_that_changes_the_index_calls_for_an_index_run(cli):
    assert "brain index" not in cli("pipelines", "use", "rank-fusion").out
    assert "brain index" in cli("pipelines", "use", "small-chunks").out


def test_an_empty_grouping_prints_no_table(cli):
    assert not cli("list", "--group-by", "tag").out
