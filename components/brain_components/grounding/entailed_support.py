"""Judges, with an entailment model, whether a sentence follows from the few sentences that it would cite."""

import re
from collections.abc import Sequence
from dataclasses import replace

from haystack import Document

from brain_components.grounding import particulars
from brain_components.grounding.claim_support import Evidence, Support, claim_words, revives_struck
from brain_components.grounding.entailment import Entailment, Inference
from brain_components.grounding.prompt_injection import stated
from brain_components.grounding.spans import field_name
from brain_components.grounding.statements import prose, statement, subject
from brain_components.text.keywords import content_words, words_of
from brain_components.text.language import is_clearly_foreign
from brain_components.text.plain import unescaped

#: A passage's number, and that of a span in it.
Place = tuple[int, int]

_MOST_SPANS = 6
_MOST_TIES = 3
_CLEAR = 0.5
_LEAST_RELATED = 0.3
_MOST_CONTRADICTION = 0.2
# A jotting such as "Kettle: 29.00" has at most this many words.
_JOTTING_WORDS = 6
# It answers the question, and the rest of the sentence says the same.
_YES_OR_NO = re.compile(r"^(?:yes|no)\s*[,:;–—-]\s*", re.IGNORECASE)


class EntailedEvidence(Evidence):
    """Words only find the sentences. Given a whole passage, the model takes a figure from the wrong sentence or row."""

    def __init__(self, passages: Sequence[Document], query: str, min_share: float, entailment: Entailment) -> None:
        super().__init__(passages, query, min_share)
        self._entailment = entailment
        self._foreign = [entailment.english_only and is_clearly_foreign(passage.content or "") for passage in passages]

    def support(self, sentence: str, named: Sequence[int]) -> list[Support]:
        words = claim_words(sentence, self._language)
        named = [number for number in named if 0 <= number < len(self._passages) and self._spans[number]]
        sources = self._cover(words, named) or named[:1]
        has_prose = bool(claim_words(particulars.without_code(sentence), self._language))
        if not (has_prose and any(self._spans) and self._entailment.load()):
            return super().support(sentence, named)
        is_foreign = self._entailment.english_only and is_clearly_foreign(sentence)
        if is_foreign or any(self._foreign[source] for source in sources):
            return self._translated(sentence, named, is_foreign) or super().support(sentence, named)
        # Notes on one subject share their words, so the passage with most of them may not be the one that says it.
        for tried in dict.fromkeys([tuple(sources), *((number,) for number in named[:2] if not self._foreign[number])]):
            for candidate in self._candidates(words | particulars.figures(sentence), tried) if tried else ():
                if places := self._entailing(sentence, words, candidate):
                    return [self._support(source, places) for source in tried if any(source == n for n, _ in places)]
        return self._translated(sentence, named, is_foreign)

    def _entailing(self, sentence: str, words: set[str], places: list[Place]) -> list[Place]:
        sources = {n for n, _ in places}
        held = set().union(*(self._words[source] for source in sources))
        if not (
            particulars.figures_agree(sentence, self._source_text(places))
            and not revives_struck(sentence, self._source_text(places))
            and particulars.names(sentence, self._language) <= held | self._asked
            and particulars.literals_agree(sentence, "\n".join([*(self._texts[n] for n in sources), self._query]))
        ):
            return []
        claim = prose(_YES_OR_NO.sub("", sentence))
        own = set().union(*map(self._terms, places))
        if particulars.figures(sentence) and not any(map(str.isalpha, (words & own) - self._asked)):
            if self._answers_another_question(sentence, places):
                return []
            if not words & self._asked and self._asked - held:
                # "It is 150%" says nothing by itself, so it is tested as the answer to the question.
                claim = f"{' '.join(filter(content_words, words_of(self._query)))}: {claim}"
        whole, *rivals = self._infer([places, *([one] for one in self._rivals(sentence, words, places))], claim, words)
        if whole.contradiction > _MOST_CONTRADICTION or any(rival.contradiction > _CLEAR for rival in rivals):
            return []
        # A model readily repeats what the question supposes. If the note lacks those words, it must clearly say so.
        clear = max(_CLEAR, self._entailment.threshold)
        least = clear if (words & self._asked) - held else self._entailment.threshold
        if whole.entailment >= least or self._is_jotted(sentence, words, places):
            return places
        # A sentence may lean on its neighbours, as one that begins with "It" does.
        wider = sorted({(n, i + step) for n, i in places for step in (-1, 0, 1) if 0 <= i + step < len(self._spans[n])})
        wider = [place for place in wider if place in places or not self._is_record(place)]
        if wider == places:
            return []
        (result,) = self._infer([wider], claim, words)
        return wider if result.entailment >= clear else []

    def _candidates(self, words: set[str], sources: Sequence[int]) -> list[list[Place]]:
        """The fewest spans that hold the most of the words, a figure counting double. Rows may tie for that."""
        spans = {(n, i): self._terms((n, i)) for n in sources for i in range(len(self._spans[n]))}
        left = set(words)
        chosen: list[Place] = []

        def merit(place: Place) -> tuple[int, int]:
            return sum(1 + word.isdigit() for word in left & spans[place]), len(words & spans[place])

        while len(chosen) < _MOST_SPANS and (merit(best := max(spans, key=merit))[0] or not chosen):
            chosen.append(best)
            left -= spans[best]
        if len(chosen) > 1 or not self._is_record(chosen[0]):
            return [sorted(chosen)]
        return [[place] for place, own in spans.items() if words & own == words & spans[chosen[0]]][:_MOST_TIES]

    def _terms(self, place: Place) -> set[str]:
        """A span's words, with its figures and dates also as a reply would write them."""
        span, own = self._spans[place[0]][place[1]]
        text = span.text(self._passages[place[0]])
        return own | particulars.figures(text) | content_words(particulars.spelt_dates(text), self._language)

    def _answers_another_question(self, sentence: str, places: list[Place]) -> bool:
        """Whether a span with another figure has more of the question's words. "They cost 385" follows from "A service
        costs 385", but is no answer about tyres that cost 640.
        """
        claimed = particulars.figures(sentence)
        asked = self._asked & set().union(*map(self._terms, places))
        for place in ((n, i) for n in {n for n, _ in places} for i in range(len(self._spans[n]))):
            if self._asked & self._terms(place) > asked and particulars.figures(self._statement(place)) - claimed:
                return True
        return False

    def _rivals(self, sentence: str, words: set[str], places: list[Place]) -> list[Place]:
        """The spans that give the claim's subject another value. Beside a span with the claim's own value, the model
        overlooks them: it finds "Tyres cost 385" in "Tyres cost 640. A service costs 385."
        """
        if len(places) < 2:
            return []
        claimed = particulars.figures(sentence)

        def gives_another(place: Place) -> bool:
            text = self._statement(place)
            own = particulars.figures(text)
            is_other_figure = bool(claimed and own and not claimed & own)
            return is_other_figure or (
                self._is_record(place) and not words & content_words(text.partition(": ")[2], self._language)
            )

        return [*filter(gives_another, places)]

    def _is_jotted(self, sentence: str, words: set[str], places: list[Place]) -> bool:
        """Whether one row or jotting has the claim's figure and subject. The model finds no entailment where a reply
        adds the verb or the unit that the note leaves out.
        """
        (n, i), *others = places
        is_terse = self._is_record(places[0]) or len(self._statement(places[0]).split()) <= _JOTTING_WORDS
        own = self._spans[n][i][1] | content_words(subject(self._passages[n]), self._language)
        named = {word for word in words & own if not word.isdigit()}
        unheld = (words & self._asked) - self._words[n]
        has_subject = bool(named) and len(unheld) < len(named) + 1 and len(words - self._words[n]) <= 2
        return is_terse and not others and bool(particulars.figures(sentence)) and has_subject

    def _infer(self, premises: list[list[Place]], claim: str, words: set[str]) -> list[Inference]:
        return self._entailment.infer(
            [particulars.spelt_dates(self._premise(places, words)) for places in premises],
            particulars.spelt_dates(claim),
        )

    def _premise(self, places: list[Place], words: set[str]) -> str:
        """The title and headings go in only if the claim draws on them, since they sway the model."""
        parts = []
        for number in dict.fromkeys(n for n, _ in places):
            own = [place for place in places if place[0] == number]
            left = words.difference(*(self._spans[n][i][1] for n, i in own))
            above = subject(self._passages[number])
            day = particulars.dates_in_words(replace(self._passages[number], content=""))
            parts += [text for text in (above, f"{day}.") if left & content_words(text, self._language)]
            parts += map(self._statement, own)
        return " ".join(parts)

    def _translated(self, sentence: str, named: Sequence[int], is_foreign: bool) -> list[Support]:
        """Backs a sentence in another language than its note's, which the model reads too poorly to tell true from
        false. Its figures, links and commands must match. Without a figure, it must at least be on the note's subject.
        """
        claimed = particulars.figures(sentence)
        words = {
            word
            for word in claim_words(sentence, self._language) - particulars.names(sentence, self._language)
            if word.isalpha()
        }
        for number in dict.fromkeys([*named, *(range(len(self._passages)) if claimed else [] if named else [0])]):
            text = self._texts[number]
            # With many words in common the two are in one language, whatever was guessed.
            is_other = self._foreign[number] != is_foreign and 2 * len(words & self._words[number]) < len(words)
            if not (is_other and self._spans[number] and particulars.literals_agree(sentence, text)):
                continue
            places = [(number, i) for i in range(len(self._spans[number]))]
            if claimed and particulars.figures_agree(sentence, text):
                return [replace(self._support(number, self._candidates(claimed, [number])[0]), is_checked=False)]
            if not claimed:
                (result,) = self._infer([places], prose(sentence), set())
                if result.entailment + result.contradiction >= _LEAST_RELATED:
                    return [replace(self._support(number, places), is_checked=False)]
        return []

    def _support(self, source: int, places: list[Place]) -> Support:
        spans = [self._spans[n][i][0] for n, i in places if n == source]
        return Support(source, spans[0].start, spans[-1].end)

    def _statement(self, place: Place) -> str:
        return statement(self._passages[place[0]], self._spans[place[0]][place[1]][0])

    def _is_record(self, place: Place) -> bool:
        """Whether it is a table's row or a field such as "Password: heron", which says nothing of its neighbours."""
        span = self._spans[place[0]][place[1]][0]
        return span.kind == "row" or bool(field_name(span.text(self._passages[place[0]])))

    def _source_text(self, places: list[Place]) -> str:
        """The spans as they are written, with their tables' headers and their notes' titles and dates."""
        parts = []
        for n, i in places:
            passage, span = self._passages[n], self._spans[n][i][0]
            parts += [str(passage.meta.get(key) or "") for key in ("context", "title", "date")]
            parts += [span.header, unescaped(stated(passage, span.start, span.end))]
        return "\n".join(parts)
