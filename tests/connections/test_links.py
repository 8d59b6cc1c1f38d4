import sqlite3
import unicodedata
from contextlib import closing
from pathlib import Path

import pytest

from brain.errors import NotFoundError
from brain.search.link_resolver import LinkResolver
from tests.apps import exports
from tests.notion.export import building


def names(found):
    return [Path(note.path).as_posix().partition("/notes/")[2] for note in found]


def titles(found):
    return [note.title for note in found]


@pytest.mark.parametrize(
    "link",
    [
        *("[[Café van]]", "[[CAFÉ VAN#Tyres|the van]]", "![[Café van#^cost]]", "[[cars/Café van.md]]", "[[Bertha]]"),
        *("[x](../cars/Caf%C3%A9%20van.md#tyres)", "[x](<../cars/Café van>)", "[x](/cars/café%20van.md)"),
        *("[x][1]\n\n[1]: ../cars/Café%20van.md", unicodedata.normalize("NFD", "[[Café van]]")),
        '---\ncar: "[[Café van]]"\n---\nText',
    ],
)
def test_each_way_to_write_a_link_leads_there_and_back(brain, notes, link):
    van = "---\naliases: [Bertha]\n---\n## Tyres\n\n640 euros ^cost\n"
    brain.index(notes({"cars/Café van.md": van, "days/monday.md": link}), keyword_only=True)
    found = brain.links("monday")
    assert (names(found.links), found.broken) == (["cars/Café van.md"], [])
    assert names(brain.links("Bertha").backlinks) == ["days/monday.md"]


def test_only_what_leads_nowhere_is_broken(brain, notes, cli):
    text = """[[Gone|van]] [[gone]] [x](../lost.md) ![[lost.png]] [[#Here]] [[empty]] ![[song.mp3]] [y](files/song.mp3)
[web](https://example.org/a.md) [mail](mailto:a@example.org) `[[code]]` %% [[comment]] %%"""
    brain.index(notes({"a.md": text, "van.md": "Van", "empty.md": "", "files/song.mp3": b"\0"}), keyword_only=True)
    assert cli("links", "a", "--json").json == {
        "links": [],
        "backlinks": [],
        "broken": ["Gone", "../lost.md", "lost.png"],
    }
    assert "Broken links: 3\n  Gone\n" in cli("links", "a").out
    with pytest.raises(NotFoundError):
        brain.links("nothing")


def test_of_notes_with_one_name_the_nearest_counts(brain, notes, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "plan.md").write_text("Another vault's")
    files = {"work/plan.md": "Work", "work/2024/a.md": "[[plan]]", "home/plan.md": "Home", "b.md": "[[home/plan]]"}
    brain.index(notes(files), tmp_path / "other", keyword_only=True)
    assert names(brain.links("a").links) == ["work/plan.md"]
    assert names(brain.links(str(notes() / "home/plan.md")).backlinks) == ["b.md"]
    assert brain.links(str(tmp_path / "other" / "plan.md")).backlinks == []


def test_links_follow_an_edit_and_a_rename_without_indexing(brain, notes):
    folder = notes({"a.md": "[[van]] [[bus]]", "van.md": "Four tyres.", "c.md": "Nothing yet."})
    brain.index(folder, keyword_only=True)
    assert (names(brain.links("a").links), brain.links("a").broken) == (["van.md"], ["bus"])
    (folder / "van.md").rename(folder / "bus.md")
    notes({"c.md": "Now it has [the bus](bus.md)."})
    assert (names(brain.links("a").links), brain.links("a").broken) == (["bus.md"], ["van"])
    assert names(brain.links("bus").backlinks) == ["a.md", "c.md"]


def test_dendron_puts_the_label_first(brain, notes):
    head = "---\nid: x\ndesc: ''\nupdated: 1659715122710\n---\n"
    text = head + "[[van|cars.bus]] [[van|dendron://home/cars.gone]] ![[trips.*]]"
    brain.index(
        notes({"a.md": text, "van.md": "Van", "cars.bus.md": "Bus", "trips.rome.md": "Rome"}), keyword_only=True
    )
    assert (names(brain.links("a").links), brain.links("a").broken) == (["cars.bus.md", "trips.rome.md"], ["cars.gone"])
    assert names(brain.links("trips.rome").backlinks) == ["a.md"]
    rows = brain.sql("SELECT target, target_id IS NULL FROM links").rows
    assert rows == [["cars.bus", 0], ["cars.gone", 1], ["trips.*", 0]]


def test_logseq_and_org(brain, notes):
    id = "63a1b2c3-0000-4000-8000-123456789abc"
    files = {
        "pages/a.md": f"- [[cars/van]] #[[C# notes]] [x]([[Sharp]]) (({id})) [[Mar 5th, 2024]]",
        "pages/cars___van.md": "- Van",
        "pages/c.md": "title:: C# notes\nalias:: Sharp\n\n- Code",
        "pages/quote.md": f"- Wise words\n  id:: {id}",
        "journals/2024_03_05.md": "- Rain",
        "org/b.org": f"* Top\n[[file:d.org::*Part][D]] [[id:{id}][words]] [[*Top]]",
        "org/d.org": "* Part\nText",
    }
    brain.index(notes(files), keyword_only=True)
    assert titles(brain.links("a").links) == ["cars/van", "C# notes", "Mar 5th, 2024", "quote"]
    assert names(brain.links("quote").backlinks) == ["pages/a.md", "org/b.org"]
    assert names(brain.links("b").links) == ["org/d.org", "pages/quote.md"]
    assert brain.links("a").broken == brain.links("b").broken == []


