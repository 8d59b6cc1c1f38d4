"""One turn: from a message to an answer, or to a change that waits for a yes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from haystack import GeneratedAnswer
from haystack.dataclasses import ChatMessage

from brain.chat import history, intents
from brain.chat.agent_run import run_agent
from brain.chat.read_tools import NOTHING, ReadTools
from brain.chat.tool_executor import WRITING, ToolExecutor
from brain.chat.workshop import Workshop
from brain.errors import GeneratorError, GraphError
from brain.events import OnNotice
from brain.options import Filters
from brain.pipelines.outbound import outbound_notices
from brain.pipelines.validation import check_window
from brain.results import Answer, ToolRun, Turn
from brain.search import build_results, counting
from brain_components.answering.relevance_gate import not_found
from brain_components.chat.schemas import SCHEMAS
from brain_components.text.keywords import content_words

_NOT_UNDERSTOOD = 'Nothing was changed. Try "note that …", "add … to the note about …" or "delete the note about …".'
_SUBJECT_CHARACTERS = 300


@dataclass(frozen=True)
class Options:
    filters: Filters
    pipeline: str | None
    use_model: bool
    use_memory: bool
    image: Path | None
    on_text: Callable[[str], None] | None
    notice: OnNotice


class TurnRun:
    def __init__(
        self,
        shop: Workshop,
        conversation: str,
        message: str,
        earlier: Sequence[Turn],
        left: dict[str, Any],
        options: Options,
    ) -> None:
        """`left` is the `working` of the turn before."""
        self._shop = shop
        self._conversation = conversation
        self._message = message
        self._earlier = earlier
        self._left = left
        self._options = options
        role, self._graph = shop.graphs.choose(options.pipeline, "chat", "ask", "search")
        self._searching = None if role == "chat" else options.pipeline
        self.desk = ToolExecutor(
            shop, ReadTools(shop, options.filters, self._searching, options.notice), conversation, message
        )
        if self._searching:
            self._graph = shop.graphs.graph("chat")
        elif options.pipeline:
            is_file = Path(options.pipeline).expanduser().is_file()
            self.desk.graph = str(self._graph.definition.file) if is_file else options.pipeline
        self.desk.may_remember = options.use_memory
        notes = (
            one.path for turn in reversed(earlier) for one in reversed(turn.changes) if one.action in ("add", "update")
        )
        self.desk.last_note = next((path for path in notes if path and Path(path).is_file()), None)
        self._subject = str(left.get("subject") or "")
        #: The part of the subject that the latest follow-up brought in.
        self._focus = str(left.get("focus") or "")

    @property
    def working(self) -> dict[str, Any]:
        """What the next turn needs, and which documents this one saw."""
        seen = self._shop.catalog().documents.get(self.desk.reading.seen)
        unclear = self.desk.unclear and [
            self.desk.unclear[0].tool,
            self.desk.unclear[0].arguments,
            self.desk.unclear[1],
        ]
        return {
            "subject": self._subject,
            "focus": self._focus,
            "unclear": unclear,
            "documents": sorted(self.desk.reading.seen),
            "sources": sorted({entry.source_id or 0 for entry in seen.values()}),
        }

    def answer(self) -> Answer:
        message, desk = self._message, self.desk
        action = intents.plain_action(message)
        if picture := self._options.image or (None if action else intents.picture_in(message)):
            return self._transcribed(picture)
        if chosen := self._choice():
            return self._done(chosen)
        if action and action.tool in ("undo", "remember", "forget"):
            return self._done(action)
        if re.fullmatch(r"(?i)\W*(?:y|n)\W*", message):
            return _plain("Nothing is waiting for a yes or a no.")
        if counted := counting.count(self._shop.catalog(), message, self._options.filters):
            desk.reading.seen.update(entry.id for entry in counted.entries[:100])
            desk.runs.append(ToolRun("list_notes", counted.filters.to_dict(), counted.text, by_model=False))
            return build_results.counted(self._shop.catalog(), counted.text, counted.entries)
        changing = intents.asks_for_change(message)
        found = "" if changing or intents.is_small_talk(message) else self._look_up()
        written, has_tools = self._ask_model(found, changing) if self._options.use_model else (None, False)
        if action and not desk.changes and not desk.unclear:
            return self._done(action)
        failures = [run for run in desk.runs if run.failed and run.name in WRITING]
        if desk.changes or desk.unclear or (changing and failures):
            return self._receipt(written)
        for run in failures:
            self._options.notice(f"Nothing was changed by {run.name}. {run.result.removeprefix('Error: ')}")
        if changing and not (written and has_tools):
            # "Change a tyre" is a search after all.
            if not self._look_up() or re.search(r"(?i)\bnotes?\b", message):
                return _plain(_NOT_UNDERSTOOD)
            written = None
        if changing:
            self._options.notice("Nothing was changed.")
        elif written and written.meta.get("unchecked") and not intents.is_small_talk(message):
            self._options.notice("The model wrote this by itself; it is not from your notes.")
        return self._shaped(written or self._without_model())

    def _look_up(self) -> str:
        """Search before the model is asked. A small one often would not, and it saves a large one a step."""
        desk, message = self.desk, self._message
        for narrowing in intents.summarised(message):
            if (found := desk.reading.overview(**narrowing)) != NOTHING:
                desk.runs.append(ToolRun("search_notes", narrowing, found, by_model=False))
                self._subject, self._focus = narrowing["tag"], ""
                return found
        focus, desk.query = "", intents.without_task(message)
        if self._subject and intents.leans_on_earlier(message):
            desk.subject = self._subject
            desk.query = f"{intents.new_part(message)} {self._subject}"
            if intents.is_elliptical(message):
                focus = self._focus = intents.new_part(message)
                self._subject = desk.query[:_SUBJECT_CHARACTERS]
            elif self._focus:
                focus = f"{message} {self._focus}"
        else:
            self._subject, self._focus = desk.query[:_SUBJECT_CHARACTERS], ""
        found = desk.reading.search(desk.query, focus)
        desk.runs.append(ToolRun("search_notes", {"query": desk.query}, found, by_model=False))
        if self._earlier and desk.subject and not intents.is_elliptical(message):
            desk.reading.carry(history.cited_passages(self._shop.catalog(), self._earlier[-1]))
        return "" if found == NOTHING else found

    def _ask_model(self, found: str, changing: bool) -> tuple[GeneratedAnswer | None, bool]:
        options, desk = self._options, self.desk
        check_window(self._graph.definition)
        for text in outbound_notices(self._graph.definition):
            options.notice(text)
        said = history.own_words(self._earlier, with_questions=intents.is_about_the_conversation(self._message))
        inputs = {
            "query": self._message,
            "found": found,
            "history": history.as_messages(self._earlier, with_changes=not found),
            "said": said,
        }
        inputs |= {"use_memory": options.use_memory}  # type: ignore[dict-item]
        asking = intents.is_question(self._message) and not (changing or intents.is_small_talk(self._message))
        try:
            outputs, has_tools = run_agent(
                self._graph, desk, inputs | {"expects_facts": asking}, None if changing else options.on_text
            )
        except GeneratorError as error:
            options.notice(str(error))
            return None, False
        self._note_other_calls(outputs.gather("transcript"))
        for text in outputs.gather("notices"):
            if not desk.changes or "MEMORY.md" in text:
                options.notice(text)
        answer: GeneratedAnswer | None = outputs.first("answer")
        if answer is None:
            raise GraphError(f"{self._graph.definition.file}: the run ended without an answer. Check the connections.")
        return answer, has_tools

    def _note_other_calls(self, transcript: Sequence[ChatMessage]) -> None:
        """Calls that never reached the desk: of a tool that runs freely, or of one that does not exist."""
        known = {run.name for run in self.desk.runs}
        for result in (result for message in transcript for result in message.tool_call_results):
            call = result.origin
            if result.error or (call.tool_name not in known and call.tool_name not in SCHEMAS):
                self.desk.runs.append(ToolRun(call.tool_name, call.arguments, str(result.result), result.error))
            if result.error:
                self._options.notice(f"The model's call of {call.tool_name} failed: {str(result.result)[:200]}")

    def _without_model(self) -> GeneratedAnswer:
        if self.desk.quotes:
            return self.desk.quotes
        if intents.is_small_talk(self._message):
            text = 'Ask about your notes, or say "note that …" or "remember that …".'
            return GeneratedAnswer(text, self._message, [], {"found": False})
        if self._options.use_memory and (
            recalled := self._shop.searcher(Filters(), None, lambda _: None).recall(self._message)
        ):
            return recalled
        return not_found(self._message)

    def _choice(self) -> intents.Action | None:
        """The action that was left unclear, if this message says which note or fact was meant."""
        if not self._left.get("unclear"):
            return None
        tool, arguments, choices = self._left["unclear"]
        entries = self._shop.catalog().documents.get(choices, with_text=True)
        number, words = intents.chosen_number(self._message), content_words(self._message) - content_words("one note")
        if number:
            picked = choices[number - 1 : number]
        else:
            texts = {one: f"{one} {entries[one].text if one in entries else ''}" for one in choices}
            picked = [one for one in choices if words and words <= content_words(texts[one])]
        if len(picked) != 1 or "?" in self._message:
            return None
        return intents.Action(tool, arguments | {"fact" if tool == "forget" else "id": picked[0]})

    def _done(self, action: intents.Action) -> Answer:
        self.desk.use(action.tool, action.arguments, by_model=False)
        return self._receipt(None)

    def _transcribed(self, picture: Path) -> Answer:
        draft = self._shop.notes.transcribe(picture)
        self.desk.runs.append(ToolRun("transcribe", {"image": str(picture)}, draft.text, by_model=False))
        self.desk.keep(self._shop.notes.propose_add(draft.text, conversation=self._conversation))
        return replace(self._receipt(None), model=draft.model)

    def _receipt(self, written: GeneratedAnswer | None) -> Answer:
        """What was done is told from the record. The model's own account of it is dropped."""
        desk = self.desk
        lines = [f"{one.description}?" if one.status == "pending" else one.outcome for one in desk.changes]
        runs = [run for run in desk.runs if run.name in WRITING]
        if desk.unclear or not lines:
            lines += [
                run.result.removeprefix("Error: ") for run in runs if not desk.unclear or "Which one" in run.result
            ][-1:]
        elif runs and runs[-1].failed:
            lines.append(runs[-1].result)
        meta = written.meta if written else {}
        if written and written.documents and meta.get("model") and not desk.is_waiting:
            return replace(self._shaped(written), answer="\n\n".join([written.data, *lines]))
        return Answer(
            "\n".join(lines), False, meta.get("model"), [], usage=meta.get("usage"), context=desk.reading.context
        )

    def _shaped(self, answer: GeneratedAnswer) -> Answer:
        shaped = build_results.answer(self._shop.catalog(), answer, self.desk.reading.context)
        if shaped.citations and not shaped.model:
            self._options.notice("This answer quotes your notes; no model wrote it.")
        cited = [citation.id for citation in shaped.citations]
        if not self.desk.asides and counting.may_be_partial(self._shop.catalog(), self._message, cited):
            return replace(shaped, answer=f"{shaped.answer}\n\n{counting.PARTIAL}")
        return shaped


def _plain(text: str) -> Answer:
    return Answer(text, found=False, model=None, citations=[])
