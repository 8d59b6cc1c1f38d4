"""Turns a question into a typed query. Every word must be accounted for, as a count of the wrong rows looks right."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from brain_components.tables.conditions import bind_conditions
from brain_components.tables.leftovers import is_accounted_for
from brain_components.tables.meaning import Meaning
from brain_components.tables.mentions import Question
from brain_components.tables.preparation import prepare
from brain_components.tables.query import Query
from brain_components.tables.reading import ASKING, COMPUTING, Reading
from brain_components.tables.selection import Selection
from brain_components.tables.table import Table

_TABLES_TRIED = 4
# What an unbound word takes from a table's weight, and the weight of a table's name.
_UNBOUND_WEIGHT = 1.5
_NAME_WEIGHT = 3


@dataclass(frozen=True)
class Binding:
    table: Table
    #: None unless every word is bound.
    query: Query | None
    #: The words that are not.
    unbound: list[str]
    #: How much of the question is in the table's own words.
    weight: float
    #: Whether the question has the table's name in it.
    is_named: bool = False
    #: Whether the answer would need every row, as a total or a list does.
    needs_all_rows: bool = False
    #: Whether it is plainly about this table, even if a part of it is unbound.
    is_meant: bool = False
    #: Whether a condition rests on a part of a title or a remark, which may be there by chance.
    has_parts: bool = False
    #: Whether an unbound word is a name, for whose row a search would offer another's.
    lacks_name: bool = False
    #: What words were taken to mean, and whether any of that is a guess.
    taken: dict[str, str] = field(default_factory=dict)
    is_guess: bool = False
    #: Other queries that the question could mean.
    alternatives: list[Query] = field(default_factory=list)


def bind(
    question: Question, tables: Sequence[Table], meaning: Meaning, *, is_named: bool = False, lists: bool = False
) -> list[Binding]:
    """The question bound to each of the tables that fit it best, the best first.

    `is_named` says that the user has chosen these tables in another way. With `lists`, all rows are an answer too.
    """
    readings = [Reading(question, table, meaning) for table in tables]
    readings = [reading for reading in readings if not reading.table.is_loose or _names_notes(reading)]
    readings.sort(key=lambda reading: (len(reading.every("unknown")), -reading.weight))
    tried = [reading for reading in readings if reading.weight][:_TABLES_TRIED]
    if (
        is_named
        or question.has(*COMPUTING, "documents", "money", "unfinished", "overdue")
        or question.sought > question.telling
    ):
        others = [reading for reading in readings if not reading.weight and len(reading.every("unknown")) <= 2]
        # "My last three notes" is about all of them.
        others = [reading for reading in others if reading.table.is_everything] or others
        tried += others[: 2 * _TABLES_TRIED]
    bindings = [_bind(reading, is_named, lists) for reading in tried]
    return sorted(bindings, key=_rank)


def _rank(binding: Binding) -> tuple[bool, float, bool]:
    """A table that has every word, and some of them as its own, goes before one that has more of them but not all."""
    is_whole = binding.query is not None and not binding.is_guess and binding.weight >= _NAME_WEIGHT - 1
    return not is_whole, _UNBOUND_WEIGHT * len(binding.unbound) - binding.weight, binding.query is None


def _names_notes(reading: Reading) -> bool:
    """Whether the question is about the notes in a folder, and not about their subject."""
    is_plural = reading.table.title.casefold().endswith("s")
    if reading.table.is_everything:
        return bool(reading.every("documents"))
    return any(one.names_table for one in reading.mentions) and bool(is_plural or reading.every("documents"))


def _bind(reading: Reading, is_chosen: bool, lists: bool) -> Binding:
    table, is_named = reading.table, any(one.names_table for one in reading.mentions)
    is_computed = bool(reading.every(*COMPUTING))
    unknown = [
        one for one in reading.every("unknown") if not reading.vocabulary.synonyms(reading.question.stems[one.start])
    ]
    if not is_computed and len(unknown) > reading.weight + 1:
        # An ordinary question, which is not worth the embedder's time.
        return Binding(table, None, [one.text for one in unknown], reading.weight, is_named)
    prepare(reading)
    is_named = any(one.names_table for one in reading.mentions)
    selection, query = Selection(reading), None
    where = selection.finish(bind_conditions(reading))
    with suppress(ValueError):
        query = Query(table, where, **selection.parts)
    unbound = [one.text for one in reading.mentions if not is_accounted_for(one, reading, query)]
    if query is None and not unbound:
        unbound = [one.text for one in reading.every(*COMPUTING, "by") or reading.every("number")]
    binding = _attempt(reading, [*dict.fromkeys(unbound)])
    # A search finds one cell about as well, so a guess is worth it only where all rows count.
    is_plain = is_chosen or is_named or any(not one.is_partial for one in reading.every("column", "value"))
    if reading.is_guess and not (is_plain and binding.needs_all_rows):
        return binding
    is_yes_or_no = reading.vocabulary.has(reading.question.words[0].text, "yes_or_no") and not reading.every(*ASKING)
    if is_yes_or_no and not (binding.needs_all_rows or _is_plural(reading)):
        return binding
    if query is None or unbound or not (lists or _asks_something(reading, query, is_named or is_chosen)):
        return binding
    alternatives = [*_alternatives(query, reading, selection)]
    return replace(binding, query=query, taken=reading.taken, is_guess=reading.is_guess, alternatives=alternatives)


def _attempt(reading: Reading, unbound: list[str]) -> Binding:
    """All of a binding but its query."""
    is_listing = reading.asks_for_rows or any(
        reading.vocabulary.has(one.text, "listing") for one in reading.every("which")
    )
    needs_all_rows = is_listing or bool(reading.every(*COMPUTING, "over", "under", "at_least", "at_most"))
    parts = [one for one in reading.every("value") if one.is_partial and one.columns[0].is_unique]
    firm = reading.weight - sum(one.weight for one in parts)
    return Binding(
        reading.table,
        None,
        unbound,
        reading.weight,
        is_named=any(one.names_table for one in reading.mentions),
        needs_all_rows=needs_all_rows,
        is_meant=needs_all_rows and firm >= _NAME_WEIGHT and firm > len(unbound) and not reading.table.is_loose,
        has_parts=bool(parts),
        lacks_name=any(map(reading.is_name, reading.mentions)),
    )


def _asks_something(reading: Reading, query: Query, is_named: bool) -> bool:
    """A few words that happen to be in a table, such as "van tyres", are a search."""
    table, is_named = reading.table, is_named or reading.table.is_everything
    if query.aggregate or query.descending is not None:
        is_spending = any(reading.vocabulary.has(one.text, "spending") for one in reading.every("money"))
        return bool(reading.weight or reading.taken or is_named or (is_spending and (query.where or query.group_by)))
    is_by_key = all(one.column is table.key for group in query.where for one in group)
    if not query.where or (table.is_loose and (is_by_key or not reading.every("documents"))):
        return False
    if any(column is not table.key for column in query.show):
        return True
    if is_by_key:
        return _is_plural(reading)
    return is_named or bool(reading.every("money", "column", "rows", "unfinished", "overdue"))


def _is_plural(reading: Reading) -> bool:
    nouns = (
        one
        for one in reading.mentions
        if one.names_table or (one.kind == "column" and reading.table.key in one.columns)
    )
    return any(one.text.endswith("s") for one in nouns)


def _alternatives(query: Query, reading: Reading, selection: Selection) -> Iterator[Query]:
    orders = [(column, column.other_order) for column in query.columns if column.other_order]
    for old, new in (*reading.doubts, *orders):
        if new and old.kind == new.kind:
            yield query.with_column(old, new)
    for old, other in reading.other_values:
        where = ([replace(other, negated=f.negated) if f.column is old else f for f in group] for group in query.where)
        yield replace(query, where=tuple(map(tuple, where)))
    if reading.may_mean_all:
        yield replace(query, where=tuple(group for group in query.where if group[0].column is not query.table.key))
    for parts in selection.other_parts:
        yield replace(query, **parts)
