"""Has the local model write questions about the user's own notes, for both evaluations."""

import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml
from pydantic import BaseModel, Field

from brain import Brain, BrainError, Filters, Note, Progress
from brain.errors import UsageError
from brain.events import OnNotice, OnProgress
from brain_components.grounding.question_type import wants_figure
from brain_components.text.blocks import parse_blocks
from brain_components.text.keywords import content_words
from brain_components.text.plain import plain
from brain_evals.local_model import LocalModel, UnreadableReplyError

_INSTRUCTIONS = """You write one quiz question about a note. The question names its subject, so that it makes sense to \
someone who cannot see the note. The answer is a few words copied exactly from the note.

Note: Boiler. It was last serviced on 3 May, for 90 euros.
{"question": "How much did the boiler service cost?", "answer": "90 euros"}"""
_POINTS_AT_THE_NOTE = re.compile(r"\b(?:this|the|given) (?:note|text|passage|document|author|speaker)\b", re.IGNORECASE)
_YES_OR_NO = re.compile(r"(?:is|are|was|were|do|does|did|can|could|has|have|should|will)\b", re.IGNORECASE)
_PASSAGE_CHARACTERS = (80, 700)
_TRIES_PER_QUESTION = 4


class _Written(BaseModel):
    question: str = Field(json_schema_extra={"maxLength": 200})
    answer: str = Field(json_schema_extra={"maxLength": 80})


@dataclass(frozen=True)
class Generated:
    folder: str
    model: str
    questions: int
    #: Those that the model wrote and the checks threw out.
    rejected: int


@dataclass(frozen=True)
class _Question:
    note: Note
    text: str
    fact: str
    passage: str


def generate(
    brain: Brain, folder: Path, count: int, filters: Filters, seed: int, notice: OnNotice, progress: OnProgress
) -> Generated:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} is not empty. Name a new folder, so that nothing is overwritten.")
    if not (notes := brain.documents(filters)):
        raise UsageError("There are no notes to ask about. Run `brain index FOLDER`, or loosen the filters.")
    model = LocalModel(brain, "OLLAMA_MODEL", notice)
    kept: dict[str, _Question] = {}
    tried = 0
    try:
        for note, passage in _passages(brain, notes, random.Random(seed)):
            progress(Progress("Writing questions", len(kept), count, "questions"))
            if len(kept) == count or tried == count * _TRIES_PER_QUESTION:
                break
            tried += 1
            if question := _question(model, note, passage):
                kept.setdefault(question.text.casefold(), question)
    finally:
        # Each question takes a while, so those in hand are saved even after Ctrl-C.
        if kept:
            _save(brain, folder, list(kept.values()), model.name)
    if not kept:
        raise BrainError(f"{model.name} wrote no usable question in {tried} tries. Set OLLAMA_MODEL to a larger model.")
    if len(kept) < count:
        notice(f"Only {len(kept)} of {count} questions passed the checks.")
    return Generated(str(folder.resolve()), model.name, len(kept), tried - len(kept))


def _passages(brain: Brain, notes: list[Note], chance: random.Random) -> Iterator[tuple[Note, str]]:
    """A paragraph of each note in turn, then a second of each, and so on."""
    shortest, longest = _PASSAGE_CHARACTERS
    left: dict[str, list[str]] = {}
    notes = chance.sample(notes, len(notes))
    while notes:
        for note in notes:
            if note.id not in left:
                text = brain.show(note.id).text
                prose = [text[block.start : block.end] for block in parse_blocks(text) if block.kind == "prose"]
                usable = [one[:longest] for one in prose if len(one) >= shortest] or ["\n".join(prose)[:longest]]
                left[note.id] = chance.sample(usable, len(usable))
            if len(passage := left[note.id].pop()) >= shortest // 2:
                yield note, passage
        notes = [note for note in notes if left[note.id]]


def _question(model: LocalModel, note: Note, passage: str) -> _Question | None:
    flat = " ".join(plain(passage).split())
    try:
        written = model.reply(_INSTRUCTIONS, f"Note: {note.title}. {flat}", _Written, max_tokens=120)
    except UnreadableReplyError:
        return None
    text, given = " ".join(written.question.split()), " ".join(written.answer.split()).strip(" .")
    # A small model cuts "1:56:42" to ":56:42", so the fact is widened to whole words.
    found = given and re.search(
        rf"[\w:.,-]{{0,20}}?{re.escape(given)}(?:[:.,]?\w){{0,20}}", flat, re.IGNORECASE | re.ASCII
    )
    fact = found[0] if found else ""
    is_grounded = 1 < len(fact) <= 80 and fact in " ".join(passage.split()) and " | " not in fact
    is_on_topic = content_words(text) & content_words(f"{note.title} {flat}")
    stands_alone = len(text) > 10 and not _POINTS_AT_THE_NOTE.search(text) and fact.casefold() not in text.casefold()
    is_of_the_kind = not _YES_OR_NO.match(text) and (not wants_figure(text) or any(map(str.isdigit, fact)))
    is_sound = is_grounded and is_on_topic and stands_alone and is_of_the_kind
    return _Question(note, text, fact, passage) if is_sound else None


def _save(brain: Brain, folder: Path, questions: list[_Question], model: str) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder / "qrels").mkdir()
    numbered = {f"q{number}": question for number, question in enumerate(questions, 1)}
    with (folder / "corpus.jsonl").open("w", encoding="utf-8") as corpus:
        for note in brain.documents():
            print(json.dumps({"_id": note.id, "title": note.title, "text": brain.show(note.id).text}), file=corpus)
    queries = ({"_id": id, "text": q.text, "answer": q.fact, "evidence": [q.passage]} for id, q in numbered.items())
    cases = [{"id": id, "question": q.text, "fact": q.fact, "source": q.note.id} for id, q in numbered.items()]
    files = {
        "queries.jsonl": "".join(f"{json.dumps(query)}\n" for query in queries),
        "qrels/test.tsv": "query-id\tcorpus-id\tscore\n"
        + "".join(f"{id}\t{q.note.id}\t1\n" for id, q in numbered.items()),
        "cases.yaml": f"# Model-labelled, by {model}; no person has checked them. Delete those that are poor.\n"
        + yaml.safe_dump({"format": 1, "cases": cases}, allow_unicode=True, sort_keys=False, width=120),
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
