"""Obsidian and Logseq, read as they show a vault."""

import json
import random

import pytest

from brain import Filters
from brain_components.converters.html_converter import HtmlConverter
from brain_components.readers.markdown_reader import describe
from brain_components.text.block_references import identified_blocks, resolved
from brain_components.text.excalidraw import drawing_text
from brain_components.text.org import org_to_markdown
from tests.apps.exports import counts
from tests.documents.making import document

ID = "6499a1b2-0000-4000-8000-00000000abcd"


def titles(brain, **filters):
    return sorted(note.title for note in brain.documents(filters=Filters(**filters)))


def test_logseqs_properties_give_the_title_tags_and_aliases():
    meta = describe(
        "title:: Camper Van\ntags:: [[road trips]], car, #diesel\nalias:: Bessie\ntype:: [[Vehicle]]\n\n"
        f"- Tyres #[[to buy]]\n  id:: {ID}\n  collapsed:: true\n\t- A book\n\t  title:: Other\n\t  price:: 640\n",
        "van",
    )
    assert (meta["title"], meta["aliases"]) == ("Camper Van", ["Bessie"])
    assert set(meta["tags"]) == {"road trips", "car", "diesel", "to buy"}
    assert meta["properties"].keys() == {"title", "tags", "alias", "type", "price"}
    assert (meta["properties"]["type"], meta["properties"]["price"]) == ("Vehicle", 640)


def test_a_nested_logseq_blocks_fields_are_not_the_pages(brain, notes, index):
    page = "type:: Feature\n\n- Usage\n  level:: easy\n\t- A\n\t  name:: A\n\t  tags:: keys\n\t- name:: B\n- size:: 2\n"
    index(notes({"pages/Tasks.md": page}))
    assert brain.show("Tasks").properties == {"type": "Feature", "level": "easy", "size": 2}
    assert brain.show("Tasks").tags == ["keys"]


def test_dataviews_fields_are_properties_and_code_is_none(brain, notes, index):
    code = "`a:: b` and (std::move) %% [draft:: 1] %%\n\n```\nkey:: value\n```\n\nfoo :: Int"
    index(
        notes(
            {
                "Mon.md": f"# Mon\n\nmood:: calm\n\nSlept well [score:: 7] (place:: home). {code}",
                "Tue.md": "[score:: 3]",
            }
        )
    )
    assert brain.show("Mon").properties == {"mood": "calm", "score": 7, "place": "home"}
    assert titles(brain, where=["score>5"]) == ["Mon"]


def test_pages_and_journals_are_named_as_logseq_names_them(brain, notes, index):
    index(notes({"journals/2024_03_22.md": "- Rain", "pages/van___Which tyres%3F.md": "- Soft"}))
    assert titles(brain) == ["Mar 22nd, 2024", "van/Which tyres?"]
    assert titles(brain, after="2024-03-22", before="2024-03-23") == ["Mar 22nd, 2024"]


def test_a_conflict_copy_is_not_about_the_day_of_the_conflict(brain, notes, index):
    index(notes({"Lease.md": "950", "Lease (Ann's conflicted copy 2014-01-01).md": "900"}))
    assert len(titles(brain)) == 2 and titles(brain, before="2015-01-01") == []


@pytest.mark.parametrize("text", ["# <% tp.file.title %>\n\nAgenda", "---\ntitle: '{{title}}'\n---\nAgenda"])
def test_a_template_is_named_after_its_file(text):
    assert describe(text, "Meeting")["title"] == "Meeting"


def test_a_block_reference_shows_its_block_and_follows_it(brain, notes, index, find):
    def block(words):
        return notes({"pages/Van.md": f"- TODO {words}\n  id:: {ID}\n\t- A child\n"})

    notes({"pages/Plan.md": f"- Intro\n- Remember: (({ID})) and `(({ID}))`\n"})
    index(folder := block("Tyres cost 640 euros"))
    assert brain.show("Plan").text == f"- Intro\n- Remember: Tyres cost 640 euros and `(({ID}))`\n"
    assert len(brain.tasks()) == 1 and counts(index()) == (0, 0, 0, 2)

    assert counts(index(block("Tyres cost 700 euros"))) == (0, 2, 0, 0)
    brain.refresh_paths({str(folder): [block("Wipers cost 20") / "pages/Van.md"]}, give_way=lambda: True)
    assert {hit.title for hit in find("wipers")} == {"Plan", "Van"}
    notes({"pages/Plan.md": f"- Remember too: (({ID}))\n"})
    assert find("remember")[0].text == "- Remember too: Wipers cost 20"
    (folder / "pages/Van.md").unlink()
    assert counts(index()) == (0, 1, 1, 0) and not find("wipers")


def test_an_org_page_keeps_its_lines(brain, notes, index, find):
    page = (
        f"#+TITLE: Camper\n#+FILETAGS: :car:trips:\n* Costs\n:PROPERTIES:\n:id: {ID}\n:END:\n"
        "** Tyres were +400+ *640* euros at [[https://example.org/a/b/][the shop]]\n"
        "** TODO Insure it\nDEADLINE: <2024-05-28 Tue>\n#+BEGIN_SRC sh\n* no headline\n#+END_SRC\n"
    )
    index(notes({"pages/van.org": page, "pages/Plan.md": f"- (({ID}))", "plain.org": "* Garden\nPrune the roses."}))
    (hit,) = find("tyres")
    assert (hit.title, hit.tags) == ("Camper", ["car", "trips"])
    line = hit.text.split("\n")[7 - hit.lines[0]]
    assert line == "  - Tyres were ~~400~~ **640** euros at [the shop](https://example.org/a/b/)"
    assert [(task.text, task.due) for task in brain.tasks()] == [("Insure it", "2024-05-28")]
    assert (brain.show("Plan").text, find("roses")[0].title) == ("- Costs", "Garden")


