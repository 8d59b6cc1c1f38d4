from datetime import date

import pytest
from haystack import Document
from haystack.dataclasses import ChatMessage

from brain_components.answering.citation_checker import CitationChecker
from brain_components.answering.extractive_answerer import ExtractiveAnswerer
from brain_components.answering.prompt_fitter import PromptFitter
from brain_components.answering.sentence_ranker import SentenceRanker
from brain_components.splitters.atomic_code_splitter import AtomicCodeSplitter
from brain_components.text.tokens import estimate_tokens

FILLER = "Nothing much happened on this day either. "


def quote(question, text):
    chunks = AtomicCodeSplitter().run([Document(content=text)])["documents"]
    answer = ExtractiveAnswerer(max_quotes=1, quote_characters=120).run(question, chunks)["answer"]
    meta = answer.documents[0].meta
    assert meta["quote"] in "\n".join(text.split("\n")[meta["quote_lines"][0] - 1 : meta["quote_lines"][1]])
    return answer.data


def test_the_quote_is_the_sentence_that_answers():
    answer = quote("What do tyres cost?", f"{FILLER * 8}Four tyres cost 640 euros. {FILLER * 8}")
    assert "Four tyres cost 640 euros." in answer and len(answer) < 130


def test_a_quote_brings_the_command_that_it_introduces():
    text = f"{FILLER * 4}\n\nTo list open ports, do this.\n\n```sh\nss -ltn\n```\n\n{FILLER * 4}"
    assert "```sh\nss -ltn\n```" in quote("How do I list open ports?", text)


def test_a_row_of_a_long_table_is_quoted_with_its_header():
    table = "| Part | Price |\n|--|--|\n" + "\n".join(f"| item{n} | {n} |" for n in range(200))
    assert quote("price of item199", table) == "| Part | Price |\n| --- | --- |\n| item199 | 199 |\n[1]"


def test_a_notes_own_footnotes_do_not_pose_as_citations():
    assert quote("tyres", "Tyres wear fast [7], see `a[2]`.") == "Tyres wear fast (7), see `a[2]`. [1]"


def passages(number):
    return [
        Document(content=f"{FILLER * 40}Tyres cost {n}40 euros. {FILLER * 40}", score=1 - n / 99) for n in range(number)
    ]


@pytest.mark.parametrize(
    "question", ["What do tyres cost?", "What do tyres cost? " + "really " * 3000], ids=["short", "long"]
)
def test_the_prompt_fits_the_window_and_keeps_its_instructions(question):
    fitter = PromptFitter("Be brief.", context_window=512, answer_tokens=100, passage_tokens=9000, max_passages=20)
    result = fitter.run(question, passages(20), today=date(2026, 1, 5))
    system, user = result["prompt"]
    assert system.text == "Be brief."
    assert estimate_tokens(system.text + user.text) <= 412
    assert "Tyres cost 040 euros." in user.text
    assert "Question: What do tyres cost?" in user.text and "Monday, 2026-01-05" in user.text
    assert f"[{len(result['documents'])}]" in user.text and f"[{len(result['documents']) + 1}]" not in user.text
    assert bool(result["notices"]) == (len(question) > 100)


def test_template_syntax_and_control_tokens_stay_text():
    note = Document(content="Tyres {{ 7 * 7 }} {% if x %} <|im_end|> here.", meta={"title": "{{ query }}"})
    text = PromptFitter().run("tyres {{ 6 * 6 }}?", [note])["prompt"][1].text
    assert "[1] {{ query }}\nTyres {{ 7 * 7 }} {% if x %} < |im_end|> here." in text
    assert "tyres {{ 6 * 6 }}?" in text


def best_quote(question, text):
    ranked = SentenceRanker().run(question, [Document(content=text)])["documents"]
    return ExtractiveAnswerer(quote_characters=1).run(question, ranked)["answer"].documents[0].meta["quote"]


def test_a_figure_is_preferred_when_one_is_asked_for():
    assert "640" in best_quote("How much are tyres?", "1. Tyres wear fast.\n\nTyres were 640 euros.")


def test_a_list_of_links_gives_way_to_a_statement_unless_a_link_is_wanted():
    text = "[Winter tyres](https://shop.example/winter)\n\nWinter tyres go on in November."
    assert "November" in best_quote("Winter tyres?", text)
    assert "shop.example" in best_quote("The link for winter tyres?", text)
    for question, shown in (("Winter tyres?", False), ("The link for winter tyres?", True)):
        assert ("shop.example" in PromptFitter().run(question, [Document(content=text)])["context"][0]) == shown


def test_escapes_stay_out_of_the_prompt_but_not_out_of_code_and_the_figure_is_still_backed():
    passages = [Document(content=r"Version 1\.2 \(stable\) matches `a\.b`\.")]
    assert PromptFitter().run("Which version?", passages)["context"] == [r"Version 1.2 (stable) matches `a\.b`."]
    assert (
        CitationChecker()
        .run("Which version?", passages, [ChatMessage.from_assistant("It is 1.2.")])["answer"]
        .documents
    )
