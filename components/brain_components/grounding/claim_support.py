"""Judges, from its words, whether a sentence says what the passages say. It serves where no entailment model can."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from haystack import Document

from brain_components.grounding import particulars
from brain_components.grounding.prompt_injection import stated
from brain_components.grounding.spans import Span, language_in, passage_words, quotable_spans
from brain_components.text.keywords import content_words
from brain_components.text.plain import plain, unescaped
from brain_components.text.struck import without_struck

_NEGATED = re.compile(r"(?:\b(?:not|never|no|cannot)|n['’]t)\b((?: +[\w'’]+){1,3})", re.IGNORECASE)
_NEGATION = re.compile(
    r"\b(?:not|never|no|cannot|without|nothing|none|nor|un\w+|avoid|(?:refus|fail)\w*)\b|n['’]t\b", re.IGNORECASE
)
# Words in which a model talks about its answer, and which no note need contain.
_FILLER = (
    "according based note notes passage source mention mentioned say says said state states stated provided yes answer "
    "use used using following follows need like example simply currently approximately around cannot therefore thus "
    "sure certainly absolutely"
)
_MAX_SOURCES = 3
# A sentence that only gives the question back, as a yes does, needs this share of its words in the sources.
_ECHO_SHARE = 0.7


@dataclass(frozen=True)
class Support:
    #: An index into the passages.
    passage: int
    start: int
    end: int
    #: False if the two are in different languages, so that only their figures could be compared.
    is_checked: bool = True


class Evidence:
    """The passages that a model was shown, ready to be compared with what it wrote. An order in one backs nothing."""

    def __init__(self, passages: Sequence[Document], query: str, min_share: float) -> None:
        self._passages = passages
        self._query = query
        self._language = language = language_in(passages)
        self._asked = content_words(query, language)
        self._min_share = min_share
        kept = [replace(p, content=stated(p)) for p in passages]
        self._texts = [
            f"{p.meta.get('context') or ''} {particulars.dates_in_words(p)}\n{unescaped(p.content or '')}" for p in kept
        ]
        self._words = [
            passage_words(p, language) | _words(text, language) | {*re.findall(r"\b\d+(?=[a-z]{1,3}\b)", text)}
            for p, text in zip(kept, self._texts, strict=True)
        ]
        self._spans = [[(s, _words(f"{s.header} {s.text(p)}", language)) for s in quotable_spans(p)] for p in passages]

    def makes_a_claim(self, sentence: str) -> bool:
        """False of "Sure!" and of a line that only introduces a list."""
        words = claim_words(sentence, self._language)
        new = words - self._asked
        return len(new) > 2 or any(map(str.isdigit, new)) if sentence.rstrip("* ").endswith(":") else bool(words)

    def is_heading(self, sentence: str) -> bool:
        """Whether it is only the path of headings that stood above a passage in the prompt."""
        paths = (str(passage.meta.get("context") or "").split() for passage in self._passages)
        return " > " in sentence and sentence.rstrip(".").split() in paths

    def holds(self, text: str) -> bool:
        return any(text in own for own in self._texts)

    def is_written(self, text: str) -> bool:
        """Whether a passage or the question has it, whatever the spacing."""
        return "".join(text.split()) in "".join("".join([*self._texts, self._query]).split())

    def support(self, sentence: str, named: Sequence[int]) -> list[Support]:
        """The places that together back the sentence, or none. Between equals, the passages in `named` win."""
        words = claim_words(sentence, self._language)
        sources = self._cover(words, named)
        held = set().union(*(self._words[source] for source in sources))
        # The question's words may come back in the answer without being in a note, but they prove nothing.
        shares = [_share(words - (self._asked - held), held), _share(words - self._asked, held)]
        echoed = words & self._asked
        if echoed == words and _share(words, held) < _ECHO_SHARE:
            return []
        if len(echoed) > 1 and not echoed & held:
            # It names the question's subject, and takes the rest from a note that has nothing on that.
            return []
        text = "\n".join(self._texts[source] for source in sources)
        if not sources or min(shares) < self._min_share or not self._particulars_agree(sentence, text, held):
            return []
        quotes = {source: self._quote(source, words) for source in sources}
        quoted = " ".join(span.text(self._passages[source]) for source, spans in quotes.items() for span in spans)
        if _contradicts(sentence, quoted):
            return []
        return [Support(source, spans[0].start, spans[-1].end) for source, spans in quotes.items()]

    def _cover(self, words: set[str], named: Sequence[int]) -> list[int]:
        sources: list[int] = []
        left = set(words)
        candidates = [number for number, spans in enumerate(self._spans) if spans]

        def merit(number: int) -> tuple[float, bool, int]:
            closest = max(len(left & own) for _, own in self._spans[number])
            return len(left & self._words[number]) + closest / 2, number in named, -number

        while candidates and len(sources) < _MAX_SOURCES:
            best = max(candidates, key=merit)
            gained = left & self._words[best]
            # One stray word in common is no reason for a second citation, unless it is a figure from a named passage.
            enough = not sources or len(gained - self._asked) > 1 or (best in named and any(map(str.isdigit, gained)))
            if not gained or not enough:
                break
            sources.append(best)
            left -= gained
        return sources

    def _quote(self, source: int, words: set[str]) -> list[Span]:
        """The few spans that hold most of the words, in their order."""
        left = set(words)
        chosen: list[Span] = []
        while len(chosen) < _MAX_SOURCES:
            span, own = max(self._spans[source], key=lambda pair: sum(1 + word.isdigit() for word in left & pair[1]))
            if chosen and sum(1 + word.isdigit() for word in left & own) < 2:
                break
            chosen.append(span)
            left -= own
        return sorted(chosen, key=lambda span: span.start)

    def _particulars_agree(self, sentence: str, text: str, held: set[str]) -> bool:
        return (
            particulars.figures_agree(sentence, text)
            and not revives_struck(sentence, text)
            and particulars.names(sentence, self._language) <= held | self._asked
            and particulars.literals_agree(sentence, f"{text}\n{self._query}")
        )


def revives_struck(sentence: str, source: str) -> bool:
    """Whether it gives a figure that the source has struck out, with neither the marks nor a figure that stands."""
    if "~~" not in source:
        return False
    claimed, standing = (particulars.figures(without_struck(text)) for text in (sentence, source))
    return bool(claimed & particulars.figures(source)) and not claimed & standing


def claim_words(sentence: str, language: str = "english") -> set[str]:
    """The words of a reply's sentence that a source should have."""
    return _words(sentence, language) - _filler(language)


@cache
def _filler(language: str) -> set[str]:
    return content_words(_FILLER, language)


def _words(text: str, language: str) -> set[str]:
    return content_words(plain(text), language)


def _share(words: set[str], held: set[str]) -> float:
    """A figure counts double, as the words around it are so often the model's own."""

    def weight(some: set[str]) -> int:
        return sum(1 + word.isdigit() for word in some)

    return weight(words & held) / weight(words) if words else 1.0


def _contradicts(sentence: str, quote: str) -> bool:
    """Whether one denies a word that the other states with no denial in sight."""

    def denies(one: str, other: str) -> bool:
        following = (content_words(_first_word(found[1])) for found in _NEGATED.finditer(one))
        return not _NEGATION.search(other) and any(word and word <= content_words(other) for word in following)

    return denies(sentence, " ".join(quote.split())) or denies(" ".join(quote.split()), sentence)


def _first_word(text: str) -> str:
    return next((word for word in text.split() if content_words(word)), "")
