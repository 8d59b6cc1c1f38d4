"""Questions that turn on dates, open tasks, and questions that take two steps."""

from datetime import date, timedelta

import pytest

from brain import Filters


def test_the_latest_and_the_first_of_a_series_are_found_however_long_it_is(brain, notes):
    days = [date(2025, 1, 6) + timedelta(weeks=n) for n in range(40)]
    files = {f"work/{day} standup.md": f"We agreed to ship part {n}." for n, day in enumerate(days)}
    files |= {f"{day}.md": f"Saw the dentist, visit {n}." for n, day in enumerate(days)}
    brain.index(notes(files | {"aid.md": "The first aid kit is under the sink."}))
    expected = {
        "What did we agree in the latest standup?": days[-1],
        "What happened at the first standup?": days[0],
        "When did I last see the dentist?": days[-1],
        "When did I first see the dentist?": days[0],
    }
    for question, day in expected.items():
        answer = brain.ask(question)
        assert [cited.date for cited in answer.citations] == [str(day)] and str(day) in answer.answer
    assert "under the sink" in brain.ask("Where is the first aid kit?").answer


@pytest.mark.parametrize(
    "files",
    [
        {
            "club.md": "---\ndate: 2022-03-01\n---\nThe membership fee is 30 euros a year.",
            "renewal.md": "---\ndate: 2026-02-01\n---\nThey raised the membership fee to 45 euros.",
        },
        {"Club 2022.md": "The fee is 30 euros.", "Club 2026.md": "The fee is 45 euros."},
        {"club.md": "# Club\n\n## 2022\n\nThe fee is 30 euros.\n\n## 2026\n\nThe fee is 45 euros.\n"},
    ],
)
def test_the_newest_value_comes_first_and_the_older_is_marked(brain, notes, files):
    brain.index(notes(files))
    answer = brain.ask("What is the fee now?")
    first, *_, last = answer.answer.split("\n")
    assert "45" in first and "as of 2026" in first
    assert last.startswith("Earlier (2022") and "30 euros" in last and len(answer.citations) == 2
    assert "Earlier" not in brain.ask("What was the fee in 2022?").answer


def test_values_of_different_things_are_no_change(brain, notes):
    files = {"2024-01-01.md": "Tyres for the van cost 640 euros.", "2025-01-01.md": "Tyres for the bike cost 80 euros."}
    brain.index(notes(files))
    answer = brain.ask("What do tyres for the van cost now?").answer
    assert "640" in answer.split("\n")[0] and "Earlier" not in answer


def test_daily_notes_have_the_day_in_their_name_and_are_listed_by_it(brain, notes):
    names = {"2024/11/04.md": 4, "2024-Nov-05.md": 5, "23.11.2024.md": 23, "Nov 6th, 2024.md": 6, "2024-11/07.md": 7}
    brain.index(notes({name: f"Day {day}." for name, day in names.items()}), keyword_only=True)
    assert sorted(note.date for note in brain.documents()) == [f"2024-11-{day:02}" for day in sorted(names.values())]
    assert [cited.quote for cited in brain.ask("My last three notes").citations] == ["Day 23.", "Day 7.", "Day 6."]


def test_this_quarter_is_the_note_with_its_name(brain, notes):
    today = date.today()
    quarter = (today.month + 2) // 3
    files = {f"Goals for Q{n} {today.year}.md": f"Ship part {n}, and hire {n} people." for n in range(1, 5)}
    brain.index(notes(files | {"camera.md": "Focus on the eyes, with a quarter turn of the ring."}))
    assert f"part {quarter}" in brain.ask("What should I focus on this quarter?").citations[0].quote


TASKS = {
    "home/jobs.md": "# Jobs\n\n- [ ] Oil the door\n- [x] Sweep\n\n```\n- [ ] example\n```\n"
    "- [ ] Pay tax 📅 2020-01-31\n",
    "work.md": "TODO: Ring Sam, due 2099-01-01\n\nThe pool is still open in October.",
}


def test_tasks_are_listed_with_their_due_dates_and_lines(brain, notes, cli):
    brain.index(notes(TASKS), keyword_only=True)
    listed = [(one["due"], one["line"], one["document"]["title"]) for one in cli("tasks", "--json").json["tasks"]]
    assert listed == [("2020-01-31", 9, "Jobs"), ("2099-01-01", 1, "work"), (None, 3, "Jobs")]
    assert "jobs.md:4" in cli("tasks", "--done").out
    notes({"home/jobs.md": TASKS["home/jobs.md"].replace("[ ] Oil", "[x]  Oil")})
    assert [task.text for task in brain.tasks(Filters(within="home"), done=True)] == ["Oil the door", "Sweep"]


def test_a_question_gathers_the_open_tasks(brain, notes):
    brain.index(notes(TASKS), keyword_only=True)
    expected = {
        "What is still open?": [9, 1, 3],
        "What are my open to-dos?": [9, 1, 3],
        "What do I still need to do?": [9, 1, 3],
        "Which tasks are overdue?": [9],
        "open tasks in the home folder": [9, 3],
        "Which tasks are done?": [4],
    }
    assert {one: [cited.lines[0] for cited in brain.ask(one).citations] for one in expected} == expected
    assert brain.ask("Is the pool still open?").computed is None


def test_a_note_that_the_first_passage_names_is_searched_and_both_are_cited(brain, notes, ollama):
    files = {
        "lease.md": "# Lease\n\nThe landlord of the flat is Ada Okafor. Rent is paid on the first.",
        "people/ada.md": "# Ada Okafor\n\nHer phone number is 555 0199.",
        **{f"people/{n}.md": f"# Plumber {n}\n\nPhone number 555 010{n}. Pay in cash." for n in range(6)},
    }
    brain.index(notes(files))
    question = "What is the phone number of the landlord that I pay rent to?"
    answer = brain.ask(question, use_model=False)
    assert "555 0199" in answer.answer and {"Lease", "Ada Okafor"} <= {cited.title for cited in answer.citations}
    brain.ask(question)
    assert "555 0199" in ollama.prompt and "landlord of the flat is Ada" in ollama.prompt
