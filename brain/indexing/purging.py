"""Takes the text of purged and ignored documents out of the stored conversations and the logs."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from brain.catalog import Catalog
from brain.catalog.sources import SourceRecord
from brain.catalog.turns import StoredTurn
from brain.daily_logs import DailyLogs, marked, word_runs
from brain.errors import UnreadableError
from brain.events import OnNotice
from brain_components.grounding.uncited_evidence import PAST
from brain_components.memory.folder import ACTION, REMOVED, Exchange


@dataclass(frozen=True)
class Purged:
    """What is to leave no trace."""

    ids: Collection[str] = ()
    texts: Iterable[str] = ()
    source_ids: Collection[int] = ()
    #: Whether these are all of the brain's own notes, which messages have dictated.
    are_own_notes: bool = False

    def was_seen_in(self, turn: StoredTurn) -> bool:
        seen = turn.working
        return any(id in self.source_ids for id in seen["sources"]) or any(id in self.ids for id in seen["documents"])


def present_source(catalog: Catalog, source: SourceRecord, home: Path) -> Purged:
    copies = catalog.copies(source)
    ids = copies.states().keys()
    texts = (entry.text for entry in map(copies.get, ids) if entry)
    return Purged(ids, texts, [source.id], source.location == str(home / "notes"))


def removed_source(catalog: Catalog, location: str, home: Path) -> Purged:
    """Its documents are gone, so what the conversations cite of them stands in for their text."""
    cited = [one for one in catalog.turns.citations() if Path(one["path"]).is_relative_to(location)]
    present = catalog.documents.get(citation["id"] for citation in cited)
    cited = [citation for citation in cited if citation["id"] not in present]
    ids, texts = {citation["id"] for citation in cited}, [citation["text"] for citation in cited]
    return Purged(ids, texts, catalog.sources.removed().get(location, ()), location == str(home / "notes"))


def scrub(catalog: Catalog, home: Path, purged: Purged, notice: OnNotice) -> int:
    """Blank each answer that saw the documents, and whatever else quotes them. Returns how many turns that was.

    The person's notes and MEMORY.md stay.
    """
    conversations, logs = catalog.turns.everything(), DailyLogs(home)
    memory = logs.files.read(logs.files.long_term)
    with logs.lock:
        said = (turn.body[key] for turns in conversations for turn in turns for key in ("question", "answer"))
        ours = {run for text in (memory, *logs.texts(), *said) for run in word_runs(text)}
        quoted = {run for text in (purged.texts if ours else ()) for run in word_runs(text) if run in ours}

        def kept(text: str) -> str:
            return text if quoted.isdisjoint(word_runs(text)) else REMOVED

        blanked: list[StoredTurn] = []
        logged: set[str] = set()
        is_known = bool(quoted) or any(purged.was_seen_in(turn) for turns in conversations for turn in turns)
        for turns in conversations:
            has_seen = False
            for turn in turns:
                # From then on the model had it in its history.
                has_seen |= purged.was_seen_in(turn)
                dictated = purged.are_own_notes and bool(turn.body["changes"])
                question, answer = turn.body["question"], turn.body["answer"]
                is_recalled = is_known and PAST in answer
                if has_seen or dictated or is_recalled or (kept(question), kept(answer)) != (question, answer):
                    logged.add(_key(question) if dictated else _key(answer))
                    blanked.append(_blank(turn, REMOVED if dictated else kept(question)))

        def scrubbed(one: Exchange) -> Exchange:
            user = REMOVED if _key(one.user) in logged else kept(one.user)
            gone = user != one.user or _key(one.assistant.removeprefix(ACTION)) in logged
            return replace(one, user=user, assistant=REMOVED) if gone or kept(one.assistant) == REMOVED else one

        # The logs go first: after a kill, only the turns can still tell which of their entries are meant.
        logs.rewrite(scrubbed)
    with catalog.database.transaction():
        for turn in blanked:
            catalog.turns.rewrite(turn)
            catalog.journal.drop_unmade(turn.conversation)
        if purged.are_own_notes:
            catalog.journal.drop_folder("notes/")
    if kept(memory) == REMOVED:
        notice(f"{logs.files.long_term} quotes what was removed, and was left as it is. Use `brain memory forget`.")
    return len(blanked)


def erase_left_out(catalog: Catalog, home: Path, notice: OnNotice) -> None:
    """Scrub for the documents that an ignore pattern or tag has taken out since the last call."""
    if not (texts := catalog.left_out.to_erase()):
        return
    if turns := scrub(catalog, home, Purged(texts.keys(), texts.values()), notice):
        notice(f"Stored answers that drew on the ignored documents were erased: {turns:,}.")
    catalog.left_out.erased(texts)


def stop_recalling(catalog: Catalog, home: Path, ids: Collection[str]) -> None:
    """Mark the logged answers that cite these removed documents, so that no prompt gets them again."""
    if answers := {*map(_key, catalog.turns.answers_citing(ids))}:
        with suppress(UnreadableError):
            DailyLogs(home).rewrite(lambda one: marked(one) if _key(one.assistant) in answers else one)


def _blank(turn: StoredTurn, question: str) -> StoredTurn:
    body = turn.body | {"question": question, "answer": REMOVED, "found": False}
    body |= {"confidence": "none", "short_answer": None, "computed": None}
    body |= {key: [] for key in ("citations", "context", "tools", "notices")}
    return replace(turn, body=body, working={"subject": "", "unclear": None, "documents": [], "sources": []})


def _key(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))
