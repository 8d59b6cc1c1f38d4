import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain_components.converters.csv_converter import CsvConverter
from brain_components.converters.html_converter import HtmlConverter
from brain_components.extraction.delimited import delimited_markdown
from brain_components.extraction.extracted import table
from tests.documents.making import document, pdf_of, png, refusal, run

TABLE = "| Item | Price |\n| --- | --- |\n| Café crème, large | 3,50 |\n| Tea | 2,00 |"


@pytest.mark.parametrize(
    "text",
    [
        'Item,Price\n"Café crème, large","3,50"\nTea,"2,00"\n',
        "Item;Price\r\nCafé crème, large;3,50\r\nTea;2,00",
        "Item\tPrice\rCafé crème, large\t3,50\rTea\t2,00\r",
        "```csv\nItem;Price\nCafé crème, large;3,50\n\x1b[32mTea\x1b[0m;2,00\n```\n",
        "sep=^\nItem^Price\nCafé crème, large^3,50\nTea^2,00\n",
        '\n;;;\n;Item; Price;\n;"Café crème,\nlarge";3,50;\n\n;Tea ;="2,00";\n;;;\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_is_the_same_however_it_was_saved(text, encoding):
    assert document(CsvConverter(), text.encode(encoding), "menu.csv").content == TABLE


def test_a_table_in_an_old_code_page():
    text = "Item;Price\r\nCafé crème, large;3,50\r\nTea;2,00"
    assert document(CsvConverter(), text.encode("cp1252"), "menu.csv").content == TABLE


def test_title_rows_stand_above_the_table():
    text = "Menu, winter\nPrinted today;\n\nItem;Price\nCafé crème, large;3,50\nTea;2,00\n"
    assert delimited_markdown(text) == f"Menu, winter\n\nPrinted today\n\n{TABLE}"


def test_a_quote_that_is_never_closed_swallows_no_row():
    assert delimited_markdown('a,b\n"x,1\ny|z,2\n').split("\n")[2:] == ['| "x | 1 |', "| y\\|z | 2 |"]


CELLS = st.text('ab1 ,;"\né', max_size=6).map(lambda text: f"x{text}y")


@given(st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_any_table_that_a_spreadsheet_writes_is_read_back(body, delimiter):
    rows, text = [["Name", "Place", "Note"], *body], io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    assert delimited_markdown(text.getvalue()) == table(rows)


@given(st.text('ab,;\t"\n |', max_size=60))
def test_no_text_loses_a_letter(text):
    assert [c for c in delimited_markdown(text) if c in "ab"] == [c for c in text if c in "ab"]


def page(html, encoding="utf-8"):
    return document(HtmlConverter(), html.encode(encoding), "saved.html")


def test_a_web_page_keeps_its_content_and_loses_its_machinery():
    found = page(
        "<title>Leek soup</title><style>p {}</style><nav>Home</nav><script>track()</script><h2>Method</h2>"
        '<p>Simmer <b>the\n leeks</b> <a href="#x">slowly</a>.<p hidden>Secret<p><img src="a.png" alt="A pot">'
        '<ul><li>Salt<li>Stock</ul><pre><code class="language-sh"># stir\nls</code></pre>'
        "<table><tr><td>Leeks<td>4<tr><td>Onions<td>1</table></html><p>Serve hot."
    )
    assert found.meta["title"] == "Leek soup"
    assert found.content == (
        "## Method\n\nSimmer the leeks slowly.\n\nA pot\n\n- Salt\n- Stock\n\n```sh\n# stir\nls\n```\n\n"
        "| Leeks | 4 |\n| --- | --- |\n| Onions | 1 |\n\nServe hot."
    )


@pytest.mark.parametrize("saved_as", ["iso-8859-2", "utf-8", "utf-16"])
def test_a_declared_charset_counts_unless_the_file_was_saved_as_unicode(saved_as):
    assert page('<meta charset="iso-8859-2"><p>Dobře, čaj', saved_as).content == "Dobře, čaj"


def test_a_layout_table_and_deep_nesting_lose_nothing():
    assert page("<table><tr><td><h1>News</h1><td><p>Ferry delayed</table>").content == "# News\n\nFerry delayed"
    assert page("<div>" * 600 + "Deep down").content == "Deep down"


def test_what_is_not_text_or_holds_none_is_reported():
    assert "but a PDF" in refusal(CsvConverter(), pdf_of("Text"), "a.csv")
    assert "but a PNG picture" in refusal(HtmlConverter(), png("Text"), "a.html")
    assert "over 1 MB" in refusal(CsvConverter(max_megabytes=1), b"a,b\n" * 300_000, "a.csv")
    assert "no text" in run(CsvConverter(), b",,\n", "a.csv")["skipped"][0].reason
    assert "no text" in run(HtmlConverter(), b"<script>app()</script>", "a.html")["skipped"][0].reason


def test_the_other_tabs_and_the_folded_sections_of_a_page_are_read():
    page = (
        b'<p>Linux</p><div role="tabpanel" style="display: none">Windows</div>'
        b'<div hidden="until-found">Refunds</div><div hidden>Accept cookies</div>'
    )
    assert document(HtmlConverter(), page, "help.html").content.split() == ["Linux", "Windows", "Refunds"]
