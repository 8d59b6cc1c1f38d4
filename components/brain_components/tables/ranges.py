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
        return (
            other
            if any(one.kind in ("and", "until") or reading.vocabulary.has(one.text, "to") for one in joints)
            else None
        )
    is_joined = joints and (joints[-1].kind == "until" or reading.vocabulary.has(joints[-1].text, "to"))
    return other if gap in ("-", "–") or (is_joined and len(joints) <= 2) else None


def _is_year(mention: Mention) -> bool:
    return mention.kind == "number" and bool(re.fullmatch(r"(?:18|19|20)\d\d", mention.text))


def _ranged_column(
    reading: Reading, mention: Mention, other: Mention | None, lead: Mention | None, previous: Column | None
) -> Column | None:
    table = reading.table
    after, before = reading.after(other or mention, ()), reading.before(lead or mention, (*SMALL, "not"))
    if after and after.kind == "name" and (named := reading.after(after, ())) and named.kind == "column":
        after = named
    years = [column for column in table.of_kind("number") if column.is_years]
    if mention.kind == "period" or (other and other.kind == "period"):
        is_decade = bool(mention.periods and mention.periods[0].last.year > mention.periods[0].first.year + 1)
        return _first(reading, years if is_decade and years else reading.dates(mention) or years)
    if _is_year(mention) and not (lead and lead.kind in ("over", "under") and not years):
        for neighbour in (before, after):
            if neighbour and set(neighbour.columns) & set(years):
                return reading.column_of(neighbour, "number")
        is_timed = bool((small := reading.before(mention, ())) and small.kind in ("in", "since"))
        if (
            years
            and table.of_kind("date")
            and not any(one.columns[0].kind == "date" for one in reading.every("column"))
        ):
            return _first(reading, [*reading.dates(mention), *years][:: 1 if is_timed else -1])
        if columns := reading.dates(mention) or years:
            return _first(reading, columns)
    unit = mention.amount.unit if mention.amount else ""
    unit = unit or (other.amount.unit if other and other.amount else "")
    if after and not unit and (is_currency(unit_of(after.text)) or unit_of(after.text) == "%"):
        unit, after.is_used = unit_of(after.text), True
    if (
        lead
        and reading.vocabulary.has(lead.text, "measuring")
        and (column := _first(reading, reading.measured_by(lead.text, reading.measures)[:1]))
        and (not after or not after.columns or column in after.columns)
    ):
        _also_named(after, column)
        _also_named(before, column)
        return column
    if not unit and after and (column := reading.column_of(after, "number")):
        _also_named(before, column)
        return column
    if (
        after
        and after.kind == "unknown"
        and not unit
        and mention.amount
        and (column := _by_unit(reading, mention.amount.value, after))
    ):
        _also_named(before, column)
        return column
    # In "spend over 500 on food", Food says more than "spend".
    is_vague = (
        before
        and before.kind == "money"
        and any(one.columns[0] in reading.measures for one in reading.unused("column"))
    )
    if before and not before.names_table and not is_vague and (column := reading.column_of(before, "number")):
        return column
    if not lead and not other and not unit and not ((trail := reading.after(mention, ())) and trail.kind in _TRAILING):
        return previous
    return previous if previous and not unit else _implied_column(reading, lead, unit)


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
