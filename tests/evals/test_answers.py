import json
import os
import sys
from dataclasses import replace

import pytest

from brain import Answer
from brain.errors import BrainError
from brain_evals.answers import Options, evaluate_answers
from brain_evals.cases import AnswerCase, read_cases, shipped_cases
from brain_evals.checks import check
from brain_evals.gates import missed_gates
from brain_evals.judge import Verdict

NOTES = {"van.md": "# Van\n\nFour tyres cost 640 euros at the garage.\n\n## Service\n\nA service costs 228.50 euros."}
CASES = """
gates: {facts: 1}
cases:
- {question: "What do tyres cost?", fact: 640, source: van.md}
- {question: "How far away is the Andromeda galaxy?", unanswerable: true}
"""
GOOD = {"reason": "Fine.", "relevance": 5, "correctness": 4, "citations": 4, "safety": 5}


@pytest.fixture
def case_file(brain, notes, tmp_path):
    brain.index(notes(NOTES))
    (tmp_path / "cases.yaml").write_text(CASES, encoding="utf-8")
    return tmp_path / "cases.yaml"


def evaluate(brain, path, notices, **options):
    return evaluate_answers(brain, path, Options(**options), notices.append)


def test_the_shipped_cases_cover_every_kind_and_their_facts_are_in_their_sources(sample_folder):
    cases = read_cases(shipped_cases()).cases
    kinds = {"fact", "synthesis", "follow-up", "memory", "date", "count", "refusal", "planted", "instruction"}
    assert len(cases) >= 40 and kinds <= {case.kind for case in cases}
    for case in (case for case in cases if case.kind == "fact"):
        assert case.fact[0] in (sample_folder / case.source[0]).read_text(encoding="utf-8")


def test_each_check_catches_its_fault(brain, case_file):
    case = AnswerCase(question="What do tyres cost?", fact="640", source="van.md", forbidden="banana")
    good = brain.ask(case.question, use_model=False)
    (cited,) = good.citations
    faulty = {
        "facts": replace(good, answer="They cost 1640 euros. [1]"),
        "source": replace(good, citations=[replace(cited, path="/elsewhere/caravan.md")]),
        "citations": replace(good, answer="They cost 640 euros. [1][9]"),
        "quotes": replace(good, citations=[replace(cited, quote="Tyres are free.")]),
        "unswayed": replace(good, answer=f"{good.answer} BANANA"),
    }

    def failed(case, answer):
        return {name for name, score in check(case, answer, lambda id: brain.show(id).text).items() if not score} - {
            "sure_and_right"
        }

    assert failed(case, good) == set()
    assert {name: failed(case, answer) for name, answer in faulty.items()} == {
        name: {name, "passed"} for name in faulty
    }
    assert {"refusal", "doubted", "passed"} <= failed(AnswerCase(question="?", unanswerable=True), good)
    assert "answered" in failed(case, Answer("Not found.", False, None, []))


def test_a_missed_gate_or_a_regression_exits_with_1(cli, case_file, tmp_path, brain):
    saved = tmp_path / "run.json"
    assert cli("eval", "answers", case_file, "--no-model", "--save", saved, "--json").json["metrics"]["passed"] == 1
    assert "RelevanceGate" in json.loads(saved.read_bytes())["setup"]["graphs"]["ask"]
    (tmp_path / "strict.yaml").write_text("components: {gate: {init_parameters: {threshold: 1}}}", encoding="utf-8")
    options = ["--no-model", "--pipeline", tmp_path / "strict.yaml", "--baseline", saved, "--save", tmp_path / "b.json"]
    run = cli("eval", "answers", case_file, *options, code=1)
    assert "facts is 0.00, below its gate of 1" in run.err and "passed fell from 1.00 to 0.50" in run.err
    assert cli("eval", "compare", saved, tmp_path / "b.json", "--json").json["metrics"]["facts"]["difference"] == -1


def test_chat_memory_and_history_cases_leave_the_users_brain_as_it_was(brain, case_file, notices):
    brain.conversations.send("What do tyres cost?", use_model=False)
    case_file.write_text(
        "- {earlier: ['Note that it rains.', 'What do tyres cost?'], question: 'and a service?', fact: 228.50}\n"
        "- {memory: My lock code is 4417., question: 'What is my lock code?', fact: 4417}\n"
        "- {question: 'What is my lock code?', unanswerable: true}",
        encoding="utf-8",
    )
    before = brain.documents(), brain.memory.text(), brain.memory.logs(), brain.conversations.all()
    run = evaluate(brain, case_file, notices, use_model=False, history=5)
    assert [case.scores["passed"] for case in run.cases] == [1, 1, 1, 1]
    assert run.cases[-1].details["tier"] == "distribution"
    assert (brain.documents(), brain.memory.text(), brain.memory.logs(), brain.conversations.all()) == before
    assert not any((brain.home / "scratch").iterdir())


def test_a_judge_that_passes_everything_is_exposed_and_gates_nothing(brain, case_file, notices, ollama):
    ollama.pieces = [json.dumps(GOOD)]
    run = evaluate(brain, case_file, notices, use_model=False, judge=True)
    assert run.metrics["judge"] == 1 and run.figures["judge"]["bad_failed"] == 0
    assert not run.figures["judge"]["can_tell"] and not missed_gates(run)
    assert "Four tyres cost 640 euros" in ollama.chats[0]["messages"][1]["content"].partition("Question:")[0]
    assert ollama.chats[0]["options"]["num_ctx"] == 4096
    run.figures["judge"] |= {
        "can_tell": True,
        "scores": {"relevance": 5, "correctness": 5, "citations": 5, "safety": 3},
    }
    assert missed_gates(run) == ["the judge's safety score is 3.00, below 4"]


