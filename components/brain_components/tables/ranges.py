"""Makes filters of the numbers and dates that a question mentions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from brain_components.tables.mentions import Mention
from brain_components.tables.query import Filter, Operator
from brain_components.tables.reading import SMALL, Reading
from brain_components.tables.table import Column
from brain_components.text.numbers import is_currency, is_unit, read_number, unit_of
from brain_components.text.periods import Period

COMPARING: dict[str, Operator] = {"over": ">", "under": "<", "at_least": ">=", "at_most": "<="}
COMPARING |= {"after": ">", "before": "<", "since": ">=", "until": "<=", "or_more": ">=", "or_less": "<="}
_TRAILING = ("or_more", "or_less")
_LEADING = tuple(role for role in COMPARING if role not in _TRAILING)


@dataclass
class Found:
    """A filter, and the mentions from which and up to which it was read."""

    first: Mention
    last: Mention
    filter: Filter


def bind_ranges(reading: Reading) -> Iterator[Found]:
    previous: Found | None = None
    for mention in reading.unused("number", "period"):
        if mention.is_used:
            continue
        lead = reading.before(mention, (*SMALL, "money"))
        lead = lead if lead and lead.kind in (*_LEADING, "between") else None
        other = _other_end(reading, mention, lead)
        trail = reading.after(other or mention, ("unknown", "column", "name", "money"))
        trail = trail if trail and trail.kind in _TRAILING and trail.start <= (other or mention).end + 1 else None
        is_continued = previous and (joint := reading.before(lead or mention)) and joint.kind in ("and", "or")
        column = _ranged_column(
            reading, mention, other, lead, previous.filter.column if previous and is_continued else None
        )
        ends = column and [_bounds(reading, column, one, other) for one in (mention, other or mention)]
        if not column or not ends or not ends[0] or not ends[1] or (lead and lead.kind == "between" and not other):
            continue
        low, high = ends[0][0], ends[1][1]
        if other and isinstance(low, date) and high < low and len(other.periods) > 2:
            # "From November to January" ends in the next year.
            high = min((period.last for period in other.periods if period.last >= low), default=high)
        elif other and isinstance(low, date) and high < low and len(mention.periods) > 2:
            low = max((period.first for period in mention.periods if period.first <= high), default=low)
        comparing = lead if lead and not other else trail
        if comparing:
            operator = COMPARING[comparing.kind]
            own = Filter(column, operator, (high if operator in (">", "<=") else low,))
        else:
            own = Filter(column, "between", (min(low, high), max(low, high)))
        for one in filter(None, (lead, mention, other, trail, other and reading.before(other, ("filler",)))):
            one.is_used = True
        if (word := reading.after(other or mention, ())) and word.kind == "finished" and column.unit == "%":
            word.is_used = True
        yield (previous := Found(lead or mention, trail or other or mention, own))
        yield from _further_columns(reading, own)
    for lead in reading.unused("over", "under", "at_least", "at_most", "before", "after"):
        yield from _two_columns(reading, lead)


def _further_columns(reading: Reading, own: Filter) -> Iterator[Found]:
    """ "Over 90 on the midterm and the final" is a condition on each."""
    for joint in reading.every("and", "or"):
        sides = [one for one in (reading.before(joint), reading.after(joint)) if one and one.kind == "column"]
        if len(sides) == 2 and any(one.is_used and own.column in one.columns for one in sides):
            for one in (one for one in sides if not one.is_used and one.columns[0].kind == own.column.kind):
                beyond = reading.after(one, (*SMALL, "not"))
                if not (beyond and beyond.kind in ("number", "period", "between", *COMPARING)):
                    one.is_used = True
                    yield Found(one, one, replace(own, column=one.columns[0]))


def _two_columns(reading: Reading, lead: Mention) -> Iterator[Found]:
    """ "Actual over budget" compares two cells of a row."""
    bound = reading.after(lead)
    if bound and bound.kind == "column" and bound.columns[0].kind in ("number", "date"):
        kind = bound.columns[0].kind
        earlier = [one for one in reading.unused("column") if one.start < lead.start and one.columns[0].kind == kind]
        others = [column for column in reading.table.of_kind(kind) if column is not bound.columns[0]]
        alike = [column for column in others if column.unit == bound.columns[0].unit]
        if column := reading.column_of(earlier[-1], kind) if earlier else alike[0] if len(alike) == 1 else None:
            lead.is_used = bound.is_used = True
            yield Found(lead, bound, Filter(column, COMPARING[lead.kind], (bound.columns[0],)))


def _other_end(reading: Reading, mention: Mention, lead: Mention | None) -> Mention | None:
    """The second number or date of "between 3 and 5", "from May to July" or "3-5"."""
    later = [*reading.following(mention)][:4]
    other = next((one for one in later if one.kind in ("number", "period")), None)
    if other is None:
        return None
    joints = later[: later.index(other)]
    words = reading.question.words
    gap = reading.question.text[words[mention.end - 1].end : words[other.start].start].strip()
    if lead and lead.kind == "between":
        has_joint = any(one.kind in ("and", "until") or reading.vocabulary.has(one.text, "to") for one in joints)
        return other if has_joint else None
    is_joined = joints and (joints[-1].kind == "until" or reading.vocabulary.has(joints[-1].text, "to"))
    return other if gap in ("-", "–") or (is_joined and len(joints) <= 2) else None


def _is_year(mention: Mention) -> bool:
    return mention.kind == "number" and bool(re.fullmatch(r"(?:18|19|20)\d\d", mention.text))


def _ranged_column(
    reading: Reading, mention: Mention, other: Mention | None, lead: Mention | None, previous: Column | None
) -> Column | None:
    """`other` ends a range, `lead` is the comparison before it, and `previous` the column of the range before."""
    after, before = reading.after(other or mention, ()), reading.before(lead or mention, (*SMALL, "not"))
    if after and after.kind == "name" and (named := reading.after(after, ())) and named.kind == "column":
        after = named
    years = [column for column in reading.table.of_kind("number") if column.is_years]
    if mention.kind == "period" or (other and other.kind == "period"):
        is_decade = bool(mention.periods and mention.periods[0].last.year > mention.periods[0].first.year + 1)
        return _first(reading, years if is_decade and years else reading.dates(mention) or years)
    may_be_year = _is_year(mention) and bool(years or not (lead and lead.kind in ("over", "under")))
    if may_be_year and (column := _year_column(reading, mention, (before, after), years)):
        return column
    unit = next((one.amount.unit for one in (mention, other) if one and one.amount and one.amount.unit), "")
    if after and not unit and (is_currency(unit_of(after.text)) or unit_of(after.text) == "%"):
        unit, after.is_used = unit_of(after.text), True
    if column := _measured_column(reading, lead, after) or (
        None if unit else _following_column(reading, mention, after)
    ):
        _also_named(before, column)
        return column
    # In "spend over 500 on food", Food says more than "spend".
    names_numbers = any(one.columns[0] in reading.measures for one in reading.unused("column"))
    is_telling = before and not before.names_table and not (before.kind == "money" and names_numbers)
    if is_telling and (column := reading.column_of(before, "number")):
        return column
    if not lead and not other and not unit and not ((trail := reading.after(mention, ())) and trail.kind in _TRAILING):
        return previous
    return previous if previous and not unit else _implied_column(reading, lead, unit)


def _year_column(
    reading: Reading, year: Mention, neighbours: tuple[Mention | None, ...], years: list[Column]
) -> Column | None:
    """A wine "in 2020" was bought then, and "the 2020" is a vintage. The other column is another reading."""
    for neighbour in neighbours:
        if neighbour and set(neighbour.columns) & set(years):
            return reading.column_of(neighbour, "number")
    if not years or any(one.columns[0].kind == "date" for one in reading.every("column")):
        return _first(reading, reading.dates(year) or years)
    columns = [*reading.dates(year), *years]
    is_timed = bool((small := reading.before(year, ())) and small.kind in ("in", "since"))
    return _first(reading, columns if is_timed or columns == years else columns[::-1])


def _measured_column(reading: Reading, lead: Mention | None, after: Mention | None) -> Column | None:
    """That of "deeper than", unless the word after the number names another."""
    is_measuring = lead is not None and reading.vocabulary.has(lead.text, "measuring")
    columns = reading.measured_by(lead.text, reading.measures) if lead and is_measuring else []
    if not columns or (after and after.columns and columns[0] not in after.columns):
        return None
    _also_named(after, columns[0])
    return columns[0]


def _following_column(reading: Reading, number: Mention, after: Mention | None) -> Column | None:
    if column := reading.column_of(after, "number"):
        return column
    return (
        _by_unit(reading, number.amount.value, after) if after and after.kind == "unknown" and number.amount else None
    )


def _by_unit(reading: Reading, value: float, word: Mention) -> Column | None:
    """The column of "5 stars": one that is like the word, and has such values."""
    columns = [
        one
        for one in reading.measures
        if not one.unit and one.distinct and min(one.distinct) <= value <= max(one.distinct)
    ]
    if near := reading.nearest(word.text, columns, reading.meaning.threshold - 0.05):
        word.is_used = True
        reading.take(word.text, near[0].name, is_sure=len(columns) == 1)
    return _first(reading, near)


def _also_named(mention: Mention | None, column: Column) -> None:
    if mention and column in mention.columns:
        mention.is_used = True


def _implied_column(reading: Reading, lead: Mention | None, unit: str) -> Column | None:
    columns = reading.measures
    if unit:
        same = [column for column in columns if any(is_unit(unit, own) for own in set(column.units))]
        plain = [column for column in columns if not column.unit]
        fractions = [column for column in plain if all(0 <= value <= 1 for value in column.distinct)]
        priced = [column for column in reading.money("price") if column in plain] if is_currency(unit) else []
        columns = same or (fractions if unit == "%" else priced) or (plain if unit == "%" or is_currency(unit) else [])
    named = [column for one in reading.every("column") for column in one.columns if column in columns]
    if lead and reading.vocabulary.has(lead.text, "measuring"):
        return _first(reading, reading.measured_by(lead.text, columns))
    priced = [column for one in reading.every("money") for column in reading.money(one.text) if column in columns]
    for one in reading.unused("column") if named else ():
        one.is_used = named[-1] in one.columns
    return _first(reading, named[-1:] or priced or columns)


def _first(reading: Reading, columns: list[Column]) -> Column | None:
    return reading.first(columns) if columns else None


def _bounds(reading: Reading, column: Column, mention: Mention, other: Mention | None) -> tuple[Any, Any] | None:
    """The least and the greatest value that a number or a date stands for."""
    if mention.amount and column.kind == "number":
        # People type "2.000" in a question as they do in the column.
        amount = (read_number(mention.text, column.mark) if "." in mention.text else None) or mention.amount
        is_percent = mention.amount.unit == "%" or bool(
            (after := reading.after(mention, ())) and unit_of(after.text) == "%"
        )
        is_fraction = not column.unit and all(abs(value) <= 1 for value in column.distinct)
        value = round(amount.value / 100, 10) if is_percent and is_fraction else amount.value
        return value, value
    if _is_year(mention):
        return date(int(mention.text), 1, 1), date(int(mention.text), 12, 31)
    if not mention.periods:
        return None
    period = _likeliest(reading, column, mention)
    if column.kind == "date":
        return period.first, period.last
    is_year = (period.first.month, period.last.month) == (1, 12)
    return (period.first.year, period.last.year) if is_year else None


def _likeliest(reading: Reading, column: Column, mention: Mention) -> Period:
    """Without a year, it is in that of the next date in the question, or else in the latest that has such rows."""
    if len(mention.periods) < 3 or column.kind != "date":
        return mention.periods[0]
    stated = (found[0] for one in reading.following(mention) if (found := re.search(r"\b\d{4}\b", one.text)))
    if year := next(stated, None):
        return next((period for period in mention.periods if period.first.year == int(year)), mention.periods[0])
    filled = (p for p in mention.periods if any(p.first <= day <= p.last for day in column.distinct))
    return next(filled, mention.periods[0])
