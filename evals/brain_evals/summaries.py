"""Scores summaries of a judged set's documents, beside the documents' first sentences."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from brain import Brain, Progress
from brain.errors import UsageError
from brain.events import OnNotice, OnProgress
from brain_components.grounding.markers import without_citations
from brain_components.grounding.statements import prose
from brain_components.text.keywords import telling_terms
from brain_evals.datasets import JudgedSet, Query
from brain_evals.halves import half_of
from brain_evals.retrieval import spread
from brain_evals.runs import Case, Run, means
from brain_evals.workbench import describe_setup, workbench

METRICS = ("rouge_1", "rouge_2", "topics", "thirds")


def evaluate_summaries(
    brain: Brain,
    folder: Path,
    variant: str | None,
    half: str | None,
    limit: int | None,
    use_model: bool,
    on_notice: OnNotice,
    on_progress: OnProgress = lambda _: None,
) -> Run:
    """A document's reference is the answers to all the queries about it. The baseline is its beginning, as long as
    the summary.
    """
    judged = JudgedSet(folder)
    about: dict[str, list[Query]] = {}
    for query in judged.queries:
        for id in (id for id, grade in query.grades.items() if grade > 0 and query.answer):
            about.setdefault(id, []).append(query)
    cases = []
    with workbench(brain, judged, variant, keyword_only=True, on_progress=on_progress) as bench:
        notes = {bench.id_of(note): note for note in bench.brain.documents()}
        ids = spread([id for id in about if id in notes and half in (None, half_of(id))], limit)
        if not ids:
            raise UsageError(f"No query in {folder} has an `answer`, so there is nothing to compare a summary with.")
        for done, id in enumerate(ids):
            on_progress(Progress("Summarising", done, len(ids), "documents"))
            text = bench.brain.show(notes[id].id).text
            answer = bench.brain.summarize(notes[id].id, use_model=use_model, on_notice=on_notice)
            summary = without_citations(answer.answer.partition("\n")[2])
            places = [text.find(cited.quote, max(0, text.find(cited.text))) for cited in answer.citations]
            lead = _beginning(text, len(summary.split()))
            scores = _scores(summary, places, text, about[id])
            scores |= {
                f"first_sentences_{k}": v for k, v in _scores(prose(lead), range(len(lead)), text, about[id]).items()
            }
            cases.append(Case(id, notes[id].title, scores, {"answer": answer.answer, "model": answer.model}))
        setup = describe_setup(bench.brain, variant, "summarize") | {"options": {"half": half, "limit": limit}}
    return Run("summaries", judged.name, means(cases), cases, setup)


def rouge(summary: str, reference: str, length: int) -> float:
    """The F1 of their shared runs of `length` words, stemmed and without stop words."""
    own, wanted = (
        Counter(zip(*(terms[n:] for n in range(length)), strict=False))
        for terms in map(telling_terms, (summary, reference))
    )
    return 2 * (own & wanted).total() / max(1, own.total() + wanted.total())


def _scores(summary: str, places: Sequence[int], text: str, queries: Sequence[Query]) -> dict[str, float]:
    """`places` are where in the text the summary's sources begin."""
    reference = " ".join(query.answer or "" for query in queries)
    scores = {f"rouge_{length}": rouge(summary, reference, length) for length in (1, 2)}
    stretches = [[(at, at + len(one)) for one in query.evidence if (at := text.find(one)) >= 0] for query in queries]
    if topics := [any(start <= place < end for start, end in own for place in places) for own in stretches if own]:
        scores["topics"] = sum(topics) / len(topics)
    return scores | {"thirds": len({3 * place // len(text) for place in places if place >= 0}) / 3}


def _beginning(text: str, words: int) -> str:
    """The first lines, up to that many words."""
    end = 0
    for line in text.splitlines(keepends=True):
        if words <= 0:
            break
        end, words = end + len(line), words - len(line.split())
    return text[:end]
