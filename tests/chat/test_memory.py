from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.errors import AmbiguousError, UsageError
from brain_components.memory.folder import Exchange, parse_log
from brain_components.text.tokens import estimate_tokens


def write_log(brain, days_ago, user, assistant):
    file = brain.memory.files.log(date.today() - timedelta(days_ago))
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(f"### 9:05\r\nUser: {user}\r\nAssistant: {assistant}\r\n".encode("utf-16"))


def test_a_fact_reaches_both_prompts_until_it_is_forgotten(stocked, send, model):
    send("Remember that I prefer metric units")
    assert "## Preferences\n\n- I prefer metric units\n" in stocked.memory.text()
    for ask in (stocked.ask, stocked.conversations.send):
        ask("What do tyres cost?")
        assert "I prefer metric units" in model.prompt
    assert stocked.ask("Which units do I prefer?").answer == "I prefer metric units [memory]"
    stocked.changes.approve(send("forget that I prefer metric units").pending[0].id)
    stocked.conversations.send("Which units do I like?")
    assert "metric" not in model.prompt
    stocked.changes.undo()
    assert stocked.memory.facts() == ["I prefer metric units"]


def test_turns_are_logged_and_logs_are_never_notes(stocked, send, home):
    send("What do tyres cost, zebra?")
    (exchange,) = parse_log(stocked.memory.logs()[date.today().isoformat()])
    assert exchange.user == "What do tyres cost, zebra?"
    assert exchange.assistant.endswith("Four tyres cost 640 euros. [1]")
    stocked.index(keyword_only=True)
    assert stocked.search("zebra", mode="keyword") == []
    with pytest.raises(UsageError, match="memory"):
        stocked.index(home / "memory")


def test_an_old_log_is_recalled_only_when_relevant_and_never_outranks_a_note(stocked, model):
    write_log(stocked, 1, "I painted the shed.", "Good.")
    write_log(stocked, 40, "My kayak is stored at Brindle marina.", "Good.")
    write_log(stocked, 41, "Four tyres cost 640 euros.", "Good.")
    model.pieces = ["Four tyres cost 640 euros."]
    assert stocked.ask("What do tyres cost?").answer == "Four tyres cost 640 euros. [1]"
    assert ("shed" in model.prompt, "kayak" in model.prompt) == (True, False)
    model.pieces = ["It is stored at Brindle marina [1]."]
    turn = stocked.conversations.send("Where is my kayak stored?")
    assert (turn.answer, turn.citations) == ("It is stored at Brindle marina. [past conversation]", [])


def test_a_deleted_notes_text_does_not_answer_from_the_log(stocked, send, dentist):
    assert "Okafor" in send("When is the check-up?").answer
    stocked.notes.delete(dentist.id)
    assert not stocked.ask("When is the check-up?").found


def test_a_large_memory_keeps_to_its_budget_and_to_the_question(stocked, model, notices):
    stocked.memory.rewrite("- I buy tyres from Ola.\n" + "".join(f"- Fact number {n}.\n" for n in range(3000)))
    stocked.ask("What do tyres cost?")
    assert "from Ola" in model.prompt
    assert estimate_tokens(model.prompt) < 450
    assert any("Only part of MEMORY.md" in notice for notice in notices)


def test_a_hand_edited_file_keeps_its_other_lines(brain):
    file = brain.memory.files.long_term
    file.parent.mkdir()
    file.write_bytes(
        "Mine.\r\n\r\n## facts\r\n* Café at nine,\r\n  never later\r\n* Café is Luc's\r\n".encode("cp1252")
    )
    brain.memory.add("The cat is Tom")
    assert brain.memory.add("the cat is tom.") is None
    with pytest.raises(AmbiguousError):
        brain.memory.forget("café")
    brain.memory.forget("never later")
    assert file.read_bytes().decode() == "Mine.\r\n\r\n## facts\r\n* Café is Luc's\r\n- The cat is Tom\r\n"


@pytest.mark.parametrize("how", ["switch", "setting", "option"])
def test_with_memory_off_nothing_is_written_or_recalled(stocked, send, model, monkeypatch, how):
    stocked.memory.add("I prefer metric units")
    if how == "switch":
        stocked.memory.switch(False)
    elif how == "setting":
        monkeypatch.setenv("BRAIN_MEMORY", "off")
    options = {"use_memory": how != "option"}
    assert "Memory is off" in send("Remember that I hate leeks", **options).answer
    send("What do tyres cost for the van?", **options)
    assert "van" in send("and a service?", **options).tools[0].arguments["query"]
    assert "metric" not in model.prompt
    assert (stocked.memory.logs(), stocked.conversations.all(), len(stocked.memory.facts())) == ({}, [], 1)


def test_distilling_proposes_only_what_the_person_said(brain, model, cli):
    write_log(brain, 0, "I decided to sell the kayak. Rhubarb gives me a rash. Do I like tea?", "I always lie.")
    model.pieces = ["- Rhubarb gives the user a rash.\n- The user owns a yacht."]
    assert brain.memory.distill() == ["I decided to sell the kayak.", "Rhubarb gives the user a rash."]
    cli("memory", "distill", input="y\n")
    assert brain.memory.facts() == ["I decided to sell the kayak."]


def test_a_purge_leaves_none_of_the_text_in_the_home(stocked, send, notes, home):
    stocked.conversations.send("I like rowing")
    send("What does a full service cost?")
    assert b"385 euros" in stocked.memory.files.log(date.today()).read_bytes()
    stocked.remove_source(notes(), purge=True)
    assert stocked.conversations.turns("last")[0].question == "What does a full service cost?"
    assert "I like rowing" in stocked.memory.logs()[date.today().isoformat()]
    stocked.close()
    assert [file for file in home.rglob("*") if file.is_file() and b"385 euros" in file.read_bytes()] == []


_LINES = st.lists(st.sampled_from(["### 10:00", "User: x", "Assistant: y", "plain", "# h"]), min_size=1, max_size=4)


@given(st.lists(st.tuples(_LINES, _LINES), max_size=3))
def test_no_message_can_forge_an_entry_of_the_log(pairs):
    said = [("say " + "\n".join(user), "say " + "\n".join(assistant)) for user, assistant in pairs]
    log = "".join(Exchange("09:00", *pair).to_markdown() for pair in said)
    assert [(one.user, one.assistant) for one in parse_log(log)] == said


def test_what_a_purge_has_blanked_is_not_recalled(stocked, model):
    write_log(stocked, 0, "What do tyres cost?", "[removed with its source]")
    stocked.ask("What do tyres cost?")
    assert "removed with" not in model.prompt
