"""Decides whether a word that the query has not used would have changed the result."""

from brain_components.tables.mentions import EXTREMES, Mention
from brain_components.tables.query import Query
from brain_components.tables.reading import ASKING, NOUNS, SMALL, Reading
from brain_components.tables.table import Column

_HARMLESS = (*SMALL, *NOUNS, *ASKING, "and")
_COMPARING = ("over", "under", "at_least", "at_most", "between", "before", "after", "since", "until", "not", *EXTREMES)
# How much less near than a noun a verb may be: "watch" is further from "films" than "movies" is.
_VERB_SLACK = 0.05


def is_accounted_for(mention: Mention, reading: Reading, query: Query | None) -> bool:
    """What an unknown word is taken for is recorded in `reading`, so that the answer can say it."""
    if mention.is_lacking:
        return False
    if mention.is_used or mention.kind in _HARMLESS or mention.names_table:
        return True
    if mention.kind == "money":
        # Time is spent too.
        is_spent = reading.vocabulary.has(mention.text, "spending") and bool(query and query.measure in reading.named)
        return is_spent or bool(reading.money(mention.text))
    if query is None:
        return mention.kind == "unknown" and reading.stands_for_rows(mention)
    if mention.kind == "column":
        return not set(mention.columns).isdisjoint(query.columns)
    if mention.kind == "unfinished":
        # "How many are left?"
        return query.aggregate == "sum" and reading.vocabulary.has(mention.text, "quantities")
    if mention.kind == "finished":
        # "What have I done outdoors?", where nothing has a status.
        return reading.is_verb(mention) and reading.vocabulary.has(mention.text, "light")
    if mention.kind == "year":
        return bool(query.measure and query.measure.is_years)
    return mention.kind == "unknown" and not reading.is_name(mention) and _is_harmless(mention, reading, query)


def _is_harmless(mention: Mention, reading: Reading, query: Query) -> bool:
    """Where an unknown word stands tells what it could be."""
    vocabulary, meaning, before = reading.vocabulary, reading.meaning, reading.before(mention)
    is_participle = vocabulary.ends_as(mention.text, "participle_endings")
    if _is_modifier(mention, reading):
        return reading.is_described(mention)
    is_measure = before and before.kind in ("sum", "average", "median") and not reading.is_verb(mention)
    if is_measure and query.measure not in reading.named and not reading.every("money"):
        # "The average deductible" is a column that the table lacks.
        return meaning.of_table(mention.text, reading.table) >= meaning.same_word
    asked = query.group_by or next(iter(query.show), None)
    if before and (before.kind == "who" or (is_participle and asked in before.columns)):
        # "Who reported it?" is not told by the column Assignee.
        return _relates_to(mention, reading, asked)
    numbers = [column for column in query.columns if column in reading.named and column in reading.measures]
    if numbers and vocabulary.has(mention.text, "figures"):
        # "The midterm score".
        return True
    earlier = [
        word.text for word in reading.question.words[: mention.start] if not vocabulary.has(word.text, "articles")
    ]
    if earlier and vocabulary.has(earlier[-1], "in", "prepositions"):
        # "In cash" and "by card" are values that the table lacks.
        is_name = meaning.of_table(mention.text, reading.table) >= meaning.same_word
        return (is_participle or is_name) and _names_rows(mention, reading, query)
    if not reading.is_value(mention) and (
        _names_column(mention, reading, query) or _names_rows(mention, reading, query)
    ):
        return True
    return _relates(mention, reading, query)


def _is_modifier(mention: Mention, reading: Reading) -> bool:
    """ "Organic wines" and "shipping cost" are some of the wines, and another cost."""
    after = reading.after(mention, ())
    return bool(after and (after.kind in NOUNS or after.names_table)) and not reading.is_verb(mention)


def _names_column(mention: Mention, reading: Reading, query: Query) -> bool:
    for cosine, column in reading.meaning.ranked(mention.text, [one for one in query.columns if one.kind != "text"])[
        :1
    ]:
        if cosine >= reading.meaning.synonym:
            reading.take(mention.text, column.name, is_sure=True)
            return True
    return False


def _names_rows(mention: Mention, reading: Reading, query: Query) -> bool:
    """It may be another name for the rows, or the verb of which the table is the record."""
    is_verb = reading.is_verb(mention)
    special = [one for one in query.columns if one.kind == "date" and not reading.vocabulary.has(one.label, "dates")]
    if is_verb and not set(special) <= set(reading.named):
        # What was sold in March is not told by the column "Last counted".
        return False
    cosine = reading.meaning.of_table(mention.text, reading.table)
    if cosine < reading.meaning.threshold - _VERB_SLACK * is_verb and not (is_verb and reading.is_described(mention)):
        return False
    reading.weight += cosine
    if not is_verb:
        reading.take(
            mention.text, f'the {reading.table.noun}s of "{reading.table.title}"', cosine >= reading.meaning.synonym
        )
    return True


def _relates(mention: Mention, reading: Reading, query: Query) -> bool:
    """A verb that only leads to a condition, as in "based in Denver", or that trails a column, as in "calories burned".

    It could be one that the table does not record, such as "born in Denver", so it is a guess unless the two are near.
    """
    before, after = reading.before(mention, ()), reading.after(mention, ())
    is_participle = reading.vocabulary.ends_as(mention.text, "participle_endings")
    follows_rows = bool(before and (before.names_table or before.kind in (*NOUNS, "who")))
    leads_on = bool(after and after.kind in ("in", *_COMPARING))
    if not (is_participle or reading.is_verb(mention) or (follows_rows and leads_on)):
        return False
    target = reading.after(mention, (*SMALL, *_COMPARING))
    is_trailing = bool(is_participle and before and query.measure in before.columns)
    column: Column | None = query.measure if is_trailing else None
    if column is None and target and target.is_used:
        kinds = {"number": ("number", "date"), "period": ("date",)}.get(target.kind, ())
        filtered = [one.column for group in query.where for one in group if one.column.kind in kinds]
        column = next(iter([one for one in target.columns if one in query.columns] or filtered), None)
    return _relates_to(mention, reading, column)


def _relates_to(verb: Mention, reading: Reading, column: Column | None) -> bool:
    # A verb before a box may turn it round, as "fail to" does.
    if column is None or column.kind == "boolean":
        return False
    cosine, threshold = reading.meaning.cosine(verb.text, [column.label]), reading.meaning.threshold
    # Most things that happen have a date, and a table records only one or two of them.
    if column.kind == "date" and cosine < threshold - _VERB_SLACK:
        return False
    reading.take(verb.text, column.name, is_sure=cosine >= reading.meaning.synonym)
    return True
