import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain_components.text.phrases import Phrase, identifiers, quoted_phrases


@pytest.mark.parametrize(
    ("phrase", "text", "strength"),
    [
        ("1.2", "version 1.2.", 1),
        ("1.2", "version 1.2.3", 0.5),
        ("1.2", "version 11.2", 0),
        ("2011-12-05", r"API 2011\-12\-05", 1),
        ("rear tyres", "the [rear](a.md) *Tyres*", 1),
        ("rear tyres", "the rear. Tyres", 0),
        ("don't", "Don’t", 1),
        ("予算", "来年の予算を", 1),
        ("API", "のAPIを", 1),
    ],
)
def test_how_far_a_text_has_a_phrase(phrase, text, strength):
    assert Phrase(phrase).strength_in(text) == strength


def test_ordinary_words_are_no_identifiers():
    query = "e.g. a well-known 5th try, isn't it... (OPS-2291), --force, .gitignore, C#?"
    assert [phrase.text for phrase in identifiers(query)] == ["OPS-2291", "--force", ".gitignore", "C#"]


@given(st.text('ab1é予 "“”.-+\\(*[', max_size=30))
def test_whatever_is_found_in_a_query_is_found_in_it_again(query):
    for phrase in (*quoted_phrases(query), *identifiers(query)):
        assert phrase.text in query
        assert phrase.strength_in(f"x {phrase.text} y") == 1
