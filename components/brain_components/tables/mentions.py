"""Finds what each word of a question names in one table: the table, a column, a value, or nothing."""

import calendar
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date

from brain_components.tables.table import Column, Table
from brain_components.tables.vocabulary import WEAK_ROLES, Vocabulary
from brain_components.tables.words import name_stems, plain_words, split_words, stems
from brain_components.text.dates import english_month
from brain_components.text.numbers import Quantity, is_unit, read_number
from brain_components.text.periods import Period, every_mention

EXTREMES = ("most", "least", "latest", "earliest")
PERIODS = ("year", "quarter", "month")

# How much a word counts towards choosing the table.
_WEIGHTS = {"name": 3.0, "column": 2.0, "value": 2.0, "part of a column": 1.5, "part of a value": 1.0}
# Of two readings of the same words, the earlier one here is taken.
_PRECEDENCE = (
    "period",
    "exact value",
    "column",
    "role",
    "name",
    "value",
    "number",
    "part of a column",
    "weak role",
    "part of a value",
)


@dataclass(eq=False)
class Mention:
    """Some words of the question, from `start` up to `end`."""

    start: int
    end: int
    #: "name", "column", "value", "number", "period", "unknown", or a role of the `Vocabulary`.
    kind: str
    text: str = ""
    #: The columns that it may name, or that hold its value, the likeliest first.
    columns: list[Column] = field(default_factory=list)
    values: dict[Column, tuple[str, ...]] = field(default_factory=dict)
    amount: Quantity | None = None
    #: Its readings, the likeliest first.
    periods: tuple[Period, ...] = ()
    is_partial: bool = False
    #: Whether the words are also among the table's names.
    names_table: bool = False
    #: Set once the query accounts for it.
    is_used: bool = False
    #: Set if it asks for something that the table does not have, as "who" may.
    is_lacking: bool = False

    @property
    def weight(self) -> float:
        own = _WEIGHTS.get(f"part of a {self.kind}" if self.is_partial else self.kind, 0)
        return max(own, _WEIGHTS["name"] * self.names_table) * (self.end - self.start)


