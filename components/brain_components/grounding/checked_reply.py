"""Checks a reply sentence by sentence, with the same result whether it comes in pieces or whole."""

import re
from collections.abc import Sequence

from haystack import Document

from brain_components.grounding.claim_support import Evidence, Support
from brain_components.grounding.confidence import WRITTEN, Confidence, confidence_of, doubt
from brain_components.grounding.entailed_support import EntailedEvidence
from brain_components.grounding.entailment import Entailment
from brain_components.grounding.markers import (
    MARKER,
    is_citation,
    marker_numbers,
    replace_markers,
    subscripted,
    tagged,
    with_markers,
    without_citations,
)
from brain_components.grounding.spans import cited
from brain_components.grounding.uncited_evidence import MEMORY, PAST, SAID
from brain_components.llm.reply_stream import has_finished_thinking, sentences, visible

UNVERIFIED = "[unverified]"

_ATTRIBUTION = re.compile(
    rf"(?:according to|as (?:\w+ )?in|based on|in|from|per) (?:the )?(?:notes? |passages? |sources? )?{MARKER}"
    rf"(?:(?:,| and)? ?{MARKER})*[,:] ",
    re.IGNORECASE,
)
_OWN_MARK = re.compile(r" ?\[(?:unverified|memory|past conversation|this conversation|counted)\]")
_LIST_MARK = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|: \t]++(?:\r?\n|\Z)")
# A figure, or a cell of five words.
_MORE_THAN_NAMES = re.compile(r"\d|(?<![^\s|])(?:[^\s|]++ ++){4}[^\s|]")
_SOURCE_LIST = re.compile(r"\W*(?:sources?|references?|citations?)?\W*", re.IGNORECASE)
# "The size is [3]." gives a number of a note in place of the answer.
_ONLY_POINTS = re.compile(r"\b(?:is|are|was|were|in note|in)\W*\Z", re.IGNORECASE)
_REFUSAL = re.compile(
    r"\bnot found\b|\b(?:do|does|did)(?: not|n['’]t) (?:\w+ )?(?:say|mention|contain|provide|specify|include|know)"
    r"|\b(?:is|are) (?:unknown|not known|not given)\b"
    r"|\b(?:no|enough|any) (?:\w+ )?(?:information|mention)\b"
    r"|\b(?:cannot|can['’]t|could(?: not|n['’]t)|unable to) "
    r"(?:find|answer|determine)|\bnot (?:mentioned|specified|provided|stated)\b",
    re.IGNORECASE,
)
_MUSING = re.compile(
    r"^\W*(?:ok(?:ay)?|alright|hmm+|so|well|wait|first|let(?:['’]s| me| us)|(?:i|we) (?:need|should|must|think))\b"
    r"|\bthe (?:user|question)\b|\b(?:passage|note|source) \[?\d",
    re.IGNORECASE,
)


