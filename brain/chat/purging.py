"""Takes a purged source's text out of the stored conversations and the logs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from brain import home_files
from brain.catalog import Catalog
from brain.catalog.sources import SourceRecord
from brain.catalog.turns import StoredTurn
from brain.events import OnNotice
from brain.notes.changes import NOTES
from brain.notes.memory import Memory
from brain_components.grounding.uncited_evidence import PAST
from brain_components.memory.folder import Exchange, parse_log

REMOVED = "[removed with its source]"

# So many words in a row, in common with a purged document, are a quotation of it.
_RUN = 6


def scrub(catalog: Catalog, memory: Memory, notes_folder: Path, source: SourceRecord, notice: OnNotice) -> None:
    """Blank each answer that saw the source, and whatever else quotes it. The person's notes and MEMORY.md stay."""
    conversations = [catalog.turns.of(conversation.id) for conversation in catalog.turns.conversations()]
    own_notes = source.location == str(notes_folder)
    ids = catalog.copies(source).states().keys()
    with memory.writing_logs():
        logs = {day: memory.files.read(memory.files.log(day)) for day in memory.files.days()}
        texts = [memory.text(), *logs.values()]
        texts += [turn.body[key] for turns in conversations for turn in turns for key in ("question", "answer")]
        ours = {run for text in texts for run in _runs(text)}
        copies = (catalog.copies(source).get(id) for id in (ids if ours else ()))
        quoted = {run for entry in copies if entry for run in _runs(entry.text) if run in ours}

        def kept(text: str) -> str:
            return text if quoted.isdisjoint(_runs(text)) else REMOVED

        blanked: set[str] = set()
        for turns in conversations:
            has_seen = False
            for turn in turns:
                # From then on the model had it in its history.
                has_seen |= source.id in turn.working["sources"] or not ids.isdisjoint(turn.working["documents"])
                dictated = own_notes and bool(turn.body["changes"])
                question, answer = turn.body["question"], turn.body["answer"]
                if has_seen or dictated or PAST in answer or (kept(question), kept(answer)) != (question, answer):
                    blanked.add(_key(question) if dictated else _key(answer))
                    catalog.turns.rewrite(_blank(turn, REMOVED if dictated else kept(question)))
                    catalog.journal.drop_unmade(turn.conversation)
        for day, log in logs.items():
            text = log
            for one in reversed(parse_log(log)):
                user = REMOVED if _key(one.user) in blanked else kept(one.user)
                gone = user != one.user or _key(one.assistant.removeprefix("(action)")) in blanked
                if gone or kept(one.assistant) != one.assistant:
                    text = (
                        text[: one.start] + Exchange(one.time or "00:00", user, REMOVED).to_markdown() + text[one.end :]
                    )
            if text != log:
                home_files.write(memory.files.log(day), text.encode())
    if own_notes:
        catalog.journal.drop_folder(NOTES)
    if kept(memory.text()) == REMOVED:
        notice(f"{memory.files.long_term} quotes that source, and was left as it is. Use `brain memory forget`.")


def _blank(turn: StoredTurn, question: str) -> StoredTurn:
    body = turn.body | {"question": question, "answer": REMOVED, "found": False}
    body |= {"confidence": "none", "short_answer": None, "computed": None}
    body |= {key: [] for key in ("citations", "context", "tools", "notices")}
    return replace(turn, body=body, working={"subject": "", "unclear": None, "documents": [], "sources": []})


def _key(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    # Scripts without spaces count by the character.
    words = re.findall(r"[\u3040-\u30ff\u3400-\u9fff]|\w+", text.casefold())
    return zip(*(words[start:] for start in range(_RUN)), strict=False)
