import threading
from pathlib import Path

import pytest

from brain import Filters
from brain.errors import UsageError

TYRES = "What do tyres cost for the van?"


def assert_resolves(citation):
    lines = Path(citation.path).read_text(encoding="utf-8").split("\n")
    assert citation.quote in "\n".join(lines[citation.quote_lines[0] - 1 : citation.quote_lines[1]])
    assert citation.lines[0] <= citation.quote_lines[0] <= citation.quote_lines[1] <= citation.lines[1]
    assert citation.quote in citation.text


def test_without_ollama_the_answer_is_quoted_and_says_how_to_get_a_written_one(sample):
    answer = sample.ask(TYRES)
    assert answer.found and answer.model is None and "640 euros" in answer.answer
    assert (answer.citations[0].title, answer.citations[0].heading) == ("Van maintenance", "Tyres")
    assert "ollama pull" in answer.notices[0] and "quotes your notes" in answer.notices[1]


def test_the_samples_questions_are_mostly_answered_and_every_quote_resolves(sample, sample_folder, cases):
    answers = [(case, sample.ask(case["question"], use_model=False)) for case in cases]
    for _, answer in answers:
        for citation in answer.citations:
            assert_resolves(citation)
    right = [case["fact"] in answer.answer for case, answer in answers if "fact" in case]
    refused = [not answer.found for case, answer in answers if case.get("unanswerable")]
    assert sum(right) / len(right) >= 0.8
    assert sum(refused) / len(refused) >= 0.8


def test_a_question_that_the_notes_do_not_touch_never_reaches_the_model(sample, ollama):
    answer = sample.ask("Who fought in the Peloponnesian War?")
    assert (answer.found, answer.citations, answer.model, ollama.chats) == (False, [], None, [])
    assert answer.answer.startswith("Not found")


def test_an_empty_brain_says_what_to_do(brain, ollama):
    answer = brain.ask(TYRES)
    assert not answer.found and "brain index FOLDER" in answer.notices[0]


def test_a_written_answer_is_checked_and_streamed_before_the_model_has_finished(sample, ollama):
    pieces, first_shown, in_time = [], threading.Event(), []
    ollama.pieces = ["<thi", "nk>Secret.</th", "ink>Four tyres cost 640 ", "euros [9]. They"]
    ollama.pieces += [lambda: in_time.append(first_shown.wait(60)), " glow in the dark [1]."]
    answer = sample.ask(TYRES, on_text=lambda piece: (pieces.append(piece), first_shown.set()))
    assert in_time == [True]
    assert pieces == ["Four tyres cost 640 euros. [1]", " They glow in the dark. [unverified]"]
    assert (answer.answer, answer.model, answer.unverified) == ("".join(pieces), "scripted:latest", 1)
    assert_resolves(answer.citations[0])


def test_the_prompt_is_short_and_has_the_date_and_the_window(sample, ollama):
    sample.ask(TYRES)
    assert ollama.chats[0]["options"]["num_ctx"] == 4096
    assert "640 euros" in ollama.prompt and "Today is" in ollama.prompt and len(ollama.prompt) < 2500


def test_a_cut_answer_is_marked(sample, ollama):
    ollama.pieces, ollama.done_reason = ["Four tyres cost 640 euros. They are"], "length"
    answer = sample.ask(TYRES)
    assert answer.cut and "cut off" in answer.answer


def test_a_model_that_breaks_off_gives_way_to_quotes(sample, ollama):
    ollama.pieces, ollama.done_reason = ["Four tyres cost 640 euros. They are"], None
    pieces = []
    answer = sample.ask(TYRES, on_text=pieces.append)
    assert answer.model is None and "broke off" in answer.notices[0]
    assert pieces[-1] == f"\n\n{answer.answer}"


def test_no_model_is_called_when_none_is_wanted(sample, ollama):
    assert sample.ask(TYRES, use_model=False).found and ollama.chats == []


def test_filters_limit_what_is_cited(sample):
    assert not sample.ask(TYRES, filters=Filters(within="recipes")).found


def test_a_cloud_model_is_used_only_by_choice_and_with_a_notice_first(sample, ollama, monkeypatch, notices):
    ollama.models = [{"name": "big:cloud", "size": 1}]
    assert sample.ask(TYRES).model is None and ollama.chats == []
    monkeypatch.setenv("OLLAMA_MODEL", "big:cloud")
    before_sending = []
    ollama.pieces = [lambda: before_sending.extend(notices), "Four tyres cost 640 euros."]
    assert sample.ask(TYRES).model == "big:cloud"
    assert "ollama.com, not on this machine" in before_sending[-1]


@pytest.mark.parametrize("query", ["", " \n", "x" * 20_001], ids=["empty", "blank", "huge"])
def test_a_query_that_makes_no_sense_is_refused(sample, query):
    with pytest.raises(UsageError):
        sample.ask(query)
