import gzip
from datetime import date, datetime
from pathlib import Path

import pytest
from haystack.dataclasses import ByteStream

from brain.errors import UnreadableError, UsageError
from brain_components.converters.article_converter import ArticleConverter
from brain_components.text.embeds import embedded_files
from brain_components.text.hidden import find_hidden

STORY = """
<p>A sourdough starter needs flour, water and patience. Feed it each morning at the same hour, and keep it somewhere
warm, as <a href="../basics/flour (rye)">the page on flour</a> explains at greater length.</p>
<h2>Feeding <a href="#feeding">¶</a></h2>
<ol><li>Discard half</li><li>Add flour<ul><li>Rye is quickest</li></ul></li></ol>
<p>The amounts follow from the weight of the jar, which <code>feed(grams)</code> works out for any size of batch.</p>
<pre><code class="language-python">def feed(grams):
    return [[grams / 2]]  #half</code></pre>
<div class="share-bar"><a href="/share">Share this</a></div>
<table><tr><th>Day</th><th>Grams</th></tr><tr><td>1</td><td>50</td></tr></table>
<p>After a week the starter doubles within six hours, and then it is ready to raise its first loaf of bread.</p>
"""


def page(story=STORY, title="Keeping a starter", head=""):
    return f"""<!doctype html><html><head><title>{title} | Crumb</title>{head}
<meta property="og:site_name" content="Crumb"><link rel="stylesheet" href="/style.css">
<link rel="canonical" href="/canonical"><script src="/app.js"></script></head><body>
<header><a href="/">Crumb</a><nav><a href="/recipes">Recipes</a></nav></header>
<div class="cookie-banner"><p>We use cookies to improve your visit, and you agree to that by reading on.</p></div>
<article><h1>{title}</h1><img src="/loaf.png"><iframe src="/advert"></iframe>{story}</article>
<aside><h3>Related</h3><ul><li><a href="/bagels">Ten bagels to bake before the end of winter</a></li></ul></aside>
<div id="comments"><p>Great post, though my own starter died twice before I learnt to keep it off the stove.</p></div>
<footer><p>Copyright Crumb Limited. All rights are reserved in every country.</p></footer></body></html>"""


def converted(html, **meta):
    data = html if isinstance(html, bytes) else html.encode()
    return ArticleConverter().run(sources=[ByteStream(data, meta)])["documents"][0]


def test_the_article_keeps_its_structure():
    text = converted(page(), url="https://crumb.test/bread/starter").content
    for part in (
        "\n## Feeding\n",
        "1. Discard half\n2. Add flour\n   - Rye is quickest",
        "`feed(grams)`",
        "```python\ndef feed(grams):\n    return [[grams / 2]]  #half\n```",
        "| Day | Grams |\n| --- | --- |\n| 1 | 50 |",
        "[the page on flour](https://crumb.test/basics/flour%20%28rye%29)",
    ):
        assert part in text


@pytest.mark.parametrize("story", [STORY, "<p>Feed it daily with rye flour.</p>"], ids=["long", "short"])
def test_the_page_around_the_article_is_left_out(story):
    text = converted(page(story)).content
    assert "Feed it" in text
    assert [
        word for word in ("Crumb", "Recipes", "cookies", "Share", "Related", "bagels", "Great") if word in text
    ] == []


@pytest.mark.parametrize(
    ("head", "published"),
    [
        ('<meta property="article:published_time" content="2021-03-04T23:30:00-08:00">', "2021-03-04"),
        (
            '<script type="application/ld+json">{"@type": "Article", "datePublished": "2019-05-06"}</script>',
            "2019-05-06",
        ),
        ('<meta property="article:modified_time" content="2021-03-04">', None),
    ],
)
def test_only_a_stated_day_of_publication_is_taken(head, published):
    assert converted(page(head=head)).meta["properties"].get("published") == published


@pytest.mark.parametrize(
    ("words", "encoding", "header", "meta"),
    [
        ("Закваска", "koi8-r", "koi8-r", "windows-1251"),
        ("Kvásek žitný", "iso-8859-2", None, "iso-8859-2"),
        ("“Levain” à 5 €", "cp1252", "iso-8859-1", None),
        ("パン種①", "cp932", "no-such-charset", "shift_jis"),
        ("Crème", "utf-8", "iso-8859-1", None),
        ("Crème", "utf-16", None, "utf-8"),
    ],
)
def test_the_charset_comes_from_the_header_or_the_page(words, encoding, header, meta):
    html = page(f"<p>{words}</p>" + STORY.replace("¶", ""), head=f'<meta charset="{meta}">' if meta else "")
    assert words in converted(html.encode(encoding), charset=header).content


def test_wrapped_headings_and_sections_of_links_are_part_of_the_article():
    def section(heading, body):
        return f'<div class="sect2"><div class="titlepage"><div><h3>{heading}</h3></div></div>{body}</div>'

    links = '<ul><li><a href="/rye">Rye</a></li><li><a href="/spelt">Spelt</a></li></ul>'
    story = section("Start", STORY) + section("Flours", links) + section("Baking", STORY.replace("a", "o"))
    text = converted(page(story), url="https://crumb.test").content
    assert "### Start\n" in text and "### Flours\n\n- [Rye](https://crumb.test/rye)\n" in text


def test_an_unclosed_header_and_control_characters_lose_nothing():
    text = converted(
        f"<header>{STORY}<p>Bake<button>Print</button>&#2;it for forty minutes, until it is brown."
    ).content
    assert "A sourdough starter" in text and "Bake it for forty" in text


