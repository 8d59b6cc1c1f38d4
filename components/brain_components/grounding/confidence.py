"""How sure an answer is, and the words in which doubt is told."""

import math
import re
from collections.abc import Sequence
from typing import Literal

from haystack import Document

Confidence = Literal["high", "low", "none"]

DOUBT = "Your notes may not say."
#: What leads from the doubt to quotes, and to a written answer.
QUOTED, WRITTEN = "This comes closest:", "The model makes this of them:"
#: Follows the reason why a model could not be loaded.
WITHOUT_MODELS = "Until then, answers are less reliable. The `light` swap does without this model."
# Where no model has read a passage, it is trusted if it holds this share of the question's words, weighed by rarity.
_WORD_SHARE = 0.8
_MOST_NAMED = 4
_LONGEST_NAMED = 60


def squashed(logit: float) -> float:
    """From 0 to 1, and gently, since the models' logits of right answers spread from -10 to 10."""
    return (1 + math.tanh(logit / 8)) / 2


def confidence_of(passages: Sequence[Document]) -> Confidence:
    """That of the best of `passages`, as a `ConfidenceJudge` gave it or else by the words that it holds."""
    if not passages:
        return "none"
    return "high" if any(map(_is_trusted, passages)) else "low"


def doubt(passages: Sequence[Document], lead: str = QUOTED) -> str:
    """What an answer from these passages begins with. It is empty unless a judge has doubted them all."""
    judged = [passage for passage in passages if "confidence" in passage.meta]
    return doubting(judged, lead) if confidence_of(judged) == "low" else ""


def doubting(passages: Sequence[Document], lead: str = QUOTED) -> str:
    """That the notes may not say, and which of the question's words they lack, or else the first passage lacks."""
    meta = passages[0].meta if passages else {}
    if not meta.get("unknown_words") and meta.get("missing_words"):
        lacking = f"{DOUBT} The closest passage does not mention {_listed(meta['missing_words'])}"
        return f"{lacking}:\n\n" if lead == QUOTED else f"{lacking}. {lead}\n\n"
    return f"{DOUBT}{unmentioned(meta.get('unknown_words', []))} {lead}\n\n"


def without_doubt(answer: str) -> str:
    """An answer without the line that tells its doubt, which repeats words of the question."""
    return re.sub(rf'{re.escape(DOUBT)}.*\n*| No note mentions ".*', "", answer)


def unmentioned(words: Sequence[str]) -> str:
    """A sentence, with a space before it, that names the words of the question which are in no note."""
    return f" No note mentions {_listed(words)}." if words else ""


def _listed(words: Sequence[str]) -> str:
    *others, last = [f'"{word[:_LONGEST_NAMED]}"' for word in words[:_MOST_NAMED]]
    return " or ".join(filter(None, [", ".join(others), last]))


def _is_trusted(passage: Document) -> bool:
    if "confidence" in passage.meta:
        return bool(passage.meta["confidence"] == "high")
    return holds_the_question(passage)


def holds_the_question(passage: Document) -> bool:
    """A passage that no search has scored was asked for by name."""
    return "of_the_days" in passage.meta or bool(passage.meta.get("scores", {}).get("coverage", 1) >= _WORD_SHARE)
