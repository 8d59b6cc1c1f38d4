import json
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from brain_components.notion.live.dialect import MAX_LIST_DEPTH, clean
from brain_components.notion.live.inline import Child

A, B = "a" * 32, "b" * 32
STORED = "https://prod-files-secure.s3.us-west-2.amazonaws.com/space/file/Floor%20plan.pdf"
SIGNED = f"{STORED}?X-Amz-Expires=3600&X-Amz-Signature=abc"
PARSER = MarkdownIt("commonmark").enable("table")
quick = settings(derandomize=True, database=None, deadline=None, max_examples=100)

CASES = {
    "a line is a paragraph": ("One\nTwo\n<empty-block/>\nThree", "One\n\nTwo\n\nThree"),
    "a rule makes no heading": ("Above\n---\nBelow", "Above\n\n---\n\nBelow"),
    "children are not code": ("Parent\n\tChild\n\t\tGrandchild", "Parent\n\nChild\n\nGrandchild"),
    "breaks": ("One<br>two<br>---<br># three", "One\ntwo\n\\---\n\\# three"),
    "escapes": (r"\$40 \[ok\] 2 \* 3 \<br\> a\\b \{color=\}", r"$40 [ok] 2 * 3 <br> a\b {color=}"),
    "text that looks like a link": (r"\[a\](b)", r"[a\](b)"),
    "text that looks like html": (r"\<script\> alone", r"\<script> alone"),
    "attributes": ('## Trip {toggle="true" color="blue"}\n\tPack {color="red_bg"}', "## Trip\n\nPack"),
    "spans": ('<span color="red">Hot</span> <span underline="true">**tea**</span>', "Hot **tea**"),
    "inline code is literal": (r"Use `<br> \* $x` and ``a`<b>``", r"Use `<br> \* $x` and ``a`<b>``"),
    "lists": ("- a\n\t- b\n\t\t1. c\n- [x] d\n\tnote\n- [ ] e", "- a\n  - b\n    1. c\n- [x] d\n\n  note\n\n- [ ] e"),
    "a nested count from 3": ("1. a\n\t3. b\n\t4. c", "1. a\n\n   3. b\n   4. c"),
    "quotes": ("> One<br>more\n> Two", "> One\n> more\n\n> Two"),
    "callout": ('<callout icon="💡" color="gray_bg">\n\tAsk first.\n\t- a\n</callout>', "💡 Ask first.\n\n- a"),
    "callout with a picture": ('<callout icon="/icons/star.svg">Ask.</callout>', "Ask."),
    "toggle": ("<details>\n<summary>More</summary>\n\tHidden\n</details>", "More\n\nHidden"),
    "columns": (
        '<columns>\n\t<column ratio="50">\n\t\t- L\n\t</column>\n\t<column>\n\t\tR\n\t</column>\n</columns>',
        "- L\n\nR",
    ),
    "synced": (f'<synced_block_reference url="{A}">\n\tShared\n</synced_block_reference>', "Shared"),
    "containers on one line": ("<notes>Said</notes>\n<column>Left</column>", "Said\n\nLeft"),
    "nothing to show": ('<table_of_contents color="gray"/>\n<unknown url="u" alt="button"/>', ""),
    "code": ("```plain text\n# no\n\n\t<br>\\*\n```\nAfter", "```text\n# no\n\n\t<br>\\*\n```\n\nAfter"),
    "nested code, unindented": (
        "- a\n\t```py\nif x:\n\ty\n```\n\t```",
        "- a\n\n  ````py\n  if x:\n  \ty\n  ```\n  ````",
    ),
    "nested code, indented": ("A\n\t```py\n\tif x:\n\t\ty\n\t```", "A\n\n```py\nif x:\n\ty\n```"),
    "unclosed code": ("```\nx", "```\nx\n```"),
    "equation": ("\t$$\n\t\\{a\\}\n\t=\n\tb\n\t$$", "$$\n\\{a\\} =\nb\n$$"),
    "inline equations": ("$`\\{x\\}`$ and $a<b>c\\$$", "$\\{x\\}$ and $a<b>c\\$$"),
    "table": (
        '- a\n\t<table header-row="true">\n\t<colgroup>\n\t<col>\n\t</colgroup>\n<tr>\n<td>K</td>\n<td>V</td>\n'
        '</tr>\n<tr color="red">\n<td></td>\n<td>x\\|y<br>`</td>`</td>\n</tr>\n\t</table>\nAfter',
        "- a\n\n  | K | V |\n  | --- | --- |\n  |  | x\\|y `</td>` |\n\nAfter",
    ),
    "unclosed table": ("<table>\n<tr>\n<td>K</td>\n</tr>\nAfter", "| K |\n| --- |\n\nAfter"),
    "pipe table": ("| a | b |\n|:--|--:|\n| 1\\|2 | <b>3</b> |", "| a | b |\n| --- | --- |\n| 1\\|2 | **3** |"),
    "dates": (
        '<mention-date start="2026-06-01" startTime="09:00" end="2026-06-02" timeZone="Europe/Oslo"/>',
        "2026-06-01 09:00 → 2026-06-02 (Europe/Oslo)",
    ),
    "people": (
        f'<mention-user url="user://{A}">Ada</mention-user>, <mention-user url="user://{B}"/>',
        "@Ada, @someone",
    ),
    "citation": ("True[^https://example.com/a]", "True (https://example.com/a)"),
    "file": (f'<pdf src="{SIGNED}">Ground floor</pdf>', f"[Floor plan.pdf]({STORED}) Ground floor"),
    "image": (f"![Plan]({SIGNED})", f"![Plan]({STORED})"),
    "signed links": (f"[x]({SIGNED}) or ({SIGNED}).", f"[x]({STORED}) or ({STORED})."),
    "a signed link with a space": ("![](https://h/a b.png?X-Amz-Signature=1)", "![](https://h/a b.png)"),
    "escapes in an address": (r"https://h/\~me and https://h/a?b=\~&signature=1", "https://h/~me and https://h/a"),
    "other queries stay": ("[x](https://example.com/a_(b)?q=1)", "[x](https://example.com/a_(b)?q=1)"),
    "meeting": (
        "<meeting-notes>\n\tWeekly\n\t<summary>\n\t\tShip it.\n\t</summary>\n"
        "\t<transcript>\n\t\tHello\n\t</transcript>\n</meeting-notes>",
        "Weekly\n\n**Summary**\n\nShip it.\n\n**Transcript**\n\nHello",
    ),
    "tags to come": (
        '<widget kind="x">\n\tKept <glow tone="1">too</glow>\n</widget>\nvector<int>',
        "Kept too\n\nvector<int>",
    ),
    "v2 toggle": ('<toggle heading="h2">\nTitle\n\n<p>Body <i>it</i></p>\n</toggle>', "## Title\n\nBody *it*"),
    "v2 lists": ("<ol>\n<li>a</li>\n</ol>\n<todo checked>b</todo>\n<p />", "1. a\n- [x] b"),
    "v2 page": (f'<page url="{A}">\nSoup\n</page>', f"[Soup](https://www.notion.so/{A})"),
    "v2 table": ("<table>\n<tr>\n<th>\nK\n</th>\n</tr>\n<tr><td>v</td></tr>\n</table>", "| K |\n| --- |\n| v |"),
    "v2 equation": ("<equation>\nx^2\n</equation>", "$$\nx^2\n$$"),
}


