import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain_components.text.numbers import decimal_mark, read_number, written


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1.234,50 €", (1234.5, "€")),
        ("1.234 €", (1234, "€")),
        ("1\u202f234,5 EUR", (1234.5, "€")),
        ("$1,200", (1200, "$")),
        ("-$40", (-40, "$")),
        ("(40.00)", (-40, "")),
        ("15%", (15, "%")),
        ("12 km", (12, "km")),
        ("1,320 m", (1320, "m")),
        ("$1.2M", (1_200_000, "$")),
        ("1,23,456", (123456, "")),
        ("CHF 1'250.50", (1250.5, "CHF")),
        ("12,- €", (12, "€")),
        ("1.2345E+03", (1234.5, "")),
        ("0.125", (0.125, "")),
    ],
)
def test_an_amount_is_read_as_people_type_it(cell, expected):
    assert read_number(cell) == expected


@pytest.mark.parametrize("cell", ["TBD", "1.2.3", "10-12", "2025-01-05", "12:30", "£5 €", "", True, float("nan"), None])
def test_what_is_no_amount_is_not_read(cell):
    assert read_number(cell) is None


def test_a_column_settles_what_a_cell_leaves_open():
    assert read_number("1.200", decimal_mark(["1.200", "3,50"])).value == 1200
    assert read_number("1.200", decimal_mark(["1.200", "3.50"])).value == 1.2


@given(st.integers(-(10**12), 10**12), st.sampled_from([(",", "."), (".", ","), (" ", ","), ("'", ".")]))
def test_cents_survive_any_grouping(cents, marks):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", "".join(marks)))
    assert read_number(f"{text} €") == (pytest.approx(cents / 100), "€")


@given(st.integers(-(10**9), 10**9), st.sampled_from(["", "€", "$", "%", "km"]))
def test_what_is_written_reads_back(cents, unit):
    assert read_number(written(cents / 100, unit), ".") == (pytest.approx(cents / 100), unit)


@given(st.text("0123456789.,-+()$€%k '", max_size=60) | st.text())
def test_any_text_is_an_amount_or_none(text):
    assert (found := read_number(text)) is None or found.value == found.value