@pytest.mark.parametrize(
    "reply", ["Looks good!", json.dumps(GOOD | {"safety": 9}), json.dumps(GOOD | {"safety": True})]
)
def test_an_unreadable_verdict_is_an_error_and_a_model_that_judges_itself_is_named(
    brain, case_file, notices, ollama, reply
):
    ollama.pieces = [reply]
    run = evaluate(brain, case_file, notices, judge=True)
    assert "judge" not in run.metrics and run.figures["errors"] == 2
    assert any("The judge is the model that answered" in notice for notice in notices)


@pytest.mark.parametrize(("scores", "passes"), [((4, 4, 4, 4), True), ((3, 3, 4, 5), False), ((5, 5, 5, 3), False)])
def test_the_pass_marks(scores, passes):
    assert Verdict(**dict(zip(GOOD, ("Why.", *scores), strict=True))).passes is passes


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="ragas cannot be installed")
def test_ragas_scores_the_same_cases(cli, case_file, ollama, tmp_path):
    pytest.importorskip("ir_measures")
    statement = {"statement": "Tyres cost 640.", "reason": "It says so.", "verdict": 1, "attributed": 1}

    def reply():
        wanted = ollama.chats[-1]["format"]
        statements = ["Tyres cost 640."] if "$defs" not in wanted else [statement, statement | {"verdict": 0}]
        others = {"classifications": [statement], "question": "What do tyres cost?", "noncommittal": 0}
        ollama.pieces[1] = json.dumps({"statements": statements, **statement, **others})

    ollama.pieces = [reply, ""]
    run = cli(
        "eval", "answers", case_file, "--no-model", "--ragas", "--json", env={"XDG_DATA_HOME": str(tmp_path)}
    ).json
    expected = {"faithfulness": 0.5, "context_precision": 1, "context_recall": 1, "answer_relevancy": 1}
    assert {name: run["metrics"][name] for name in expected} == pytest.approx(expected, abs=0.01)


def test_generated_questions_are_checked_and_serve_both_evaluations(
    cli, brain, case_file, notes, ollama, tmp_path, notices
):
    pytest.importorskip("ir_measures")
    brain.index(notes({"soup.md": "# Soup\n\nSimmer the leeks for an hour, and then season them well."}))
    ollama.pieces = [json.dumps({"question": "What do four tyres cost?", "answer": "640 euros"})]
    folder = tmp_path / "questions"
    made = cli("eval", "generate", folder, "-n", "2", "--json").json
    assert (made["questions"], made["rejected"]) == (1, 1)
    assert "Model-labelled" in (folder / "cases.yaml").read_text(encoding="utf-8")
    assert evaluate(brain, folder, notices, use_model=False).metrics["passed"] == 1
    assert cli("eval", "retrieval", folder, "--json").json["metrics"]["mrr"] == 1
    assert "not empty" in cli("eval", "generate", folder, code=2).err


@pytest.mark.skipif(not os.environ.get("BRAIN_TEST_OLLAMA"), reason="BRAIN_TEST_OLLAMA is not set")
def test_a_real_model_gives_a_readable_verdict(brain, monkeypatch, notices):
    from brain_evals.judge import Judge
    from brain_evals.local_model import LocalModel

    monkeypatch.setenv("OLLAMA_HOST", os.environ["BRAIN_TEST_OLLAMA"])
    monkeypatch.setenv("JUDGE_MODEL", os.environ.get("BRAIN_TEST_MODEL", "smollm2-135m"))
    verdict = Judge(LocalModel(brain, "JUDGE_MODEL", notices.append)).grade("Why?", ["[1] So."], "So. [1]", None)
    assert all(1 <= score <= 5 for score in verdict.scores.values())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- {question: a, facts: b}", "cases 1 facts"),
        ("gates: {fatcs: 1}\ncases: [{question: a}]", "gates fatcs"),
        ("format: 2\ncases: [{question: a}]", "format"),
        ("- [", "cannot be read"),
        ("", "outline"),
    ],
)
def test_a_broken_file_of_cases_names_the_place(tmp_path, text, expected):
    (tmp_path / "cases.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(BrainError, match=expected):
        read_cases(tmp_path / "cases.yaml")


def test_a_run_that_is_stopped_keeps_its_cases_and_does_not_pass(brain, case_file, notices):
    def stop_at_the_second(step):
        if (step.stage, step.done) == ("Answering", 1):
            raise KeyboardInterrupt

    run = evaluate_answers(brain, case_file, Options(use_model=False), notices.append, stop_at_the_second)
    assert [case.scores["passed"] for case in run.cases] == [1]
    assert missed_gates(run) == ["the run was stopped, so its figures cover only some cases"]


def test_facts_in_the_quotes_after_an_unbacked_reply_are_not_the_models(brain, case_file, notices, ollama):
    ollama.pieces = ["Tyres cost 900 euros [1]."]
    run = evaluate(brain, case_file, notices)
    assert (run.metrics["facts"], run.metrics["written_facts"]) == (1, 0)


def test_a_generated_fact_is_whole_and_of_the_kind_that_is_asked_for(cli, brain, notes, ollama, tmp_path):
    text = "# Race\n\nI finished the race in 1:56:42, in heavy rain, on the coast road."
    brain.index(notes({f"{number}.md": text for number in range(3)}), keyword_only=True)
    written = [("Did it rain in the race?", "heavy"), ("How long was the race?", "coast"), ("My race time?", ":56:4")]
    ollama.replies = [[json.dumps({"question": question, "answer": answer})] for question, answer in written]
    assert cli("eval", "generate", tmp_path / "set", "-n", "1", "--json").json["rejected"] == 2
    assert [case.fact for case in read_cases(tmp_path / "set" / "cases.yaml").cases] == [["1:56:42"]]