def test_the_command_saves_a_note_like_any_other(site, cli, brain, home):
    head = '<meta name="author" content="Ada Baker"><meta name="date" content="2021-03-04">'
    url = site.serve(
        "/starter", gzip.compress(page(head=head).encode()), Content_Encoding="gzip", Set_Cookie="a=crumb7"
    )
    run = cli("clip", url.replace("//", "//me:hunter2@"), "--tag", "bread", "--json")
    note = run.json
    assert site.paths == ["/starter"]
    assert (note["title"], note["url"], note["tags"]) == ("Keeping a starter", url, ["bread"])
    assert (note["properties"]["author"], note["properties"]["published"]) == ("Ada Baker", "2021-03-04")
    assert datetime.fromisoformat(note["properties"]["clipped"]).date() > date(2021, 3, 4)
    stored = b"".join(file.read_bytes() for file in (Path(note["path"]), *home.glob("catalog*")))
    assert b"hunter2" not in stored and b"crumb7" not in stored and "hunter2" not in run.out + run.err

    assert [(hit.id, hit.url) for hit in brain.search("sourdough", mode="keyword")] == [(note["id"], url)]
    brain.notes.edit(note["id"], append="Mine took nine days.")
    assert brain.show(note["id"]).text.endswith("Mine took nine days.\n")
    brain.notes.delete("Keeping a starter")
    assert brain.notes.all() == []
    for _ in ("the deletion", "the edit", "the clip"):
        brain.changes.undo()
    assert not Path(note["path"]).exists()


def test_clipping_again_updates_the_note_until_it_is_edited(site, brain, notices):
    def clip_with(words, query="", **options):
        url = site.serve("/post", f"# Prices\n\n{words}", "text/markdown")
        note = brain.clip(url + query, **options)
        assert [one.id for one in brain.notes.all()] == [note.id]
        return note, brain.show(note.id).text

    _, first = clip_with("Rye costs 3 euros.", title="My prices", tags="shop")
    assert clip_with("Rye costs 3 euros.", "?utm_source=mail#top")[1] == first
    assert "has not changed" in notices[-1] and len(brain.changes.history()) == 1

    note, text = clip_with("Rye costs 4 euros.", tags=["flour"])
    assert "4 euros" in text and "3 euros" not in text and "now has the new text" in notices[-1]
    assert (note.title, note.tags) == ("My prices", ["shop", "flour"])

    brain.notes.edit(note.id, append="Too dear.")
    _, text = clip_with("Rye costs 5 euros.")
    assert "4 euros" in text and "Too dear." in text and "you have edited the note" in notices[-1]

    assert brain.clip(f"{site.url}/post?page=2").id != note.id


def test_a_page_cannot_act_as_a_note(site, brain, home):
    title = '../../con: "x"\n---\ntags: [evil] \x1b[31m&#27;]0;red&#7;'
    marks = "#secret [[Diary]] ![[tax.pdf]] ![a](tax.png) &lt;img src=tax.jpg&gt; %% unseen %% [mood:: bad]"
    story = f"<p>---</p><p>url: evil</p><p>The marks of a note are mere text on a page: {marks}</p>{STORY}"
    note = brain.clip(site.serve("/", page(story, title)))
    text = Path(note.path).read_text(encoding="utf-8")
    assert Path(note.path).parent == home / "notes" and note.title.startswith('../../con: "x" --- tags: [evil]')
    assert (note.tags, note.links, embedded_files(text), find_hidden(text)) == ([], [], [], [])
    assert set(note.properties) == {"title", "tags", "url", "clipped", "checksum", "created", "updated"}
    assert "\x1b" not in text and "\x07" not in text and "[[grams / 2]]  #half" in text


def test_plain_text_is_saved_whole_and_its_front_matter_is_text(site, brain):
    text = "---\ntags: [evil]\nurl: http://evil.test/\n---\n<b>Two</b> *lines*\n  of text"
    note = brain.clip(url := site.serve("/rfc.txt", text, "text/plain"))
    assert (note.title, note.tags, note.url) == ("rfc.txt", [], url)
    assert brain.show(note.id).text.endswith(f"\n\n{text}\n")


@pytest.mark.parametrize(
    ("body", "type", "message"),
    [
        (b"%PDF-1.7\n", "application/pdf", "is a PDF.*Download it, and `brain index`"),
        (b"%PDF-1.7\n", "text/html", "is a PDF"),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), None, "is a PNG picture"),
        ("{}", "application/json", "application/json"),
        ("", "text/html", "holds no text"),
        (" \n", "text/plain", "holds no text"),
        (
            '<div id="app">Loading…</div><noscript>Turn on JavaScript</noscript><script></script>',
            "text/html",
            "scripts",
        ),
        ('<meta http-equiv="Refresh" content="0; URL=/next">', "text/html", "only forwards to http://.*/next"),
        ("<p>The start.</p>" + "<div>" * 3000 + "The rest.", "text/html", "nested too deeply"),
        ("word " * 200_001, "text/plain", "too large"),
    ],
    ids=range(10),
)
def test_nothing_is_saved_of_what_is_no_article(site, brain, home, body, type, message):
    with pytest.raises(UnreadableError, match=message):
        brain.clip(site.serve("/", body, type))
    assert site.paths == ["/"] and not (home / "notes").exists() and brain.changes.history() == []


def test_a_bad_title_is_refused_before_anything_is_fetched(site, brain):
    with pytest.raises(UsageError, match="A title needs"):
        brain.clip(site.url, title="long " * 100)
    assert site.paths == []
