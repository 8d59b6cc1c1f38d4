"""Tells from its form whether a message leans on the one before it. It knows English; `subject_finder` needs none."""

import re

from brain.chat.intents import ORDINALS, chosen_number
from brain_components.text.keywords import content_words

_ELLIPSIS = re.compile(r"\W*(?:(?:and|what about|how about|what of|also|same for|but)\b\W*)+", re.IGNORECASE)
_PRONOUN = re.compile(
    r"(?i)\b(?:it|its|they|them|their|those|these|he|she|him|her|his)\b|\b(?:that|this|there|one)\W*$"
)
_TASK = re.compile(
    r"(?i)\b(?:compare|contrast|summari[sz]e|contradict\w*|disagree\w*|inconsisten\w+|point out|"
    r"(?:search|look in|look through)(?= (?:my|the) notes)|(?:my|the) notes(?: say)?)\b"
)
_LOOKING_BACK = re.compile(
    r"(?i)\b(?:I|you|we) (?:just )?(?:ask|say|said|talk|tell|told|discuss)"
    r"|\b(?:first|last|previous) (?:question|answer)"
)
_VAGUE = content_words("much long many often more else tell explain why shorter longer again detail details elaborate")


def is_about_the_conversation(message: str) -> bool:
    return _LOOKING_BACK.search(message) is not None


def is_elliptical(message: str) -> bool:
    """Whether it swaps one part of the question before, as "and a service?" does."""
    return bool(_ELLIPSIS.match(message)) and len(content_words(message)) <= 3


def leans_on_earlier(message: str) -> bool:
    words = content_words(message) - _VAGUE
    # The "it" of "what does it cost to …" stands for nothing earlier.
    points_back = _PRONOUN.search(re.sub(r"(?i)\bit \w+ to\b", "", message))
    return is_elliptical(message) or not words or (len(words) <= 3 and bool(points_back))


def new_part(message: str) -> str:
    return _ELLIPSIS.sub("", message, count=1) if _ELLIPSIS.match(message) else message


def picked_number(message: str) -> int | None:
    """2 for "And the second one?"."""
    return chosen_number(new_part(message))


def with_ordinal(question: str, number: int) -> str | None:
    """The question with its "first" or "third" changed to that of `number`. None if it has no such word."""
    if number > len(ORDINALS):
        return None
    changed, count = re.subn(rf"(?i)\b(?:{'|'.join(ORDINALS)})\b", ORDINALS[number - 1], question, count=1)
    return changed if count else None


def without_task(message: str) -> str:
    """A message without the words that say what to do with notes, which no note need hold."""
    rest = _TASK.sub("", message)
    return " ".join(rest.split()) if rest != message and content_words(rest) else message
