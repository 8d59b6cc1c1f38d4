import pytest

VAN = "# Van\n\n## Tyres\n\nFour tyres cost 640 euros.\n\n## Servicing\n\nA full service costs 385 euros.\n"
BOILER = "# Boiler\n\nThe yearly service costs 120 euros and is due in October.\n"


@pytest.fixture
def stocked(brain, notes):
    """A brain with a folder of two notes, indexed by keyword alone."""
    brain.index(notes({"van.md": VAN, "boiler.md": BOILER}), keyword_only=True)
    return brain


@pytest.fixture
def model(ollama):
    """A scripted model that can use tools."""
    ollama.models[0]["capabilities"] = ["completion", "tools"]
    return ollama


@pytest.fixture
def send(stocked):
    """Sends the messages of one conversation."""
    state = {"id": None}

    def say(message, **options):
        turn = stocked.conversations.send(message, state["id"], **options)
        state["id"] = turn.conversation
        return turn

    return say


@pytest.fixture
def dentist(stocked):
    return stocked.notes.add("Check-up with Dr Okafor on Tuesday.", title="Dentist")