class CheckedReply:
    """Feed it the reply, and read `text` and `citations`. Citations are numbered in the order of their first use."""

    def __init__(
        self,
        query: str,
        passages: Sequence[Document],
        min_share: float,
        asides: Sequence[Document] = (),
        entailment: Entailment | None = None,
    ) -> None:
        """A sentence that no passage backs, but one of `asides` does, gets that one's `mark`.

        Without `entailment` the words decide, as they do for a count or a tool's result, which is no prose.
        """

        def evidence(documents: Sequence[Document]) -> Evidence:
            if entailment:
                return EntailedEvidence(documents, query, min_share, entailment)
            return Evidence(documents, query, min_share)

        told = [one for one in asides if one.meta["mark"] in (MEMORY, PAST, SAID)]
        computed = [one for one in asides if one.meta["mark"] not in (MEMORY, PAST, SAID)]
        self._asides = [(computed, Evidence(computed, query, min_share)), (told, evidence(told))]
        self._passages = passages
        self._evidence = evidence(passages)
        self._reply = ""
        self._restart()

    def _restart(self) -> None:
        self.text = ""
        self.unverified = 0
        self.removed_markers = 0
        self.marked = 0
        #: How many cited sentences are in another language than their notes.
        self.translated = 0
        self.refused = False
        self._is_hearsay = False
        self._consumed = ""
        self._gap = ""
        self._in_table = False
        self._opens_well: bool | None = None
        self._quotes: dict[int, Support] = {}

    @property
    def citations(self) -> list[Document]:
        quotes = enumerate(self._quotes.values(), 1)
        return [cited(self._passages[quote.passage], n, quote.start, quote.end) for n, quote in quotes]

    @property
    def opening(self) -> str:
        """The doubt that goes before `text`. It is settled by the first citation, so that it can be streamed."""
        return doubt(self._basis, WRITTEN)

    @property
    def confidence(self) -> Confidence:
        if not self._quotes and not self.marked:
            return "none"
        if self.unverified or self.translated or self._is_hearsay:
            return "low"
        return confidence_of(self._basis) if self._quotes else "high"

    @property
    def _basis(self) -> list[Document]:
        """The passages that were judged for the question, unless the reply opens with one that was read by name."""
        first = [self._passages[number] for number in self._quotes][:1]
        is_searched = any("scores" in passage.meta for passage in first)
        return [passage for passage in self._passages if "scores" in passage.meta] if is_searched else first

    @property
    def safe_to_show(self) -> bool:
        """Whether `text` is the answer. A reply that opens with no backed sentence may be unmarked thinking."""
        return bool(self._quotes) and (bool(self._opens_well) or has_finished_thinking(self._reply))

    def feed(self, piece: str, *, complete: bool = False) -> None:
        self._reply += piece
        text = visible(self._reply, complete=complete)
        if not text.startswith(self._consumed):
            self._restart()
        for sentence, gap in sentences(text, len(self._consumed), complete=complete):
            end = len(self._consumed) + len(sentence) + len(gap)
            goes_on = "|" in sentence and gap.count("\n") == 1
            if goes_on and not (self._in_table or complete or "\n" in text[end:]):
                return  # The next line tells whether this is a table's header.
            self._consumed += sentence + gap
            is_header = goes_on and not self._in_table and bool(_TABLE_RULE.match(text, end))
            is_row = is_header or (self._in_table and "|" in sentence)
            self._in_table = is_row and goes_on
            if checked := self._check_row(sentence, is_header) if is_row else self._check(sentence):
                self.text += self._gap + checked
                self._gap = gap

    def alone(self, sentence: str) -> tuple[str, list[Document]]:
        """One sentence as it would be shown, and its citations. It forgets whatever was fed before."""
        self._restart()
        return self._check(sentence), self.citations

    def _check_row(self, row: str, is_header: bool) -> str:
        """Its marks go in its last cell, so that the table stays one. A header that only names columns is no claim."""
        bare = without_citations(_OWN_MARK.sub("", row)).strip()
        if _TABLE_RULE.match(bare) or (is_header and not _MORE_THAN_NAMES.search(bare)):
            return bare
        checked = self._check(row)
        return re.sub(r" *\|\n(\[.*\])\Z", r" \1 |", checked) if checked or not is_header else bare

    def _check(self, written: str) -> str:
        named: list[int] = []
        # These are for the checker alone to give.
        written = _OWN_MARK.sub("", written)

        def taken_out(found: re.Match[str]) -> str:
            if self._is_text(found):
                return found[0]
            named.extend(number - 1 for number in marker_numbers(found["marker"]))
            return ""

        sentence = replace_markers(written, taken_out)
        if lead := _ATTRIBUTION.match(written):
            sentence = replace_markers(written[lead.end() :], taken_out)
            sentence = sentence[:1].upper() + sentence[1:]
        sentence = re.sub(r"(?<=[.!?])[,.]\Z|[, ]+(?=[.!?]\Z)", "", sentence.strip()) if named else sentence
        only_points = named and _ONLY_POINTS.search(sentence) and not self._evidence.holds(sentence)
        if only_points or _SOURCE_LIST.fullmatch(sentence) or self._evidence.is_heading(sentence):
            return ""
        claim = sentence[mark.end() :] if (mark := _LIST_MARK.match(sentence)) else sentence
        refusal = _REFUSAL.search(claim)
        refuses = refusal is not None and not self._evidence.holds(refusal[0])
        self.refused |= refuses
        if not self._evidence.makes_a_claim(claim):
            return sentence
        supports = [] if refuses else self._evidence.support(claim, named)
        self.removed_markers += len(set(named) - {support.passage for support in supports})
        if self._opens_well is None:
            self._opens_well = bool(supports) and not _MUSING.search(f"{self.text} {written}".strip())
        if supports:
            self.translated += not all(support.is_checked for support in supports)
            return with_markers(sentence, sorted(map(self._cite, supports)))
        if refusal:
            return sentence
        for asides, evidence in self._asides:
            if marks := {asides[one.passage].meta["mark"] for one in evidence.support(claim, []) if one.is_checked}:
                self.marked += 1
                self._is_hearsay |= PAST in marks
                return tagged(sentence, "".join(sorted(marks)))
        self.unverified += 1
        return tagged(sentence, UNVERIFIED)

    def _is_text(self, found: re.Match[str]) -> bool:
        """Whether what looks like a citation is part of the sentence, as in `x[1]` or "the range [2, 9] is safe"."""
        if word := subscripted(found):
            return len(word) == 1 or self._evidence.holds(f"{word}[")
        if is_citation(found):
            return False
        names_passages = all(1 <= number <= len(self._passages) for number in marker_numbers(found["marker"]))
        goes_on = re.match(r" \w", found.string[found.end() :]) is not None
        return self._evidence.is_written(found["marker"]) or (goes_on and not names_passages)

    def _cite(self, support: Support) -> int:
        earlier = self._quotes.get(support.passage, support)
        self._quotes[support.passage] = Support(
            support.passage, min(earlier.start, support.start), max(earlier.end, support.end)
        )
        return list(self._quotes).index(support.passage) + 1
