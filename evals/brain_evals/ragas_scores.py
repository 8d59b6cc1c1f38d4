"""ragas's metrics, with the local model and the search graph's own embedder."""

import math
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from brain.errors import GeneratorError, MissingExtraError
from brain_evals.local_model import LocalModel, UnreadableReplyError

_INSTRUCTIONS = "Do the task that follows. Reply with JSON only."


class RagasScores:
    def __init__(self, model: LocalModel, embed: Callable[[str], list[float]]) -> None:
        # ragas takes nothing but "true" for an answer, and LangChain comes with it.
        os.environ.update(RAGAS_DO_NOT_TRACK="true", LANGSMITH_TRACING="false", LANGCHAIN_TRACING_V2="false")
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self._evaluators = _evaluators(model, embed)
        except ImportError as error:
            if sys.version_info >= (3, 14):
                raise MissingExtraError("ragas cannot be installed on this Python. Use Python 3.13.") from error
            raise MissingExtraError.of("ragas", "evals") from error

    def score(
        self, question: str, answer: str, passages: Sequence[str], reference: str
    ) -> tuple[dict[str, float], dict[str, str]]:
        """The scores, and the reason for each metric that gave none."""
        scores, errors = {}, {}
        for name, evaluator in self._evaluators.items():
            try:
                results = evaluator.run(query=question, response=answer, documents=[*passages], reference=reference)
                (value,) = (float(result.value) for result in results["result"].values())
                if math.isnan(value):
                    raise UnreadableReplyError("the model found no statement to judge")
                scores[name] = min(1.0, max(0.0, value))
            except (GeneratorError, ValueError) as error:
                errors[name] = str(error)
        return scores, errors


def _evaluators(model: LocalModel, embed: Callable[[str], list[float]]) -> dict[str, Any]:
    from haystack_integrations.components.evaluators.ragas import RagasEvaluator
    from ragas.embeddings.base import BaseRagasEmbedding
    from ragas.llms.base import InstructorBaseRagasLLM
    from ragas.metrics import collections

    class Model(InstructorBaseRagasLLM):
        def generate(self, prompt: str, response_model: Any) -> Any:
            return model.reply(_INSTRUCTIONS, prompt, response_model, max_tokens=700)

        async def agenerate(self, prompt: str, response_model: Any) -> Any:
            return self.generate(prompt, response_model)

    class Embedder(BaseRagasEmbedding):
        def embed_text(self, text: str, **_: Any) -> list[float]:
            return embed(text)

        async def aembed_text(self, text: str, **_: Any) -> list[float]:
            return embed(text)

    metrics = {
        "faithfulness": collections.Faithfulness(Model()),
        "context_precision": collections.ContextPrecisionWithReference(Model()),
        "context_recall": collections.ContextRecall(Model()),
        # At temperature 0, further questions would only repeat the first.
        "answer_relevancy": collections.AnswerRelevancy(Model(), Embedder(), strictness=1),
    }
    # One evaluator each, so that a metric that fails does not take the others with it.
    return {name: RagasEvaluator([metric]) for name, metric in metrics.items()}
