"""Summarises by quoting."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate, groupby
from typing import Any

from haystack import Document, GeneratedAnswer, component

from brain_components.grounding.markers import disarm
from brain_components.parameters import check_count
from brain_components.summaries.passages import Sentence, note_label, sentences_of
from brain_components.text.plain import link_share

# What a word is still worth once a chosen sentence has it.
_REPEAT_SHARE = 0.1
_FULL_WORDS = 6
_OPENING_GAIN = 1.6
_FIGURE_GAIN = 1.2
_KIND_GAINS = {"sentence": 1.0, "row": 0.7, "code": 0.15, "heading": 0.1}


@component
class ExtractiveSummarizer:
    """Divides the passages into stretches, by note, by section and by length, and quotes the best sentence of each.

    So the beginning, the middle and the end all have their say. The best sentence has the most of the words that recur
    in the text without being everywhere in it, and that no sentence chosen so far has.

    ```python
    ExtractiveSummarizer().run(documents=passages)["quotes"].data
    ```
    """

    def __init__(self, min_sentences: int = 7, max_sentences: int = 40) -> None:
        """Between the two, the length grows with the root of the text's, and with its number of notes or sections."""
        check_count("min_sentences", min_sentences)
        check_count("max_sentences", max_sentences, min_sentences)
        self.min_sentences = min_sentences
        self.max_sentences = max_sentences

    @component.output_types(quotes=GeneratedAnswer)
    def run(self, documents: list[Document], subject: dict[str, Any] | None = None) -> dict[str, GeneratedAnswer]:
        """`subject` has the `opening` line of the answer, and what goes into its meta."""
        subject = subject or {}
        sentences = sentences_of(documents)
        with_text = {one.note for one in sentences if not one.passage.meta.get("front_matter")}
        sentences = [one for one in sentences if not one.passage.meta.get("front_matter") or one.note not in with_text]
        notes = len({one.note for one in sentences})
        parts = 2 * notes if notes > 1 else len(_runs(sentences, _section))
        wanted = round(math.sqrt(sum(len(one.text.split()) for one in sentences)) / 7)
        chosen = choose(sentences, min(self.max_sentences, max(self.min_sentences, wanted, parts)))
        lines: list[str] = []
        numbered = enumerate(chosen, 1)
        for _, group in groupby(numbered, lambda pair: pair[1].note if notes > 1 else _section(pair[1])):
            own = [*group]
            label = note_label(own[0][1].passage) if notes > 1 else disarm(_section(own[0][1]))
            lines += ["", *([f"{label}:"] if label else []), *(f"- {one.shown} [{n}]" for n, one in own)]
        if (quoted := len({one.note for one in chosen})) < notes:
            lines += ["", f"These sentences come from {quoted:,} of the documents. Narrow the subject to see each."]
        text = "\n".join([subject.get("opening", ""), *(lines or ["", "There is no text in it to summarise."])]).strip()
        meta = {"found": bool(chosen), "model": None, "confidence": "high" if chosen else "none", **subject}
        return {"quotes": GeneratedAnswer(text, "", [one.citation(n) for n, one in enumerate(chosen, 1)], meta)}


def choose(sentences: Sequence[Sentence], count: int) -> list[Sentence]:
    """At most `count` of them, in their order. None says what another does."""
    weights = _weights(sentences)
    # A note's first sentence mostly says what it is about.
    openings = {run[0] for run in _runs(sentences, lambda one: one.note)}
    chosen: list[Sentence] = []
    seen: set[frozenset[str]] = set()
    for stretch in _stretches(sentences, count):
        scores = {
            one: _score(one, weights) * (_OPENING_GAIN if one in openings else 1)
            for one in stretch
            if one.words not in seen
        }
        if scores:
            chosen.append(best := max(scores, key=scores.__getitem__))
            seen.add(best.words)
            weights.update({word: weights[word] * _REPEAT_SHARE for word in best.words})
    return chosen


def _weights(sentences: Sequence[Sentence]) -> dict[str, float]:
    counts = Counter(word for one in sentences for word in one.words)
    return {word: (1 + math.log(count)) * math.log(1 + len(sentences) / count) for word, count in counts.items()}


def _score(sentence: Sentence, weights: dict[str, float]) -> float:
    length = len(sentence.text.split())
    score: float = math.fsum(weights[word] for word in sentence.words) / max(length, _FULL_WORDS) ** 0.7
    score *= _KIND_GAINS[sentence.span.kind] * (1 - 0.9 * link_share(sentence.span.text(sentence.passage)))
    score *= 0.3 if sentence.text.endswith((":", "?")) else 1
    return score * (_FIGURE_GAIN if any(map(str.isdigit, sentence.text)) else 1)


def _section(sentence: Sentence) -> str:
    return str(sentence.passage.meta.get("heading") or "").partition(" > ")[0]


def _runs(sentences: Sequence[Sentence], key: Callable[[Sentence], Hashable]) -> list[list[Sentence]]:
    return [[*run] for _, run in groupby(sentences, key)]


def _stretches(sentences: Sequence[Sentence], count: int, depth: int = 0) -> list[Sequence[Sentence]]:
    """Each note or section gets one, and the longer ones get those that are left."""
    if count >= len(sentences):
        return [[one] for one in sentences]
    keys: list[Callable[[Sentence], Hashable]] = [
        lambda one: one.note,
        _section,
        lambda one: one.passage.meta.get("heading"),
    ]
    if depth == len(keys) or count == 1:
        return _even([[one] for one in sentences], count)
    groups = _runs(sentences, keys[depth])
    if len(groups) > count:
        return _even(groups, count)
    shares, sizes = [1] * len(groups), [sum(len(one.text) for one in group) for group in groups]
    for _ in range(count - len(groups)):
        shares[max(range(len(groups)), key=lambda n: sizes[n] / shares[n] * (shares[n] < len(groups[n])))] += 1
    return [one for group, share in zip(groups, shares, strict=True) for one in _stretches(group, share, depth + 1)]


def _even(groups: Sequence[Sequence[Sentence]], count: int) -> list[Sequence[Sentence]]:
    """The groups joined into `count` stretches of about the same length."""
    starts = [0, *accumulate(sum(len(one.text) for one in group) for group in groups)]
    stretches: dict[int, list[Sentence]] = {}
    for start, group in zip(starts, groups, strict=False):
        stretches.setdefault(start * count // starts[-1], []).extend(group)
    return [*stretches.values()]
