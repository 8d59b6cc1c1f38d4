from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain import Brain, Filters
from brain.errors import NotFoundError, UsageError
from brain.search.conditions import Condition

TOMORROW = date.today() + timedelta(1)
FILES = {
    "Projects/van.md": "---\nStatus: Done\ndue: 2025-12-31\nbudget: 900\ntags: [home/van]\npaid: true\n---\n"
    "# Van\nPlan.",
    "Projects/shed.md": f"---\nstatus: in progress\ndue: {TOMORROW}\nbudget: 10000\nowners: [Me, Sister]\n---\nPlan.",
    "Projects/Old/boat.md": "---\nstatus: DONE\ndue:\naliases: [Dinghy]\ndate: 2020-06-01\n---\n# Boat\nPlan. #Home",
    "Projects/idea.md": "# Idea\nPlan.",
    "journal/2024-01-05.md": "Plan.",
}


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    with Brain(tmp_path_factory.mktemp("home"), "default") as brain:
        brain.index(folder, keyword_only=True)
        yield brain


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(where="STATUS=done"), "Boat Van"),
        (Filters(where="status != Done"), "shed"),
        (Filters(where="status~PROG"), "shed"),
        (Filters(where="due<2026-01-01"), "Van"),
        (Filters(where="due>today"), "shed"),
        (Filters(where="due=2025-12-31"), "Van"),
        (Filters(where="due="), "Boat Idea"),
        (Filters(where="due!="), "shed Van"),
        (Filters(where="budget>1000"), "shed"),
        (Filters(where="budget=900.0"), "Van"),
        (Filters(where="owners=sister"), "shed"),
        (Filters(where="paid=yes"), "Van"),
        (Filters(where=["status=done", "budget<=900"]), "Van"),
        (Filters(tags="#home"), "Boat Van"),
        (Filters(tags=["home", "home/van"]), "Van"),
        (Filters(within="projects"), "Boat Idea shed Van"),
        (Filters(within=["Projects/Old", "van"]), "Boat Van"),
        (Filters(within="Proj"), ""),
        (Filters(after="2024-01-05", before=date(2024, 1, 6)), "2024-01-05"),
        (Filters(before="2024-01-05"), "Boat"),
    ],
)
def test_list_and_search_agree_on_what_passes(projects, filters, expected):
    assert " ".join(note.title for note in projects.documents(filters)) == expected
    assert {hit.title for hit in projects.search("plan", filters=filters)} == set(expected.split())


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(where="state=Done"), "There are: .*budget.*due"),
        (Filters(where="status"), "not a condition"),
        (Filters(where="due<01/02/2026"), "needs a date"),
        (Filters(where="budget>lots"), "needs a number"),
        (Filters(after="soon"), "not a date"),
    ],
)
def test_a_filter_that_cannot_be_meant_is_refused(projects, filters, expected):
    with pytest.raises(UsageError, match=expected):
        projects.documents(filters)


def test_documents_are_sorted_and_grouped_by_a_property(projects):
    assert [note.title for note in projects.documents(sort="Budget", descending=True)][:3] == [
        "shed",
        "Van",
        "2024-01-05",
    ]
    groups = projects.groups("status", Filters(within="Projects"))
    assert [(str(group.value).lower(), group.count) for group in groups] == [
        ("done", 2),
        ("in progress", 1),
        ("none", 1),
    ]


def test_properties_aliases_and_file_names_are_searchable(projects):
    assert [(hit.title, hit.lines[0]) for hit in projects.search("sister")] == [("shed", 1)]
    assert [hit.title for hit in projects.search("dinghy")] == ["Boat"]
    assert projects.search("shed")[0].text == "Plan."


def test_a_document_is_shown_by_id_path_or_name(projects):
    van = projects.show("van")
    assert van.text == FILES["Projects/van.md"]
    assert projects.show(van.id) == projects.show(van.path) == van
    with pytest.raises(NotFoundError, match="brain list"):
        projects.show("nothing")


def test_a_filter_applies_before_the_best_are_cut(brain, notes):
    files = {f"{n}.md": "Tyres, tyres, tyres." for n in range(130)}
    brain.index(notes(files | {"rare.md": f"#rare {'word ' * 150} tyres"}), keyword_only=True)
    assert [hit.title for hit in brain.search("tyres", filters=Filters(tags="rare"))] == ["rare"]
    assert len(brain.search("tyres", k=200)) == 131


def test_an_exact_identifier_ranks_above_its_parts(brain, notes):
    identifiers = ["OPS-2291", "2026.4.10", "src/lib/auth.py", "@acme/ui-kit", "C++"]
    parts = ["OPS team, room 2291", "In 2026, 4 of 10", "src and lib, auth in py", "acme ui kit", "Vitamin C"]
    files = {f"exact{n}.md": f"Yesterday I had another look at {text} again." for n, text in enumerate(identifiers)}
    brain.index(notes(files | {f"parts{n}.md": f"{text}. {text}." for n, text in enumerate(parts)}))
    for n, identifier in enumerate(identifiers):
        for mode in ("keyword", "hybrid"):
            assert brain.search(identifier, mode=mode)[0].title == f"exact{n}", (identifier, mode)


def test_japanese_is_found_by_keyword(sample):
    assert "来年の予算を見直す" in sample.search("予算", mode="keyword")[0].text


_SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text("0123456789-/T:+. aZ", max_size=26)
)


@given(st.text("=!<>~ '0123456789-a", max_size=14), _SCALARS | st.lists(_SCALARS, max_size=3))
def test_a_condition_and_its_negation_never_agree(text, value):
    try:
        condition = Condition.parse(f"name{text}")
    except UsageError:
        return
    assert condition.matches(value) in (True, False)
    assert Condition("name", "=", condition.value).matches(value) != Condition("name", "!=", condition.value).matches(
        value
    )