def test_backups_and_a_vaults_exclusions_are_left_out(brain, notes, index):
    names = ["pages/a", "logseq/bak/pages/a/1", "logseq/version-files/base/a", "Archive/b", "Kept/Archive/c", "x/d.old"]
    settings = {"v/.obsidian/app.json": json.dumps({"userIgnoreFilters": ["Archive/", "/\\.old\\.md$/"]})}
    settings["v/logseq/config.edn"] = '{;; :hidden ["/pages"]\n :hidden ["/drafts"]}'
    folder = notes({f"v/{name}.md": "Text." for name in (*names, "drafts/e", "x/f")} | settings)
    index(folder / "v" / "x")
    assert titles(brain) == ["f"]
    index(folder)
    assert titles(brain) == ["a", "c", "f"]
    notes({"v/.obsidian/app.json": "{}"})
    assert counts(index())[0] == 2
    notes({"v/.obsidian/app.json": "{"})
    assert "Obsidian's settings" in index().failed[0].reason


def test_a_drawing_and_a_canvas_give_their_words_alone(brain, notes, index, find):
    shapes = "\n\n".join(
        ["N4KAkARALgngDgUwgLgAQQQDwMYEMA2AlgCYBOuA7hADTgQBuCpAzoQPYB2KqATLZMzYBXUtiRoIACyhQ4zZAHoF"] * 300
    )
    drawing = (
        "---\nexcalidraw-plugin: parsed\n---\n==⚠  Switch to EXCALIDRAW VIEW ⚠==\n\n# Excalidraw Data\n\n"
        f"## Text Elements\nFuse box ^a1B2c3D4\n\n%%\n## Drawing\n```compressed-json\n{shapes}\n```\n%%"
    )
    nodes = [
        {"id": "g", "type": "group", "label": "Spring", "x": 0, "y": 0, "width": 500, "height": 500},
        {"id": "b", "type": "text", "text": "Sow beans #garden", "x": 10, "y": 200},
        {"id": "a", "type": "text", "text": "Dig the bed", "x": 10, "y": 10},
        {"id": "f", "type": "file", "file": "Soil.md", "subpath": "#Clay", "x": 900, "y": 0},
    ]
    canvas = json.dumps({"nodes": nodes, "edges": [{"fromNode": "a", "toNode": "f", "label": "needs"}]})
    sketch = json.dumps({"elements": [{"type": "text", "text": "Pond"}, {"text": "Moat", "isDeleted": True}]})
    index(notes({"Wiring.excalidraw.md": drawing, "Plan.canvas": canvas, "Yard.excalidraw": sketch}))
    (hit,) = find("fuse")
    assert (hit.title, hit.text, hit.lines, brain.status().chunks) == ("Wiring", "Fuse box", [9, 9], 4)
    plan = brain.show("Plan")
    assert (
        plan.text
        == "![[Soil.md#Clay]]\n\n- Dig the bed → needs → Soil.md\n\n# Spring\n\nDig the bed\n\nSow beans #garden"
    )
    assert (plan.tags, brain.show("Yard").text) == (["garden"], "Pond")


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("5<sup>3</sup> and 2<sup>n+1</sup> on the 1<sup>st</sup>", "5^3 and 2^(n+1) on the 1st"),
        ('It is 5<sup><a href="#n">3</a></sup> and H<sub>2</sub>O', "It is 5[^3] and H2O"),
        ('<strike>£40</strike> <span style="text-decoration: line-through">£38</span> £35', "~~£40~~ ~~£38~~ £35"),
        ('<ul><li><input type="checkbox" checked>Salt</li></ul>', "- [x] Salt"),
    ],
)
def test_formatting_that_carries_meaning_survives_in_html(html, markdown):
    assert document(HtmlConverter(), html.encode(), "a.html").content == markdown


def test_no_rewriting_moves_a_line():
    pieces = ["* a", "** TODO b :t:", ":PROPERTIES:", ":END:", "#+BEGIN_SRC", "#+END_SRC", "- c", f"id:: {ID}", ""]
    pieces += [f"(({ID}))", "## Text Elements", "%%", "x:: [y:: 1]", "[[a][b]] /c/ *", "|--+--|", "## Drawing", "\t- d"]
    chance = random.Random(5)
    for _ in range(500):
        text = "\n".join([*chance.choices(pieces, k=chance.randrange(12)), "end"])
        rewritten = [
            org_to_markdown(text, is_outline=chance.random() < 0.5),
            resolved(text, identified_blocks(text, "T")),
        ]
        assert [one.count("\n") for one in rewritten] == [text.count("\n")] * 2
        assert all(
            own in line or not own for own, line in zip(drawing_text(text).split("\n"), text.split("\n"), strict=False)
        )
        json.dumps(describe(text, "name"))


def test_a_style_sheet_can_strike_out_and_a_colour_in_a_tag_is_no_tag():
    page = "<style>p{margin:0} .was,a:hover{text-decoration:line-through}</style><b class='x was'>£42</b> £35"
    assert document(HtmlConverter(), page.encode(), "a.html").content == "~~£42~~ £35"
    assert describe('<iframe style="border: 1px solid #ccc"></iframe> #map', "a")["tags"] == ["map"]
