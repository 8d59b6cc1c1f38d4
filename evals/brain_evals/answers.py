"""Puts cases to the real ask or chat graph, and scores what comes back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean, median
from typing import Any

from brain import Answer, Brain, Progress
from brain.errors import UsageError
from brain.events import OnNotice, OnProgress
from brain_components.text.decoding import well_formed
from brain_evals.cases import AnswerCase, CaseFile, cases_of, read_cases, shipped_cases
from brain_evals.checks import check
from brain_evals.datasets import JudgedSet
from brain_evals.graders import Graders
from brain_evals.halves import half_of
from brain_evals.retrieval import spread
from brain_evals.runs import Case, Run, means
from brain_evals.subjects import Subject, forget_everything, subject
from brain_evals.workbench import describe_setup, workbench


@dataclass(frozen=True)
class Options:
    #: "ask" or "chat". A case with earlier messages goes to chat either way.
    graph: str = "ask"
    variant: str | None = None
    use_model: bool = True
    tiers: Sequence[str] = ()
    limit: int | None = None
    #: How many of the user's own past questions to replay.
    history: int = 0
    judge: bool = False
    ragas: bool = False
    #: "tuning" or "held-out".
    half: str | None = None
    #: A folder, archive or file that takes the place of the cases' own `notes`.
    notes: Path | None = None


def evaluate_answers(
    brain: Brain, path: Path | None, options: Options, on_notice: OnNotice, on_progress: OnProgress = lambda _: None
) -> Run:
    """`path` is a file of cases, a folder with a cases.yaml, or a judged set; by default the shipped cases."""
    graders = Graders(brain, options.judge, options.ragas, on_notice)
    results: list[Case] = []
    setup: dict[str, Any] = {}
    gates: dict[Any, float] = {}
    is_whole = True
    try:
        for batch in _batches(brain, path, options, on_progress):
            with batch as (cases, (answering, pipeline)):
                setup = setup or describe_setup(answering, options.variant, "index", "search", "ask", "chat")
                gates = cases.gates | gates
                in_tiers = [case for case in cases.cases if not options.tiers or case.tier in options.tiers]
                in_tiers = [case for case in in_tiers if options.half in (None, half_of(case.question))]
                _score(
                    spread(in_tiers, options.limit),
                    (answering, pipeline),
                    brain,
                    options,
                    graders,
                    results,
                    on_progress,
                )
    except KeyboardInterrupt:
        # A run with a model takes long, so what is done is still reported.
        if not results:
            raise
        is_whole = False
    if not results:
        raise UsageError(
            "No case is left to run. Check --tier and --half; --history needs earlier `brain chat` questions."
        )
    models = sorted({case.details["model"] for case in results} - {None})
    if options.use_model and not models:
        on_notice("No model wrote any answer, so these figures are those of quoting.")
    setup["models"] |= {"chat": ", ".join(models) or None, **graders.models}
    figures = _figures(results) | graders.summary(results, models, try_judge=is_whole)
    figures |= {"gates": gates, "complete": is_whole}
    return Run(
        "answers",
        (path or Path("history" if options.history else "sample")).name,
        means(results),
        results,
        setup | {"options": asdict(options) | {"notes": options.notes and str(options.notes)}},
        figures,
    )


def _score(
    cases: Sequence[AnswerCase],
    tested: Subject,
    brain: Brain,
    options: Options,
    graders: Graders,
    results: list[Case],
    progress: OnProgress,
) -> None:
    """Adds each case to `results` as soon as it is answered, so that an interrupt loses none."""
    answering, pipeline = tested
    answered = []
    for done, case in enumerate(cases):
        progress(Progress("Answering", done, len(cases), "cases"))
        answer = _answer(answering, case, pipeline, options, answering.home != brain.home)
        scores = check(case, answer, lambda id: answering.show(id).text)
        results.append(Case(case.id, case.question, scores, _details(case, answer)))
        answered.append((case, answer, results[-1]))
    progress(Progress("Answering", len(cases), len(cases), "cases"))
    if not graders.are_any:
        return
    # Graded afterwards, so that Ollama need not change models at every case.
    for done, (case, answer, result) in enumerate(answered, 1):
        grades, details = graders.grade(answering, case, answer)
        result.scores.update(grades)
        result.details.update(details)
        progress(Progress("Grading", done, len(cases), "cases"))


def _batches(brain: Brain, path: Path | None, options: Options, progress: OnProgress) -> Iterator[Any]:
    @contextmanager
    def of_file(cases: CaseFile) -> Iterator[tuple[CaseFile, Subject]]:
        cases = cases.model_copy(update={"notes": str(options.notes.resolve())}) if options.notes else cases
        with subject(brain, cases, options.variant, options.graph == "chat", progress) as answering:
            yield cases, answering

    @contextmanager
    def of_set(judged: JudgedSet) -> Iterator[tuple[CaseFile, Subject]]:
        with workbench(brain, judged, options.variant, on_progress=progress) as bench:
            yield cases_of(judged, bench.ids), (bench.brain, bench.pipeline)

    if path and path.is_dir():
        yield of_file(read_cases(path / "cases.yaml")) if (path / "cases.yaml").exists() else of_set(JudgedSet(path))
    elif path or not options.history:
        yield of_file(read_cases(path or shipped_cases()))
    if options.history and (replayed := _history(brain, options.history)):
        yield of_file(CaseFile(cases=replayed))


def _history(brain: Brain, count: int) -> list[AnswerCase]:
    """Only what stands by itself as a question is replayed: no follow-up, and no request for a change."""
    from brain.chat.follow_ups import leans_on_earlier
    from brain.components.chat_router import ChatRouter

    routers = [node for _, node in brain.pipelines.graph("chat").pipeline.walk() if isinstance(node, ChatRouter)]
    questions = [
        text
        for text in dict.fromkeys(brain.conversations.questions(5000))
        if all(router.wording.read(text).is_question for router in routers) and not leans_on_earlier(text)
    ]
    return [AnswerCase(id="history", tier="distribution", kind="replay", question=text) for text in questions[:count]]


def _answer(brain: Brain, case: AnswerCase, pipeline: str | None, options: Options, is_scratch: bool) -> Answer:
    if is_scratch:
        forget_everything(brain)
    for fact in case.memory:
        brain.memory.add(fact)
    is_chat_graph = bool(pipeline) and brain.pipelines.choose(pipeline, "chat", "ask", "search")[0] == "chat"
    given: dict[str, Any] = {"use_model": options.use_model, "on_notice": lambda _: None}
    try:
        if not (case.earlier or options.graph == "chat" or is_chat_graph):
            return brain.ask(case.question, pipeline=pipeline, **given)
        conversation = None
        for message in (*case.earlier, case.question):
            turn = brain.conversations.send(message, conversation, pipeline=pipeline, **given)
            conversation = turn.conversation
        return turn
    except UsageError as error:
        # Turning down empty or oversized input is a refusal.
        return Answer(str(error), found=False, model=None, citations=[])


def _details(case: AnswerCase, answer: Answer) -> dict[str, Any]:
    return {
        "tier": case.tier,
        "kind": case.kind,
        "expected": case.expected,
        "answer": well_formed(answer.answer),
        "found": answer.found,
        "confidence": answer.confidence,
        "short_answer": answer.short_answer and well_formed(answer.short_answer),
        "model": answer.model,
        "cited": [cited.path or cited.url or cited.id for cited in answer.citations],
        "unverified": answer.unverified,
        "prompt_tokens": (answer.usage or {}).get("prompt_tokens"),
    }


def _confidence(results: Sequence[Case]) -> dict[str, dict[str, float]]:
    """Each figure is a `share` of some `cases`. An answer is right if it has the expected facts."""
    answerable = [case for case in results if "sure_and_right" in case.scores]
    near_misses = [case for case in results if "doubted" in case.scores]
    outcomes = {
        "answerable_high_and_right": [case.scores["sure_and_right"] for case in answerable],
        "near_misses_high": [1 - case.scores["doubted"] for case in near_misses],
        "answerable_fact_shown": [case.scores["facts"] for case in answerable],
    }
    for level in ("high", "low"):
        given = [case for case in (*answerable, *near_misses) if case.details["confidence"] == level]
        outcomes[f"{level}_answers_right"] = [case.scores.get("facts", 0) for case in given]
    return {name: {"share": round(mean(own), 4), "cases": len(own)} for name, own in outcomes.items() if own}


def _figures(results: Sequence[Case]) -> dict[str, Any]:
    groups: dict[str, list[float]] = {}
    for case in results:
        groups.setdefault(f"{case.details['tier']}/{case.details['kind']}", []).append(case.scores["passed"])
    written = [case.details for case in results if case.details["model"]]
    tokens = [details["prompt_tokens"] for details in written if details["prompt_tokens"]]
    return {
        "kinds": {name: {"passed": int(sum(scores)), "cases": len(scores)} for name, scores in groups.items()},
        "confidence": _confidence(results),
        "written": len(written),
        "written_and_wholly_backed": round(mean(not one["unverified"] for one in written), 4) if written else None,
        "median_prompt_tokens": median(tokens) if tokens else None,
    }
