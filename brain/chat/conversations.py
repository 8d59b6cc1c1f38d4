"""Conversations, stored so that they can be reopened and carried on by any process."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import asdict, replace
from datetime import datetime
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from brain.catalog import Catalog
from brain.catalog.database import Database
from brain.catalog.turns import StoredTurn, Turns
from brain.errors import BrainError, GraphError, NotFoundError, UsageError
from brain.events import AnswerListener, OnNotice, OnProgress, summary_progress
from brain.notes.changes import NOTES, Changes
from brain.notes.memory import Memory
from brain.notes.publishing import publish
from brain.options import Filters
from brain.pipelines.definition import fingerprint
from brain.pipelines.library import GraphLibrary
from brain.pipelines.outbound import outbound_notices
from brain.pipelines.validation import check_window
from brain.results import Answer, Citation, Conversation, ToolRun, Turn
from brain.search import build_results
from brain.settings import Settings
from brain_components.events import ANSWER_TEXT, NOTICE, listening
from brain_components.memory.folder import ACTION
from brain_components.text.decoding import well_formed

if TYPE_CHECKING:
    from brain.chat.turn_state import TurnState

MAX_MESSAGE_CHARACTERS = 20_000
_TURNS_RECALLED = 200
_TURNS_REPLAYED = 3
# More than the steps of one turn can make.
_MOST_CHANGES = 100


class Conversations:
    """`Brain.conversations`. While memory is off, a turn lives only as long as this object."""

    def __init__(
        self,
        settings: Settings,
        catalog: Callable[[], Catalog],
        graphs: GraphLibrary,
        changes: Changes,
        memory: Memory,
        reindex: Callable[[Sequence[str] | None, OnNotice], bool],
        up_to_date: Callable[[OnNotice], AbstractContextManager[None]],
        notice: OnNotice,
    ) -> None:
        self._settings = settings
        self._catalog = catalog
        self._graphs = graphs
        self._changes = changes
        self._memory = memory
        self._reindex = reindex
        self._up_to_date = up_to_date
        self._notice = notice
        #: The latest turns of `reply` with what each left for the next, by a hash of the questions so far.
        self._replied: dict[str, tuple[Turn, dict[str, Any]]] = {}
        self._mutex = threading.Lock()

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
        on_progress: OnProgress | None = None,
    ) -> Turn:
        """One turn, of a new conversation or of the one with this id. `on_text` is as in `Brain.ask`.

        If the turn has `pending` changes, show each one's diff and call `Brain.changes.approve` or `reject`. Sending
        another message rejects those that are left. An `image` is transcribed into a note that waits for approval.
        """
        message = _checked(message or (f"Transcribe {Path(image).name}" if image else ""))
        conversation = conversation and self.resolve(conversation)
        use_memory = use_memory and self._memory.is_on
        stored = self._stored(conversation, _TURNS_RECALLED) if conversation else []
        conversation = conversation or os.urandom(4).hex()
        for change in self._changes.pending(conversation):
            self._changes.reject(change.id)
        inputs = {
            "query": message,
            "conversation": conversation,
            "earlier": [*map(self._turn, stored)],
            "previous_state": stored[-1].working if stored else {},
            "filters": filters.to_dict() if filters else None,
            "image": os.fspath(image) if image else None,
            "use_model": use_model,
            "use_memory": use_memory,
        }
        listener = AnswerListener(on_text, on_notice or self._notice)
        with summary_progress(on_progress):
            turn, state = self._take_turn(inputs, None if pipeline is None else os.fspath(pipeline), listener)
        body = asdict(turn) | {"changes": [change.id for change in turn.changes]}
        sources = {entry.source_id or 0 for entry in self._catalog().documents.get(state.seen).values()}
        working = state.for_next_turn() | {"documents": sorted(state.seen), "sources": sorted(sources)}
        if not use_memory:
            working["after"] = max((one.id for one in self._catalog().turns.of(conversation, 1)), default=0)
        (self._catalog().turns if use_memory else self._unsaved).add(conversation, body, working)
        if use_memory:
            acted = turn.changes or any(one.name in ("remember", "forget", "add_note") for one in turn.tools)
            try:
                self._memory.log(
                    datetime.fromisoformat(turn.created), message, f"{ACTION} {turn.answer}" if acted else turn.answer
                )
            except (BrainError, OSError) as error:
                listener.notice(f"This turn is not in today's log: {error}")
        listener.finish(turn.answer)
        return turn

    def reply(
        self,
        message: str,
        earlier: Sequence[tuple[str, str]] = (),
        *,
        use_model: bool = True,
        on_text: Callable[[str], None] | None = None,
        on_notice: OnNotice | None = None,
    ) -> Turn:
        """One turn of a conversation that the caller keeps, as `earlier` questions and their answers.

        It only reads: nothing is stored, and no note or memory is changed or proposed.
        """
        message = _checked(message)
        earlier = [(well_formed(said[:MAX_MESSAGE_CHARACTERS]).strip(), answer) for said, answer in earlier]
        earlier = earlier[-_TURNS_RECALLED:]
        turns: list[Turn] = []
        state, key = None, ""
        for number, (said, answer) in enumerate(earlier):
            key = fingerprint(key, said)
            known = self._replied.get(key)
            # What a follow-up leans on, the subject and the passages, cannot be told from an answer's text.
            if not known and number >= len(earlier) - _TURNS_REPLAYED:
                known = self._read_only_turn(key, said, turns, state, False, AnswerListener(None, lambda _: None))
            turn, state = known or (Turn("", False, None, [], conversation="", question=said, created=""), None)
            turns.append(replace(turn, answer=well_formed(answer[:MAX_MESSAGE_CHARACTERS]) or turn.answer))
        listener = AnswerListener(on_text, on_notice or self._notice)
        turn, _ = self._read_only_turn(fingerprint(key, message), message, turns, state, use_model, listener)
        listener.finish(turn.answer)
        return turn

    def _read_only_turn(
        self,
        key: str,
        message: str,
        earlier: list[Turn],
        state: dict[str, Any] | None,
        use_model: bool,
        listener: AnswerListener,
    ) -> tuple[Turn, dict[str, Any]]:
        inputs: dict[str, Any] = {"query": message, "conversation": key[:8], "earlier": [*earlier]}
        inputs |= {"previous_state": state, "use_model": use_model, "use_memory": self._memory.is_on, "read_only": True}
        turn, left = self._take_turn(inputs, None, listener)
        with self._mutex:
            self._replied[key] = replace(turn, context=[], tools=[]), left.for_next_turn()
            if len(self._replied) > _TURNS_RECALLED:
                del self._replied[next(iter(self._replied))]
        return turn, left.for_next_turn()

    def _take_turn(
        self, inputs: dict[str, Any], pipeline: str | None, listener: AnswerListener
    ) -> tuple[Turn, "TurnState"]:
        with listening(ANSWER_TEXT, listener.text if listener.wants_text else None):
            answer, state = self._run(inputs, pipeline, listener.notice)
        return Turn(
            **vars(replace(answer, notices=listener.notices)),
            conversation=inputs["conversation"],
            question=inputs["query"],
            created=datetime.now().astimezone().isoformat(timespec="seconds"),
            tools=state.runs,
            changes=state.changes,
        ), state

    def all(self) -> list[Conversation]:
        """The stored conversations, latest first."""
        return self._catalog().turns.conversations()

    def turns(self, conversation: str) -> list[Turn]:
        """With their citations, and with their changes as they stand now."""
        return [*map(self._turn, self._stored(self.resolve(conversation)))]

    def questions(self, limit: int = 500) -> list[str]:
        """What the person has typed, latest first."""
        return self._catalog().turns.questions(limit)

    def delete(self, conversation: str) -> None:
        """Drop a conversation and what it left pending. Its notes and the daily logs stay."""
        id, catalog = self.resolve(conversation), self._catalog()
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
        """Drop the turns that were not to be stored, and the drafts that they left waiting."""
        if database := vars(self).pop("_database", None):
            with closing(database):
                unsaved = Turns(database)
                turns = [turn for one in unsaved.conversations() for turn in unsaved.of(one.id)]
            for id in (id for turn in turns for id in turn.body["changes"]):
                with suppress(NotFoundError):
                    self._changes.reject(id)

    def _run(self, inputs: dict[str, Any], pipeline: str | None, notice: OnNotice) -> tuple[Answer, "TurnState"]:
        """Run the chat graph. A `pipeline` that asks or searches takes the place of the one inside it."""
        from brain.search.running import answer_of, with_repairs

        graphs, catalog = self._graphs, self._catalog()
        role, graph = graphs.choose(pipeline, "chat", "ask", "search")
        if role == "search":
            graph = graphs.searching_with(graphs.graph("ask"), graph)
        if role != "chat":
            graph = graphs.searching_with(graphs.graph("chat"), graph)
        elif pipeline:
            inputs = inputs | {
                "graph": str(graph.definition.file) if Path(pipeline).expanduser().is_file() else pipeline
            }
        if inputs.get("read_only") and not graph.takes("read_only"):
            raise GraphError(f"{graph.definition.file}: without a ChatHistory node, it cannot be kept from writing.")
        if inputs["use_model"]:
            check_window(graph.definition)
            for text in outbound_notices(graph.definition):
                notice(text)
        reindex = (lambda ids: self._reindex(ids, notice)) if role == "chat" else None
        with self._up_to_date(notice), listening(NOTICE, notice), self._publishing(notice):
            outputs = with_repairs(lambda stop: graph.run(inputs | {"stop_if_changed": stop}), reindex)
        for text in outputs.gather("notices"):
            notice(text)
        state: TurnState | None = outputs.first("turn")
        if state is None:
            raise GraphError(f"{graph.definition.file}: the run did not reach `reply`. Check the connections.")
        return build_results.answer(catalog, answer_of(graph, outputs), state.context, notice), state

    @contextmanager
    def _publishing(self, notice: OnNotice) -> Iterator[None]:
        """Afterwards, index the notes that the graph wrote, even if its run then failed."""
        journal = self._catalog().journal
        known = {change.id for change in journal.made(1)}
        try:
            yield
        finally:
            made = takewhile(lambda change: change.id not in known, journal.made(_MOST_CHANGES))
            for file in {change.file for change in made if change.file and change.file.startswith(NOTES)}:
                publish(self._settings.home / file, self._settings, self._catalog(), self._graphs, notice)

    @cached_property
    def _database(self) -> Database:
        return Database(Path(":memory:"))

    @property
    def _unsaved(self) -> Turns:
        return Turns(self._database)

    def _unsaved_turns(self, conversation: str, last: int = -1) -> list[StoredTurn]:
        return self._unsaved.of(conversation, last) if "_database" in vars(self) else []

    def _stored(self, conversation: str, last: int = -1) -> list[StoredTurn]:
        """Each unsaved turn follows the saved one that it was said after."""
        turns = [*self._catalog().turns.of(conversation, last), *self._unsaved_turns(conversation, last)]
        return sorted(turns, key=lambda turn: turn.working.get("after", turn.id))

    def _turn(self, stored: StoredTurn) -> Turn:
        body: dict[str, Any] = stored.body
        journal = self._catalog().journal
        return replace(
            Turn(**body),
            citations=[Citation(**citation) for citation in body["citations"]],
            tools=[ToolRun(**run) for run in body["tools"]],
            changes=[self._changes.get(id) for id in body["changes"] if journal.get(id)],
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
