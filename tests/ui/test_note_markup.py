import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml.html import fragment_fromstring

pytest.importorskip("nh3")

from brain.ui import paging
from brain.ui.lighting import Light
from brain.ui.note_markup import References, note_markup

PIECES = (
    *(
        "\n",
        "\n\n",
        " ",
        "    ",
        "- ",
        "- [x] ",
        "> ",
        "# ",
        "7. ",
        "```",
        "`",
        "*",
        "_",
        "|",
        "\n| - | - |\n",
        "\\",
        "$",
    ),
    *("<img src=x.png onerror=y>", "<img src=//b/c.png>", "![a](//b)", "![a](http://b/c.png)", "[a]: javascript:b"),
    *("[a]", "[a](data:text/html,b)", "<a href='javascript:b' id=c>", "</a>", "<div style=a>", "</div>", "<table>"),
    *(
        "<script>",
        "<svg onload=a>",
        "<!--",
        "-->",
        "[[a|b]]",
        "![[a.png]]",
        "[^1]",
        "[^1]: ",
        "\f",
        '"',
        "\u202e",
        "word",
    ),
)
NOTES = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def laid_out(text, quote=None):
    references = References(lambda written: {"[[a|b]]": ("/notes/a", "b")}, lambda name: "/picture")
    line = text.count("\n", 0, text.find(quote or ""))
    lights = [Light(line, quote.split("\n"), "<mark>", "</mark>")] if quote else []
    return str(note_markup(text.split("\n"), references, lights))


def lit(text, quote):
    return [html.unescape(re.sub("<.*?>", "", one)) for one in re.findall("<mark>(.*?)</mark>", laid_out(text, quote))]


@given(NOTES, st.integers(0, 80), st.integers(1, 40))
def test_no_note_runs_loads_or_leaves_its_place(text, start, length):
    markup = laid_out(text, text[start : start + length])
    page = fragment_fromstring(f"<main><div>{markup}</div><p></p></main>")
    assert [child.tag for child in page] == ["div", "p"] and "\u202e" not in markup
    for element in page.iter():
        assert element.tag not in ("script", "svg", "style")
        assert not any(name.startswith("on") or name == "style" for name in element.attrib)
        assert element.get("src", "/picture") == "/picture"
        assert re.match("/notes/|/picture|#fn|https?://|mailto:", element.get("href", "#fn"))
        assert element.get("id", "fn").startswith("fn")


@given(NOTES, st.integers(0, 80), st.integers(1, 40))
def test_lighting_changes_no_text(text, start, length):
    def shown(markup):
        return fragment_fromstring(f"<div>{markup}</div>").text_content()

    assert shown(laid_out(text, text[start : start + length])) == shown(laid_out(text))


@pytest.mark.parametrize(
    ("text", "quote", "marks"),
    [
        ("One. Two is **bold** (yes). Three.", "Two is **bold** (yes).", ["Two is ", "bold", " (yes)."]),
        ("1. See [it](http://a.test/x) now. Then rest.", "1. See [it](http://a.test/x) now.", ["See ", "it", " now."]),
        ("Ask [[a|b]] first. Then go.", "Ask [[a|b]] first.", ["Ask ", "b", " first."]),
        ("| A | B |\n| - | - |\n| x | 1 |\n| y | 2 |", "| y | 2 |", ["y", "2"]),
        ("```python\na = 1\nb = 2\n```", "b = 2", ["b = 2"]),
        ("Same.\n\nOther. Same. Ends\nhere. More.", "Ends\nhere.", ["Ends", "here."]),
        ("猫です。犬です。", "犬です。", ["犬です。"]),
    ],
)
def test_just_the_quote_is_lit(text, quote, marks):
    assert lit(text, quote) == marks


@pytest.mark.parametrize(
    "text", ["List<String> costs $5 or $6", "<unknown a=b>", "> " * 200 + "deep", "[[No such note|at all]]"]
)
def test_what_is_not_layout_is_not_lost(text):
    assert text.strip("[]") in html.unescape(laid_out(text))


@pytest.mark.parametrize(
    "text",
    ["[x]([[My Page]])", "[x]([[Page]])", "[x](My Page.md)", "[[T]](2024)", "[[Book [2020]]]", "## H\n\t- [[T]]"],
)
def test_links_as_note_apps_write_them_are_links(text):
    known = dict.fromkeys(["[[My Page]]", "[[Page]]", "My Page.md", "[[T]]", "[[Book [2020]]]"], ("/notes/a", "x"))
    markup = note_markup(text.split("\n"), References(lambda written: known, str))
    assert ">x</a>" in markup and "[" not in markup and ("(2024)" in markup) == ("2024" in text)


@pytest.mark.parametrize("text", ["![[a b.png#center]]", "![](a b.png)", "![](a%20b.png =100x)", "![](<a b.png>)"])
def test_pictures_as_note_apps_write_them_are_shown(text):
    assert '<img src="a b.png"' in note_markup([text], References(lambda written: {}, str))


def test_of_equal_words_those_at_the_place_are_lit():
    lights = [Light(1, ["milk"], "<mark>", "</mark>", "milk or ")]
    markup = note_markup(["buy milk", "milk or milk"], References(lambda written: {}, str), lights)
    assert "buy milk<br>milk or <mark>milk</mark>" in markup


def test_a_notes_own_html_footnotes_callouts_and_pages_are_laid_out():
    markup = laid_out(
        "<details><summary>More</summary>\n\n**In** it[^a]\n\n</details>\n\f\n> [!tip] Rest\n\n[^a]: Foot"
    )
    page = fragment_fromstring(f"<div>{markup}</div>")
    assert (page.findtext("details/summary"), page.findtext("details/p/strong")) == ("More", "In")
    assert [page.find_class(name)[0].text for name in ("page-break", "callout")] == ["page 2", "Tip"]
    assert "Foot" in page.get_element_by_id("fn1").text_content()


@given(st.lists(st.sampled_from(["", "| a |", "```", "x" * 70_000, "| " + "y" * 70_000]), min_size=1, max_size=25))
def test_the_parts_of_a_long_document_are_all_of_it(lines):
    parts = paging.parts(lines)
    assert [line for part in parts for line in lines[part.first : part.end]] == lines
    assert all(sum(map(len, lines[part.first : part.end - 1])) <= 150_000 for part in parts)


def test_a_part_that_begins_in_a_table_or_in_code_repeats_its_opening():
    for opening, line in ((("| A |", "| - |"), "| a row |"), (("````sh",), "```")):
        assert paging.parts([*opening, *[line] * 50_000])[1].repeated == opening
