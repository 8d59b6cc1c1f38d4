"""`brain chat`."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import click

from brain import Brain, BrainError, Change, Filters, Progress, Turn
from brain.cli.ask import AnswerOutput, say_sources
from brain.cli.consent import Read, decide, read_line
from brain.cli.index import SOME_FAILED
from brain.cli.options import filter_options, global_options, open_brain, pipeline_option, wants_json
from brain.cli.terminal import bold, safe, say, say_json, say_table, tell

_HELP = """Ask a question, or say "note that …", "add … to that note", "delete the note about …"
or "remember: …". Give a picture's path to transcribe it.
/undo and /redo take back and restore a change; /new starts afresh; /quit or Ctrl-D leaves."""
_TURNS_SHOWN = 5


@click.command()
@click.option("--resume", metavar="[ID]", is_flag=False, flag_value="last", help="Carry on; without ID, the latest.")
@click.option("--list", "listing", is_flag=True, help="List the stored conversations.")
@click.option("--show", metavar="ID", help="Print a conversation with its citations.")
@click.option("--delete", metavar="ID", help="Drop a stored conversation.")
@click.option("--no-memory", is_flag=True, help="Recall nothing, and store no log or conversation.")
@click.option("--no-model", is_flag=True, help="Quote the notes, even if a model is there.")
@filter_options
@pipeline_option
@global_options
def chat(
    resume: str | None,
    listing: bool,
    show: str | None,
    delete: str | None,
    no_memory: bool,
    no_model: bool,
    filters: Filters,
    pipeline: str | None,
) -> None:
    """Talk with your notes, and take new ones.

    When piped, each line is a turn, and the line after a proposed change approves it only if it is y or yes.
    """
    brain = open_brain()
    if listing:
        _list(brain)
    elif delete:
        brain.conversations.delete(delete)
        say_json({"deleted": delete}) if wants_json() else say("The conversation is deleted. The daily logs stay.")
    elif show:
        turns = brain.conversations.turns(show)
        say_json({"turns": [turn.to_dict() for turn in turns]}) if wants_json() else _replay(turns)
    else:
        options = {"filters": filters, "pipeline": pipeline, "use_model": not no_model, "use_memory": not no_memory}
        _Session(brain, options).run(resume)


class _Session:
    def __init__(self, brain: Brain, options: dict[str, Any]) -> None:
        self._brain = brain
        self._options = options
        self._conversation: str | None = None
        self._turns: list[Turn] = []
        self._failures = 0
        self._told: set[str] = set()
        self._is_terminal = sys.stdin.isatty() and sys.stdout.isatty()
        self._read_message, self._read_reply = _editors(brain) if self._is_terminal else (_piped, read_line)

    def run(self, resume: str | None) -> None:
        if self._is_terminal:
            tell(_HELP, None)
        if resume:
            self._conversation = self._brain.conversations.resolve(resume)
            if self._is_terminal:
                _replay(self._brain.conversations.turns(self._conversation)[-_TURNS_SHOWN:])
            self._settle(self._brain.changes.pending(self._conversation))
        while self._step():
            pass
        if wants_json():
            say_json({"conversation": self._conversation, "turns": [turn.to_dict() for turn in self._turns]})
        if self._failures and not self._is_terminal:
            raise click.exceptions.Exit(SOME_FAILED if self._turns else 1)

    def _step(self) -> bool:
        try:
            line = self._read_message("you> ")
            command = (line or "").strip().lower()
            if line is None or command in ("/quit", "/exit", "quit", "exit"):
                return False
            if command == "/new":
                self._conversation = None
            elif command in ("/help", "/?"):
                tell(_HELP, None)
            elif command:
                self._send(line)
        except BrainError as error:
            self._failures += 1
            tell(f"Error: {error}", "red")
        except KeyboardInterrupt:
            if not self._is_terminal:
                raise
            tell("\nStopped. Ctrl-D leaves.")
        return True

    def _send(self, message: str) -> None:
        output, waiting = AnswerOutput(), ExitStack()

        def stream(piece: str) -> None:
            waiting.close()
            output.text(piece)

        def notice(text: str) -> None:
            # What holds for the whole session is said once.
            if text not in self._told:
                output.notice(text)
            if not text.startswith(("Nothing was", "The model")):
                self._told.add(text)

        def progress(step: Progress) -> None:
            waiting.close()
            output.progress(step)

        with waiting, output.progress_shown:
            if self._is_terminal:
                from rich.console import Console

                waiting.enter_context(Console(stderr=True).status(""))
            turn = self._brain.conversations.send(
                message,
                self._conversation,
                on_text=None if wants_json() else stream,
                on_notice=notice,
                on_progress=progress,
                **self._options,
            )
        self._conversation = turn.conversation
        if not wants_json():
            say_sources(turn)
        for held in output.held:
            tell(held)
        decided = {change.id: change for change in self._settle(turn.pending)}
        self._turns.append(replace(turn, changes=[decided.get(change.id, change) for change in turn.changes]))
        if not wants_json():
            say()

    def _settle(self, pending: Sequence[Change]) -> list[Change]:
        decided = []
        for change in pending:
            decided.append(decide(self._brain, change, self._read_reply))
            tell(decided[-1].outcome, None) if wants_json() else say(safe(decided[-1].outcome))
        return decided


def _piped(_prompt: str) -> str | None:
    return read_line("")


def _editors(brain: Brain) -> tuple[Read, Read]:
    """Line editors for messages and for replies. Only the first has a history, so Up never brings back a yes."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.history import DummyHistory, InMemoryHistory
    from prompt_toolkit.input.typeahead import clear_typeahead

    messages: PromptSession[str] = PromptSession(history=InMemoryHistory(brain.conversations.questions()[::-1]))
    replies: PromptSession[str] = PromptSession(history=DummyHistory())

    def read(session: PromptSession[str], prompt: str) -> str | None:
        try:
            return session.prompt(prompt)
        except EOFError:
            return None

    def read_reply(prompt: str) -> str | None:
        # What was typed before the diff was there is no answer to it.
        clear_typeahead(replies.input)
        with replies.input.raw_mode():
            while replies.input.read_keys():
                pass
        return read(replies, prompt)

    return lambda prompt: read(messages, prompt), read_reply


def _list(brain: Brain) -> None:
    known = brain.conversations.all()
    if wants_json():
        say_json({"conversations": [one.to_dict() for one in known]})
    elif known:
        rows = ([one.id, one.updated[:16].replace("T", " "), one.turns, one.title] for one in known)
        say_table(["Id", "Last turn", "Turns", "Began with"], rows, whole=range(3))
    else:
        tell("There are no conversations yet.")


def _replay(turns: Sequence[Turn]) -> None:
    for turn in turns:
        say(bold(f"you> {turn.question}"))
        say(safe("\n".join(change.outcome for change in turn.changes) or turn.answer), end="")
        say_sources(turn)
        say()
