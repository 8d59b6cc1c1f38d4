"""Asks a natural language inference model whether one text follows from another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from brain_components.errors import ModelUnavailableError
from brain_components.inference.pair_model import PUBLISHED_FILE, PairModel, load_pair_model
from brain_components.parameters import check_share

_PURPOSE = "entailment model"
# A note says "I" of the person whom a reply calls "you", and the model would take them for two people.
_FIRST_PERSON = {"you are": "I am", "you're": "I'm", "you were": "I was", "yours": "mine", "your": "my", "you": "I"}
_SECOND_PERSON = re.compile(rf"\b(?:{'|'.join(_FIRST_PERSON)})\b", re.IGNORECASE)
_OPENS_CLAUSE = re.compile(
    r"(?:^|[,.:;!?]|\b(?:that|if|when|and|but|so|as|because|then|which|what))\s*$", re.IGNORECASE
)


@dataclass(frozen=True)
class EntailmentSettings:
    """What the checkers take as `entailment`."""

    #: A name on Hugging Face, or a folder.
    model: str = "cross-encoder/nli-deberta-v3-xsmall"
    model_file: str | None = PUBLISHED_FILE
    #: The least probability at which a sentence counts as backed. It is low because the model gives most rewordings a
    #: probability near 0 or 1, and one that it finds contradicted never counts.
    threshold: float = 0.03
    #: Whether notes and replies in other languages are checked without the model.
    english_only: bool = True

    @classmethod
    def of(cls, given: dict[str, Any] | None) -> "EntailmentSettings | None":
        if given is None:
            return None
        known = [field.name for field in fields(cls)]
        if not isinstance(given, dict) or not given.keys() <= set(known):
            raise ValueError(f"entailment must be null, or a mapping with some of {', '.join(known)}.")
        settings = cls(**given)
        check_share("entailment's threshold", settings.threshold)
        return settings if settings.model else None


@dataclass(frozen=True)
class Inference:
    """Probabilities."""

    entailment: float
    contradiction: float


class Entailment:
    """The model as one reply uses it. It is loaded by the first claim that needs it."""

    def __init__(self, settings: EntailmentSettings) -> None:
        self.threshold = settings.threshold
        self.english_only = settings.english_only
        #: Why the model cannot be used, once that is known.
        self.failure = ""
        self._name = settings.model
        self._model_file = settings.model_file
        self._model: PairModel | None = None

    def load(self) -> bool:
        """Whether it can be used."""
        if self._model is None and not self.failure:
            try:
                model = load_pair_model(self._name, self._model_file, _PURPOSE, ["logits"])
                if "entailment" not in model.labels:
                    raise ModelUnavailableError(f"{self._name} is no {_PURPOSE}: it has no such label. Name another.")
                self._model = model
            except ModelUnavailableError as error:
                self.failure = str(error)
        return self._model is not None

    def infer(self, premises: Sequence[str], claim: str) -> list[Inference]:
        if not self.load() or self._model is None:
            raise ModelUnavailableError(self.failure)
        labels, found = self._model.labels, []
        for prediction in self._model.predict([(_first_person(one), _first_person(claim)) for one in premises]):
            odds = np.exp(prediction.outputs["logits"] - prediction.outputs["logits"].max())
            shares = {name: float(odds[place] / odds.sum()) for name, place in labels.items()}
            found.append(Inference(shares["entailment"], shares.get("contradiction", 0)))
        return found


def _first_person(text: str) -> str:
    def replaced(found: re.Match[str]) -> str:
        is_object = found[0].lower() == "you" and not _OPENS_CLAUSE.search(
            text[max(0, found.start() - 12) : found.start()]
        )
        return "me" if is_object else _FIRST_PERSON[found[0].lower()]

    return _SECOND_PERSON.sub(replaced, text)
