"""The state of binding one question to one table."""

import re
from collections.abc import Iterator, Sequence

from brain_components.tables.meaning import Meaning
from brain_components.tables.mentions import EXTREMES, Mention, Question
from brain_components.tables.query import Filter
from brain_components.tables.table import Column, Kind, Table
from brain_components.tables.vocabulary import DIMENSIONS
from brain_components.tables.words import plain_words, stems
from brain_components.text.numbers import is_currency, is_unit

#: Words that may stand between two that belong together.
SMALL = ("filler", "light", "in", "subject")
NOUNS = ("name", "rows", "documents")
ASKING = ("which", "who", "when", "where")
AGGREGATING = ("share", "average", "median", "distinct", "count", "sum")
#: The roles that show that a question wants something worked out.
COMPUTING = (*AGGREGATING, *EXTREMES, "sort")
# A column that is nearer than this to the best one is another reading of the word.
_MARGIN = 0.06
_SAME = 0.8


class Reading:
    """The mentions of a question, and what has been decided about them so far."""

    def __init__(self, question: Question, table: Table, meaning: Meaning) -> None:
        self.question = question
        self.table = table
        self.meaning = meaning
        self.vocabulary = question.vocabulary
        self.mentions = question.mentions(table)
        #: How much of the question is in the table's own words.
        self.weight = sum(one.weight for one in self.mentions)
        #: What words that the table lacks were taken to mean, and whether any of that is a guess.
        self.taken: dict[str, str] = {}
        self.is_guess = False
        #: Set if a word that some of the rows' names have may be meant for them all.
        self.may_mean_all = False
        #: Pairs of a column that was chosen and another that could have been meant.
        self.doubts: list[tuple[Column, Column]] = []
        #: The same for a value that two columns hold.
        self.other_values: list[tuple[Column, Filter]] = []

    def take(self, word: str, meaning: str, is_sure: bool) -> None:
        self.taken[word] = meaning
        self.is_guess |= not is_sure

    def unused(self, *kinds: str) -> list[Mention]:
        return [one for one in self.mentions if one.kind in kinds and not one.is_used]

    def every(self, *kinds: str) -> list[Mention]:
        return [one for one in self.mentions if one.kind in kinds]

    def before(self, mention: Mention, skipping: Sequence[str] = SMALL) -> Mention | None:
        earlier = self.mentions[: self.mentions.index(mention)]
        return next((one for one in reversed(earlier) if one.kind not in skipping), None)

    def after(self, mention: Mention, skipping: Sequence[str] = SMALL) -> Mention | None:
        return next((one for one in self.following(mention) if one.kind not in skipping), None)

    def following(self, mention: Mention) -> Iterator[Mention]:
        return iter(self.mentions[self.mentions.index(mention) + 1 :])

    def column_of(self, mention: Mention | None, *kinds: Kind, by_meaning: bool = True) -> Column | None:
        """The column of one of these kinds that a mention stands for. The mention is then used."""
        if mention is None:
            return None
        columns = self.candidates(mention, *kinds, by_meaning=by_meaning)
        if not columns:
            return None
        mention.is_used = True
        if mention.kind == "unknown":
            self.take(mention.text, columns[0].name, self.meaning.cosine(mention.text, [columns[0].label]) >= _SAME)
        return self.first(columns)

    def candidates(self, mention: Mention, *kinds: Kind, by_meaning: bool = True) -> list[Column]:
        """The likeliest first."""
        columns = self.table.of_kind(*kinds)
        if mention.kind == "column" and (named := [column for column in mention.columns if column in columns]):
            return named
        if mention.kind in ("money", "column") and self.vocabulary.has(mention.text, "money") and "number" in kinds:
            return self.money(mention.text)
        if not by_meaning or mention.kind != "unknown" or self.is_value(mention):
            return []
        return self.nearest(
            mention.text, columns, max(self.meaning.synonym, self.meaning.of_table(mention.text, self.table))
        )

    def nearest(self, word: str, columns: Sequence[Column], least: float = -1) -> list[Column]:
        """The column nearest in meaning, and those that are hardly less so."""
        if len(columns) < 2 and least < 0:
            return [*columns]
        ranked = self.meaning.ranked(word, columns)
        return [column for cosine, column in ranked if cosine >= max(least, ranked[0][0] - _MARGIN)]

    def money(self, word: str) -> list[Column]:
        numbers = self.measures
        columns = [column for column in numbers if is_currency(column.unit)]
        columns = columns or [column for column in numbers if self.vocabulary.mentions(column.label, "prices")]
        # A column called Total or Amount is what the others add up to.
        totals = [column for column in columns if self.vocabulary.mentions(column.label, "sum")]
        priced = [column for column in columns if self.vocabulary.mentions(column.label, "prices")]
        if totals or priced or len(columns) < 2:
            return totals or self.nearest(word, priced or columns)
        return [column for _, column in self.meaning.ranked(word, columns)]

    def measured_by(self, phrase: str, columns: Sequence[Column]) -> list[Column]:
        """Those of the columns that "cheapest" or "longer than" may be about."""
        if self.vocabulary.has(phrase, "money"):
            return self.money("price")
        adjective = next((word for word in phrase.split() if self.vocabulary.has(word, *DIMENSIONS)), "")
        for role in (role for role in DIMENSIONS if self.vocabulary.has(adjective, role)):
            named = (
                column
                for word in self.vocabulary.listed(role)
                for column in columns
                if word in plain_words(column.name) or is_unit(word, column.unit)
            )
            if found := [*dict.fromkeys(named)]:
                return found
        return []

    @property
    def asks_for_rows(self) -> bool:
        """Whether it opens like "which invoices" or "list Ann's open invoices"."""
        for asking in self.every("which")[:1]:
            heads = [one for one in self.following(asking) if one.kind not in (*SMALL, "value", "unfinished")][:2]
            return any(
                one.names_table and one.start <= asking.end + 3 and re.search(r"\ws$", one.text) for one in heads
            )
        return False

    @property
    def named(self) -> list[Column]:
        return [column for one in self.every("column") for column in one.columns]

    @property
    def measures(self) -> list[Column]:
        """The columns of numbers that it makes sense to add up."""
        return [
            column
            for column in self.table.of_kind("number")
            if column.is_kept_up and not column.is_years and not _is_id(column)
        ]

    def first(self, columns: Sequence[Column]) -> Column:
        self.doubts += [(columns[0], other) for other in columns[1:3]]
        return columns[0]

    def is_name(self, mention: Mention) -> bool:
        """Whether it has a capital letter in the middle of a sentence."""
        before = self.question.text[: self.question.words[mention.start].start].rstrip()
        is_capital = mention.text[:1].isupper() and not self.question.text.isupper()
        return mention.kind == "unknown" and is_capital and before[-1:] not in ("", ".", "?", "!")

    def is_verb(self, mention: Mention) -> bool:
        before = self.before(mention, ("filler", "not"))
        return before is not None and before.kind == "subject"

    def stands_for_rows(self, mention: Mention) -> bool:
        is_noun = mention.kind == "unknown" and not self.is_value(mention)
        return is_noun and self.meaning.of_table(mention.text, self.table) >= self.meaning.threshold

    def is_value(self, mention: Mention) -> bool:
        """Whether an unknown word looks like a value that the table lacks, such as a name or a place."""
        if self.is_name(mention):
            return True
        alike = self.meaning.of_values(mention.text, self.table)
        nearest = self.meaning.ranked(mention.text, self.table.columns)[0][0]
        return alike > max(nearest, self.meaning.of_table(mention.text, self.table), self.meaning.threshold)

    def is_described(self, mention: Mention) -> bool:
        """Whether the word stands in the text around the table."""
        return set(self.question.stems[mention.start : mention.end]) <= set(stems(self.table.context))

    def dates(self, near: Mention | None = None) -> list[Column]:
        """The columns that a date in the question may be about, the likeliest first."""
        columns = self.table.of_kind("date")
        mentioned = [one for one in self.every("column") if set(one.columns) & set(columns)]
        if near:
            mentioned.sort(key=lambda one: (one.is_used, abs(one.start - near.start)))
        if mentioned:
            mentioned[0].is_used = True
            return [column for column in mentioned[0].columns if column in columns]
        for word in self.unused("unknown", "money", "finished") if len(columns) > 1 else ():
            if near_in_meaning := self.nearest(word.text, columns, self.meaning.synonym):
                word.is_used = True
                self.take(word.text, near_in_meaning[0].name, is_sure=True)
                return near_in_meaning
        plain = [column for column in columns if self.vocabulary.has(column.label, "dates")]
        return (
            plain
            if plain and (self.table.noun == "row" or self.table.is_loose)
            else plain + [c for c in columns if c not in plain]
        )


def _is_id(column: Column) -> bool:
    return column.is_unique and not column.unit and stems(column.label)[-1:] in (("id",), ("no",), ("nr",), ("#",))
