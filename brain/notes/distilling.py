"""Picks out of the logs what is worth remembering for good."""

import re
from collections.abc import Callable, Sequence

from brain_components.grounding.uncited_evidence import statements
from brain_components.memory.folder import ACTION, Exchange
from brain_components.text.keywords import content_words
from brain_components.text.tokens import cut_to_tokens

_CUES = {
    "Procedures": r"\b(?:whenever|every time|the steps|procedure|my routine|first\b.+\bthen)\b",
    "Decisions": r"\b(?:decided|chose|settled on|going with|agreed to|switched to|from now on)\b",
    "Lessons": r"\b(?:learn(?:ed|t)|lesson|turn(?:s|ed) out|never again|mistake)\b",
    "Preferences": r"\b(?:prefer\w*|favou?rite|always|never|call me|I (?:\w+ |don['’]t )?(?:like|love|hate|dislike))\b",
}
_ABOUT_SELF = re.compile(r"(?i)\b(?:my \w+(?: \w+)? (?:is|are)|I(?: am|['’]m) (?:an?|allergic)|I (?:live|work))\b")
_PROMPT = (
    "Below are things that a person said. List the lasting facts about them (preferences, decisions, lessons, "
    "procedures) in their own words, one a line, each beginning with a dash. Leave out passing remarks.\n\n"
)
_PROMPT_TOKENS = 1500
_GROUNDED_SHARE = 0.7
_ABOUT_PERSON = content_words("user person")


def section_for(fact: str) -> str:
    return next((name for name, cue in _CUES.items() if re.search(cue, fact, re.IGNORECASE)), "Facts")


def lasting_facts(
    exchanges: Sequence[Exchange], known: Sequence[str], complete: Callable[[str], str | None] | None
) -> list[str]:
    """Only the person's own statements count, and a model's proposal only if one of them holds its words."""
    turns = (statements(" ".join(one.user.split())) for one in exchanges if not one.assistant.startswith(ACTION))
    said = [sentence for turn in turns for sentence in re.split(r"(?<=[.!。])\s+", turn) if 8 < len(sentence) < 400]
    found = [sentence for sentence in said if section_for(sentence) != "Facts" or _ABOUT_SELF.search(sentence)]
    if said and complete and (reply := complete(_PROMPT + cut_to_tokens("\n".join(said), _PROMPT_TOKENS))):
        proposed = re.findall(r"(?m)^\s*(?:[-*]|\d+\.)\s+(.{8,400})$", reply)
        found += [fact.strip() for fact in proposed if _is_among(fact, said, _GROUNDED_SHARE)]
    facts: list[str] = []
    for fact in found:
        if not _is_among(fact, [*known, *facts], 0.8):
            facts.append(fact)
    return facts


def _is_among(fact: str, texts: Sequence[str], share: float) -> bool:
    words = content_words(fact) - _ABOUT_PERSON
    return any(len(words & content_words(text)) >= share * len(words) for text in texts)
