import pytest

from brain_components.notion.export.reader import NotionExportReader
from brain_components.notion.ids import last_id
from tests.notion.export.building import (
    LAYOUTS,
    Page,
    by_title,
    download,
    encoded,
    id_of,
    kitchen,
    laid_out,
    named,
    read,
    table,
)

FOLDER = named("Tasks", "/")
VIEW, ALL = named("Tasks", ".csv"), named("Tasks", "_all.csv")


def test_a_row_with_a_line_and_a_page_is_one_document(tmp_path):
    soup = by_title(tmp_path, laid_out(kitchen()))["Soup"]
    assert soup.meta["properties"] == {
        "Status": "In Progress",
        "Tags": ["Winter", "Quick"],
        "Cooked": True,
        "Serves": 4,
        "When": "2026-05-10/2026-05-26",
    }
    assert soup.meta["tags"] == ["Winter", "Quick"]
    assert soup.content.count("In Progress") == 1
    assert soup.content.endswith("\n\nSimmer the leeks.\n")


def test_a_row_with_no_body_has_every_column(tmp_path):
    salad = by_title(tmp_path, laid_out(kitchen()))["Salad"]
    assert salad.meta["properties"] == {
        "Status": "Done",
        "Tags": ["Quick"],
        "Cooked": False,
        "Serves": 12,
        "When": None,
    }


def test_a_row_with_no_page_has_a_stable_id_and_its_databases_link(tmp_path):
    stew = by_title(tmp_path, laid_out(kitchen()))["Stew"]
    assert last_id(stew.id) is None
    assert stew.meta["url"].endswith(id_of("Recipes"))
    assert stew.meta["properties"]["When"] == "2025-01-02"
    changed = kitchen()
    changed[0].children[0].rows = [("Dish", "Status"), ("Pie", "Done"), ("Stew", "Dropped")]
    assert by_title(tmp_path, laid_out(changed))["Stew"].id == stew.id


def test_a_plain_page_may_begin_like_a_property(tmp_path):
    oven = by_title(tmp_path, laid_out(kitchen()))["Oven"]
    assert oven.meta["properties"] == {}
    assert "\n\nNote: it runs hot." in oven.content


@pytest.mark.parametrize("opening", ["Note: call first.", "Status: unclear to me."])
def test_a_row_without_properties_may_too(tmp_path, opening):
    files = {ALL: table(("Name", "Status"), ("Call", "")), FOLDER + named("Call"): f"# Call\n\n{opening}"}
    call = by_title(tmp_path, files)["Call"]
    assert (call.meta["properties"], call.content) == ({"Status": None}, f"# Call\n\n{opening}\n")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_repeated_titles_are_matched_by_their_values(tmp_path, layout):
    rows = [("Name", "Day"), *(("Standup", str(day)) for day in (1, 2, 3))]
    pages = [Page("Standup", f"Day: {day}\n\nMinutes {day}", key=str(day)) for day in (3, 1)]
    documents = read(download(tmp_path / "e.zip", laid_out([Page("Log", children=pages, rows=rows)], layout)))
    ids = {document.meta["properties"]["Day"]: document.id for document in documents}
    assert len(documents) == 3
    assert (ids[1], ids[3], ids[2][:4]) == (id_of("1"), id_of("3"), "row-")


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("in_csv", "on_page"), [("", "Untitled"), ("", "Sans titre"), ("Café ", "Cafe\u0301"), ("Big day", "**Big** day")]
)
def test_a_title_may_differ_between_the_csv_and_the_page(tmp_path, layout, in_csv, on_page):
    database = Page("Log", children=[Page(on_page, "Day: 4", key="row")], rows=[("Name", "Day"), (in_csv, "4")])
    (row,) = read(download(tmp_path / "export.zip", laid_out([database], layout)))
    assert (row.id, row.meta["properties"]) == (id_of("row"), {"Day": 4})


def test_a_relative_title_gets_its_day_from_the_csv(tmp_path):
    files = {
        ALL: table(("Name", "Km"), ("@May 1, 2026 ", "3"), ("@May 2, 2026 ", "4")),
        FOLDER + named("@Today"): "# @Today\n\nKm: 4",
        FOLDER + named("@Yesterday"): "# @Yesterday\n\nKm: 3",
    }
    days = {title: page.meta["date"] for title, page in by_title(tmp_path, files).items()}
    assert days == {"@May 2, 2026": "2026-05-02", "@May 1, 2026": "2026-05-01"}


def test_a_template_is_a_page_and_not_a_row(tmp_path):
    files = {ALL: table(("Name", "Status"), ("Call", "Done"))}
    files |= {FOLDER + named(title): f"# {title}\n\nStatus: Done" for title in ("Call", "New task")}
    template = by_title(tmp_path, files)["New task"]
    assert (template.meta["properties"], template.meta["parents"]) == ({}, ["Tasks"])
    assert "Status: Done" in template.content


def test_without_an_all_file_the_pages_add_the_hidden_rows_and_columns(tmp_path):
    files = {
        VIEW: table(("Name", "Status"), ("Call", "Done")),
        FOLDER + named("Call"): "# Call\n\nCost: 5\nStatus: Done",
        FOLDER + named("Write"): "# Write\n\nStatus: Open",
    }
    pages = by_title(tmp_path, files)
    assert pages["Call"].meta["properties"] == {"Status": "Done", "Cost": 5}
    assert pages["Write"].meta["properties"] == {"Status": "Open", "Cost": None}


