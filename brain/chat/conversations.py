"""Conversations, stored so that they can be reopened and carried on by any process."""

import os
from collections.abc import Callable
from dataclasses import asdict, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from brain.catalog.database import Database
from brain.catalog.turns import StoredTurn, Turns
from brain.errors import BrainError, NotFoundError, UsageError
from brain.events import OnNotice
from brain.options import Filters
from brain.results import Citation, Conversation, ToolRun, Turn
from brain_components.memory.folder import ACTION
from brain_components.text.decoding import well_formed

if TYPE_CHECKING:
    from brain.chat.workshop import Workshop

MAX_MESSAGE_CHARACTERS = 20_000
_TURNS_RECALLED = 200


class Conversations:
    """`Brain.conversations`. While memory is off, a conversation lives only as long as this object."""

    def __init__(self, shop: "Workshop") -> None:
        self._shop = shop

    def send(
        self,
        message: str,
        conversation: str | None = None,
        *,
        image: str | os.PathLike[str] | None = None,
        filters: Filters | None = None,
        pipeline: str | os.PathLike[str] | None = None,
        use_model: bool = True,
        use_memory: bool = True,
        on_text: Callable[[str], None] | None = None,
        on_notice: OnNotice | None = None,
    ) -> Turn:
        """One turn, of a new conversation or of the one with this id. `on_text` is as in `Brain.ask`.

        If the turn has `pending` changes, show each one's diff and call `Brain.changes.approve` or `reject`. Sending
        another message rejects those that are left. An `image` is transcribed into a note that waits for approval.
        """
        from brain.chat.turn import Options, TurnRun

        message = _checked(message or (f"Transcribe {Path(image).name}" if image else ""))
        shop = self._shop
        conversation = conversation and self.resolve(conversation)
        use_memory = use_memory and shop.memory.is_on and not (conversation and self._unsaved_turns(conversation))
        stored = self._stored(conversation, _TURNS_RECALLED) if conversation else []
        conversation = conversation or os.urandom(4).hex()
        for change in shop.changes.pending(conversation):
            shop.changes.reject(change.id)
        notices: list[str] = []
        pieces: list[str] = []

        def notice(text: str) -> None:
            if text not in notices:
                notices.append(text)
                (on_notice or shop.notice)(text)

        def stream(piece: str) -> None:
            pieces.append(piece)
            if on_text:
                on_text(piece)

        options = Options(
            *(filters or Filters(), None if pipeline is None else os.fspath(pipeline), use_model, use_memory),
            *(Path(image) if image else None, stream if on_text else None, notice),
        )
        run = TurnRun(
            shop, conversation, message, [*map(self._turn, stored)], stored[-1].working if stored else {}, options
        )
        answer, now = run.answer(), datetime.now().astimezone()
        turn = Turn(
            **vars(replace(answer, notices=notices)),
            conversation=conversation,
            question=message,
            created=now.isoformat(timespec="seconds"),
            tools=run.desk.runs,
            changes=run.desk.changes,
        )
        body = asdict(turn) | {"changes": [change.id for change in turn.changes]}
        (shop.catalog().turns if use_memory else self._unsaved).add(conversation, body, run.working)
        if use_memory:
            acted = turn.changes or any(one.name in ("remember", "forget", "add_note") for one in turn.tools)
            try:
                shop.memory.log(now, message, f"{ACTION} {turn.answer}" if acted else turn.answer)
            except (BrainError, OSError) as error:
                notice(f"This turn is not in today's log: {error}")
        shown = "".join(pieces)
        stream(turn.answer[len(shown) :] if turn.answer.startswith(shown) else f"\n\n{turn.answer}")
        return turn

    def all(self) -> list[Conversation]:
        """The stored conversations, latest first."""
        return self._shop.catalog().turns.conversations()

    def turns(self, conversation: str) -> list[Turn]:
        """With their citations, and with their changes as they stand now."""
        return [*map(self._turn, self._stored(self.resolve(conversation)))]

    def questions(self, limit: int = 500) -> list[str]:
        """What the person has typed, latest first."""
        return self._shop.catalog().turns.questions(limit)

    def delete(self, conversation: str) -> None:
        """Drop a conversation and what it left pending. Its notes and the daily logs stay."""
        id, catalog = self.resolve(conversation), self._shop.catalog()
        with catalog.database.transaction():
            catalog.turns.delete(id)
            catalog.journal.drop_unmade(id)
        if self._unsaved_turns(id):
            self._unsaved.delete(id)

    def resolve(self, reference: str) -> str:
        """The id of a conversation, given the id or "last"."""
        if self._stored(reference, 1):
            return reference
        if reference == "last" and (known := self.all()):
            return known[0].id
        raise NotFoundError(f"There is no conversation {reference!r}. `brain chat --list` shows them.")

    def close(self) -> None:
        """Drop the conversations that were not to be stored."""
        if database := vars(self).pop("_database", None):
            database.close()

    @cached_property
    def _database(self) -> Database:
        return Database(Path(":memory:"))

    @property
    def _unsaved(self) -> Turns:
        return Turns(self._database)

    def _unsaved_turns(self, conversation: str, last: int = -1) -> list[StoredTurn]:
        return self._unsaved.of(conversation, last) if "_database" in vars(self) else []

    def _stored(self, conversation: str, last: int = -1) -> list[StoredTurn]:
        return [*self._shop.catalog().turns.of(conversation, last), *self._unsaved_turns(conversation, last)]

    def _turn(self, stored: StoredTurn) -> Turn:
        body: dict[str, Any] = stored.body
        journal = self._shop.catalog().journal
        return replace(
            Turn(**body),
            citations=[Citation(**citation) for citation in body["citations"]],
            tools=[ToolRun(**run) for run in body["tools"]],
            changes=[self._shop.changes.get(id) for id in body["changes"] if journal.get(id)],
        )


def _checked(message: str) -> str:
    if not message.strip():
        raise UsageError("The message is empty. Type a question or a note.")
    if len(message) > MAX_MESSAGE_CHARACTERS:
        raise UsageError(
            f"The message has {len(message):,} characters, and {MAX_MESSAGE_CHARACTERS:,} is the most. "
            "Save a long text with `brain note add -`."
        )
    return well_formed(message).strip()
