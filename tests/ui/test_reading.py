import re

from tests.notion.export.building import Page, kitchen, laid_out, named, table, zipped
from tests.ui.steps import NOTES, ODD, PNG, button, expect, link, press, say, visit

ODD_TITLE = "</title><img src=x onerror=alert(3)> {{ 7 * 7 }} $$a$$"
RICH = f"""# Rich

| Part | Price |
| --- | ---: |
| [[Garage|the fitter]] | 12 |

```python
def wheel(): return 4
```

![A rim](<pictures/a rim.png>) ![[deep.png]] ![Gone](gone.png) ![Secret](../secret.png) ![Drawn](drawn.svg)

See [the tyres](van.md#Tyres), [[No such note]], [a script](javascript:alert(4)) and [the web](https://example.org).

{ODD} <a href="javascript:alert(5)" onclick="alert(6)">click</a> </div></article> <style>* {{ display: none }}</style>
"""
DAYS = ("2021-05-01", "2024-05-01", "2019-05-01")
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>window.ran = 1</script></svg>'


def test_a_citation_is_lit_and_in_view_with_its_connections_beside_it(page, served, brain, notes):
    brain.index(folder := notes(NOTES))
    page.goto("/chat")
    say(page, "What do tyres cost for the van?").locator(".citations a").first.click()
    mark = page.locator(".document mark").first
    expect(mark).to_contain_text("Four tyres cost 640 euros.")
    expect(mark).to_be_in_viewport()
    bookmark, beside = page.url, page.get_by_role("complementary")
    expect(link(beside, "Garage").first).to_be_in_viewport()
    link(page.locator(".document"), "Garage").click()
    expect(beside.locator("section", has_text="Backlinks").get_by_role("link")).to_have_text(["Van"])
    button(page, "Open the file").click()
    expect(page.get_by_role("alert")).to_contain_text("Opened")
    assert served.count(f"launch {folder / 'garage.md'}") == 1
    page.goto(bookmark)
    expect(mark).to_be_in_viewport()
    notes({"van.md": "# Van\n\nIt was sold.\n"})
    page.reload()
    expect(page.get_by_role("article")).to_contain_text("no longer where it was")
    expect(page.locator(".document")).to_have_text("It was sold.")
    (folder / "van.md").unlink()
    assert page.reload().status == 404
    expect(page.get_by_role("alert")).to_contain_text("renamed, moved or removed")


def test_a_note_is_laid_out_and_nothing_in_it_runs_or_loads(page, brain, notes, tmp_path):
    (tmp_path / "secret.png").write_bytes(PNG)
    files = {"rich.md": RICH, "pictures/a rim.png": PNG, "a/b/deep.png": PNG, "drawn.svg": SVG}
    brain.index(notes(NOTES | files | {"odd.md": f"---\ntitle: '{ODD_TITLE}'\n---\nA gadget."}), keyword_only=True)
    page.goto(address := f"/notes/{brain.show('Rich').id}")
    document = page.locator(".document")
    expect(document.locator("td")).to_have_text(["the fitter", "12"])
    expect(document.locator("pre .k").first).to_have_text("def")
    for name, width in (("A rim", 1), ("deep.png", 1), ("Drawn", 9)):
        expect(document.get_by_role("img", name=name)).to_have_js_property("naturalWidth", width)
    expect(document.locator(".not-loaded")).to_contain_text(
        ["found: Gone", "found: Secret", "on the web", "on the web"]
    )
    expect(document).to_contain_text("<script>alert(2)</script>")
    expect(document).to_contain_text("<style>")
    targets = document.locator("a").evaluate_all("links => links.map(link => link.protocol)")
    assert set(targets) == {"http:", "https:"}
    expect(page.get_by_role("complementary")).to_contain_text("broken links")
    link(document, "the tyres").click()
    expect(page.locator(".document mark")).to_have_text("Tyres")
    expect(page.locator(".document mark")).to_be_in_viewport()
    assert page.request.get(f"{address}/picture", params={"name": str(tmp_path / "secret.png")}).status == 404
    assert page.request.get(f"{address}/picture", params={"name": "van.md"}).status == 404
    for path in ("/", "/search?q=gadget", f"/notes/{brain.show('odd').id}", "/map?q=gadget"):
        page.goto(path)
        expect(page.locator("main")).to_contain_text(ODD_TITLE)
    drawing = page.context.new_page()
    drawing.goto(f"{address}/picture?name=drawn.svg")
    assert drawing.evaluate("window.ran") is None


def test_a_passage_in_a_fold_or_far_into_a_long_note_is_in_view(page, brain, notes):
    folded = "Intro.\n\n<details><summary>More</summary>\n\nThe walrus is grey.\n\n</details>\n"
    long = "".join(f"## Day {n}\n\n{'It rained. ' * 50}\n\n" for n in range(400)) + "## End\n\nThe wombat came.\n"
    brain.index(notes({"folded.md": folded, "long.md": long}), keyword_only=True)
    for word in ("walrus", "wombat"):
        page.goto(f"/search?q={word}")
        page.locator(".results a").first.click()
        expect(page.locator(".document mark", has_text=word)).to_be_in_viewport()
    link(page, "Earlier").first.click()
    expect(page.get_by_role("article")).to_contain_text("Part 2 of 3")


