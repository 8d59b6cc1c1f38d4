"""Finds the words of a passage that answer a question, or that none do."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
from haystack import Document, component

from brain_components.errors import ModelUnavailableError
from brain_components.grounding.confidence import WITHOUT_MODELS, squashed
from brain_components.grounding.statements import PassageText
from brain_components.inference.pair_model import Prediction, load_pair_model
from brain_components.parameters import check_count, check_number
from brain_components.retrievers.ordering import is_reranked
from brain_components.text.language import is_clearly_foreign
from brain_components.text.templates import any_of, compiled

_MOST_ANSWER_TOKENS = 30
# What holding the answer can add to a span's score.
_ANSWER_WEIGHT = 0.5


@component
class AnswerReader:
    """Reads the best `depth` passages with an extractive model trained on SQuAD 2.0, and drops none.

    Each gets `meta["answer"]`: the `text` that answers best, the `start` of the span that holds it, and the `margin` of
    its score over that of "no answer". If the model is null, or cannot be had, the passages go through as they are.

    ```python
    AnswerReader().run(query="What do tyres cost?", documents=passages)["documents"][0].meta["answer"]["text"]
    ```
    """

    def __init__(
        self,
        model: str | None = "deepset/tinyroberta-squad2",
        model_file: str | None = None,
        depth: int = 3,
        questions: list[str] | None = None,
        as_question: str = "What is the {}",
        english_only: bool = True,
        min_score: float | None = None,
    ) -> None:
        """The model knows only whole questions. A query with none of the phrases in `questions`, such as "van tyre
        size", takes the place of {} in `as_question`. A passage whose score is below `min_score` is not read.
        """
        check_count("depth", depth)
        if not isinstance(as_question, str) or "{}" not in as_question:
            raise ValueError(f"as_question must be a text with {{}} in it, not {as_question!r}.")
        self.model = model
        self.model_file = model_file
        self.depth = depth
        self.questions = questions
        self.as_question = as_question
        self.english_only = english_only
        self.min_score = min_score
        check_number("min_score", min_score or 0)
        self._is_question = compiled(any_of("questions", questions) if questions else "")

    @component.output_types(documents=list[Document], notices=list[str])
    def run(
        self, query: str, documents: list[Document], focus: str = "", follow_up: str = "", corrected: str = ""
    ) -> dict[str, Any]:
        """In a conversation, `query` has the earlier question in it too. A `follow_up` such as "When is it due?" is
        then what is asked. With a `focus`, as in "and a service?", there is no whole question to ask.

        `corrected` is the query without the typos that the search found.
        """
        query = follow_up or corrected or query
        if not self.model or focus or (self.english_only and is_clearly_foreign(query)):
            return {"documents": documents}
        texts = {n: PassageText(passage, query) for n, passage in enumerate(documents) if self._is_close(passage)}
        readable = [
            n for n, text in texts.items() if any(text.statements) and not (self.english_only and text.is_foreign)
        ]
        if not is_reranked(documents):
            readable.sort(key=lambda n: -max(span.score for span in texts[n].spans))
        if not (chosen := readable[: self.depth]):
            return {"documents": documents}
        try:
            model = load_pair_model(self.model, self.model_file, "reading model", ["start_logits", "end_logits"])
        except ModelUnavailableError as error:
            return {"documents": documents, "notices": [f"{error} {WITHOUT_MODELS}"]}
        question = query if self._is_question.search(query) else self.as_question.replace("{}", query)
        question = f"{question[:1].upper()}{question[1:].rstrip('?')}?"
        read = list(documents)
        for n, prediction in zip(chosen, model.predict([(question, texts[n].text) for n in chosen]), strict=True):
            read[n] = replace(documents[n], meta=documents[n].meta | _findings(texts[n], prediction))
        return {"documents": read}

    def _is_close(self, passage: Document) -> bool:
        return self.min_score is None or (passage.score or 0) >= self.min_score


def _findings(text: PassageText, prediction: Prediction) -> dict[str, Any]:
    tokens = sorted(prediction.offsets)
    starts, ends = prediction.outputs["start_logits"], prediction.outputs["end_logits"]
    lengths = np.subtract.outer(tokens, tokens).T
    scores = np.where(
        (lengths >= 0) & (lengths < _MOST_ANSWER_TOKENS), np.add.outer(starts[tokens], ends[tokens]), -1e4
    )
    first, last = np.unravel_index(scores.argmax(), scores.shape)
    # The first token stands for "no answer".
    margin = float(scores[first, last] - starts[0] - ends[0])
    words, holder = text.words(prediction.offsets[tokens[first]][0], prediction.offsets[tokens[last]][1])
    spans, start = list(text.spans), None
    if holder is not None:
        # Alone, the reader picks an id or a neighbouring row too often. So other nodes must favour the same span.
        if text.best(1) != [holder] or spans[holder].kind == "code":
            words = ""
        start = spans[holder].start
        spans[holder] = replace(spans[holder], score=spans[holder].score + _ANSWER_WEIGHT * squashed(margin))
    return {"answer": {"text": words, "start": start, "margin": margin}, "spans": [*map(asdict, spans)]}
