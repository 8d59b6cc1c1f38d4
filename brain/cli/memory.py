"""`brain memory`."""

import click

from brain.cli.consent import decide
from brain.cli.note import report, yes_option
from brain.cli.options import global_options, open_brain, wants_json
from brain.cli.terminal import safe, say, say_json, tell


@click.group()
@global_options
def memory() -> None:
    """See and change what is remembered between conversations."""


@memory.command()
@global_options
def show() -> None:
    """Print MEMORY.md, which you may also edit by hand."""
    own = open_brain().memory
    if wants_json():
        say_json({"path": str(own.files.long_term), "on": own.is_on, "facts": own.facts(), "text": own.text()})
        return
    if own.facts():
        say(safe(own.text().rstrip()))
    tell(f"{own.files.long_term}{'' if own.facts() else ' holds nothing yet.'}", None)
    if not own.is_on:
        tell("Memory is off. `brain memory on` turns it on.")


@memory.command()
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@click.option("--section", metavar="NAME", help="Such as Preferences, Decisions, Lessons or Procedures.")
@global_options
def add(words: tuple[str, ...], section: str | None) -> None:
    """Remember a fact."""
    if change := open_brain().memory.add(" ".join(words), section=section):
        report(change)
    else:
        say_json({"status": "known"}) if wants_json() else say("That is in memory already.")


@memory.command()
@click.argument("words", nargs=-1, required=True, metavar="WORDS")
@global_options
def forget(words: tuple[str, ...]) -> None:
    """Drop the one fact that holds these words."""
    report(open_brain().memory.forget(" ".join(words)))


@memory.command()
@click.option(
    "--days", type=click.IntRange(1), default=7, show_default=True, metavar="N", help="How many logs to read."
)
@click.option("--no-model", is_flag=True, help="Go by wording alone.")
@yes_option
@global_options
def distill(days: int, no_model: bool, yes: bool) -> None:
    """Propose lasting facts from the latest logs, each for your approval."""
    brain = open_brain()
    changes = []
    for fact in brain.memory.distill(days, use_model=not no_model):
        change = brain.memory.propose_add([fact])
        changes.append(brain.changes.approve(change.id) if yes else decide(brain, change))
        if not wants_json():
            say(safe(changes[-1].outcome))
    if wants_json():
        say_json({"changes": [change.to_dict() for change in changes]})
    elif not changes:
        say("The logs hold nothing new to remember.")


@memory.command()
@click.option("--force", is_flag=True, help="Even if the file has been edited since.")
@global_options
def undo(force: bool) -> None:
    """Take back the latest change to MEMORY.md."""
    report(open_brain().changes.undo(force=force, within="memory"), with_diff=True)


@memory.command()
@click.option("--force", is_flag=True, help="Even if the file has been edited since.")
@global_options
def redo(force: bool) -> None:
    """Restore the change to MEMORY.md that was last undone."""
    report(open_brain().changes.redo(force=force, within="memory"), with_diff=True)


@memory.command()
@global_options
def off() -> None:
    """Recall nothing, and write no fact, log or conversation. The files stay."""
    open_brain().memory.switch(False)
    say_json({"on": False}) if wants_json() else say("Memory is off.")


@memory.command()
@global_options
def on() -> None:
    """Turn memory on again."""
    open_brain().memory.switch(True)
    say_json({"on": True}) if wants_json() else say("Memory is on.")
