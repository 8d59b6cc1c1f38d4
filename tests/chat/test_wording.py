"""Wording alone never writes: an exact command may, and a guess asks first."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain_components.text.templates import compiled, expression


def stored(brain):
    return {file: file.read_bytes() for file in brain.notes.folder.glob("*")}, brain.memory.facts()


@pytest.fixture
def say(send):
    return lambda message: send(message, use_model=False)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("revert the migration", "db downgrade"),
        ("undo my last commit", "reset --soft"),
        ("delete duplicate rows", "DISTINCT ON"),
        ("forget wifi network", "nmcli"),
        ("my wifi network", "nmcli"),
        ("note taking apps I tried", "Obsidian"),
        ("Remember that trip to the coast, where did we stay", "Gull Inn"),
        ("Remember that we went to the coast? Where did we stay", "Gull Inn"),
    ],
)
def test_what_only_sounds_like_a_command_is_a_search(stocked, notes, say, message, expected):
    files = {
        "db.md": "To revert a migration, run db downgrade.\n\nDelete duplicate rows with DISTINCT ON.",
        "git.md": "Undo the last commit with git reset --soft.",
        "apps.md": "Note taking apps that I tried: Obsidian.",
        "wifi.md": "To forget a wifi network, use nmcli.",
        "trip.md": "# Trip to the coast\n\nWe went to the coast and stayed at the Gull Inn.",
    }
    stocked.index(notes(files), keyword_only=True)
    say("note: the key is with Marta")
    before = stored(stocked)
    turn = say(message)
    assert expected in turn.answer and turn.citations and not turn.changes
    assert stored(stocked) == before


@pytest.mark.parametrize(
    "message",
    [
        "Remember that restaurant in Lisbon",
        "remember my wifi password",
        "from now on, answer briefly",
        "remember to buy milk",
        "write down syntax for awk",
        "note that the plumber came, when did he?",
        "revert that",
    ],
)
def test_a_guess_waits_for_a_yes(stocked, say, message):
    say("note: the key is with Marta")
    before = stored(stocked)
    (change,) = say(message).pending
    assert stored(stocked) == before
    assert stocked.changes.approve(change.id).status == "applied" and stored(stocked) != before


@pytest.mark.parametrize(
    "message",
    ["note: ask Bo, where is the key?", "Remember that I drive a Transit, which is blue", "remember: why not?"],
)
def test_an_exact_command_acts_at_once_and_keeps_every_word(say, message):
    (change,) = say(message).changes
    assert change.status == "applied" and re.split(": | that ", message)[1] in change.text


def test_undo_and_redo_walk_through_the_conversations_own_changes(stocked, say):
    say("note: first thing")
    say("note: second thing")
    stocked.notes.add("Written elsewhere.")

    def titles():
        return sorted(note.title for note in stocked.notes.all())

    assert say("undo").answer == "Undid the change that saved the note “Second thing”."
    say("/undo")
    assert titles() == ["Written elsewhere"] and stocked.search("thing", mode="keyword") == []
    assert say("redo").answer == "Redid the change that saved the note “First thing”."
    say("/redo")
    assert len(titles()) == 3 and len(stocked.search("thing", mode="keyword")) == 2
    assert say("redo").answer == "There is nothing to redo."


@pytest.mark.parametrize("message", ["undo", "/undo"])
def test_undo_in_a_new_chat_asks(stocked, dentist, say, message):
    (change,) = say(message).pending
    assert "Dentist" in change.description and len(stocked.notes.all()) == 1
    stocked.changes.approve(change.id)
    assert stocked.notes.all() == []


def test_undo_after_a_refusal_asks(stocked, say):
    say("note: the key is with Marta")
    stocked.changes.reject(say("delete that note").pending[0].id)
    for _ in range(2):
        assert say("undo").pending and len(stocked.notes.all()) == 1


def test_the_commands_redo(stocked, dentist, cli):
    stocked.memory.add("I prefer tea.")
    stocked.close()
    for group in ("note", "memory"):
        cli(group, "undo")
    assert (stocked.notes.all(), stocked.memory.facts()) == ([], [])
    assert all("Redid" in cli(group, "redo").out for group in ("note", "memory"))
    assert (len(stocked.notes.all()), stocked.memory.facts()) == (1, ["I prefer tea."])


@pytest.mark.parametrize(
    ("phrase", "text", "matches"),
    [
        ("how many", "So HOW   many are there", True),
        ("how many", "somehow many", False),
        ("^count", "  count them", True),
        ("^count", "an account count", False),
        ("^(which|what) ... are", "Which open tasks are late", True),
        ("^show [me] all", "show all", True),
        ("多少", "有多少任务", True),
        ("c++", "learn c++ now", True),
    ],
)
def test_phrases(phrase, text, matches):
    assert bool(compiled(expression(phrase)).search(text)) is matches


@given(st.lists(st.sampled_from([*"()[]{}|^:\\*? ", "...", "a", "{x}", "{y:"]), max_size=10).map("".join))
def test_any_phrase_compiles_or_is_refused_in_words(phrase):
    try:
        assert compiled(expression(phrase)).flags & re.IGNORECASE
    except ValueError as error:
        assert "phrase" in str(error)
