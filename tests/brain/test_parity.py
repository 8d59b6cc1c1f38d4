"""What `brain pipelines show` prints gives the command's result in plain Haystack."""

import json
import subprocess
import sys

import pytest

from brain import Filters

PLAIN_SCRIPT = """
import json, sys
from haystack import Pipeline

text, runs = json.load(sys.stdin)
pipeline = Pipeline.loads(text, allowed_modules=["brain_components"])
results = []
for inputs in runs:
    outputs = pipeline.run(inputs).values()
    answers = [output["answer"] for output in outputs if "answer" in output]
    documents = [document for output in outputs for document in output.get("documents", ())]
    results.append(
        [[answer.data, [cited.meta["document_id"] for cited in answer.documents]] for answer in answers]
        or [[document.meta["document_id"], document.content] for document in documents]
    )
pipeline.close()
print(json.dumps(results))
"""
QUESTIONS = [
    "What do tyres cost?",
    "How many tasks are still open?",
    "Which tasks are done?",
    "How many tasks are to paint a wall?",
    "What did I do on 16 March 2024?",
    "Which units do I prefer?",
    "How far is Mars?",
]


@pytest.fixture
def stocked(brain, notes):
    files = {
        "van.md": "---\ntags: [van]\n---\n# Van\n\nFour tyres cost 640 euros.\n",
        "bike.md": "# Bike\n\nIts rear tyres are flat.\n",
        "journal/2024-03-16.md": "Took the kayak round the island.\n",
        "journal/2024-03-20.md": "Rain all day, so I stayed in.\n",
    }
    for n, status in enumerate(["Done", "In progress", "Not started"]):
        files[f"tasks/{n}.md"] = f"---\nstatus: {status}\n---\n# Job {n}\n\nA task: paint wall {n}.\n"
    brain.index(notes(files))
    brain.memory.add("I prefer metric units.")
    return brain


def in_plain_haystack(brain, name, runs):
    given = json.dumps([brain.pipelines.show(name), runs])
    brain.close()
    done = subprocess.run(
        [sys.executable, "-c", PLAIN_SCRIPT], input=given, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def cited(answer):
    return [[answer.answer, [citation.id for citation in answer.citations]]]


def test_search(stocked, notes):
    (notes() / "bike.md").unlink()
    runs = [{"query": query} for query in ("tyres", '"paint wall 1"', "what happened on 16 March 2024")]
    runs += [{"query": "task", "filters": {"where": ["status=Done"]}}, {"query": "wheels", "filters": {"tags": "van"}}]
    expected = [
        [[hit.id, hit.text] for hit in stocked.search(run["query"], filters=Filters(**run.get("filters", {})))]
        for run in runs
    ]
    assert "kayak" in expected[2][0][1] and [len(expected[n]) for n in (1, 3, 4)] == [1, 1, 1]
    assert in_plain_haystack(stocked, "search", runs) == expected


def test_ask(stocked, ollama):
    ollama.pieces = ["Four tyres cost 640 euros [1]."]
    expected = [cited(stocked.ask(question)) for question in QUESTIONS]
    texts = [one[0][0] for one in expected]
    assert texts[1].startswith("2 documents") and "not from all the rows" in texts[3] and "kayak" in texts[4]
    assert in_plain_haystack(stocked, "ask", [{"query": question} for question in QUESTIONS]) == expected


@pytest.mark.parametrize("use_model", [True, False])
def test_a_chat_turn(stocked, ollama, use_model):
    ollama.pieces = ["Four tyres cost 640 euros [1]."]
    messages = [*QUESTIONS, "hello", "undo"]
    runs = [{"query": message, "use_model": use_model} for message in messages]
    # A stored turn would be in the next one's memory.
    plain = in_plain_haystack(stocked, "chat", runs)
    for message, result in zip(messages, plain, strict=True):
        assert cited(stocked.conversations.send(message, use_model=use_model)) == result
        for log in (stocked.home / "memory").rglob("2*.md"):
            log.unlink()
    assert plain[1][0][0].startswith("2 documents") and "[memory]" in plain[5][0][0]


def test_a_note_taken_in_plain_haystack_is_kept_and_can_be_undone(stocked):
    (((reply, _),),) = in_plain_haystack(stocked, "chat", [{"query": "note: my locker is 218", "use_model": False}])
    assert reply.startswith("Saved the note")
    stocked.index()
    assert "218" in stocked.search("locker")[0].text
    stocked.changes.undo()
    assert stocked.notes.all() == []


@pytest.mark.parametrize("name", ["search", "ask", "chat"])
def test_a_loaded_graph_dumps_and_loads_again(stocked, name, tmp_path):
    (tmp_path / "dumped.yaml").write_text(stocked.pipelines.load(name).dumps(), encoding="utf-8")
    turn = stocked.conversations.send("What do tyres cost?", pipeline=tmp_path / "dumped.yaml", use_model=False)
    assert "640" in turn.answer


def test_a_language_is_added_in_the_yaml_alone(stocked):
    for name, edits in {
        "ask": [("count: how many,", "count: wie viele, how many,"), ("the, a, an,", "sind, the, a, an,")],
        "chat": [('- "note [down]', '- "notiz: {body}"\n          - "note [down]')],
    }.items():
        file = stocked.pipelines.edit(name)
        text = file.read_text(encoding="utf-8")
        for old, new in edits:
            text = text.replace(old, new, 1)
        file.write_text(text, encoding="utf-8")
    assert stocked.ask("Wie viele Tasks sind done?").answer.startswith("1 document")
    assert stocked.conversations.send("Wie viele Tasks sind done?").answer.startswith("1 document")
    assert stocked.conversations.send("Notiz: Spind 218", use_model=False).answer == "Saved the note “Spind 218”."