@pytest.mark.parametrize(("dialect", "expected"), CASES.values(), ids=CASES)
def test_the_dialect_becomes_commonmark(dialect: str, expected: str) -> None:
    assert clean(dialect).text == expected


def test_children_links_and_files_are_noted_but_not_those_in_code() -> None:
    page = clean(
        f'<page url="https://app.notion.com/p/Soup-{A}">Soup</page>\n'
        f'<database url="https://app.notion.com/p/{B}" data-source-url="collection://{"c" * 32}"></database>\n'
        f'See <mention-page url="https://app.notion.com/p/{"d" * 32}"/> and [this](/{"e" * 32}#{A})\n'
        f'![]({SIGNED})\n```\n<page url="{"f" * 32}">No</page>\n```',
        lambda kind, id: f"The {kind}",
    )
    assert page.children == (Child("page", A), Child("database", B, "c" * 32))
    assert page.links == (A, "d" * 32, "e" * 32)
    assert page.media == (SIGNED,)
    assert "[The data_source](" in page.text
    assert "See [The page](" in page.text


def test_an_internal_file_reference_leaves_only_its_name() -> None:
    source = "file://" + quote(json.dumps({"source": f"attachment:{A}:plan.pdf", "permissionRecord": {"id": B}}))
    assert clean(f'<file src="{source}"></file>').text == "plan.pdf"