@pytest.mark.parametrize("source", [VIEW, ALL])
@pytest.mark.parametrize("with_pages", [True, False])
def test_linked_views_add_no_rows(tmp_path, source, with_pages):
    files = {
        source: table(("Name", "Status", "Cost"), ("Call", "Done", "1"), ("Write", "Open", "2")),
        named("Home"): "# Home",
        named("Home", "/") + named("Open tasks", ".csv"): table(("Name", "Status"), ("Write", "Open")),
        named("Home", "/") + named("Untitled", ".csv"): table(("Name", "Cost"), ("Write", "2"), ("Call", "1")),
    }
    if with_pages:
        files[FOLDER + named("Call")] = "# Call\n\nStatus: Done\nCost: 1"
    pages = by_title(tmp_path, files)
    assert {title: page.meta["parents"] for title, page in pages.items()} == {
        "Home": [],
        "Call": ["Tasks"],
        "Write": ["Tasks"],
    }


@pytest.mark.parametrize("ending", [".csv", "_all.csv"])
def test_two_databases_of_one_shape_are_not_taken_for_views(tmp_path, ending):
    weeks = {"Week 1": ("3", "4", "0"), "Week 2": ("5", "6", "0")}
    files = {
        named(week, ending): table(("Day", "Km"), *zip(("Mon", "Tue", "Wed"), km, strict=True))
        for week, km in weeks.items()
    }
    assert len(read(download(tmp_path / "export.zip", files))) == 6


@pytest.mark.parametrize("source", [VIEW, ALL])
def test_a_value_may_span_lines_and_a_name_may_hold_a_colon(tmp_path, source):
    notes = 'First, "this".\nStatus: no property\n\nLast.'
    files = {
        source: table(("Name", "Q: notes", "Q", "Status"), ("Call", notes, "a: b", "Done")),
        FOLDER + named("Call"): f"# Call\n\nQ: a: b\nQ: notes: {notes}\nStatus: Done\n\nThe body.",
    }
    call = by_title(tmp_path, files)["Call"]
    assert call.meta["properties"] == {"Q: notes": notes, "Q": "a: b", "Status": "Done"}
    assert call.content.endswith("- Status: Done\n\nThe body.\n")


def test_relations_become_titles_and_links(tmp_path):
    bread, jam = "Bread, rye (old)", "Jam"
    in_csv = f"{bread} ({encoded('Sides/' + named(bread))}), {jam} (https://www.notion.so/Jam-{id_of(jam)}?pvs=21)"
    files = {
        ALL: table(("Name", "Goes with"), ("Soup", in_csv)),
        FOLDER + named("Soup"): f"# Soup\n\nGoes with: {in_csv.replace('(Sides', '(../Sides')}",
    }
    soup = by_title(tmp_path, files)["Soup"]
    assert soup.meta["properties"] == {"Goes with": [bread, jam]}
    assert soup.meta["links"] == [id_of(bread), id_of(jam)]


def test_a_file_property_becomes_names(tmp_path):
    scan = FOLDER + named("Call", "/") + "scan 1.pdf"
    call = by_title(tmp_path, {ALL: table(("Name", "Files"), ("Call", encoded(scan))), scan: b"%PDF"})["Call"]
    assert call.meta["properties"] == {"Files": ["scan 1.pdf"]}


def test_times_come_from_the_rows_own_properties(tmp_path):
    rows = [
        ("Name", "Created time", "Last edited time"),
        ("A", "May 2, 2023 1:52 PM", "May 3, 2023 12:05 AM"),
        ("B", "", ""),
    ]
    pages = by_title(tmp_path, {ALL: table(*rows)})
    assert pages["A"].meta["created"] == "2023-05-02T13:52:00+00:00"
    assert pages["A"].meta["modified"] == "2023-05-03T00:05:00+00:00"
    assert pages["B"].meta["modified"] == "2026-03-01T12:00:00+00:00"


@pytest.mark.parametrize(
    "text",
    [
        "Name;Cost\r\nCall;5\r\n;\r\n",
        "sep=;\nName;Cost\nCall;5",
        "\nName\tCost\nCall\t5\n",
        "Name, Cost,\nCall, 5,\n\n",
    ],
)
def test_a_csv_that_a_spreadsheet_saved_again_is_read(tmp_path, text):
    assert {title: row.meta["properties"] for title, row in by_title(tmp_path, {ALL: text}).items()} == {
        "Call": {"Cost": 5}
    }


def test_a_cell_may_be_longer_than_the_csv_modules_limit(tmp_path):
    essay = "word " * 40_000 + "end"
    assert by_title(tmp_path, {ALL: table(("Name", "Text"), ("A", essay))})["A"].meta["properties"]["Text"] == essay


def test_a_broken_csv_is_reported_and_its_pages_are_read(tmp_path):
    files = {ALL: "Name,Cost\nCall,5,6", FOLDER + named("Call"): "# Call\n\nCost: 5"}
    outputs = NotionExportReader().run(export=download(tmp_path / "export.zip", files))
    assert "line 2 has more cells" in outputs["failed"][0].reason
    assert [document.content for document in outputs["documents"]] == ["# Call\n\nCost: 5\n"]
