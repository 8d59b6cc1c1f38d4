"""Takes the words that no condition may have, such as the number of "top 3" and the column after "total"."""

from typing import Any

from brain_components.tables.mentions import EXTREMES, PERIODS, Mention
from brain_components.tables.ranges import COMPARING
from brain_components.tables.reading import AGGREGATING, NOUNS, SMALL, Reading
from brain_components.tables.table import KINDS, Column

_LONGEST_TOP = 1000


class Targets:
    """`parts` has the arguments of a `Query` that these words give, and `asked` the column that is asked for."""

    def __init__(self, reading: Reading) -> None:
        self.parts: dict[str, Any] = {}
        self._reading = reading
        self._table = reading.table
        self._limit()
        self._grouping()
        self.asked = self._asked_column()
        self._named_measure()
        self._group_size()

    def _limit(self) -> None:
        reading = self._reading
        for ordinal in reading.unused("ordinals"):
            if (after := reading.after(ordinal, ())) and after.kind in EXTREMES:
                ordinal.is_used = True
                self.parts["skip"] = reading.vocabulary.listed("ordinals").index(ordinal.text.casefold()) + 1
        for number in reading.unused("number") if reading.every(*EXTREMES) else ():
            neighbours, earlier = (reading.before(number, ()), reading.after(number, ())), reading.before(number)
            is_placed = (
                any(one and one.kind in EXTREMES for one in neighbours) or not earlier or earlier.kind == "which"
            )
            if is_placed and number.amount and not number.amount.unit and number.amount.value in range(1, _LONGEST_TOP):
                number.is_used, self.parts["limit"] = True, int(number.amount.value)
                return

    def _group_size(self) -> None:
        """The 3 of "owners with more than 3 projects" counts rows, and is in no column."""
        reading = self._reading
        for number in reading.unused("number"):
            lead, noun = reading.before(number, ()), reading.after(number, ())
            is_rows = (
                noun and (noun.names_table or noun.kind == "rows") and not set(noun.columns) & set(reading.measures)
            )
            if (
                lead
                and lead.kind in COMPARING
                and number.amount
                and is_rows
                and not reading.vocabulary.has(noun.text if noun else "", "length")
            ):
                lead.is_used = number.is_used = True
                self.parts["having"] = (COMPARING[lead.kind], number.amount.value)

    def _grouping(self) -> None:
        reading = self._reading
        is_ordered = bool(reading.every(*EXTREMES, "sort"))
        only_sorts = reading.every("sort") and not reading.every(*AGGREGATING)
        sorted_by = [kind for kind in KINDS if only_sorts or kind in ("number", "date")]
        for by in reading.unused("by"):
            if (target := reading.after(by)) is None:
                by.is_used = "group_by" in self.parts or reading.vocabulary.has(by.text, "filler")
                continue
            # "By" also leads to a value, as in "books by Le Guin". "Per" does not.
            is_plain = reading.vocabulary.has(by.text, "filler")
            if target.kind == "name" and (named := reading.after(target, ())) and named.kind == "column":
                target = named
            by.is_used = True
            if target and target.kind in PERIODS and (dates := reading.dates(target)):
                target.is_used = True
                self.parts |= {"group_by": reading.first(dates), "period": target.kind}
            elif (
                target
                and self._is_rows(target)
                and not ((second := reading.after(target, ())) and second.kind == "column")
            ):
                continue
            elif (
                is_ordered and is_plain and (column := reading.column_of(target, *sorted_by, by_meaning=not only_sorts))
            ):
                self.parts["measure"] = column
            elif "group_by" not in self.parts and (column := self._group_column(target, is_plain)):
                self.parts["group_by"] = column
            else:
                by.is_used = is_plain

    def _is_rows(self, mention: Mention) -> bool:
        """Whether it is a word for the rows, and not for a column."""
        is_key = not mention.columns or self._table.key in mention.columns or mention.is_partial
        return mention.kind in NOUNS or (mention.names_table and is_key) or mention.kind in (*SMALL, "and", "value")

    def _group_column(self, target: Mention | None, is_plain: bool) -> Column | None:
        reading = self._reading
        if target is None or (is_plain and self._has_value(target)):
            return None
        if (
            target.kind == "unknown"
            and reading.vocabulary.has(target.text, "anyone")
            and (people := self._like("people"))
        ):
            target.is_used = True
            return reading.first(people)
        return reading.column_of(target, *KINDS)

    def _has_value(self, mention: Mention) -> bool:
        """Whether it names the column of the value beside it, as in "status done" and "high priority"."""
        neighbours = self._reading.after(mention), self._reading.before(mention, ())
        return any(one and one.kind == "value" and set(one.columns) & set(mention.columns) for one in neighbours)

    def _asked_column(self) -> Column | None:
        """The one that "who", "when" or "which client" asks for."""
        reading = self._reading
        asking = next((one for one in reading.mentions if one.kind not in SMALL), None)
        if asking and asking.kind == "when":
            return reading.first(dates) if (dates := reading.dates()) else None
        if asking and asking.kind in ("who", "where"):
            columns = self._like("people" if asking.kind == "who" else "places")
            named = [column for one in reading.unused("column") if not self._has_value(one) for column in one.columns]
            valued = {one.columns[0] for one in reading.every("value")}
            columns = [one for one in columns if one in named] or [one for one in columns if one not in valued]
            asking.is_lacking = not columns
            return reading.first(columns) if columns else None
        heads = [
            one for one in reading.mentions if not one.is_used and one.kind not in (*SMALL, "which", "sort", *EXTREMES)
        ]
        # In "which stock category", the first noun only says whose category it is.
        is_compound = (
            len(heads) > 1 and heads[0].end == heads[1].start and heads[0].names_table and heads[1].kind == "column"
        )
        head = heads[is_compound] if heads else None
        if head and head.kind in PERIODS and reading.every(*EXTREMES) and (dates := reading.dates()):
            head.is_used, self.parts["period"] = True, head.kind
            return reading.first(dates)
        if head is None or self._has_value(head) or self._is_rows(head) or not reading.every("which", *EXTREMES):
            return None
        if head.kind == "unknown" and reading.vocabulary.has(head.text, "anyone") and (people := self._like("people")):
            head.is_used = True
            return reading.first(people)
        return reading.column_of(head, "text", "date") if reading.every("which") else reading.column_of(head, "text")

    def _like(self, role: str) -> list[Column]:
        """The columns that hold people, or places."""
        reading, columns = self._reading, self._table.of_kind("text")
        named = [column for column in columns if column.is_kept_up and reading.vocabulary.mentions(column.label, role)]
        if not named and role == "people":
            agents = (one for one in columns if reading.vocabulary.ends_as(one.label, "people_endings"))
            named = [
                one
                for one in agents
                if reading.meaning.cosine(one.label, reading.vocabulary.listed("anyone"))
                >= reading.meaning.threshold - 0.1
            ]
        # "Name" is that of a person only if no other column has people.
        named = [column for column in named if column is not self._table.key] or named
        return named or ([self._table.key] if role == "people" and not reading.every(*NOUNS) else [])

    def _named_measure(self) -> None:
        reading = self._reading
        for mention in reading.every(*AGGREGATING, "most", "least"):
            noun = reading.after(mention, (*SMALL, *AGGREGATING))
            if noun is None or noun.is_used or "measure" in self.parts or mention.kind == "share":
                continue
            # Of "units on hand" and "deal size", the second noun says more.
            second = reading.after(noun, ())
            is_compound = (
                second and second.kind == "column" and not (mention.kind == "count" and noun.text.endswith("s"))
            )
            if (
                second
                and is_compound
                and second.columns[0].kind == "number"
                and (noun.kind in ("unknown", "name", "rows") or noun.is_partial)
            ):
                noun.is_used = noun.kind == "column" and (not second.is_partial or noun.columns == second.columns)
                noun = second if noun.is_used or noun.kind != "column" else noun
                second = reading.after(noun, ())
            is_counted = mention.kind in ("count", "distinct") and not reading.every("average", "median")
            if (
                noun.names_table
                and noun.is_partial
                and (is_counted or reading.vocabulary.has(mention.text, "quantity"))
            ):
                continue
            if is_counted and second and (second.kind in NOUNS or second.names_table):
                continue
            column = reading.column_of(noun, "number")
            if (
                is_counted
                and noun.kind == "unknown"
                and reading.vocabulary.has(noun.text, "anyone")
                and reading.every("distinct")
            ):
                column = next(iter(self._like("people")), None)
                noun.is_used = column is not None
            if not column and is_counted and reading.every("distinct"):
                column = reading.column_of(noun, *KINDS)
            elif not column and is_counted and not noun.names_table and not self._has_value(noun):
                column = reading.column_of(noun, "text", by_meaning=False)
            self.parts |= {"measure": column} if column else {}
            # "The average name" must not become that of some other column.
            is_text = noun.kind == "column" and not noun.is_used and not noun.names_table and not self._has_value(noun)
            is_text = (
                is_text
                and noun.columns[0].kind == "text"
                and not reading.vocabulary.has(mention.text, "quantity", "measuring", "count", "distinct")
            )
            noun.is_lacking = is_text and not any(one.columns[0].kind == "number" for one in reading.every("column"))