def test_a_transcript_can_be_left_out() -> None:
    assert clean(CASES["meeting"][0], transcripts=False).text == "Weekly\n\n**Summary**\n\nShip it."


def test_very_deep_lists_keep_every_item() -> None:
    lines = clean("\n".join("\t" * depth + f"- item{depth}" for depth in range(1500))).text.split("\n")
    assert len(lines) == 1500
    assert lines[-1] == "  " * (MAX_LIST_DEPTH - 1) + "- item1499"


@pytest.mark.parametrize(
    "piece",
    [
        "<",
        "[",
        "![",
        "](",
        "`",
        "` ``",
        "$a ",
        '<a b="',
        "<page>",
        "<page>![x</page>](y)",
        "{",
        "|",
        "- ",
        "http://",
        "<table>\n",
    ],
)
def test_a_long_run_of_unclosed_syntax_comes_to_an_end(piece: str) -> None:
    # Long enough that quadratic work would hang the suite.
    clean(piece * 30_000)


PIECES = [
    piece for dialect, _ in CASES.values() for piece in dialect.replace("<", "\0<").replace("\n", "\0\n\0").split("\0")
]
words = st.lists(st.integers(0, 9999).map("w{}".format), min_size=1, max_size=3).map(" ".join)


def indented(lines: list[str]) -> list[str]:
    return [f"\t{line}" for line in lines]


def containers(children: st.SearchStrategy[list[str]]) -> st.SearchStrategy[list[str]]:
    body = st.lists(children, min_size=1, max_size=3).map(
        lambda blocks: indented([x for block in blocks for x in block])
    )
    shapes = ["{}", "- {}", "1. {}", "- [ ] {}", "> {}", '## {} {{toggle="true"}}']
    return st.one_of(
        st.builds(lambda shape, text, lines: [shape.format(text), *lines], st.sampled_from(shapes), words, body),
        st.builds(lambda text, lines: ["<details>", f"<summary>{text}</summary>", *lines, "</details>"], words, body),
        body.map(lambda lines: ['<callout color="red">', *lines, "</callout>"]),
        body.map(lambda lines: ["<columns>", "\t<column>", *indented(lines), "\t</column>", "</columns>"]),
    )


leaves = words.map(lambda text: [text]) | words.map(
    lambda text: ["<table>", "<tr>", f"<td>{text}</td>", "</tr>", "</table>"]
)
pages = st.lists(st.recursive(leaves, containers, max_leaves=8), max_size=4).map(
    lambda blocks: "\n".join(line for block in blocks for line in block)
)


@quick
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=30).map("".join))
def test_any_text_is_cleaned_without_an_error(dialect: str) -> None:
    assert len(clean(dialect).text) <= 200 + 30 * len(dialect)


@quick
@given(pages)
def test_every_word_stays_in_order_and_none_becomes_code_or_html(dialect: str) -> None:
    tokens = PARSER.parse(clean(dialect).text)
    inline = [child for token in tokens for child in token.children or ()]
    assert not [token for token in tokens + inline if "code" in token.type or "html" in token.type]
    expected = [word for word in dialect.replace("<", " ").replace(">", " ").split() if word.startswith("w")]
    assert [word for token in inline for word in token.content.split() if word.startswith("w")] == expected


@quick
@given(st.lists(st.sampled_from([*PIECES, "\t", " "]), max_size=12).map("".join), st.integers(0, 3))
def test_code_is_kept_as_written(code: str, depth: int) -> None:
    code, tabs = "x" + code.replace("```", "").replace("``", ""), "\t" * depth
    (fence,) = PARSER.parse(clean(f"{tabs}```\n{code}\n{tabs}```").text)
    assert fence.content == f"{code}\n"


@quick
@given(st.text("ab \\*~`$[]<>{}|^", max_size=30))
def test_escaped_text_comes_back(text: str) -> None:
    escaped = "".join(character if character in "ab " else f"\\{character}" for character in text)
    assert clean(f"a{escaped}b").text == f"a{text}b"
