"""Makes filters of the values, numbers and dates that a question mentions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import combinations
from typing import Any

from brain_components.tables.mentions import Mention
from brain_components.tables.query import Filter, Operator
from brain_components.tables.reading import ASKING, NOUNS, SMALL, Reading
from brain_components.tables.table import Column
from brain_components.tables.words import stems
from brain_components.text.numbers import is_currency, is_unit, unit_of
from brain_components.text.periods import Period

_COMPARING: dict[str, Operator] = {"over": ">", "under": "<", "at_least": ">=", "at_most": "<="}
_COMPARING |= {"after": ">", "before": "<", "since": ">=", "until": "<=", "or_more": ">=", "or_less": "<="}
# A cell that is longer than this has many words by chance.
_REMARK_CHARACTERS = 50
_TRAILING = ("or_more", "or_less")
_LEADING = tuple(role for role in _COMPARING if role not in _TRAILING)


@dataclass
class _Found:
    """A filter, and the mentions from which and up to which it was read."""

    first: Mention
    last: Mention
    filter: Filter


def bind_conditions(reading: Reading) -> tuple[tuple[Filter, ...], ...]:
    """Marks the mentions that it accounts for. A row must pass one filter of every group."""
    found = [*_ranges(reading), *_values(reading), *_states(reading), *_boxes(reading), *_emptiness(reading)]
    found.sort(key=lambda one: one.first.start)
    groups: list[list[Filter]] = []
    for earlier, one in zip([None, *found], found, strict=False):
        between = [m for m in reading.mentions if earlier and earlier.last.end <= m.start < one.first.start]
        own = _negated(reading, one, between if earlier else reading.mentions[: reading.mentions.index(one.first)])
        either = next((mention for mention in between if mention.kind == "or"), None)
        last = groups[-1][-1] if groups else None
        if last and last.column is own.column and _is_another_value(last, own, between):
            if last.operator == "in":
                groups[-1][-1] = replace(last, values=tuple(dict.fromkeys([*last.values, *own.values])))
            elif last.negated:
                groups.append([replace(own, negated=True)])
            else:
                groups[-1].append(own)
        elif either and last and last.negated and not own.negated and len(between) == 1:
            groups.append([replace(own, negated=True)])
        elif either and last:
            groups[-1].append(own)
        else:
            groups.append([own])
        if either:
            either.is_used = True
    _refuse_impossible(reading, groups)
    return tuple(map(tuple, groups))


def _refuse_impossible(reading: Reading, groups: list[list[Filter]]) -> None:
    """No row has two statuses, so one of those words meant something else."""
    plain = [group[0] for group in groups if len(group) == 1 and group[0].operator == "in" and not group[0].negated]
    for one, other in combinations(plain, 2):
        is_single = all(len(members) < 2 for members in one.column.values)
        if (
            one.column is other.column
            and is_single
            and not one.column.is_unique
            and not set(one.values) & set(other.values)
        ):
            reading.every("value", "finished", "column", "unfinished")[-1].is_lacking = True


def _is_another_value(last: Filter, own: Filter, between: list[Mention]) -> bool:
    """ "Food and drink" are two values of one column, and no row has both unless its cell is a list."""
    if last.operator != own.operator or own.operator not in ("in", "between") or own.negated > last.negated:
        return False
    is_list = any(len(members) > 1 for members in own.column.values)
    if own.column.kind == "text" and not any(one.kind in ("and", "or") for one in between):
        # "Lisbon flight" may be two parts of one title.
        return not (set(last.values) & set(own.values) or is_list)
    return last.negated or not is_list or any(one.kind == "or" for one in between)


def _negated(reading: Reading, found: _Found, earlier: list[Mention]) -> Filter:
    """A "not" belongs to the first condition after it."""
    denials = [one for one in earlier if one.kind == "not" and not one.is_used]
    if denials:
        denials[-1].is_used = True
    return replace(found.filter, negated=found.filter.negated != bool(denials))


def _values(reading: Reading) -> Iterator[_Found]:
    for mention in reading.unused("value"):
        named = [one for one in reading.every("column") if set(one.columns) & set(mention.columns)]
        # "Which owner …" asks for that column, and does not say where the value is.
        named = [one for one in named if not one.is_used or abs(one.start - mention.start) <= 3]
        named.sort(key=lambda one: abs(one.start - mention.start))
        columns = [column for one in named[:1] for column in one.columns if column in mention.columns]
        # Columns may be called "From" and "To".
        small = reading.before(mention, ())
        columns = [c for c in mention.columns if small and stems(c.label) == stems(small.text)] or columns
        if named and columns:
            named[0].is_used = True
        column, *others = columns or mention.columns
        reading.other_values += [(column, Filter(other, "in", mention.values[other])) for other in others[:2]]
        mention.is_used = True
        if (
            mention.is_partial
            and not reading.table.has_titles
            and min(map(len, mention.values[column])) > _REMARK_CHARACTERS
        ):
            reading.take(mention.text, f"a part of {column.name}", is_sure=False)
        yield _Found(mention, mention, Filter(column, "in", mention.values[column]))


def _ranges(reading: Reading) -> Iterator[_Found]:
    previous: _Found | None = None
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
        comparing = lead if lead and not other else trail
        if comparing:
            operator = _COMPARING[comparing.kind]
            own = Filter(column, operator, (high if operator in (">", "<=") else low,))
        else:
            own = Filter(column, "between", (min(low, high), max(low, high)))
        for one in filter(None, (lead, mention, other, trail, other and reading.before(other, ("filler",)))):
            one.is_used = True
        if (word := reading.after(other or mention, ())) and word.kind == "finished" and column.unit == "%":
            word.is_used = True
        yield (previous := _Found(lead or mention, trail or other or mention, own))
        yield from _further_columns(reading, own)
    for lead in reading.unused("over", "under", "at_least", "at_most", "before", "after"):
        yield from _two_columns(reading, lead)


def _further_columns(reading: Reading, own: Filter) -> Iterator[_Found]:
    """ "Over 90 on the midterm and the final" is a condition on each."""
    for joint in reading.every("and", "or"):
        sides = [one for one in (reading.before(joint), reading.after(joint)) if one and one.kind == "column"]
        if len(sides) == 2 and any(one.is_used and own.column in one.columns for one in sides):
            for one in (one for one in sides if not one.is_used and one.columns[0].kind == own.column.kind):
                beyond = reading.after(one, (*SMALL, "not"))
                if not (beyond and beyond.kind in ("number", "period", "between", *_COMPARING)):
                    one.is_used = True
                    yield _Found(one, one, replace(own, column=one.columns[0]))


def _two_columns(reading: Reading, lead: Mention) -> Iterator[_Found]:
    """ "Actual over budget" compares two cells of a row."""
    bound = reading.after(lead)
    if bound and bound.kind == "column" and bound.columns[0].kind in ("number", "date"):
        kind = bound.columns[0].kind
        earlier = [one for one in reading.unused("column") if one.start < lead.start and one.columns[0].kind == kind]
        others = [column for column in reading.table.of_kind(kind) if column is not bound.columns[0]]
        alike = [column for column in others if column.unit == bound.columns[0].unit]
        if column := reading.column_of(earlier[-1], kind) if earlier else alike[0] if len(alike) == 1 else None:
            lead.is_used = bound.is_used = True
            yield _Found(lead, bound, Filter(column, _COMPARING[lead.kind], (bound.columns[0],)))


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
        is_percent = mention.amount.unit == "%" or bool(
            (after := reading.after(mention, ())) and unit_of(after.text) == "%"
        )
        is_fraction = not column.unit and all(abs(value) <= 1 for value in column.distinct)
        value = round(mention.amount.value / 100, 10) if is_percent and is_fraction else mention.amount.value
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


def _states(reading: Reading) -> Iterator[_Found]:
    """ "Open" is all that is not finished, and "overdue" what is open and past its date."""
    vocabulary, table = reading.vocabulary, reading.table
    states = (
        Filter(column, "in", (True,))
        if column.kind == "boolean"
        else Filter(column, "in", tuple(v for v in column.distinct if vocabulary.has(v, "finished", "dropped")))
        for column in table.of_kind("text", "boolean")
        if column.kind == "text" or vocabulary.has(column.label, "finished")
    )
    if not reading.unused("finished", "unfinished", "overdue") or not (
        ended := next((s for s in states if s.values), None)
    ):
        return
    done = replace(ended, values=tuple(v for v in ended.values if v is True or vocabulary.has(v, "finished")))
    due = next((column for column in table.of_kind("date") if vocabulary.mentions(column.label, "due")), None)
    for mention in reading.unused("finished", "unfinished", "overdue"):
        if mention.kind == "overdue" and (not due or any(one.kind == "not" for one in reading.mentions)):
            continue
        if mention.kind == "finished" and not done.values:
            continue
        mention.is_used = True
        yield _Found(mention, mention, done if mention.kind == "finished" else replace(ended, negated=True))
        if mention.kind == "overdue" and due:
            yield _Found(mention, mention, Filter(due, "<", (reading.question.today,)))


def _boxes(reading: Reading) -> Iterator[_Found]:
    """To name a column of yes and no is to ask for its yes."""
    for mention in reading.unused("column"):
        if mention.columns[0].kind == "boolean" and (column := reading.column_of(mention, "boolean")):
            said = reading.after(mention)
            is_denied = bool(said and said.text.casefold() in ("no", "false") and not reading.after(said))
            if said and (is_denied or said.text.casefold() in ("yes", "true")):
                said.is_used = True
            yield _Found(mention, mention, Filter(column, "in", (not is_denied,)))


def _emptiness(reading: Reading) -> Iterator[_Found]:
    """ "No owner" and "owner is missing" ask for empty cells."""
    for mention in reading.unused("empty"):
        for neighbour in (reading.after(mention, (*SMALL, *NOUNS)), reading.before(mention, (*SMALL, "not"))):
            if not mention.is_used and (
                column := reading.column_of(neighbour, "text", "number", "date", by_meaning=False)
            ):
                mention.is_used = True
                yield _Found(mention, mention, Filter(column, "empty"))
    for mention in reading.unused("not"):
        named = reading.after(mention)
        is_last = named is None or named.kind in ASKING
        if (
            is_last
            and (earlier := reading.before(mention))
            and earlier.kind == "column"
            and not (earlier.is_used or earlier.names_table)
        ):
            # "Where the date is not filled in".
            mention.is_used = earlier.is_used = True
            yield _Found(earlier, mention, Filter(reading.first(earlier.columns), "empty"))
        if (
            named
            and not named.is_used
            and named.kind == "column"
            and (not named.names_table or named.columns[0].kind != "text")
        ):
            named.is_used = True
            yield _Found(named, named, Filter(reading.first(named.columns), "empty", negated=True))