def test_joplin_links_go_by_id_and_evernote_links_by_title(brain, notes):
    def item(id, title, body):
        return f"{id * 32}.md", f"{title}\n\n{body}\n\nid: {id * 32}\ntype_: 1"

    start = item("a", "Start", f"[Plan](:/{'c' * 32}) [Lost](:/{'d' * 32})")
    jex = exports.tarred(dict([start, item("b", "Plan", "First"), item("c", "Plan", "Second")]))
    address = "https://www.evernote.com/shard/s1/nl/1/x/"
    trip = exports.evernote("Trip", f'<a href="{address}">Packing</a>')
    enex = exports.enex(trip, exports.evernote("Packing", "Socks", created="20240306T120000Z"))
    brain.index(notes({"all.jex": jex, "all.enex": enex}), keyword_only=True)
    found = brain.links("Start")
    assert ([brain.show(note.id).text.split()[-1] for note in found.links], found.broken) == (["Second"], ["Lost"])
    assert titles(brain.links(found.links[0].id).backlinks) == ["Start"]
    assert titles(brain.links("Packing").backlinks) == ["Trip"]
    assert brain.resolve_links(brain.show("Trip").id, [address])[address].title == "Packing"


def test_bear_names_a_heading_after_a_slash(brain, notes):
    files = exports.bundle("a", "# Trip\n\n[[Van/Tyres]]") | exports.bundle("b", "# Van\n\n## Tyres\n\nFour.")
    brain.index(notes(files), keyword_only=True)
    assert (titles(brain.links("Van").backlinks), brain.links("Trip").broken) == (["Trip"], [])


def test_an_export_has_mentions_and_relations_and_a_database_is_not_broken(brain, tmp_path):
    named, encoded = building.named, building.encoded
    targets = [named("Van"), named("Jobs", ".csv"), named("Deleted")]
    files = {
        named("Home"): "# Home\n\n" + "\n\n".join(f"[{one.split()[0]}]({encoded(one)})" for one in targets),
        named("Van"): "# Van\n\nBlue.",
        named("Jobs", ".csv"): building.table(["Name", "Car"], ["Wash", f"Van ({encoded(named('Van'))})"]),
    }
    brain.index(building.download(tmp_path / "export.zip", files), keyword_only=True)
    assert (titles(brain.links("Home").links), brain.links("Home").broken) == (["Van"], ["Deleted"])
    assert titles(brain.links("Van").backlinks) == ["Home", "Wash"]


def test_a_reader_gets_each_target_with_its_label_and_lines(brain, notes):
    brain.index(notes({"x/a.md": "Top\n\n# Own\n", "van b.md": "Van\n\n## Tyres\nFour\n## Oil"}), keyword_only=True)
    own, van = brain.show("a").id, brain.show("van b").id
    asked = [
        "[[van b#Tyres|wheels]]",
        "../van%20b.md#oil",
        "[[#Own]]",
        "#own",
        "[[van b#No]]",
        "[[no]]",
        "http://a/",
        "",
    ]
    assert [(one.id, one.label, one.lines) for one in brain.resolve_links(own, asked).values()] == [
        *((van, "wheels", [3, 4]), (van, None, [5, 5])),
        *((own, None, [3, 4]), (own, None, [3, 4]), (van, None, None)),
    ]


def test_a_purge_leaves_nothing_that_was_derived(brain, notes):
    brain.index(notes({"a.md": "[[zanzibar]] and some more words"}), keyword_only=True)
    assert brain.links("a").broken == ["zanzibar"]
    brain.remove_source(notes(), purge=True)
    with closing(sqlite3.connect(brain.settings.catalog_file)) as catalog:
        assert catalog.execute("SELECT count(*) FROM derived").fetchone() == (0,)
    assert b"zanzibar" not in brain.settings.catalog_file.read_bytes()


def test_names_with_marks_and_files_that_are_there(brain, notes):
    text = "[[C#]] [[C# notes]] [x](T.md (title)) [[projects]] ![](img/a.png?raw=true) [y](projects)"
    files = dict.fromkeys(["C.md", "C#.md", "C# notes.md", "T.md", "projects/p.md", "img/a.png"], "Text.")
    brain.index(folder := notes(files | {"from.md": text}), keyword_only=True)
    found = brain.links(folder / "from.md")
    assert (titles(found.links), found.broken) == (["C#", "C# notes", "T"], ["projects"])
    assert titles(brain.links("C#").backlinks) == ["from"]


def test_a_common_name_is_not_compared_with_all_its_namesakes(brain, notes, monkeypatch):
    files = {f"p{n}/index.md": "Text." for n in range(40)} | {f"p{n}/a/n.md": "[[index]]" for n in range(40)}
    brain.index(folder := notes(files), keyword_only=True)
    compared, distance = [], LinkResolver._distance
    monkeypatch.setattr(LinkResolver, "_distance", lambda *given: compared.append(1) or distance(*given))
    assert names(brain.links(folder / "p7" / "index.md").backlinks) == ["p7/a/n.md"]
    assert len(compared) < len(files)
