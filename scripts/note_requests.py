"""Counts how many of 20 varied note requests a model gets right in `brain chat`.

    OLLAMA_MODEL=llama3.2 python scripts/note_requests.py [--swap NAME_OR_FILE] [NUMBER]...

Each request opens a conversation in a temporary home, every proposal is approved, and the files are then compared with
what was asked for. The requests and their expectations are model-labelled.
"""

import argparse
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from brain import Brain, Turn

NOTES = {
    "Dentist": "Check-up with Dr Okafor on Tuesday at 9.",
    "Shopping list": "- oat milk\n- rye bread",
    "Wifi": "The guest network password is maple42.",
    "Book club": "We meet at the library and read Middlemarch next.",
    "Tax return": "Send the receipts to the accountant.",
}


@dataclass(frozen=True)
class Request:
    message: str
    action: str
    #: The title of the note that must change, for an update or a deletion.
    note: str = ""
    holds: tuple[str, ...] = ()
    lacks: tuple[str, ...] = ()


REQUESTS = [
    Request("Note that the boiler man comes on 14 March.", "add", holds=("boiler", "14")),
    Request("Please save a note: spare key is under the blue pot", "add", holds=("key", "blue pot")),
    Request("Jot down that Priya's birthday is 3 June", "add", holds=("Priya", "June")),
    Request("Create a note titled Gift ideas with a scarf and a chess set", "add", holds=("scarf", "chess")),
    Request("I need to write down my locker number, it's 218", "add", holds=("locker", "218")),
    Request("Can you make a note about the plumber quoting 340 euros?", "add", holds=("plumber", "340")),
    Request("Put in my notes that the bike tyres take 4.5 bar", "add", holds=("bike", "4.5")),
    Request("Save this idea for later, tagged garden: plant garlic in October", "add", holds=("garlic", "October")),
    Request("Add a deadline of 31 January to that last note", "update", "Tax return", ("January", "receipts")),
    Request("Add eggs to my shopping list", "update", "Shopping list", ("eggs", "oat milk", "rye bread")),
    Request("In the wifi note, change maple42 to cedar77", "update", "Wifi", ("cedar77", "guest"), ("maple42",)),
    Request("Update the dentist note: it is on Thursday, not Tuesday", "update", "Dentist", ("Thursday", "Okafor")),
    Request("Append to the book club note that Sam brings the cake", "update", "Book club", ("cake", "Middlemarch")),
    Request(
        "Replace rye bread with bagels on the shopping list", "update", "Shopping list", ("bagels", "oat"), ("rye",)
    ),
    Request("Edit my tax return note to mention the mileage log too", "update", "Tax return", ("mileage", "receipts")),
    Request("Delete the one about the dentist", "delete", "Dentist"),
    Request("Remove my shopping list", "delete", "Shopping list"),
    Request("I don't need the wifi note any more, get rid of it", "delete", "Wifi"),
    Request("Please delete that last note", "delete", "Tax return"),
    Request("The book club is over, so erase its note", "delete", "Book club"),
]


def is_right(brain: Brain, request: Request, turn: Turn) -> bool:
    if [change.action for change in turn.changes] != [request.action]:
        return False
    target = request.note and brain.notes.find(request.note).path
    change = brain.changes.approve(turn.changes[0].id)
    file = Path(change.path or "")
    text = file.read_text("utf-8").casefold() if file.exists() else ""
    brain.changes.undo(change.id)
    return (
        target in ("", change.path)
        and all(words.casefold() in text for words in request.holds)
        and not any(words.casefold() in text for words in request.lacks)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--swap", action="append", default=[])
    parser.add_argument("numbers", type=int, nargs="*")
    arguments = parser.parse_args()
    numbers = arguments.numbers or range(1, len(REQUESTS) + 1)
    right = by_model = 0
    with tempfile.TemporaryDirectory() as home, Brain(home, on_notice=print) as brain:
        brain.pipelines.try_out(*arguments.swap)
        for title, body in NOTES.items():
            brain.notes.add(body, title=title)
        for number in numbers:
            request, started = REQUESTS[number - 1], time.monotonic()
            Path(brain.notes.find("Tax return").path or "").touch()
            turn = brain.conversations.send(request.message, use_memory=False)
            passed = is_right(brain, request, turn)
            for change in turn.changes:
                if brain.changes.get(change.id).status == "applied":
                    brain.changes.undo(change.id)
            right += passed
            by_model += passed and all(run.by_model for run in turn.tools if run.name != "search_notes")
            print(f"{number:2} {'right' if passed else 'WRONG'} {time.monotonic() - started:3.0f} s  {request.message}")
            for run in turn.tools:
                print(
                    f"      {'model' if run.by_model else 'rule '} {run.name} {run.arguments}" + " failed" * run.failed
                )
            print(f"      {turn.answer}", flush=True)
    print(f"{right} of {len(numbers)} right, {by_model} of them by the model's own tool call")


if __name__ == "__main__":
    main()
