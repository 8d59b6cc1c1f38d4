import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain_components.text.keywords import compound_terms, document_terms, query_terms, telling_terms
from brain_components.text.language import language_of
from brain_components.text.stop_words import LANGUAGES


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("予算", "来年の予算を見直す"),
        ("猫", "黒い猫がいる"),
        ("예산", "내년 예산을 검토한다"),
        ("งบประมาณ", "ทบทวนงบประมาณปีหน้า"),
        ("किताब", "यह किताब अच्छी है"),
        ("CAFE", "au café"),
        ("strasse", "Hauptstadt Straße"),
        ("running", "she runs"),
        ("user name", "call getUserName()"),
        ("src/lib", r"see C:\code\src\lib\auth.py."),
        ("to be or not to be", "To be, or not to be"),
    ],
)
def test_every_term_of_the_query_is_found(query, text):
    assert set(query_terms(query)) and set(query_terms(query)) <= set(document_terms(text))


@pytest.mark.parametrize(
    "identifier", ["OPS-2291", "2026.4.10", "src/lib/auth.py", "@acme/ui-kit", "C++", "C#", "foo_bar"]
)
def test_an_identifier_is_a_term_of_its_own(identifier):
    assert identifier.lower() in document_terms(f"Look at ({identifier}), then go.")


def test_stop_words_are_dropped_from_a_query_unless_in_capitals():
    assert query_terms("what is the IT budget") == ["it", "budget"]


@given(st.text(max_size=80))
def test_a_text_holds_all_of_its_own_query_terms_and_none_has_a_space(text):
    terms = document_terms(text)
    assert set(query_terms(text)) <= set(terms)
    assert all(term.split() == [term] for term in terms)


@given(st.text(st.sampled_from("aäbßçğıİeé -_.'ـيىكالن책을書́́1²½ŉ"), max_size=30), st.sampled_from(LANGUAGES))
def test_that_holds_in_every_language(text, language):
    terms = [*document_terms(text, language), *compound_terms(text, language)]
    assert set(query_terms(text, language)) <= set(terms)
    assert all(term.split() == [term] for term in [*terms, *telling_terms(text, language)])


@given(*[st.text("abcdefghilmnorstuüä", min_size=4, max_size=12)] * 2)
def test_the_last_part_of_a_compound_is_among_its_terms(first, last):
    assert set(query_terms(last, "german")) & compound_terms(first + last, "german")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The van is at the dock.", "english"),
        ("Van: tyres, MOT, Müller", None),
        ("Rechnung für März", "german"),
        ("Mañana tengo una cita con el dentista.", "spanish"),
        ("Yarın dişçiye gideceğim.", "turkish"),
        ("Завтра иду к врачу", "russian"),
        ("明日は de la 歯医者に行く", None),
        ("Das ist der Befehl:\n```\nif this is not in the list\n```", "german"),
    ],
)
def test_the_language_of_a_note(text, language):
    assert language_of(text) == language
