"""Finds the column that a word stands for when the two share no letters, as "expensive" does for Price."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from brain_components.tables.table import Column, Table
from brain_components.text.numbers import is_currency

#: Gives a vector for each text, or none at all if there is no embedder.
Embed = Callable[[Sequence[str]], Sequence[Sequence[float]]]

_MOST_REMEMBERED = 20_000
_MOST_COLUMNS = 60
_VALUES_COMPARED = 6


class Meaning:
    """Compares words by the cosine of their embeddings. Without an embedder no word is near any other."""

    def __init__(self, embed: Embed, threshold: float) -> None:
        self.threshold = threshold
        #: A word must be this near to stand for a column. Even then "profit" is as near Revenue as "income" is.
        self.synonym = threshold + (1 - threshold) / 4
        #: Two words that begin alike and are this near are forms of one.
        self.same_word = threshold + (1 - threshold) * 0.4
        self._embed = embed
        self._vectors: dict[str, NDArray[np.float32]] = {}

    def cosine(self, word: str, others: Sequence[str]) -> float:
        """With the nearest of `others`."""
        texts = [text.casefold()[:80] for text in (word, *others)]
        known = self._vectors if len(self._vectors) < _MOST_REMEMBERED else {}
        missing = [*dict.fromkeys(text for text in texts if text not in known)]
        for text, vector in zip(missing, self._embed(missing) if missing and others else (), strict=False):
            known[text] = np.array(vector, np.float32) / max(float(np.linalg.norm(vector)), 1e-9)
        self._vectors = known
        if not others or any(text not in known for text in texts):
            return 0.0
        return max(float(known[texts[0]] @ known[text]) for text in texts[1:])

    def ranked(self, word: str, columns: Sequence[Column]) -> list[tuple[float, Column]]:
        """The nearest first."""
        scored = [(self.cosine(word, _descriptions(column)), column) for column in columns[:_MOST_COLUMNS]]
        return sorted(scored, key=lambda pair: -pair[0])

    def of_table(self, word: str, table: Table) -> float:
        """How well the word could stand for the table's rows."""
        return self.cosine(word, [table.title, *table.names, *([] if table.has_titles else [table.key.label])])

    def of_values(self, word: str, table: Table) -> float:
        """How much the word is like the table's values, as "Tokyo" is like "Paris" and "Rome"."""
        columns = [column for column in table.of_kind("text") if not column.is_unique][:_VALUES_COMPARED]
        return self.cosine(word, [value for column in columns for value in column.distinct[:_VALUES_COMPARED]])


def _descriptions(column: Column) -> list[str]:
    unit = "price" if is_currency(column.unit) else "percent" if column.unit == "%" else column.unit
    return [column.label, *([unit] if unit else [])]