class Question:
    """A question's words, and the mentions that do not depend on a table."""

    def __init__(self, text: str, vocabulary: Vocabulary, today: date) -> None:
        self.text = text
        self.vocabulary = vocabulary
        self.today = today
        self.words = split_words(text)
        self.stems = tuple(word.stem for word in self.words)
        # In "groceries or over 400", the comparison belongs to the number after it.
        numbers = {n for n, word in enumerate(self.words) if read_number(word.text)}
        self.roles = [
            one for one in vocabulary.find(self.words) if one[2] not in ("or_more", "or_less") or one[1] not in numbers
        ]
        small = {n for start, end, role in self.roles if role not in WEAK_ROLES for n in range(start, end)}
        #: The stems that could name something.
        self.telling = {stem for n, stem in enumerate(self.stems) if n not in small}
        #: The same with their synonyms, to look for tables by.
        self.sought = self.telling.union(*map(vocabulary.synonyms, self.telling))
        self._periods = [*self._find_periods()]

    def has(self, *roles: str) -> bool:
        return any(role in roles for _, _, role in self.roles)

    def mentions(self, table: Table) -> list[Mention]:
        """Every word is in exactly one. The longest reading of some words wins."""
        names = {stem for name in (table.title, *table.names) for form in name_stems(name) for stem in form}
        # "Plants" names a table called Houseplants.
        compounds = tuple(
            word[3:].removesuffix("s") for name in (table.title, *table.names) for word in plain_words(name)
        )
        endings = (word for word in self.words if word.stem in self.telling and len(word.plain) > 3)
        names |= {word.stem for word in endings if any(one.endswith(word.plain.removesuffix("s")) for one in compounds)}
        found = [*self._general(table), *self._names(table, names), *self._columns(table), *self._values(table)]
        chosen: dict[int, Mention] = {}
        for _, one in sorted(found, key=lambda pair: (pair[1].start - pair[1].end, _PRECEDENCE.index(pair[0]))):
            if chosen.keys().isdisjoint(range(one.start, one.end)):
                chosen |= dict.fromkeys(range(one.start, one.end), one)
        ordered = [*dict.fromkeys(chosen.get(n) or Mention(n, n + 1, "unknown") for n in range(len(self.words)))]
        for one in ordered:
            one.text = self.text[self.words[one.start].start : self.words[one.end - 1].end]
            is_named = set(self.stems[one.start : one.end]) <= names
            one.names_table = is_named and one.kind in (
                "name",
                "column",
                "value",
                "rows",
                "documents",
                "money",
                "light",
            )
        return ordered

    def _general(self, table: Table) -> Iterator[tuple[str, Mention]]:
        has_dates = bool(table.of_kind("date"))
        for start, end, periods in self._periods:
            yield "period" if has_dates else "weak role", Mention(start, end, "period", periods=periods)
        for start, end, role in self.roles:
            if role != "numbers":
                yield "weak role" if role in WEAK_ROLES else "role", Mention(start, end, role)
        for n, word in enumerate(self.words):
            spelt = self.vocabulary.number(word)
            # In "the second one", that is no number.
            spelt = (
                None
                if spelt == 1
                and n == len(self.words) - 1
                and n
                and self.vocabulary.has(self.words[n - 1].text, "ordinals")
                else spelt
            )
            if amount := Quantity(spelt) if spelt is not None else read_number(word.text):
                is_year = has_dates and re.fullmatch(r"(?:19|20)\d\d", word.text)
                yield "period" if is_year else "number", Mention(n, n + 1, "number", amount=amount)

    def _names(self, table: Table, names: set[str]) -> Iterator[tuple[str, Mention]]:
        for name in (table.title, *table.names):
            for start, end in self._occurrences(name):
                if end - start > 1 and not (table.of_kind("date") and re.search(r"\d{4}", name)):
                    yield "name", Mention(start, end, "name")
        for n, word in enumerate(self.words):
            if word.stem in names and not self.vocabulary.is_small(word):
                yield "name", Mention(n, n + 1, "name")

    def _columns(self, table: Table) -> Iterator[tuple[str, Mention]]:
        parts: dict[tuple[int, int], list[Column]] = {}
        for column in table.columns:
            for start, end in {*self._occurrences(column.label), *self._occurrences(column.name)}:
                # A column may be called "To", "Total" or "When".
                is_small = all(map(self.vocabulary.is_small, self.words[start:end])) and end - start == 1
                is_noun = self.vocabulary.has(self.words[start].text, "rows", "documents", "year", "quarter", "month")
                yield "weak role" if is_small and not is_noun else "column", Mention(start, end, "column", "", [column])
            own = {stem for form in name_stems(column.label) for stem in form}
            own |= {word.stem for word in self.words if column.unit and is_unit(word.text, column.unit)}
            for span in self._runs(own):
                parts.setdefault(span, []).append(column)
        for (start, end), columns in parts.items():
            columns.sort(key=lambda column: len(stems(column.label)))
            yield "part of a column", Mention(start, end, "column", "", columns, is_partial=True)

    def _values(self, table: Table) -> Iterator[tuple[str, Mention]]:
        whole: dict[tuple[int, int], dict[Column, list[str]]] = {}
        parts: dict[tuple[int, int], dict[Column, list[str]]] = {}
        for column in table.of_kind("text"):
            for text in dict.fromkeys(text for stem in self.stems for text in column.index.get(stem, ())):
                for start, end in self._occurrences(text):
                    whole.setdefault((start, end), {}).setdefault(column, []).append(text)
                for span in self._shared(stems(text)):
                    parts.setdefault(span, {}).setdefault(column, []).append(text)
        for (start, end), held in whole.items():
            words = self.words[start:end]
            if not all(map(self.vocabulary.is_small, words)):
                # "Interviewing" has the stem of a column called Interviews, but is itself a value.
                typed = tuple(word.plain for word in words)
                same = {column: [one for one in texts if plain_words(one) == typed] for column, texts in held.items()}
                exact = {column: texts for column, texts in same.items() if texts}
                if table.is_loose and table.key in (wider := parts.get((start, end), {})) and table.key in held:
                    # "My notes about Apollo" are more than the one of that very name.
                    yield "exact value", _value(start, end, {table.key: wider[table.key]})
                is_column = any(plain_words(column.label) == typed for column in table.columns)
                is_name = set(self.stems[start:end]) <= set(stems(table.title))
                yield (
                    "exact value" if exact and not (is_column or is_name) else "value",
                    _value(start, end, exact or held),
                )
            elif any(not word.text.islower() for word in words[not start :] if word.text != "I"):
                yield "column", _value(start, end, held)
            elif len(words) > 1 and any(not column.is_unique for column in held):
                yield "period", _value(start, end, held)
        for (start, end), held in parts.items():
            # A name or a category says more than a remark that happens to have the word.
            order = sorted(held, key=lambda column: sum(map(len, held[column])) / len(held[column]) > 40)
            yield "part of a value", _value(start, end, {column: held[column] for column in order}, is_partial=True)

    def _occurrences(self, text: str) -> Iterator[tuple[int, int]]:
        for form in name_stems(text):
            for start in range(len(self.stems) - len(form) + 1):
                if self.stems[start] == form[0] and self.stems[start : start + len(form)] == form:
                    yield start, start + len(form)

    def _runs(self, own: set[str]) -> Iterator[tuple[int, int]]:
        """Stretches of the question whose words are all among `own`, and neither begin nor end with a small one."""
        for start in range(len(self.stems)):
            end = start
            while end < len(self.stems) and self.stems[end] in own:
                end += 1
                if not any(map(self.vocabulary.is_small, (self.words[start], self.words[end - 1]))):
                    yield start, end

    def _shared(self, form: Sequence[str]) -> set[tuple[int, int]]:
        """Stretches of the question that stand in `form` too, and neither begin nor end with a small word."""
        found = set()
        for place, stem in enumerate(form):
            for start in (n for n, own in enumerate(self.stems) if own == stem and stem in self.telling):
                for length in range(1, min(len(form) - place, len(self.stems) - start) + 1):
                    if self.stems[start + length - 1] != form[place + length - 1]:
                        break
                    if self.stems[start + length - 1] in self.telling:
                        found.add((start, start + length))
        return found

    def _find_periods(self) -> Iterator[tuple[int, int, tuple[Period, ...]]]:
        """A year alone stays a number, since a column may hold years."""
        taken: set[int] = set()
        for mention in every_mention(self.text, self.today):
            inside = [n for n, word in enumerate(self.words) if mention.start < word.end and word.start < mention.end]
            if inside and not self.text[mention.start : mention.end].isdigit():
                taken.update(inside)
                yield inside[0], inside[-1] + 1, mention.periods[:1] if mention.relative else mention.periods
        for n, word in enumerate(self.words):
            month = english_month(word.text)
            if month and n not in taken and (word.text not in ("may", "march", "mar") and (n or word.text != "May")):
                latest = self.today.year - (month > self.today.month)
                years = (latest, latest + 1, *range(latest - 1, latest - 15, -1))
                ends = (date(year, month, calendar.monthrange(year, month)[1]) for year in years)
                yield n, n + 1, tuple(Period(last.replace(day=1), last) for last in ends)


def _value(start: int, end: int, held: dict[Column, list[str]], is_partial: bool = False) -> Mention:
    values = {column: tuple(texts) for column, texts in held.items()}
    return Mention(start, end, "value", "", [*held], values, is_partial=is_partial)
