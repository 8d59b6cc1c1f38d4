import json
from pathlib import Path

import pytest

from brain_evals.summaries import rouge

DATA = Path(__file__).parents[2] / "data" / "tables" / "personal"


def test_each_outcome_of_a_table_question_is_told_apart(cli, notes, tmp_path):
    notes({"bills.csv": "Bill,Amount\nGas,10\nWater,5\n"})
    cases = [
        {"question": "total amount of the bills", "number": 15},
        {"question": "total amount of the bills", "number": 16},
        {"question": "Which bill is the largest?", "names": ["Gas"]},
        {"question": "total amount of the bills for Zed", "unanswerable": True},
        {"question": "total amount of the bills for Zed", "number": 1},
    ]
    (tmp_path / "cases.yaml").write_text(json.dumps(cases), encoding="utf-8")
    outcomes = [
        case["outcome"]
        for case in (one["details"] for one in cli("eval", "tables", tmp_path / "cases.yaml", "--json").json["cases"])
    ]
    assert outcomes == ["right", "silently_wrong", "right", "right", "declined"]


def test_the_tuning_questions_stay_mostly_right(cli, test_data):
    pytest.importorskip("docling")
    sources = ("--notes", DATA / "notes", "--notes", test_data / "notion-exports" / "workspace-markdown.zip")
    metrics = cli("eval", "tables", DATA / "questions.yaml", *sources, "--json").json["metrics"]
    assert metrics["right"] >= 0.9 and metrics["silently_wrong"] == 0


def test_rouge_is_the_f1_of_shared_stems():
    assert rouge("The roofs leak badly.", "A roof leaks.", 1) == pytest.approx(0.8)
    assert rouge("The roofs leak badly.", "A roof leaks.", 2) == pytest.approx(2 / 3)


def test_summaries_cover_more_than_first_sentences(cli, test_data):
    metrics = cli("eval", "summaries", test_data / "sets" / "qmsum", "--no-model", "--limit", 4, "--json").json[
        "metrics"
    ]
    assert metrics["thirds"] == 1 and metrics["topics"] > metrics["first_sentences_topics"]
