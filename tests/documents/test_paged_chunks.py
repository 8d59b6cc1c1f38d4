import pytest
from haystack import Document
from hypothesis import given
from hypothesis import strategies as st

from brain_components.splitters.atomic_code_splitter import AtomicCodeSplitter


def split(text, **meta):
    return AtomicCodeSplitter(32, tokenizer=None).run([Document(content=text, meta=meta)])["documents"]


@pytest.mark.parametrize(("unit", "heading"), [("page", "Costs"), ("slide", ""), ("sheet", "")])
def test_a_heading_holds_on_later_pages_but_not_on_later_slides(unit, heading):
    chunks = split("# Costs\n\nTyres\f\fValves", page_unit=unit)
    assert [(chunk.meta["page"], chunk.meta["heading"]) for chunk in chunks] == [(1, "Costs"), (3, heading)]


def test_a_form_feed_in_a_note_is_no_page():
    (chunk,) = split("A half is \frac{1}{2}")
    assert "page" not in chunk.meta


@given(
    st.lists(st.lists(st.sampled_from(["@ ", "@.\n\n", "\n# @\n", "\n```\n", "\n---\n", "|"]), max_size=30), max_size=5)
)
def test_every_word_is_in_a_chunk_of_its_own_page(parts):
    texts = ["".join(page).replace("@", "abcde"[number]) for number, page in enumerate(parts)]
    chunks = split("\f".join(texts), page_unit="page")
    found = {(chunk.meta["page"], letter) for chunk in chunks for letter in chunk.content if letter in "abcde\f"}
    assert found == {(number, letter) for number, text in enumerate(texts, 1) for letter in text if letter in "abcde"}
