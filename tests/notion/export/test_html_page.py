import pytest

from brain_components.notion.export.html_page import to_markdown
from tests.notion.export.building import LAYOUTS, by_title, encoded, html_page, id_of, named, table

TEX = (
    '<span class="katex"><math><mi>x</mi><annotation encoding="application/x-tex">x_1</annotation></math>'
    '<span class="katex-html">x1</span></span>'
)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            '<figure class="callout"><div><span class="icon">💡</span></div><div>Top<p>More</p></div></figure>',
            "> Top\n>\n> More",
        ),
        (
            '<ul class="toggle"><li><details><summary>Open</summary><p>Hidden</p></details></li></ul>',
            "- Open\n\n  Hidden",
        ),
        ('<details><summary style="font-size:1.5em">Part</summary><p>Text</p></details>', "## Part\n\nText"),
        (
            '<ul class="to-do-list"><li><div class="checkbox checkbox-on"></div> <span>Call</span></li></ul>',
            "- [x] Call",
        ),
        (
            '<ol start="1"><li>a</li></ol><ol start="2"><li>b<ul><li>c</li></ul></li></ol><p>d</p>',
            "1. a\n2. b\n   - c\n\nd",
        ),
        (
            '<script>x()</script><pre class="code"><code class="language-Bash"># a<br/>```</code></pre>',
            "````bash\n# a\n```\n````",
        ),
        (f'<figure class="equation">{TEX}</figure><p>so {TEX}</p>', "$$\nx_1\n$$\n\nso $x_1$"),
        ('<nav class="table_of_contents"><a href="#a">Part</a></nav><h2>Part</h2>', "## Part"),
        (
            "<table><tr><td>a</td><td>b</td></tr><tr><td></td><td>x<br/>y|z</td></tr></table>",
            "| a | b |\n| --- | --- |\n|  | x y\\|z |",
        ),
        ("<p><em>two</em><strong> </strong><em>words<br/></em>snake_case</p>", "*two* *words*\nsnake_case"),
        ("<p># no heading</p>", "\\# no heading"),
        (
            '<figure class="image"><a href="A%20b/Untitled.png"><img src="A%20b/Untitled.png"/></a>'
            "<figcaption>Plan</figcaption></figure>",
            "Plan",
        ),
        (
            '<a class="bookmark" href="https://a.b"><div class="bookmark-title">T</div><img src="https://a.b/i"/></a>',
            "[T](https://a.b)",
        ),
    ],
)
def test_blocks_become_markdown(html, expected):
    assert to_markdown(html_page("Title", html)) == expected


def row(type, name, cell):
    icon = '<span class="icon"><svg></svg></span>'
    return f'<tr class="property-row property-row-{type}"><th>{icon}{name}</th><td>{cell}</td></tr>'


def collection(*rows):
    lines = "".join(
        f'<tr id="{id_of(title)}"><td>{cost}</td><td class="cell-title"><a href="{link}">{title}</a></td></tr>'
        for title, link, cost in rows
    )
    head = "<thead><tr><th>Cost</th><th>Name</th></tr></thead>"
    return f'<table class="collection-content">{head}<tbody>{lines}</tbody></table>'


def inline(title, *rows):
    heading = f'<h4 class="collection-title">{title}</h4>'
    return f'<div id="{id_of(title)}" class="collection-content">{heading}{collection(*rows)}</div>'


def test_a_rows_properties_have_the_types_that_notion_names(tmp_path):
    cells = (
        row("multi_select", "Mood", '<span class="selected-value">Calm</span><span class="selected-value">Dry</span>'),
        row("checkbox", "Done", '<div class="checkbox checkbox-off"></div>'),
        row("text", "Room", "101"),
        row("number", "Cost", "$1,200.50"),
        row("date", "Due", "<time>@May 10, 2026 → May 26, 2026</time>"),
        row("created_time", "Erstellt", "<time>@May 1, 2026 9:05 AM</time>"),
        row("person", "Who", '<span class="user"><span class="icon user-icon">A</span>Ana</span>'),
        row("relation", "With", f'<a href="{encoded(named("Bread", ".html"))}"><span class="icon">🍞</span>Bread</a>'),
        row("future_type", "New", "thing"),
    )
    soup = by_title(tmp_path, {named("Soup", ".html"): html_page("Soup", "<p>Simmer.</p>", "".join(cells))})["Soup"]
    assert soup.meta["properties"] == {
        "Mood": ["Calm", "Dry"],
        "Done": False,
        "Room": "101",
        "Cost": 1200.5,
        "Due": "2026-05-10/2026-05-26",
        "Erstellt": "2026-05-01T09:05:00",
        "Who": ["Ana"],
        "With": ["Bread"],
        "New": "thing",
    }
    assert soup.meta["created"] == "2026-05-01T09:05:00+00:00"
    assert soup.content.endswith("- New: thing\n\nSimmer.\n")


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("with_csv", [True, False])
@pytest.mark.parametrize("is_inline", [True, False])
def test_a_database_gives_its_rows_once_and_is_no_document(tmp_path, layout, with_csv, is_inline):
    home, tasks = ({"ids": named(title, "/"), "titles": f"{title}/", "flat": ""}[layout] for title in ("Home", "Tasks"))
    call = named("Call", ".html")
    rows = [("Call", encoded(tasks + call), 5), ("Write", f"https://www.notion.so/{id_of('Write')}", 7)]
    link = f'<figure class="link-to-page"><a href="{encoded(home + named("Tasks", ".html"))}">Tasks</a></figure>'
    files = {
        named("Home", ".html"): html_page(
            "Home", inline("A view", rows[1]) + (inline("Tasks", *rows) if is_inline else link)
        ),
        home + tasks + call: html_page("Call", "<p>Ring twice.</p>", row("number", "Cost", "5")),
    }
    if not is_inline:
        files[home + named("Tasks", ".html")] = html_page("Tasks", collection(*rows))
    if with_csv:
        files[home + named("Tasks", "_all.csv")] = table(("Name", "Cost"), ("Call", "5"), ("Write", "7"))
    pages = by_title(tmp_path, files)
    assert {title: (page.id, page.meta["parents"], page.meta["properties"]) for title, page in pages.items()} == {
        "Home": (id_of("Home"), [], {}),
        "Call": (id_of("Call"), ["Home", "Tasks"], {"Cost": 5}),
        "Write": (id_of("Write"), ["Home", "Tasks"], {"Cost": 7}),
    }
    assert "Write" not in pages["Home"].content
    assert f"[Tasks](https://www.notion.so/{id_of('Tasks')})" in pages["Home"].content
