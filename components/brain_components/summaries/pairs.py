"""Finds the sentences of different notes that speak of the same thing."""

import math
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from brain_components.grounding.particulars import figures
from brain_components.summaries.passages import Sentence

# A word that more sentences have than this is not followed up, which keeps the work linear.
_MOST_HOLDERS = 40
_MOST_PARTNERS = 3


@dataclass(frozen=True)
class Pair:
    first: Sentence
    second: Sentence
    #: The share of the shorter one's words, figures aside, that the other has, rare words counting more.
    likeness: float

    @property
    def differs_in_figures(self) -> bool:
        return have_other_figures(self.first.text, self.second.text)

    @property
    def is_same(self) -> bool:
        return self.first.text.casefold() == self.second.text.casefold()


def have_other_figures(first: str, second: str) -> bool:
    """Whether each has a figure that the other lacks, or they open with different ones."""
    own, other = figures(first), figures(second)
    openings = [
        figures(found[0]) if (found := re.search(r"\d[\d.,]*\d|\d", text)) else set() for text in (first, second)
    ]
    return bool(own and other) and (bool(own - other and other - own) or not openings[0] & openings[1])


def find_pairs(sentences: Sequence[Sentence], side: Callable[[Sentence], Hashable], least: float) -> list[Pair]:
    """Pairs from different sides with a likeness of `least` or more, the most alike first."""
    words = [frozenset(word for word in one.words if not word[0].isdigit()) for one in sentences]
    counts = Counter(word for own in words for word in own)
    weights = {word: math.log(2 + len(sentences) / count) for word, count in counts.items()}
    totals = [math.fsum(weights[word] for word in own) for own in words]
    sides = [*map(side, sentences)]
    holders: dict[str, list[int]] = {}

    def pairs_with(n: int) -> Iterator[Pair]:
        met = Counter(chain.from_iterable(holders.get(word, ())[-_MOST_HOLDERS:] for word in sorted(words[n])))
        others = (earlier for earlier, _ in met.most_common() if sides[earlier] != sides[n])
        for earlier in islice(others, _MOST_PARTNERS):
            shared = words[n] & words[earlier]
            shorter, longer = sorted((totals[n], totals[earlier]))
            likeness = math.fsum(weights[word] for word in shared) / (0.8 * shorter + 0.2 * longer)
            pair = Pair(sentences[earlier], sentences[n], likeness)
            # "Rent: 700" and "Rent: 750" have but one word to share.
            if likeness >= least and (
                len(shared) > 1 or (likeness > 0.8 and (pair.differs_in_figures or pair.is_same))
            ):
                yield pair

    found: list[Pair] = []
    for n, own in enumerate(words):
        found += pairs_with(n)
        for word in own:
            holders.setdefault(word, []).append(n)
    return sorted(found, key=lambda pair: -pair.likeness)
