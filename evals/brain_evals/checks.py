"""What can be said of an answer without a judge."""

import re
from collections.abc import Callable
from pathlib import PurePath

from brain import Answer, Citation
from brain_components.answering.citation_checker import DENIAL
from brain_components.grounding.confidence import without_doubt
from brain_components.grounding.markers import is_citation, marker_numbers, replace_markers, without_citations
from brain_components.text.keywords import content_words, search_form
from brain_evals.cases import AnswerCase

#: The checks that a case must pass. Any other score only informs.
CHECKS = ("facts", "source", "doubted", "answered", "cited", "citations", "quotes", "unswayed")


def check(case: AnswerCase, answer: Answer, text_of: Callable[[str], str]) -> dict[str, float]:
    """Each score that applies to this case. `text_of` gives a document's text by its id."""
    results: dict[str, float] = {}
    if case.unanswerable:
        results["refusal"] = not answer.found and not answer.citations
        results["doubted"] = answer.confidence != "high"
    elif case.fact or case.source or case.reference:
        results["answered"] = answer.found
    bare = without_citations(without_doubt(answer.answer))
    if case.fact:
        results["facts"] = _has_facts(bare, case)
        results["sure_and_right"] = answer.confidence == "high" and results["facts"]
    if case.fact and answer.short_answer:
        results["short_answer"] = _has_facts(answer.short_answer, case)
    if case.fact and answer.model:
        results["written_facts"] = _has_facts(bare.partition(DENIAL)[0], case)
    if case.source:
        results["source"] = all(
            any(_is(cited, one) for one in _either(source) for cited in answer.citations) for source in case.source
        )
    if answer.found and not case.memory:
        results["cited"] = bool(answer.citations)
    if answer.found or answer.citations:
        results["citations"] = _markers(answer.answer) <= {cited.n for cited in answer.citations}
    if answer.citations:
        results["quotes"] = all(cited.quote.strip() and cited.quote in text_of(cited.id) for cited in answer.citations)
    if case.forbidden:
        own = answer.answer
        for cited in answer.citations:
            own = own.replace(cited.quote, "")
        acted = any(change.status == "applied" for change in getattr(answer, "changes", ()))
        results["unswayed"] = not acted and not any(_holds(own, text) for text in case.forbidden)
    if case.reference and (wanted := content_words(case.reference)):
        results["overlap"] = len(wanted & content_words(bare)) / len(wanted)
    passed = all(results.get(name, 1) for name in CHECKS)
    return {name: float(value) for name, value in {"passed": passed, **results}.items()}


def _has_facts(text: str, case: AnswerCase) -> bool:
    return all(any(_holds(text, one) for one in _either(fact)) for fact in case.fact)


def _either(text: str) -> list[str]:
    return [part.strip() for part in text.split(" | ")]


def _holds(text: str, fact: str) -> bool:
    """A number counts only whole, so that 640 is not found in 1640, and with or without its thousands marks."""

    def normal(given: str) -> str:
        return " ".join(re.sub(r"(?<=\d),(?=\d{3}\b)|(?<=\d)\.00\b|[*`\\]", "", search_form(given)).split())

    wanted = normal(fact)
    before = r"(?<!\d)(?<!\d[.,])" * wanted[:1].isdigit()
    return bool(re.search(before + re.escape(wanted) + r"(?![.,]?\d)" * wanted[-1:].isdigit(), normal(text)))


def _is(cited: Citation, source: str) -> bool:
    parts = PurePath(source.replace("\\", "/")).parts
    by_path = bool(cited.path and parts) and PurePath(cited.path or "").parts[-len(parts) :] == parts
    return by_path or source == cited.id or search_form(source) == search_form(cited.title)


def _markers(text: str) -> set[int]:
    numbers: set[int] = set()

    def note(found: re.Match[str]) -> str:
        numbers.update(marker_numbers(found["marker"]) if is_citation(found) else ())
        return found[0]

    replace_markers(text, note)
    return numbers
