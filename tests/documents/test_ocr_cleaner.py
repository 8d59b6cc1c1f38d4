import pytest
from haystack import Document

from brain_components.answering.ollama_generator import OllamaGenerator
from brain_components.converters.ocr_cleaner import OcrCleaner, keeps_content
from tests.documents.making import needs_extra, png

NOISY = "The bo1ler was not servi ced by the rnanager on 12 March, for 240.50 euros."
CLEAN = "The boiler was not serviced by the manager on 12 March, for 240.50 euros."


@pytest.mark.parametrize(
    ("rewrite", "kept"),
    [
        (CLEAN, True),
        (CLEAN.replace("not ", ""), False),
        (CLEAN.replace("240.50", "240.80"), False),
        (CLEAN.replace("March", "April"), False),
        (f"Here is the text: {CLEAN}", False),
        (CLEAN[:40], False),
        ("", False),
    ],
)
def test_only_a_respelling_is_accepted(rewrite, kept):
    assert keeps_content(NOISY, rewrite, 0.6) == kept


def test_only_the_prose_of_ocr_pages_is_sent(ollama):
    ollama.pieces = [f"<think>Hm.</think>{CLEAN}"]
    table = "| a long header | and another one |\n| --- | --- |"
    scan = Document(content=f"{NOISY}\n\n\f\n\n{NOISY}\n\n{table}", meta={"ocr_pages": [2]})
    (cleaned,) = OcrCleaner(OllamaGenerator(url=ollama.url)).run(documents=[[scan]])["documents"]
    assert (cleaned.content, len(ollama.chats)) == (f"{NOISY}\n\n\f\n\n{CLEAN}\n\n{table}", 1)


@needs_extra
def test_the_swap_repeats_no_ocr_and_outlasts_a_model_that_fails(ollama, brain, notes, index, find, jobs):
    index(notes({"scan.png": png("The boiler was servised today")}))
    brain.pipelines.use("clean-ocr")
    ollama.failures, ollama.pieces = [400], ["The boiler was serviced today"]
    assert "not cleaned up" in index().skipped[0].reason
    assert find("boiler")[0].text == "The boiler was servised today"
    assert index().skipped == []
    assert find("boiler")[0].text == "The boiler was serviced today"
    index(refetch=True)
    assert (len(ollama.chats), [job[-1] for job in jobs]) == (2, [set(), {0}, {0}])
