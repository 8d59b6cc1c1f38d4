"""The small words of a question about a table. They are data in the graph, so that a user can add a language."""

from collections.abc import Iterator, Mapping, Sequence

from brain_components.parameters import check_texts
from brain_components.tables.words import Word, plain_words, stems

#: Each lists adjectives, and then the names and units of the columns that they measure.
DIMENSIONS = ("length", "distance", "weight", "height", "depth", "temperature", "time", "age")
# The lists that only say more about a word or a column.
_QUALITIES = (
    *("quantity", "frequency", "measuring", *DIMENSIONS, "uncountable", "spending", "buying", "lacking", "titles"),
    *("figures", "anyone", "to", "first", "how", "listing", "personal", "articles", "prepositions", "yes_or_no"),
    *("negative_prefixes", "participle_endings", "people_endings", "people", "places", "due", "dates", "prices"),
    *("rates", "quantities", "dropped", "levels"),
)
#: A name or a value of the table goes before these.
WEAK_ROLES = ("money", "finished", "unfinished", "overdue", "negative", "positive", "light", "omitting")
#: ask.yaml explains each. A phrase that is listed under several has the first as its role, and counts for the others.
ROLES = (
    *("prose", "count", "distinct", "share", "sum", "average", "median", "most", "least", "latest", "earliest"),
    *("over", "under", "at_least", "at_most", "between", "before", "after", "since", "until", "or_more", "or_less"),
    *("sort", "by", "not", "or", "and", "empty", "overdue", "unfinished", "finished", "who", "when", "where", "which"),
    *("year", "quarter", "month", "numbers", "ordinals", "money", "rows", "documents", "subject", "in", "filler"),
    *("negative", "positive", "light", "omitting", *_QUALITIES),
)


class Vocabulary:
    """`words` maps each role to its phrases. One text may hold several, with commas between.

    Each text in `synonyms` holds words that may stand for each other in the name of a table or a column.
    """

    def __init__(self, words: Mapping[str, Sequence[str] | str] | None, synonyms: Sequence[str] = ()) -> None:
        check_texts("synonyms", synonyms)
        self._synonyms: dict[str, set[str]] = {}
        for group in map(stems, synonyms):
            for stem in group:
                self._synonyms.setdefault(stem, set()).update(group)
        words = words or {}
        if not isinstance(words, Mapping) or (unknown := [role for role in words if role not in ROLES]):
            given = f", not {unknown[0]!r}" if isinstance(words, Mapping) else ""
            raise ValueError(f"words must map some of {', '.join(ROLES)} to phrases{given}.")
        self._phrases: dict[str, list[tuple[str, ...]]] = {}
        self._roles: dict[tuple[str, ...], list[str]] = {}
        for role in ROLES:
            texts = words.get(role) or []
            texts = [texts] if isinstance(texts, str) else texts
            check_texts(f"the words for '{role}'", texts)
            self._phrases[role] = [*filter(None, (plain_words(one) for text in texts for one in text.split(",")))]
            for phrase in self._phrases[role]:
                self._roles.setdefault(phrase, []).append(role)
        self._longest = max(map(len, self._roles), default=0)

    def find(self, words: Sequence[Word]) -> Iterator[tuple[int, int, str]]:
        """The first and the next word of every phrase, with its role. They may overlap."""
        plain = [word.plain for word in words]
        for start in range(len(plain)):
            for end in range(start + 1, min(len(plain), start + self._longest) + 1):
                roles = self._roles.get(tuple(plain[start:end]), ())
                if roles and roles[0] not in _QUALITIES:
                    yield start, end, roles[0]

    def has(self, text: str, *roles: str) -> bool:
        """Whether `text` is listed under one of these."""
        return not set(roles).isdisjoint(self._roles.get(plain_words(text), ()))

    def is_small(self, word: Word) -> bool:
        """Whether it is a word of the question's grammar, which by itself names nothing in a table."""
        return bool(set(self._roles.get((word.plain,), ())) - {*_QUALITIES, *WEAK_ROLES})

    def mentions(self, name: str, role: str) -> bool:
        """Whether a word of `name`, or all of it, is listed under `role`."""
        return self.has(name, role) or any(role in self._roles.get((word,), ()) for word in plain_words(name))

    def ends_as(self, word: str, role: str) -> bool:
        return word.casefold().endswith(tuple(self.listed(role)))

    def synonyms(self, stem: str) -> set[str]:
        return self._synonyms.get(stem, set())

    def listed(self, role: str) -> list[str]:
        return [" ".join(phrase) for phrase in self._phrases[role]]

    def number(self, word: Word) -> int | None:
        """`numbers` are listed in order, from zero."""
        spelt = self._phrases["numbers"]
        return spelt.index((word.plain,)) if (word.plain,) in spelt else None
