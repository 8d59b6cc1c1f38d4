"""A row that an export has only as a line of a CSV, in a workspace that is also synced live."""

import pytest

from brain import NotionOptions
from tests.notion.export.building import encoded, table, zipped
from tests.notion.live.stand_in_workspace import prop

JOBS = [("Roof", "Done", 900), ("Van", "Open", 480), ("Van", "Done", 35), ("", "Open", 7)]
TITLES = ["Home", "Roof", "Untitled", "Van", "Van"]


class Both:
    def __init__(self, brain, notion, folder):
        self.brain, self.folder = brain, folder
        self.home = notion.page("Home")
        self.jobs = notion.database("Jobs", self.home)
        self.rows = [
            notion.page(title, "Live.", self.jobs, properties=self.properties(status, cost))
            for title, status, cost in JOBS
        ]

    def properties(self, status, cost):
        return {"Status": prop("status", {"name": status}), "Cost": prop("number", cost)}

    def export(self, name="1.zip", rows=JOBS[::-1], columns=("Name", "Status", "Cost"), files=()):
        made = {f"Home {self.home.id}.md": "# Home"}
        made[f"Home {self.home.id}/Jobs {self.jobs.id}_all.csv"] = table(columns, *rows)
        (self.folder / name).write_bytes(zipped(made | dict(files)))
        return self.brain.index(self.folder / name, keyword_only=True)

    def live(self, **options):
        return self.brain.index(notion=NotionOptions(**options), keyword_only=True)

    def titles(self):
        return sorted(note.title for note in self.brain.documents())


@pytest.fixture
def both(brain, notion, tmp_path):
    return Both(brain, notion, tmp_path)


@pytest.mark.parametrize("order", [("export", "live"), ("live", "export")])
def test_it_appears_once_and_is_back_without_notion(both, brain, order):
    for step in order:
        getattr(both, step)()
    assert both.titles() == TITLES
    assert all("Live." in brain.show(row.id).text for row in both.rows)
    brain.remove_source("notion")
    assert both.titles() == TITLES
    assert [brain.show(row.id).properties["Cost"] for row in both.rows] == [900, 480, 35, 7]


def test_it_follows_a_rename_and_a_deletion_even_when_the_export_is_read_again(both, brain, notion):
    both.export()
    notion.edit(both.rows[0], title="Slates")
    both.live()
    both.rows[3].in_trash = True
    both.live()
    assert both.titles() == ["Home", "Slates", "Van", "Van"]
    brain.index(keyword_only=True, refetch=True)
    assert both.titles() == ["Home", "Slates", "Van", "Van"]


def test_a_row_that_is_not_synced_stays(both):
    both.export(rows=[*JOBS, ("Gate", "Open", 60)])
    both.live(page=both.rows[2].url)
    assert both.titles() == ["Gate", *TITLES]
    both.live()
    assert both.titles() == ["Gate", *TITLES]


def test_a_later_export_still_replaces_it(both, notices):
    both.export()
    both.live()
    both.export("2.zip", JOBS[1:])
    assert any("replaces the earlier one" in notice for notice in notices)
    assert both.titles() == TITLES


def test_its_attachment_goes_and_comes_back_with_it(both, brain):
    file = f"Jobs {both.jobs.id}/quote.txt"
    both.export(
        rows=[("Roof", encoded(file))], columns=("Name", "Quote"), files={f"Home {both.home.id}/{file}": "Slates."}
    )
    assert both.titles() == ["Home", "Roof", "quote"]
    both.live()
    brain.index(keyword_only=True, refetch=True)
    brain.remove_source("notion")
    assert both.titles() == ["Home", "Roof", "quote"]
