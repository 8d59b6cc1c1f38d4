"""What a follow-up is searched for as, with no language model."""

from functools import partial

import pytest

NOTES = {
    "van.md": "# Van\n\nFour tyres for the van cost 640 euros. The van's insurance is renewed every March.",
    "house.md": "# House\n\nThe insurance policy is renewed every October, and the renewal letter comes by post.",
    "boiler.md": "# Boiler\n\nThe boiler gets a service each autumn, for 110 euros.",
    "trip.md": "# Trip\n\nThe first stop of the trip is Ghent.\n\n## Later\n\nThe second stop of the trip is Lille.",
    "soup.md": "# Soup\n\nSimmer the leeks for an hour.",
}


@pytest.fixture
def last_turn(brain, notes):
    brain.index(notes(NOTES))

    def converse(*messages):
        conversation = None
        for message in messages:
            turn = brain.conversations.send(message, conversation, use_model=False)
            conversation = turn.conversation
        return turn

    return converse


def searched(turn):
    return turn.tools[0].arguments["query"]


def test_a_whole_question_keeps_the_subject(last_turn):
    question = "When is the insurance policy renewed?"
    assert last_turn(question).citations[0].title == "House"
    turn = last_turn("What do tyres cost for the van?", question)
    assert "van" in searched(turn) and turn.citations[0].title == "Van"


@pytest.mark.parametrize("question", ["How long do leeks simmer?", "What does the boiler cost?"])
def test_a_change_of_subject_drops_it(last_turn, question):
    assert searched(last_turn("What do tyres cost for the van?", question)) == question


def test_a_dropped_subject_does_not_come_back(last_turn):
    turn = last_turn("What do tyres cost for the van?", "When does the boiler get its service?", "What does it cost?")
    assert "van" not in searched(turn) and turn.citations[0].title == "Boiler"


def test_the_second_one_asks_the_last_question_again(last_turn):
    turn = last_turn("What is the first stop of the trip?", "And the second one?")
    assert searched(turn) == "What is the second stop of the trip?" and "Lille" in turn.citations[0].quote


def test_the_second_one_is_otherwise_the_second_note_that_was_cited(last_turn):
    question = "When is the insurance renewed?"
    cited = [*dict.fromkeys(citation.title for citation in last_turn(question).citations)]
    assert last_turn(question, "And the second one?").citations[0].title == cited[1]
    turn = last_turn(question, "And the second one?", "and the first one?")
    assert turn.citations[0].title == cited[0] and searched(turn) == question


def test_a_follow_up_in_another_language_keeps_the_subject(brain, notes):
    files = {
        "hund.md": "Der Hund wird am Montag geimpft. Das kostet 45 Euro.",
        "auto.md": "Das Auto kommt am Freitag in die Werkstatt. Das kostet 300 Euro.",
    }
    brain.index(notes(files))
    for question, price in (("Wann wird der Hund geimpft?", "45"), ("Wann kommt das Auto in die Werkstatt?", "300")):
        first = brain.conversations.send(question, use_model=False)
        assert (
            price in brain.conversations.send("Was kostet das?", first.conversation, use_model=False).citations[0].text
        )


def test_on_the_sample_a_follow_up_is_not_taken_by_a_table_and_a_new_subject_wins(brain, sample_folder):
    brain.index(sample_folder)
    send = partial(brain.conversations.send, use_model=False)
    conversation = send("When is the van's full service due?").conversation
    assert "385" in send("What does it cost?", conversation).answer
    assert "van" not in searched(send("When is the boiler's yearly service due?", conversation))
