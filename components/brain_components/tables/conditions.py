"""Makes filters of the values, numbers and dates that a question mentions."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from brain_components.tables.mentions import Mention
from brain_components.tables.query import Filter
from brain_components.tables.ranges import Found, bind_ranges
from brain_components.tables.reading import ASKING, NOUNS, SMALL, Reading
from brain_components.tables.words import stems

# A cell that is longer than this has many words by chance.
_REMARK_CHARACTERS = 50


def bind_conditions(reading: Reading) -> tuple[tuple[Filter, ...], ...]:
    """Marks the mentions that it accounts for. A row must pass one filter of every group."""
    found = [*bind_ranges(reading), *_values(reading), *_states(reading), *_boxes(reading), *_emptiness(reading)]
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
    mixed = [one.column for group in groups if len({one.column for one in group}) > 1 for one in group]
    if any(one.column in mixed for one in plain):
        # Without brackets, "done and high or blocked and low" could be grouped in several ways.
        reading.every("or")[0].is_lacking = True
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


def _negated(reading: Reading, found: Found, earlier: list[Mention]) -> Filter:
    """A "not" belongs to the first condition after it."""
    denials = [one for one in earlier if one.kind == "not" and not one.is_used]
    if denials:
        denials[-1].is_used = True
        # It may instead be a word of the cell that is meant, as in "Items that do not end with go".
        cells = found.filter.values if found.first.kind == "value" and found.first.is_partial else ()
        denials[-1].is_lacking |= any(reading.vocabulary.mentions(str(cell), "not") for cell in cells)
    return replace(found.filter, negated=found.filter.negated != bool(denials))


def _values(reading: Reading) -> Iterator[Found]:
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
        yield Found(mention, mention, Filter(column, "in", mention.values[column]))


def _states(reading: Reading) -> Iterator[Found]:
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
        yield Found(mention, mention, done if mention.kind == "finished" else replace(ended, negated=True))
        if mention.kind == "overdue" and due:
            yield Found(mention, mention, Filter(due, "<", (reading.question.today,)))


def _boxes(reading: Reading) -> Iterator[Found]:
    """To name a column of yes and no is to ask for its yes."""
    for mention in reading.unused("column"):
        if mention.columns[0].kind == "boolean" and (column := reading.column_of(mention, "boolean")):
            said = reading.after(mention)
            is_denied = bool(said and said.text.casefold() in ("no", "false") and not reading.after(said))
            if said and (is_denied or said.text.casefold() in ("yes", "true")):
                said.is_used = True
            yield Found(mention, mention, Filter(column, "in", (not is_denied,)))


def _emptiness(reading: Reading) -> Iterator[Found]:
    """ "No owner" and "owner is missing" ask for empty cells."""
    for mention in reading.unused("empty"):
        for neighbour in (reading.after(mention, (*SMALL, *NOUNS)), reading.before(mention, (*SMALL, "not"))):
            if not mention.is_used and (
                column := reading.column_of(neighbour, "text", "number", "date", by_meaning=False)
            ):
                mention.is_used = True
                yield Found(mention, mention, Filter(column, "empty"))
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
            yield Found(earlier, mention, Filter(reading.first(earlier.columns), "empty"))
        if (
            named
            and not named.is_used
            and named.kind == "column"
            and (not named.names_table or named.columns[0].kind != "text")
        ):
            named.is_used = True
            if (
                (value := reading.after(named))
                and value.kind == "value"
                and not reading.vocabulary.has(mention.text, "lacking")
            ):
                # In "not made from cow milk", the "not" is the value's.
                continue
            column = reading.first(named.columns)
            if column.kind == "number" and 0 in column.distinct and column not in reading.money("amount"):
                # "No absences" are 0 of them.
                mention.is_used = True
                yield Found(named, named, Filter(column, "between", (0, 0)))
                continue
            yield Found(named, named, Filter(column, "empty", negated=True))