def test_a_search_lives_in_the_address_and_says_what_it_lacks(page, brain, notes):
    dated = {
        f"{name}.md": f"---\ndate: {day}\ntags: [trip]\n---\nA trip." for name, day in zip("abc", DAYS, strict=True)
    }
    brain.index(notes(NOTES | dated))
    visit(page, "Search")
    results, query = page.locator(".results li"), page.get_by_label("Search for")
    query.fill("tyres")
    page.get_by_text("Filters").click()
    page.get_by_label("Tags").fill("van")
    press(page, "Search")
    expect(results).to_have_count(1)
    page.get_by_label("Without").fill("half typed")
    visit(page, "Tasks")
    link(page, "Bleed the radiators").click()
    expect(page.locator(".document mark")).to_have_text("Bleed the radiators")
    page.go_back()
    page.go_back()
    assert page.url.endswith("/search?q=tyres&tags=van")
    expect(query).to_have_value("tyres")
    expect(page.get_by_label("Without")).to_have_value("half typed")
    page.get_by_label("Properties").fill("colour=red")
    press(page, "Search")
    expect(page.get_by_role("search").get_by_role("alert")).to_contain_text("No document has the property 'colour'")
    expect(page.get_by_role("alert")).not_to_contain_text("brain ")
    page.goto("/search?tags=trip")
    expect(results.locator("small")).to_contain_text(sorted(DAYS, reverse=True))
    page.goto("/search?q=xylophone")
    expect(page.locator("main")).to_contain_text("No note has 'xylophone'")
    expect(results.first).to_be_hidden()
    notes({"music.md": "The xylophone is in the attic."})
    page.reload()
    expect(results.first).to_contain_text("attic")


def test_a_database_is_a_table_to_filter_sort_and_query(page, brain, tmp_path):
    log = {
        named("Log", "_all.csv"): table(("Name", "Km"), ("@May 10, 2026 ", "3"), ("@May 2, 2026 ", "4")),
        named("Log", "/") + named("@Today"): "# @Today\n\nKm: 3",
        named("Log", "/") + named("@Last Friday"): "# @Last Friday\n\nKm: 4",
    }
    (tmp_path / "Export.zip").write_bytes(zipped(laid_out([*kitchen(), Page("Other", "Text.")]) | log))
    brain.index(tmp_path / "Export.zip", keyword_only=True)
    visit(page, "Tables")
    link(page, "Log").click()
    titles = page.locator("tbody a")
    expect(titles).to_have_text(["@May 2, 2026", "@May 10, 2026"])
    page.get_by_label("Only rows where").fill("Serves<5")
    press(page, "Show")
    expect(page.get_by_role("alert")).to_have_text("This table has no column “Serves”. It has: Title, Km.")
    visit(page, "Tables")
    link(page, "Kitchen > Recipes").click()
    link(page, "Serves").click()
    expect(titles).to_have_text(["Soup", "Salad", "Stew"])
    page.get_by_label("Only rows where").fill("Status=Done")
    page.get_by_text("Work out a figure").click()
    page.locator("[name=of]").select_option("Serves")
    press(page, "Show")
    expect(titles).to_have_text(["Salad", "Stew"])
    expect(page.locator(".figures b")).to_have_text("12")
    visit(page, "Tables")
    page.get_by_label("A query").fill("DELETE FROM documents")
    press(page, "Run")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    page.get_by_label("A query").fill("SELECT sum(Km) FROM log")
    press(page, "Run")
    expect(page.locator("td")).to_have_text("7")


def test_the_map_zooms_filters_lights_hits_and_leads_to_a_note(page, brain, sample_folder, notes):
    copied = (sample_folder / "home" / "boiler.md").read_text(encoding="utf-8")
    brain.index(sample_folder, notes({"copy.md": copied}), keyword_only=True)
    status, width = page.locator("#map-status"), "noteMap.view[2]"
    visit(page, "Map")
    expect(status).to_contain_text(f"{len(brain.documents())} notes in")
    whole = page.evaluate(width)
    page.locator("#plot").hover()
    page.mouse.wheel(0, -500)
    expect(page).to_have_url(re.compile("#view="))
    assert page.evaluate(width) < whole
    page.get_by_label("Light up").fill("tyres")
    press(page, "Show")
    expect(status).to_contain_text("lit")
    first = page.locator("#map-notes a").first.text_content()
    page.locator("#plot").focus()
    page.evaluate("(({points, hits, view}) => noteMap.look(points.x[hits[0]], points.y[hits[0]], view[2]))(noteMap)")
    page.keyboard.type("+++++")
    expect(page).to_have_url(re.compile("#view="))
    zoomed = page.evaluate(width)
    page.locator("#plot").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(first)
    page.go_back()
    expect(status).to_contain_text("lit")
    assert abs(page.evaluate(width) / zoomed - 1) < 0.01
    page.locator("#map-groups button").first.click()
    assert page.locator("#map-notes a").count() == max(group.count for group in brain.map().groups)
    page.goto("/map?in=home")
    expect(status).to_contain_text(f"{len(list((sample_folder / 'home').glob('*.md')))} notes in")
    page.goto("/map?where=nonsense")
    expect(status).to_contain_text("is not a condition")
    visit(page, "Duplicates")
    expect(page.locator(".box small")).to_have_count(2)
