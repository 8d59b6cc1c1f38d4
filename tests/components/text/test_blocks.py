from itertools import pairwise
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from brain_components.text import blocks
from brain_components.text.blocks import parse_blocks
from brain_components.text.sentences import sentence_starts
from tests.components.markdown_samples import markdown


@given(markdown)
def test_blocks_are_in_order_and_cover_all_text(text):
    found = parse_blocks(text)
    assert all(left.end < right.start for left, right in pairwise(found))
    assert "".join("".join(text[block.start : block.end].split()) for block in found) == "".join(text.split())


def test_a_note_longer_than_the_window_parses_as_if_whole(monkeypatch):
    text = "# A\n\n- one\n- two\n\n  ```\n  # code\n\n  more\n  ```\n\nSetext\n---\n\n| a |\n| - |\n| 1 |\n\n" * 9
    whole = parse_blocks(text)
    monkeypatch.setattr(blocks, "_WINDOW_LINES", 5)
    assert parse_blocks(text) == whole
    assert [block.kind for block in whole[:6]] == ["heading", "prose", "prose", "fence", "heading", "table"]


def test_abbreviations_and_numbers_do_not_end_a_sentence():
    text = "Dr. Who paid 3.50, e.g. Tuesday. Then he left! 来年です。次は何？"
    starts = [*sentence_starts(text), len(text)]
    assert [text[a:b].strip() for a, b in pairwise(starts)] == [
        "Dr. Who paid 3.50, e.g. Tuesday.",
        "Then he left!",
        "来年です。",
        "次は何？",
    ]


_LINES = ["", "", "", " ", "Text", "*b* c", "`a`", "[a]: b", "# H", "## H ##", "#", "- a", "* [b]"]
_LINES += ["```", "```py", "````", "  ```", "\t```", "~~~", "- ```", "> q", "> ```", "===", "---", "1. a"]
_LINES += ["  more", "    code", "a | b", "-|-"]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(_LINES), max_size=14).map("\n".join))
def test_the_short_cut_for_plain_blocks_agrees_with_the_parser(text):
    quickly = parse_blocks(text)
    with mock.patch.object(blocks, "_parse", blocks._parse_fully):
        assert quickly == parse_blocks(text)
