"""Finds where notes disagree."""

from typing import Any

from haystack import Document, GeneratedAnswer, component

from brain_components.grounding.confidence import WITHOUT_MODELS
from brain_components.grounding.entailment import Entailment, EntailmentSettings
from brain_components.grounding.particulars import names
from brain_components.parameters import check_count, check_share
from brain_components.summaries.pairs import Pair, find_pairs
from brain_components.summaries.passages import Sentence, note_label, sentences_of
from brain_components.text.keywords import content_words
from brain_components.text.language import is_clearly_foreign

# Sentences that are this alike, and have other figures, conflict whatever a model makes of them.
_NEAR_COPY = 0.8
_APART = "These may be about different things:"
_UNCHECKED = "Only their figures were compared."


@component
class ContradictionFinder:
    """Shows pairs of sentences, from different notes, that share most of their words and cannot both hold.

    The entailment model judges that. Without it, such sentences conflict if their figures differ. Within a single
    note, its own sentences are compared. Either may have been true in its day, so each comes with its note's date.

    ```python
    ContradictionFinder(entailment={}).run(documents=passages)["answer"].data
    ```
    """

    def __init__(
        self,
        entailment: dict[str, Any] | None = None,
        likeness: float = 0.5,
        certainty: float = 0.9,
        depth: int = 80,
        max_pairs: int = 10,
    ) -> None:
        """The model reads the `depth` pairs that are most alike, and must give a contradiction `certainty`."""
        self.entailment = entailment
        self.likeness = likeness
        self.certainty = certainty
        self.depth = depth
        self.max_pairs = max_pairs
        check_share("likeness", likeness)
        check_share("certainty", certainty)
        check_count("depth", depth)
        check_count("max_pairs", max_pairs)
        self._settings = EntailmentSettings.of(entailment)

    @component.output_types(answer=GeneratedAnswer, notices=list[str])
    def run(self, documents: list[Document], subject: dict[str, Any] | None = None) -> dict[str, Any]:
        """If `subject` has `words`, only sentences with one of those stems count."""
        subject = subject or {}
        topic = set(subject.get("words") or ())
        sentences = [one for one in sentences_of(documents) if one.span.kind in ("sentence", "row")]
        sentences = [
            one for one in sentences if (not topic or topic & one.words) and not one.passage.meta.get("front_matter")
        ]
        is_one_note = len({one.note for one in sentences}) == 1
        pairs = find_pairs(
            sentences,
            (lambda one: one.passage.id if one.span.kind != "row" else "") if is_one_note else (lambda one: one.note),
            self.likeness,
        )
        pairs = [pair for pair in pairs if not pair.is_same and not _has_other_names(pair)]
        spoken: dict[str, set[str]] = {}
        for one in sentences:
            spoken.setdefault(one.note, _title(one)).update(one.words)
        # The budget in "Apollo" and that in "Zephyr" are two budgets, unless one note speaks of the other's subject.
        apart = {pair for pair in pairs if not subject.get("is_focused") and _are_apart(pair, spoken)}
        pairs.sort(key=lambda pair: pair in apart)
        model = Entailment(self._settings) if self._settings else None
        found = [pair for pair in pairs[: self.depth] if self._conflicts(pair, model)]
        citations: list[Document] = []
        blocks = []
        for pair in found[: self.max_pairs]:
            lines = [_APART] if pair in apart else []
            for one in sorted(
                (pair.first, pair.second), key=lambda one: one.passage.meta.get("day") or "", reverse=True
            ):
                citations.append(one.citation(len(citations) + 1))
                lines.append(f"- {note_label(one.passage)}: {one.shown} [{len(citations)}]")
            blocks.append("\n".join(lines))
        head = f"Pairs of sentences that conflict: {len(found):,}." if found else "No conflicting sentences were found."
        remarks = [head, subject.get("opening", ""), "" if model and not model.failure else _UNCHECKED]
        if len(pairs) > self.depth:
            remarks.append(f"Of {len(pairs):,} pairs that are alike, the closest {self.depth:,} were checked.")
        if len(found) > self.max_pairs:
            remarks.append(f"The first {self.max_pairs:,} are shown.")
        remarks += [] if found else ["A conflict in very different words would be missed."]
        text = "\n\n".join([" ".join(filter(None, remarks)), *blocks])
        meta = {"found": True, "model": None, "confidence": "high" if set(found) - apart else "low", **subject}
        notices = [f"{model.failure} {WITHOUT_MODELS}"] if model and model.failure else []
        return {"answer": GeneratedAnswer(text, "", citations, meta), "notices": notices}

    def _conflicts(self, pair: Pair, model: Entailment | None) -> bool:
        first, second = pair.first.text, pair.second.text
        if not model or (model.english_only and is_clearly_foreign(f"{first} {second}")) or not model.load():
            return pair.differs_in_figures
        if pair.differs_in_figures and pair.likeness >= _NEAR_COPY:
            return True
        orders = ((first, second), (second, first))
        odds = [model.infer([premise], claim)[0].contradiction for premise, claim in orders]
        return (max(odds) if pair.differs_in_figures else min(odds)) >= self.certainty


def _has_other_names(pair: Pair) -> bool:
    """Whether each is about what its own note is called, as "My thoughts on Dune" and "My thoughts on Emma" are."""
    own, other = (names(one.text) & _title(one) for one in (pair.first, pair.second))
    return bool(own - pair.second.words and other - pair.first.words)


def _are_apart(pair: Pair, spoken: dict[str, set[str]]) -> bool:
    first, second = pair.first, pair.second
    if set(first.passage.meta.get("tags") or ()) & set(second.passage.meta.get("tags") or ()):
        return False
    titles = _title(first), _title(second)
    return all(titles) and titles[0].isdisjoint(spoken[second.note]) and titles[1].isdisjoint(spoken[first.note])


def _title(sentence: Sentence) -> set[str]:
    return {word for word in content_words(str(sentence.passage.meta.get("title") or "")) if not word[0].isdigit()}
