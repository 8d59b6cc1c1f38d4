"""What holds of the parsers for any input."""

import io
import zlib
from datetime import date, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from brain_components.notion.export import html_page, markdown_page
from brain_components.notion.export.csv_table import read_table
from brain_components.notion.export.dates import iso_date
from brain_components.notion.export.links import find_links, linked_id
from brain_components.notion.export.names import parse_name
from brain_components.notion.export.streams import Inflated, Slice
from brain_components.notion.export.values import infer, relations
from brain_components.text.decoding import decode
from tests.notion.export.building import encoded, id_of, named, table

quick = settings(max_examples=150, derandomize=True, database=None, deadline=None)
titles = st.text("ab é회()#&',%.-1", min_size=1, max_size=60).map(lambda text: " ".join(text.split())).filter(bool)
cells = st.text('ab ,;"\n:é1', max_size=12).map(str.strip)


def soup_of(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=40).map("".join)


@quick
@given(titles, titles)
def test_a_name_and_a_link_give_back_the_id(title, folder):
    assert parse_name(named(title)).id == id_of(title)
    (link,) = find_links(f"(see [it]({encoded(named(folder, '/') + named(title))}))")
    assert linked_id(link.target) == id_of(title)


@quick
@given(st.lists(titles, min_size=1, max_size=4))
def test_a_relation_gives_back_its_titles(related):
    cell = ", ".join(f"{title} (../{encoded(named(title))})" for title in related)
    assert relations(cell) == [(title, id_of(title)) for title in related]


@quick
@given(st.lists(st.tuples(cells, cells, cells), max_size=5))
def test_a_csv_gives_back_its_cells(rows):
    read = read_table(decode(table(("Name", "A", "B"), *rows).encode()), complete=True)
    assert [(row.title, row.cells.get("A", ""), row.cells.get("B", "")) for row in read.rows] == rows


@quick
@given(st.datetimes(datetime(1900, 1, 1), datetime(2200, 1, 1)))
def test_a_displayed_time_is_read_back(moment):
    shown = f"{moment:%B} {moment.day}, {moment.year} {moment.hour % 12 or 12}:{moment:%M} {'AP'[moment.hour > 11]}M"
    assert iso_date(shown) == moment.replace(second=0, microsecond=0).isoformat()


@quick
@given(
    st.sets(
        soup_of(*"0129,.-/:$%() ", "May ", "2024", "→", "PM", "Yes", "a" * 32, ".md)", "²").filter(bool), max_size=3
    )
)
def test_any_column_can_be_typed(column):
    for cell in column:
        infer("Any", column).value(cell, lambda _: None)
        if day := iso_date(cell):
            date.fromisoformat(day[:10])


@quick
@given(
    soup_of(*"\n\n`|*$>#\t", "    ", "```", "- ", "- [ ]  ", "| --- |", "<aside>", "</aside>", "[", "](", ")", " word ")
)
def test_cleaning_markdown_loses_no_word(text):
    markdown_page.outline(text)
    assert markdown_page.clean(text.split("\n")).count("word") == text.count("word")


@quick
@given(
    soup_of(
        *(
            "<p>",
            "</p>",
            "<ul>",
            "<li>",
            "</ul>",
            "<ol start='x'>",
            "<pre>",
            "<code>",
            "<b>",
            "<br/>",
            "<a href='a.md'>",
        ),
        *(
            "<table>",
            "<table class='collection-content'>",
            "<table class='properties'>",
            "<tr>",
            "<td>",
            "</td>",
            "<th>",
        ),
        *("</table>", "<summary>", "<math>", "<img>", "<!--", "</header>", "<div class='collection-content'>", "word"),
    )
)
def test_any_html_can_be_read(text):
    html_page.outline(text)
    html_page.to_markdown(text)


@quick
@given(
    st.binary(min_size=1, max_size=30),
    st.lists(st.tuples(st.integers(0, 400_000), st.integers(0, 150_000)), max_size=6),
)
def test_a_deflated_stream_reads_like_its_bytes(unit, reads):
    plain = unit * 12_000
    packed = zlib.compress(plain, wbits=-15)
    view = Inflated(Slice(io.BytesIO(b"pad" + packed + b"pad"), 3, len(packed)), len(plain), 70_000)
    for start, size in reads:
        view.seek(start)
        assert view.read(size) == plain[start : start + size]
