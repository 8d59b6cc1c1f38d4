import pytest

from brain_components.notion.live.properties import values_of
from tests.notion.live.stand_in_http import error
from tests.notion.live.stand_in_workspace import prop, relation, text

ZONED = {"start": "2026-07-01T09:00:00.000", "end": None, "time_zone": "Europe/Oslo"}


@pytest.mark.parametrize(
    ("type", "value", "expected"),
    [
        ("rich_text", [*text("Sum "), {"type": "equation", "plain_text": "x^2"}], "Sum x^2"),
        ("rich_text", [], None),
        ("number", 0, 0),
        ("number", None, None),
        ("checkbox", False, False),
        ("url", "https://example.com/?a=1", "https://example.com/?a=1"),
        ("url", "https://example.com/a?X-Amz-Signature=1", "https://example.com/a"),
        ("status", {"name": "Done"}, "Done"),
        ("select", None, None),
        ("multi_select", [{"name": "a, b"}, {"name": "c"}], ["a, b", "c"]),
        ("date", {"start": "2026-05-10", "end": "2026-05-26"}, "2026-05-10/2026-05-26"),
        ("date", ZONED, "2026-07-01T09:00:00+02:00"),
        ("created_time", "2026-05-01T10:15:00.000Z", "2026-05-01T10:15:00+00:00"),
        ("people", [{"object": "user", "id": "1", "name": "Ada"}, {"object": "group", "id": "2"}], ["Ada"]),
        ("files", [{"name": "a.pdf", "type": "file", "file": {"url": "https://x/a.pdf?s=1"}}], ["a.pdf"]),
        ("formula", prop("boolean", True), True),
        ("formula", prop("date", {"start": "2026-01-02"}), "2026-01-02"),
        ("rollup", prop("number", 2.5), 2.5),
        (
            "rollup",
            prop("array", [prop("title", text("A")), prop("multi_select", [{"name": "B"}]), prop("x", 1)]),
            ["A", "B"],
        ),
        ("unique_id", {"prefix": "OPS", "number": 7}, "OPS-7"),
        ("unique_id", {"prefix": None, "number": 7}, 7),
        ("verification", {"state": "expired"}, "expired"),
        ("place", {"lat": 1, "lon": 2, "name": "Quay", "address": "Bergen"}, "Quay, Bergen"),
        ("place", {"lat": 1.5, "lon": 2}, "1.5, 2"),
    ],
)
def test_a_property_keeps_its_type(type, value, expected):
    assert values_of({"P": prop(type, value)}) == {"P": expected}


@pytest.mark.parametrize(
    "item",
    [prop("hologram", {}), prop("button", {}), prop("formula", prop("unsupported", {})), prop("select", 3), {}, None],
)
def test_an_unknown_or_malformed_property_is_left_out(item):
    assert values_of({"P": item, "Q": prop("number", 1)}) == {"Q": 1}


@pytest.mark.parametrize("may_read_users", [True, False])
def test_a_nameless_person_an_unknown_type_and_an_empty_title_are_indexed(notion, sync, may_read_users):
    notion.may_read_users = may_read_users
    people = prop("people", [notion.user("Ada"), notion.user("Bo")])
    row = notion.page("", "Body", notion.database("Tasks"), properties={"Who": people, "New": prop("hologram", 1)})
    assert not sync().failed
    assert sync.saved(row).meta["title"] == "Untitled"
    assert sync.saved(row).meta["properties"] == {"Who": ["Ada", "Bo"] if may_read_users else []}
    assert notion.counts()["GET users/{id}"] == (2 if may_read_users else 1)


def test_relations_are_titles_and_follow_a_rename_with_no_content_request(notion, sync):
    bread, secret = notion.page("Bread", in_search=False), notion.page("Secret", shared=False)
    soup = notion.page("Soup", "Simmer.", notion.database("Dishes"), properties={"With": relation(bread, secret)})
    sync()
    assert sync.titles() == ["Bread", "Soup"]
    notion.edit(bread, title="Rye")
    sync()
    assert sync.saved(soup).text == "# Soup\n\n- With: Rye\n\nSimmer.\n"
    assert sync.saved(soup).meta["links"] == [bread.id, secret.id]
    assert notion.pages_read() == [bread.id]


def test_more_than_25_references_are_fetched_once(notion, sync):
    notion.batch = 20
    parts = [notion.page(f"Part {n}") for n in range(30)]
    people = prop("people", [{**notion.user("x"), "name": f"P{n}"} for n in range(27)])
    row = notion.page("Kit", "", notion.database("Kits"), properties={"Parts": relation(*parts), "Who": people})
    sync()
    sync()
    assert sync.saved(row).meta["properties"] == {
        "Parts": [p.title for p in parts],
        "Who": [f"P{n}" for n in range(27)],
    }
    assert not notion.counts()["GET pages/{id}/properties/{id}"]


def test_a_relation_that_cannot_be_looked_up_just_now_does_not_lose_its_title(notion, sync):
    bread = notion.page("Bread", in_search=False)
    soup = notion.page("Soup", "", notion.database("Dishes"), properties={"With": relation(bread)})
    sync()
    notion.fail(f"GET pages/{bread.id}$", error(500, "internal_server_error"))
    assert sync().failed
    assert sync.saved(soup).meta["properties"] == {"With": ["Bread"]}
