"""Carries out the tools for one turn. Nothing here can approve a change, other than the saving of a new note."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from brain.catalog import Catalog
from brain.catalog.changes import Record
from brain.chat.corrections import meant_body, meant_edit
from brain.chat.intents import Action
from brain.chat.turn_state import TurnState
from brain.errors import AmbiguousError, BrainError, NotFoundError, UsageError
from brain.notes.changes import Changes
from brain.notes.memory import Memory
from brain.notes.note_text import body_of
from brain.notes.own_notes import Notes
from brain.notes.publishing import record
from brain.notes.references import is_pointing
from brain.results import Change, Note, ToolRun
from brain.search.conditions import normalized
from brain.settings import Settings
from brain_components.chat.schemas import SCHEMAS
from brain_components.llm.tool_calls import normalize_arguments
from brain_components.text.keywords import content_words

WRITING = ("add_note", "update_note", "delete_note", "remember", "forget", "undo", "redo")
READ_ONLY = "From here your notes can only be read. To change notes or memory, use `brain chat` or `brain note`."

_WAITING = "Not done: the user is being asked."
# Accepted, but left out of the schemas to keep them short.
_UNLISTED = {"update_note": ("title", "tags"), "search_notes": ("within",), "forget": ("fact",)}


class ToolExecutor:
    """A `brain_components.chat.executor.Executor`. What the tools do is recorded in the turn.

    It updates the catalog for a note that it writes. The index follows once the graph has run.
    """

    def __init__(
        self,
        turn: TurnState,
        settings: Settings,
        catalog: Catalog,
        readers: Mapping[str, Callable[..., str]] | None = None,
    ) -> None:
        """`readers` are the tools that only read, by name."""
        self._turn = turn
        self._catalog = catalog
        self._readers = readers or {}
        self._changes = Changes(settings.home, lambda: catalog, lambda file: record(file, settings, catalog))
        self._notes = Notes(settings, lambda: catalog, self._changes, turn.notice)
        self._memory = Memory(settings, self._changes)
        self._results: dict[str, str] = {}

    @property
    def is_done(self) -> bool:
        return self._turn.is_done

    def use(self, name: str, arguments: dict[str, Any], *, by_model: bool = True) -> str:
        names = [*(SCHEMAS[name].parameters if name in SCHEMAS else ()), *_UNLISTED.get(name, ())]
        given = normalize_arguments(arguments, names)
        # The person's own exact command needs no yes, and a guess at what they meant always does.
        at_once = not by_model and self._turn.intent.is_exact
        tools: dict[str, Callable[..., str]] = {
            **self._readers,
            "read_note": lambda id="last", **rest: self._readers["read_note"](
                self._note(id).id if is_pointing(id) else id, **rest
            ),
            "add_note": partial(self._add, at_once=at_once or (by_model and self._may_add())),
            "update_note": self._update,
            "delete_note": self._delete,
            "remember": lambda fact="": self._remember(fact, at_once=at_once),
            "forget": lambda fact="": self._keep(self._memory.propose_forget(fact, self._turn.conversation)),
        }
        if not by_model:
            tools |= {"undo": partial(self._undo, at_once), "redo": partial(self._redo, at_once)}
        return self._once(Action(name, given), lambda: tools[name](**given), by_model)

    def propose_call(self, name: str, arguments: dict[str, Any]) -> str:
        def propose() -> str:
            return self._keep(self._changes.propose_call(name, arguments, self._turn.graph, self._turn.conversation))

        return self._once(Action(name, arguments), propose, True)

    def transcribe(self, picture: str) -> None:
        """Propose the picture's text as a note."""
        draft = self._notes.transcribe(picture)
        self._turn.transcribed_by = draft.model
        self._turn.runs.append(ToolRun("transcribe", {"image": picture}, draft.text, by_model=False))
        self._keep(self._notes.propose_add(draft.text, conversation=self._turn.conversation))

    def _keep(self, change: Change) -> str:
        self._turn.changes.append(change)
        return _WAITING if change.status == "pending" else change.outcome

    def _make(self, propose: Callable[[], Change], at_once: bool) -> str:
        return self._keep(self._changes.make(propose) if at_once else propose())

    def _undo(self, at_once: bool) -> str:
        """It acts only on this conversation's latest change. After a refusal, or in a new chat, it asks."""
        own = [one for one in self._own_changes() if one.status != "undone" and not _is_made_undo(one)]
        standing = next((one for one in own if one.status == "applied" and one.file), None)
        propose = partial(self._changes.propose_undo, standing.id if standing else None, self._turn.conversation)
        return self._make(propose, at_once and standing is not None and standing is own[0])

    def _redo(self, at_once: bool) -> str:
        latest = self._catalog.journal.last_redoable("")
        is_own = latest is not None and latest.id in self._turn.earlier_changes
        return self._make(partial(self._changes.propose_redo, self._turn.conversation), at_once and is_own)

    def _own_changes(self) -> list[Record]:
        return list(filter(None, map(self._catalog.journal.get, self._turn.earlier_changes)))

    def _may_add(self) -> bool:
        # Once a model has read notes, the idea may be a note's and not the person's.
        return self._turn.intent.is_change or not (self._turn.passages or self._turn.asides)

    def _once(self, action: Action, run: Callable[[], str], by_model: bool) -> str:
        """A model that repeats a call gets the same result, and no second note."""
        key = f"{action.tool} {sorted(action.arguments.items())}"
        if self._turn.read_only and action.tool not in self._readers:
            self._turn.runs.append(ToolRun(action.tool, action.arguments, f"Error: {READ_ONLY}", True, by_model))
            return f"Error: {READ_ONLY}"
        if key in self._results and (action.tool in WRITING or action.tool not in SCHEMAS):
            return self._results[key]
        failed = False
        try:
            result = run()
        except AmbiguousError as error:
            self._turn.unclear, result = (action, error.choices), str(error)
        except BrainError as error:
            failed, result = True, f"Error: {error}"
            self._turn.is_unbound = not by_model and isinstance(error, NotFoundError)
        except OSError as error:
            failed, result = True, f"Error: {error.strerror}: {error.filename}. Check permissions and free space."
        self._turn.runs.append(ToolRun(action.tool, action.arguments, result, failed, by_model))
        self._results[key] = result
        return result

    def _add(self, body: str = "", title: str = "", tags: str = "", *, at_once: bool) -> str:
        spelt = self._turn.intent.action
        if spelt and spelt.tool != "add_note" and self._notes_fitting(spelt.arguments.get("id")):
            return self._update(**spelt.arguments) if spelt.tool == "update_note" else self._delete(**spelt.arguments)
        if (named := self._turn.intent.named_note) and self._notes_fitting(named):
            return self._update(named, body=body or title)
        said = spelt.arguments.get("body", "") if spelt and spelt.tool == "add_note" else ""
        body = (body or said or title) if self._turn.changes else meant_body(said, title, body)
        saved = (change for change in self._turn.changes if change.action == "add")
        if twin := next((one for one in saved if normalized(body) in normalized(body_of(one.text or ""))), None):
            return twin.outcome

        def propose() -> Change:
            return self._notes.propose_add(body, title=title, tags=tags, conversation=self._turn.conversation)

        result = self._make(propose, at_once)
        if not at_once:
            return result
        self._turn.last_note = self._turn.changes[-1].path
        return f"{result} Its id is {self._notes.made_by(self._turn.changes[-1]).id}."

    def _update(self, id: str = "", **parts: str) -> str:
        note = self._note(id)
        old_body = body_of(self._catalog.documents.get([note.id], with_text=True)[note.id].text)
        edit = meant_edit(parts, old_body, note.tags, self._turn.message)
        return self._keep(self._notes.propose_edit(note.id, edit, self._turn.conversation))

    def _delete(self, id: str = "") -> str:
        note = self._note(id)
        if any(change.action == "delete" and change.path == note.path for change in self._turn.changes):
            return _WAITING
        return self._keep(self._notes.propose_delete(note.id, self._turn.conversation))

    def _remember(self, fact: str, *, at_once: bool) -> str:
        memory = self._memory
        if not self._turn.use_memory:
            raise UsageError("Memory is off, so nothing was remembered.")
        if (spelt := self._turn.intent.action) and spelt.tool == "add_note":
            raise UsageError("This is meant to be a note. Use add_note.")
        if memory.knows(fact):
            return "That is in memory already."

        def propose() -> Change:
            return memory.propose_add([fact], conversation=self._turn.conversation)

        return self._make(propose, at_once)

    def _notes_fitting(self, reference: str | None) -> int:
        """How many of the brain's own notes it could mean."""
        try:
            return int(bool(reference and self._notes.find(reference, by_words=True)))
        except BrainError as error:
            return len(error.choices) if isinstance(error, AmbiguousError) else 0

    def _title_in_message(self) -> str:
        """The words of the message that spell the title of one of the brain's own notes, the longest if several do."""
        words = content_words(self._turn.message)
        titles = [note.title for note in self._notes.all()]
        return max((title for title in titles if set() < content_words(title) <= words), key=len, default="")

    def _note(self, reference: str) -> Note:
        """A model may invent an id, guess between two notes or say "last" of any. Then the person's words decide."""
        spelt = self._turn.intent.action
        said = spelt.arguments.get("id", "") if spelt else self._turn.intent.named_note
        said = said or self._title_in_message()
        if not reference and not said:
            raise UsageError("Say which note: give its id or its title.")
        if not reference or (said and (is_pointing(reference) or self._notes_fitting(said) > 1)):
            reference = said
        try:
            return self._notes.find(
                self._turn.last_note if self._turn.last_note and is_pointing(reference) else reference, by_words=True
            )
        except NotFoundError as error:
            if isinstance(error, AmbiguousError) or said in ("", reference):
                raise
        return self._note(said)


def _is_made_undo(change: Record) -> bool:
    return change.action == "undo" and change.status == "applied"
