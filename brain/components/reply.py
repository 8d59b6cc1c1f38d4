"""Words the reply to a chat message."""

import re
from dataclasses import replace
from typing import Any

from haystack import GeneratedAnswer, component
from haystack.dataclasses import ChatMessage

from brain.chat.tool_executor import WRITING
from brain.chat.turn_state import TurnState
from brain.results import ToolRun
from brain_components.answering.relevance_gate import not_found
from brain_components.chat.schemas import SCHEMAS

_HOW_TO_CHANGE = 'To change a note, try "note: …", "add … to the note about …" or "delete the note about …".'
_INVITATION = 'Ask about your notes, or say "note: …" or "remember: …".'
_A_NOTE = re.compile(r"(?i)\b(?:a|the|my|that|this)(?: \S+){0,4} notes?\b")


@component
class ReplyBuilder:
    """Chooses the answer: the record of what was changed, else the model's checked reply, else quotes or memory.

    The `turn` that comes out has the tools that ran and the changes that were made or proposed.

    ```python
    ReplyBuilder().run(turn=turn, written=checked_answer)["answer"].data
    ```
    """

    @component.output_types(answer=GeneratedAnswer, turn=TurnState, notices=list[str])
    def run(
        self,
        turn: TurnState,
        acted: bool = False,
        written: GeneratedAnswer | None = None,
        transcript: list[ChatMessage] | None = None,
        remarks: list[str] | None = None,
    ) -> dict[str, Any]:
        """`acted` says that the message's own action was run. `remarks` are the checker's notices about `written`."""
        _record_other_calls(turn, transcript or [])
        for text in [] if turn.changes else remarks or []:
            turn.notice(text)
        answer = turn.answer or _answer(turn, None if acted else written, acted)
        turn.as_search = None
        return {"answer": answer, "turn": turn, "notices": turn.notices}


def _answer(turn: TurnState, written: GeneratedAnswer | None, acted: bool) -> GeneratedAnswer:
    intent = turn.intent
    failures = [run for run in turn.runs if run.failed and run.name in WRITING]
    if turn.is_unbound and (found := _as_search(turn)):
        return found
    if acted or turn.changes or turn.unclear or (intent.is_change and failures):
        return _receipt(turn, written)
    for run in failures:
        turn.notice(f"Nothing was changed by {run.name}. {run.result.removeprefix('Error: ')}")
    if intent.is_change and not (written and turn.had_tools):
        searched = " A search found nothing either." if turn.as_search and not turn.as_search.quotes else ""
        return _as_search(turn) or _plain(turn, f"Nothing was changed.{searched} {_HOW_TO_CHANGE}")
    if intent.is_change:
        turn.notice("Nothing was changed.")
    elif written and written.meta.get("unchecked") and not intent.is_greeting:
        turn.notice("The model wrote this by itself; it is not from your notes.")
    if answer := written or turn.quotes or turn.recalled:
        return answer
    refusal = turn.refusal or not_found(turn.message)
    if intent.is_small_talk:
        invitation = "Ask about your notes." if turn.read_only else _INVITATION
        return _plain(turn, invitation if intent.is_greeting else f"{refusal.data}\n\n{invitation}")
    return refusal


def _as_search(turn: TurnState) -> GeneratedAnswer | None:
    """What the notes say about a message that led to nothing else, unless it asked to change a note."""
    search = turn.as_search
    if not search or not search.quotes or (turn.intent.is_change and _A_NOTE.search(turn.message)):
        return None
    reasons = [run.result.removeprefix("Error: ") for run in turn.runs if run.failed]
    turn.runs += search.runs
    turn.context += search.context
    turn.seen |= search.seen
    turn.subject, turn.subject_focus = turn.message, ""
    for text in search.notices:
        turn.notice(text)
    if turn.intent.is_change:
        turn.notice(" ".join(["Nothing was changed.", *reasons[-1:]]))
    return search.quotes


def _receipt(turn: TurnState, written: GeneratedAnswer | None) -> GeneratedAnswer:
    """What was done is told from the record. The model's own account of it is dropped."""
    lines = [f"{one.description}?" if one.status == "pending" else one.outcome for one in turn.changes]
    runs = [run for run in turn.runs if run.name in WRITING]
    if turn.unclear or not lines:
        results = [run.result for run in runs if not turn.unclear or "Which one" in run.result]
        lines += [result.removeprefix("Error: ") for result in results[-1:]]
    elif runs and runs[-1].failed:
        lines.append(runs[-1].result)
    meta = written.meta if written else {"model": turn.transcribed_by}
    if written and written.documents and meta.get("model") and not turn.is_waiting:
        return replace(written, data="\n\n".join([written.data, *lines]))
    return _plain(turn, "\n".join(lines), model=meta.get("model"), usage=meta.get("usage"))


def _record_other_calls(turn: TurnState, transcript: list[ChatMessage]) -> None:
    """Calls that never reached the executor: of a tool that runs freely, or of one that does not exist."""
    known = {run.name for run in turn.runs}
    for result in (result for message in transcript for result in message.tool_call_results):
        call = result.origin
        if result.error or (call.tool_name not in known and call.tool_name not in SCHEMAS):
            turn.runs.append(ToolRun(call.tool_name, call.arguments, str(result.result), result.error))
        if result.error:
            turn.notice(f"The model's call of {call.tool_name} failed: {str(result.result)[:200]}")


def _plain(turn: TurnState, text: str, **meta: Any) -> GeneratedAnswer:
    return GeneratedAnswer(text, turn.message, [], {"found": False, **meta})
