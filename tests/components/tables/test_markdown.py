from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from brain_components.extraction.extracted import table as markdown
from brain_components.tables.markdown import find_tables
from brain_components.tables.table import Column


def test_a_table_has_its_heading_its_lines_and_cells_as_a_reader_sees_them():
    text = "# Trip\n\n## Costs\n\n| What | Cost |\n|:--|--:|\n| **[[Ferry\\|the ferry]]** | £40 |\n| a \\| b | `£2` |\n"
    (found,) = find_tables(f"{text}\n```\n{text}```\n")
    assert (found.heading, found.lines) == ("Costs", [7, 8])
    assert [column.values for column in found.columns] == [[("the ferry",), ("a | b",)], [(40,), (2,)]]


def test_a_row_of_totals_is_no_row_but_a_station_called_total_is():
    rows = [["Station", "Town", "Cost"], ["Total", "Metz", "50"], ["Esso", "Reims", "20"], ["Aral", "Trier", "30"]]
    for last in (["**Total**", "", "100"], ["", "", "100"], ["Insgesamt", "", "100,00"]):
        (found,) = find_tables(markdown([*rows, last]))
        assert (len(found.lines), found.totals) == (3, 1)


def test_a_last_row_that_happens_to_be_the_sum_stays():
    (found,) = find_tables(
        markdown([["Leg", "Km", "Sky"], ["Leeds", "10", "rain"], ["York", "15", "sun"], ["Hull", "25"]])
    )
    assert len(found.lines) == 3


def test_a_row_of_units_belongs_to_the_header():
    (found,) = find_tables(markdown([["Item", "Weight"], ["", "(kg)"], ["Tent", "2"]]))
    assert (found.lines, found.columns[1].unit) == ([4], "kg")


def test_signs_times_and_related_units_are_numbers():
    assert Column("Change", ["+2000", "-800", "05"]).distinct == [2000, -800, 5]
    assert Column("Time", ["31:30", "1:02:00"]).distinct == [31.5, 62]
    weights = Column("Weight", ["2 kg", "500 g", "1 kg"])
    assert (weights.distinct, weights.unit) == ([2, 0.5, 1], "kg")


def test_a_column_is_typed_by_most_of_its_cells():
    amounts = Column("Cost", ["$5", "TBD", "", "$1,200"])
    assert (amounts.kind, amounts.unit, [*map(amounts.is_unreadable, range(4))]) == ("number", "$", [0, 1, 0, 0])
    assert Column("When", ["24/03/2026", "02/03/26"]).distinct == [date(2026, 3, 24), date(2026, 3, 2)]
    assert Column("When", ["02/03/2026"]).other_order.distinct == [date(2026, 2, 3)]
    assert Column("Paid", ["✓", "", "no"]).kind == "boolean"
    assert Column("Postcode", ["01067", "80331"]).kind == "text"


_CELLS = st.text("ab1.,|$ -", max_size=6) | st.sampled_from(["2026-01-05", "31/02/2026", "yes", "1e999"])


@given(st.lists(st.lists(_CELLS, min_size=1, max_size=4), min_size=2, max_size=6))
def test_any_table_has_a_value_for_each_row_and_distinct_names(rows):
    for found in find_tables(markdown(rows)):
        assert all(len(column.values) == len(column.units) == len(found.lines) for column in found.columns)
        assert len({column.name.casefold() for column in found.columns}) == len(found.columns)
