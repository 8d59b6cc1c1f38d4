import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain.notes.note_text import title_for
from brain_components.grounding.uncited_evidence import statements
from brain_components.llm import reply_stream
from brain_components.text.sentences import split_sentences

quick = settings(max_examples=150, derandomize=True, database=None, deadline=None)
texts = st.lists(st.sampled_from([*'.!?…。」" \n)', "Dr", "Van", "van", "3", "雨"])).map("".join)


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Ito rang.", "Call back."],
        ["It cost 3.50, e.g. Tea.", "Fine!"],
        ["Well… maybe.", "No."],
        ["「雨。」", "晴れ。"],
    ],
)
def test_notes_replies_and_titles_agree_on_where_a_sentence_ends(expected):
    text = " ".join(expected)
    assert split_sentences(text) == expected
    assert [sentence for sentence, _ in reply_stream.sentences(text, 0, complete=True)] == expected
    if "…" not in text:
        assert title_for(text) == expected[0].rstrip(".")


def test_a_chat_message_needs_no_capitals():
    assert statements("i see dr. ito on friday. where is the van?") == "i see dr. ito on friday."


@quick
@given(texts, st.booleans())
def test_splitting_loses_nothing_but_space(text, informal):
    assert "".join("".join(split_sentences(text, informal=informal)).split()) == "".join(text.split())
