import gzip
import json
import math
import shutil

import pytest

from brain.errors import BrainError
from brain_evals.compare import compare
from brain_evals.datasets import JudgedNotes, JudgedSet
from brain_evals.retrieval import evaluate_retrieval
from brain_evals.runs import Case, Run

pytest.importorskip("ir_measures")

CORPUS = {
    "../van": "Four tyres cost 640 euros at the garage. The spare is under the floor.",
    "soup": "Simmer the leeks for an hour.",
    "garden": "Leeks, leeks and more leeks.",
}
QUERIES = [
    {"_id": "1", "text": "what do tyres cost", "evidence": ["Four tyres cost 640 euros at the garage."]},
    {"_id": "2", "text": "leeks"},
    {"_id": "3", "text": "wheels"},
    {"_id": "unjudged", "text": "anything"},
]


@pytest.fixture
def judged(tmp_path):
    (tmp_path / "set/qrels").mkdir(parents=True)
    corpus = "\n".join(json.dumps({"_id": id, "title": "", "text": text}) for id, text in CORPUS.items())
    (tmp_path / "set/corpus.jsonl.gz").write_bytes(gzip.compress(corpus.encode()))
    (tmp_path / "set/queries.jsonl").write_bytes("\r\n".join(map(json.dumps, QUERIES)).encode("utf-8-sig"))
    (tmp_path / "set/qrels/test.tsv").write_bytes(
        b"query-id\tcorpus-id\tscore\n1\t../van\t1\n2\tsoup\t1\n3\t../van\t1\n"
    )
    return tmp_path / "set"


def test_the_metrics_are_those_worked_out_by_hand_and_the_brain_is_left_alone(cli, judged):
    run = cli("eval", "retrieval", judged, "--mode", "keyword", "--json").json
    expected = {
        "ndcg@10": (1 + 1 / math.log2(3)) / 3,
        "recall@10": 2 / 3,
        "mrr": 1.5 / 3,
        "hit@1": 1 / 3,
        "hit@3": 2 / 3,
    }
    assert run["metrics"] == pytest.approx(expected, abs=1e-4)
    assert run["evidence"]["share_in_prompt"] == 1 and run["evidence"]["median_tokens"] < 40
    assert run["latency_ms"]["median"] > 0
    assert cli("status", "--json").json["sources"] == []


def test_a_second_run_embeds_nothing_and_a_tried_swap_is_not_kept(brain, judged):
    stages = [[], []]
    first = evaluate_retrieval(brain, JudgedSet(judged), on_progress=lambda step: stages[0].append(step.stage))
    second = evaluate_retrieval(
        brain, JudgedSet(judged), "rank-fusion", on_progress=lambda s: stages[1].append(s.stage)
    )
    # Files that were written a moment before the first run are looked at again.
    assert "Embedding" in stages[0] and set(stages[1]) - {"Reading files"} == {"Searching"}
    assert "fusion: ranks" in second.setup["graphs"]["search"] and "fusion: scores" in first.setup["graphs"]["search"]
    assert first.metrics["recall@10"] == 1 and brain.pipelines.active_swaps() == []


def test_a_saved_run_is_compared_with_a_graph(cli, judged, tmp_path):
    cli("eval", "retrieval", judged, "--mode", "keyword", "--save", tmp_path / "a.json")
    comparison = cli("eval", "compare", tmp_path / "a.json", "search", "--set", judged, "--json").json
    assert comparison["metrics"]["recall@10"]["difference"] == pytest.approx(1 / 3, abs=1e-3)
    assert comparison["moved"][0]["text"] == "wheels"
    assert "no clear difference" in cli("eval", "compare", tmp_path / "a.json", tmp_path / "a.json").out


def test_the_interval_is_paired():
    def run(scores):
        return Run("retrieval", "s", {"m": 0}, [Case(str(n), "q", {"m": score}) for n, score in enumerate(scores)], {})

    scattered = [n / 40 for n in range(30)]
    assert compare(run(scattered), run([score + 0.01 for score in scattered])).metrics["m"].verdict == "better"
    assert compare(run(scattered), run(scattered[::-1])).metrics["m"].verdict == "no clear difference"


def test_refusals_are_counted(cli, judged):
    (row,) = cli("eval", "refusal", judged, "--limit", "2", "--json").json["refusals"]
    assert (row["asked"], row["refused"]) == (2, 0)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("queries.jsonl", b'{"_id": "1"}', "line 1"),
        ("qrels/test.tsv", b"head\n1 soup", "line 2"),
        ("qrels/test.tsv", b"9\tsoup\t1", "No query"),
        ("corpus.jsonl.gz", b"not gzip", "cannot be read"),
    ],
)
def test_a_broken_set_is_refused_with_the_place(brain, judged, name, content, expected):
    (judged / name).write_bytes(content)
    with pytest.raises(BrainError, match=expected):
        evaluate_retrieval(brain, JudgedSet(judged))


def test_the_halves_are_reported_apart_with_intervals(cli, judged):
    run = cli("eval", "retrieval", judged, "--mode", "keyword", "--json").json
    assert sum(half["queries"] for half in run["halves"].values()) == 3
    for name, half in run["halves"].items():
        low, high = half["intervals"]["mrr"]
        assert low <= half["metrics"]["mrr"] <= high
        alone = cli("eval", "retrieval", judged, "--mode", "keyword", "--half", name, "--json").json
        assert alone["metrics"] == half["metrics"]
    assert "Held-out" in cli("eval", "retrieval", judged, "--mode", "keyword").out


def test_the_queries_of_another_set_can_be_asked(cli, judged, tmp_path):
    other = shutil.copytree(judged, tmp_path / "other")
    (other / "queries.jsonl").write_text('{"_id": "3", "text": "spare"}', encoding="utf-8")
    run = cli("eval", "retrieval", judged, "--queries-from", other, "--mode", "keyword", "--json").json
    assert run["queries"] == 1 and run["metrics"]["hit@1"] == 1


def test_a_file_of_queries_is_asked_of_a_folder_of_notes(cli, notes, tmp_path):
    folder = notes({"car/van.md": CORPUS["../van"], "soup.md": CORPUS["soup"]})
    file = tmp_path / "queries.jsonl"
    file.write_text('{"query": "tyres", "relevant": ["car/van.md"]}\n{"query": "spare", "relevant": "soup.md"}')
    run = cli("eval", "retrieval", file, "--notes", folder, "--mode", "keyword", "--json").json
    assert run["metrics"]["hit@3"] == 0.5 and run["documents"] == 2
    file.write_text('{"query": "tyres", "relevant": ["van.md"]}')
    with pytest.raises(BrainError, match=r"line 1.*has no van\.md"):
        JudgedNotes(file, folder)


def test_a_follow_up_is_scored_as_chat_reads_it(brain, judged):
    history = [{"role": "user", "text": "Tell me about the tyres"}, {"role": "assistant", "text": "Leeks."}]
    (judged / "queries.jsonl").write_text(json.dumps({"_id": "1", "text": "What about them?", "history": history}))
    (case,) = evaluate_retrieval(brain, JudgedSet(judged), chat=True).cases
    assert "tyres" in case.details["searched"] and case.scores["hit@1"] == case.scores["cited"] == 1
