"""Carries out the tools for one turn. Nothing here can approve a change, other than the saving of a new note."""

from collections.abc import Callable
from typing import Any, Self

from haystack import Document, GeneratedAnswer

from brain.chat.corrections import meant_body, meant_edit
from brain.chat.intents import Action, asks_for_change, asks_for_one_change, named_note, plain_action
from brain.chat.read_tools import NOTHING, ReadTools
from brain.chat.workshop import Workshop
from brain.errors import AmbiguousError, BrainError, NotFoundError, UsageError
from brain.notes.note_text import body_of
from brain.notes.references import is_pointing
from brain.results import Change, Note, ToolRun
from brain.search.conditions import folded
from brain_components.chat.schemas import SCHEMAS
from brain_components.llm.tool_calls import normalize_arguments
from brain_components.text.keywords import content_words

WRITING = ("add_note", "update_note", "delete_note", "remember", "forget", "undo")

_WAITING = "Not done: the user is being asked."
# Accepted, but left out of the schemas to keep them short.
_UNLISTED = {"update_note": ("title", "tags"), "search_notes": ("within",), "forget": ("fact",)}


class ToolExecutor:
    """A `brain_components.chat.desk.Desk`."""

    def __init__(self, shop: Workshop, reading: ReadTools, conversation: str, message: str) -> None:
        self._shop = shop
        self._conversation = conversation
        self._message = message
        self.reading = reading
        self.query = message
        #: The question that this one follows up.
        self.subject = ""
        #: The chat graph, if it is not the usual one.
        self.graph: str | None = None
        self.may_remember = True
        #: The path of the note that this conversation last changed.
        self.last_note: str | None = None
        self.runs: list[ToolRun] = []
        self.changes: list[Change] = []
        #: An action that waits for the person to say which of these they mean.
        self.unclear: tuple[Action, tuple[str, ...]] | None = None
        self._results: dict[str, str] = {}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        # Haystack copies every input of a run.
        return self

    @property
    def passages(self) -> list[Document]:
        return self.reading.passages

    @property
    def asides(self) -> list[Document]:
        return self.reading.asides

    @property
    def quotes(self) -> GeneratedAnswer | None:
        return self.reading.quotes

    @property
    def is_waiting(self) -> bool:
        return bool(self.unclear) or any(change.status == "pending" for change in self.changes)

    @property
    def is_done(self) -> bool:
        # On a CPU a further step is a long wait, for a remark that is dropped or for a second copy of the note.
        return self.is_waiting or (bool(self.changes) and asks_for_one_change(self._message))

    def use(self, name: str, arguments: dict[str, Any], *, by_model: bool = True) -> str:
        names = [*(SCHEMAS[name].parameters if name in SCHEMAS else ()), *_UNLISTED.get(name, ())]
        given = normalize_arguments(arguments, names)
        tools: dict[str, Callable[..., str]] = {
            "search_notes": self._search,
            "read_note": lambda id="last", **rest: self.reading.read(
                self._note(id).id if is_pointing(id) else id, **rest
            ),
            "list_notes": self.reading.count,
            "fetch_notion_page": lambda id="": self.reading.fetch(id),
            "add_note": self._add,
            "update_note": self._update,
            "delete_note": self._delete,
            "remember": lambda fact="": self._remember(fact, is_verbatim=not by_model),
            "forget": lambda fact="": self.keep(self._shop.memory.propose_forget(fact, self._conversation)),
        }
        if not by_model:
            tools["undo"] = lambda: self.keep(self._shop.changes.undo())
        return self._once(Action(name, given), lambda: tools[name](**given), by_model)

    def propose_call(self, name: str, arguments: dict[str, Any]) -> str:
        def propose() -> str:
            return self.keep(self._shop.changes.propose_call(name, arguments, self.graph, self._conversation))

        return self._once(Action(name, arguments), propose, True)

    def keep(self, change: Change) -> str:
        self.changes.append(change)
        return _WAITING if change.status == "pending" else change.outcome

    def _once(self, action: Action, run: Callable[[], str], by_model: bool) -> str:
        """A model that repeats a call gets the same result, and no second note."""
        key = f"{action.tool} {sorted(action.arguments.items())}"
        if key in self._results and (action.tool in WRITING or action.tool not in SCHEMAS):
            return self._results[key]
        failed = False
        try:
            result = run()
        except AmbiguousError as error:
            self.unclear, result = (action, error.choices), str(error)
        except BrainError as error:
            failed, result = True, f"Error: {error}"
        except OSError as error:
            failed, result = True, f"Error: {error.strerror}: {error.filename}. Check permissions and free space."
        self.runs.append(ToolRun(action.tool, action.arguments, result, failed, by_model))
        self._results[key] = result
        return result

    def _search(self, query: str = "", **narrowing: str) -> str:
        if not query and not narrowing:
            query = self.query
        elif self.subject and not content_words(query) & content_words(self.subject):
            query = f"{query} {self.subject}"
        if not narrowing:
            return self.reading.search(query)
        try:
            if (found := self.reading.search(query, "", **narrowing)) != NOTHING or not query:
                return found
            problem = "Nothing passes those filters."
        except UsageError as error:
            problem = str(error)
        # Small models invent filters.
        return f"{problem} Without them:\n{self.reading.search(query or self.query)}"

    def _add(self, body: str = "", title: str = "", tags: str = "") -> str:
        spelt = plain_action(self._message)
        if spelt and spelt.tool != "add_note" and self._notes_fitting(spelt.arguments.get("id")):
            return self._update(**spelt.arguments) if spelt.tool == "update_note" else self._delete(**spelt.arguments)
        if (named := named_note(self._message)) and self._notes_fitting(named):
            return self._update(named, body=body or title)
        said = spelt.arguments.get("body", "") if spelt and spelt.tool == "add_note" else ""
        body = (body or said or title) if self.changes else meant_body(said, title, body)
        saved = (change for change in self.changes if change.action == "add")
        if twin := next((one for one in saved if folded(body) in folded(body_of(one.text or ""))), None):
            return twin.outcome

        def propose() -> Change:
            return self._shop.notes.propose_add(body, title=title, tags=tags, conversation=self._conversation)

        # Once a model has read notes, the idea may be a note's and not the person's.
        if (self.passages or self.asides) and not asks_for_change(self._message):
            return self.keep(propose())
        change = self._shop.changes.make(propose)
        self.last_note = change.path
        return f"{self.keep(change)} Its id is {self._shop.notes.made_by(change).id}."

    def _update(self, id: str = "", **parts: str) -> str:
        note = self._note(id)
        old_body = body_of(self._shop.catalog().documents.get([note.id], with_text=True)[note.id].text)
        edit = meant_edit(parts, old_body, note.tags, self._message)
        return self.keep(self._shop.notes.propose_edit(note.id, edit, self._conversation))

    def _delete(self, id: str = "") -> str:
        note = self._note(id)
        if any(change.action == "delete" and change.path == note.path for change in self.changes):
            return _WAITING
        return self.keep(self._shop.notes.propose_delete(note.id, self._conversation))

    def _remember(self, fact: str, *, is_verbatim: bool) -> str:
        memory = self._shop.memory
        if not self.may_remember:
            raise UsageError("Memory is off, so nothing was remembered.")
        if (spelt := plain_action(self._message)) and spelt.tool == "add_note":
            raise UsageError("This is meant to be a note. Use add_note.")
        if memory.knows(fact):
            return "That is in memory already."

        def propose() -> Change:
            return memory.propose_add([fact], conversation=self._conversation)

        return self.keep(self._shop.changes.make(propose) if is_verbatim else propose())

    def _notes_fitting(self, reference: str | None) -> int:
        """How many of the brain's own notes it could mean."""
        try:
            return int(bool(reference and self._shop.notes.find(reference, by_words=True)))
        except BrainError as error:
            return len(error.choices) if isinstance(error, AmbiguousError) else 0

    def _title_in_message(self) -> str:
        """The words of the message that spell the title of one of the brain's own notes, the longest if several do."""
        words = content_words(self._message)
        titles = [note.title for note in self._shop.notes.all()]
        return max((title for title in titles if set() < content_words(title) <= words), key=len, default="")

    def _note(self, reference: str) -> Note:
        """A model may invent an id, guess between two notes or say "last" of any. Then the person's words decide."""
        spelt = plain_action(self._message)
        said = spelt.arguments.get("id", "") if spelt else named_note(self._message)
        said = said or self._title_in_message()
        if not reference and not said:
            raise UsageError("Say which note: give its id or its title.")
        if not reference or (said and (is_pointing(reference) or self._notes_fitting(said) > 1)):
            reference = said
        try:
            return self._shop.notes.find(
                self.last_note if self.last_note and is_pointing(reference) else reference, by_words=True
            )
        except NotFoundError as error:
            if isinstance(error, AmbiguousError) or said in ("", reference):
                raise
        return self._note(said)
