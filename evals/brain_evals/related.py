"""Scores `related` against a vault's own links: with the links taken out, does it find what the author linked to?"""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from brain import Brain, BrainError, FullNote, Note
from brain.events import OnProgress
from brain_components.text.decoding import decode
from brain_components.text.links import Link, find_links, readings
from brain_evals.halves import half_of
from brain_evals.runs import Case, Run, means

DEPTHS = (1, 5, 10)

_NOTES = (".md", ".markdown", ".org")

#: For each note's path in the vault, without its extension, those of the notes that it links to.
Linked = dict[str, set[str]]


def evaluate_related(
    brain: Brain,
    folder: Path,
    variant: str | None = None,
    *,
    keep_labels: bool = False,
    keyword_only: bool = False,
    on_progress: OnProgress | None = None,
) -> Run:
    """`variant` is a related graph, or swaps joined by `+`."""
    with stripped_vault(brain, folder, keep_labels, keyword_only) as (scratch, copy, linked):
        is_swaps = bool(variant) and all(map(scratch.pipelines.is_swap, str(variant).split("+")))
        if is_swaps:
            scratch.pipelines.try_out(*str(variant).split("+"))
        pipeline = None if is_swaps else variant
        if failed := scratch.index(copy, keyword_only=keyword_only, on_progress=on_progress).failed:
            raise BrainError(f"The vault was not wholly indexed. {failed[0].source}: {failed[0].reason}")
        ids = {_place(note, copy): note.id for note in scratch.documents()}
        cases = []
        for place, targets in sorted(linked.items()):
            # A note that was nothing but links is not indexed, and counts as a miss.
            hits = scratch.related(ids[place], k=max(DEPTHS), pipeline=pipeline) if place in ids else []
            found = [_place(hit, copy) for hit in hits]
            scores = {f"hit@{depth}": float(not targets.isdisjoint(found[:depth])) for depth in DEPTHS}
            cases.append(Case(place, place, scores, {"half": half_of(place), "found": found}))
        setup = {"variant": variant, "keep_labels": keep_labels, "keyword_only": keyword_only}
        graphs = {"related": scratch.pipelines.show(pipeline or "related")}
    return Run("related", folder.name, means(cases), cases, {**setup, "graphs": graphs})


@contextmanager
def stripped_vault(
    brain: Brain, folder: Path, keep_labels: bool, keyword_only: bool
) -> Iterator[tuple[Brain, Path, Linked]]:
    """A scratch brain, a copy of the notes without their links for it to index, and what those links led to."""
    folder = folder.expanduser().resolve()
    name = f"related-{hashlib.sha256(bytes(folder)).hexdigest()[:8]}"
    form = ("labels" if keep_labels else "strict") + ("-keywords" if keyword_only else "")
    with brain.scratch(name) as original, brain.scratch(f"{name}-{form}") as scratch:
        original.index(folder, keyword_only=True)
        notes = {note.id: note for note in original.documents() if (note.path or "").lower().endswith(_NOTES)}
        copy, linked, texts = scratch.home.resolve() / "corpus", Linked(), {}
        for id, note in notes.items():
            text, targets = _stripped(original, original.show(id), keep_labels)
            texts[copy / f"{_place(note, folder)}.md"] = text.encode()
            if places := {_place(notes[target], folder) for target in targets if target in notes and target != id}:
                linked[_place(note, folder)] = places
        if not linked:
            raise BrainError(f"No note in {folder} links to another. Give a folder of notes with links between them.")
        _write(copy, texts)
        yield scratch, copy, linked


def _stripped(brain: Brain, note: FullNote, keep_labels: bool) -> tuple[str, set[str]]:
    """Its text without wikilinks, embeds, block references and Markdown links to notes, and the targets' ids."""
    file = Path(note.path or "")
    # The catalog's text has the words of each block that is referred to.
    text = note.text if file.suffix == ".org" else decode(file.read_bytes())
    links = find_links(text)
    targets = brain.resolve_links(note.id, [link.written for link in links])
    pieces, done = [], 0
    for link in links:
        if link.start >= done and (link.written in targets or link.written.startswith(("[[", "(("))):
            label = targets[link.written].label if link.written in targets else _likely_label(link)
            pieces += [text[done : link.start], (link.label or label or "") if keep_labels else ""]
            done = link.end
    # Dendron's `name.*` stands for all notes below a name, and is no choice of one.
    chosen = {target.id for written, target in targets.items() if not re.search(r"\.\*[#\]]", written)}
    return "".join([*pieces, text[done:]]), chosen


def _likely_label(link: Link) -> str | None:
    """Of a broken wikilink's two sides, the one that looks less like a path."""
    labels = [one.label for one in readings(link.written) if one.label] if link.written.startswith("[[") else []
    return min(labels, key=lambda label: label.count(".") + label.count("/"), default=None)


def _write(folder: Path, texts: dict[Path, bytes]) -> None:
    for file in set(folder.rglob("*.md")) - texts.keys():
        file.unlink()
    for file, text in texts.items():
        if not file.exists() or file.read_bytes() != text:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text)


def _place(note: Note, folder: Path) -> str:
    return Path(note.path or "").relative_to(folder).with_suffix("").as_posix()
