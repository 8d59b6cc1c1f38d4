"""The scores that need a model: the judge's and ragas's."""

from collections.abc import Sequence
from dataclasses import asdict
from statistics import mean
from typing import Any

from brain import Answer, Brain
from brain.errors import GeneratorError
from brain.events import OnNotice
from brain.pipelines.validation import encoders
from brain_evals.cases import AnswerCase
from brain_evals.judge import PASS_MARKS, Judge
from brain_evals.local_model import LocalModel
from brain_evals.ragas_scores import RagasScores
from brain_evals.runs import Case


class Graders:
    def __init__(self, brain: Brain, judge: bool, ragas: bool, notice: OnNotice) -> None:
        """A missing model or extra is reported here, before any question is asked."""
        self.are_any = judge or ragas
        self._notice = notice
        self._embedding: Brain = brain
        model = LocalModel(brain, "JUDGE_MODEL", notice) if self.are_any else None
        self.models = {"judge": model.name} if model else {}
        self._judge = Judge(model) if model and judge else None
        self._ragas = RagasScores(model, self._embed) if model and ragas else None

    def grade(self, brain: Brain, case: AnswerCase, answer: Answer) -> tuple[dict[str, float], dict[str, Any]]:
        """Scores from 0 to 1, and details. What could not be scored is among the details' `errors`."""
        self._embedding = brain
        scores: dict[str, float] = {}
        details: dict[str, Any] = {}
        errors: dict[str, str] = {}
        if self._judge:
            try:
                verdict = self._judge.grade(case.question[:2000], _passages(answer), answer.answer, case.expected)
                scores["judge"], details["verdict"] = float(verdict.passes), verdict.model_dump()
            except GeneratorError as error:
                errors["judge"] = str(error)
        if self._ragas and answer.found and case.expected and not case.unanswerable:
            passages = answer.context or [cited.text for cited in answer.citations]
            ragas, failures = self._ragas.score(case.question, answer.answer, passages, case.expected)
            scores, errors = scores | ragas, errors | failures
        return scores, details | ({"errors": errors} if errors else {})

    def summary(self, results: Sequence[Case], answering: Sequence[str], *, try_judge: bool) -> dict[str, Any]:
        figures: dict[str, Any] = {"errors": sum(len(case.details.get("errors", ())) for case in results)}
        names = {name.removesuffix(":latest") for name in answering}
        if self.models and self.models["judge"].removesuffix(":latest") in names:
            self._notice("The judge is the model that answered, and will favour its own words. Set JUDGE_MODEL.")
        if self._judge and try_judge:
            trial = self._judge.check()
            verdicts = [case.details["verdict"] for case in results if "verdict" in case.details]
            levels = {name: round(mean(one[name] for one in verdicts), 2) for name in PASS_MARKS if verdicts}
            figures["judge"] = asdict(trial) | {"can_tell": trial.can_tell, "scores": levels}
        return figures

    def _embed(self, text: str) -> list[float]:
        search = self._embedding.pipelines.graph("search")
        if "embedder" not in (found := encoders(search.definition)):
            raise ValueError("the search graph has no embedder")
        return list(search.pipeline.get_component(found["embedder"][0]).run(text=text)["embedding"])


def _passages(answer: Answer) -> list[str]:
    """Those that are cited, under their numbers, and then the rest of what was retrieved."""
    cited = [f"[{one.n}] {one.title}: {one.text}" for one in answer.citations]
    others = (text for text in answer.context if not any(text in passage for passage in cited))
    return [*cited, *(f"(retrieved, not cited) {text}" for text in others)]
