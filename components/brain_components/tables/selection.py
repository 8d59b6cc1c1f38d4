"""Decides what a query works out: its aggregate, its groups, its order and the columns that it shows."""

from typing import Any

from brain_components.tables.mentions import EXTREMES, PERIODS, Mention
from brain_components.tables.query import Filter
from brain_components.tables.reading import AGGREGATING, ASKING, NOUNS, SMALL, Reading
from brain_components.tables.table import Column, Kind

_ANY: tuple[Kind, ...] = ("text", "number", "date", "boolean")
_LONGEST_TOP = 1000


class Selection:
    """Call `begin` before the conditions are bound, and `finish` after. `parts` then has the arguments of a `Query`."""

    def __init__(self, reading: Reading) -> None:
        self.parts: dict[str, Any] = {}
        #: Changes to `parts` that make another reading of the question.
        self.other_parts: list[dict[str, Any]] = []
        self._reading = reading
        self._table = reading.table
        self._asked: Column | None = None

    def begin(self) -> None:
        """Takes the words that no condition may have, such as the number of "top 3" and the column after "total"."""
        self._limit()
        self._grouping()
        self._asked = self._asked_column()
        self._named_measure()

    def finish(self, where: tuple[tuple[Filter, ...], ...]) -> tuple[tuple[Filter, ...], ...]:
        """Returns the conditions, with any that it adds."""
        is_by_key = any(
            one.column.kind == "text" and one.column.is_unique and not one.negated for group in where for one in group
        )
        self._aggregate(is_by_key)
        if self._reading.unused(*EXTREMES, "sort"):
            self._order()
        # The books that I "finished" have a date in that column.
        verbs = [one.columns[0] for one in self._reading.every("column") if self._reading.is_verb(one) and one.is_used]
        filtered = {one.column for group in where for one in group}
        dated = [one for one in dict.fromkeys(verbs) if one.kind == "date" and one not in filtered]
        where += tuple((Filter(column, "empty", negated=True),) for column in dated if not all(column.values))
        if self.parts.get("aggregate"):
            return where + self._filled_columns()
        return where + self._shown_columns(is_by_key)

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

    def _grouping(self) -> None:
        reading = self._reading
        is_ordered = bool(reading.every(*EXTREMES, "sort"))
        only_sorts = reading.every("sort") and not reading.every(*AGGREGATING)
        for by in reading.unused("by"):
            if (target := reading.after(by)) is None:
                by.is_used = "group_by" in self.parts
                continue
            # "By" also leads to a value, as in "books by Le Guin". "Per" does not.
            is_plain = reading.vocabulary.has(by.text, "filler")
            by.is_used = True
            if target and target.kind in PERIODS and (dates := reading.dates(target)):
                target.is_used = True
                self.parts |= {"group_by": reading.first(dates), "period": target.kind}
            elif target and self._is_rows(target) and self._is_rows(reading.after(target, ()) or target):
                continue
            elif (
                is_ordered and is_plain and (column := reading.column_of(target, *(_ANY if only_sorts else _ANY[1:3])))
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
        target = reading.after(target) if target and target.kind == "name" else target
        if target is None or (is_plain and self._has_value(target)):
            return None
        if (
            target.kind == "unknown"
            and reading.vocabulary.has(target.text, "anyone")
            and (people := self._like("people"))
        ):
            target.is_used = True
            return reading.first(people)
        return reading.column_of(target, *_ANY)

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
        named = [column for column in columns if reading.vocabulary.mentions(column.label, role)]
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
                column = reading.column_of(noun, *_ANY)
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

    def _measure(self, word: Mention | None = None) -> Column | None:
        """The numbers that are meant, by their name, by a word for money, or by what `word` says of them."""
        reading, vocabulary = self._reading, self._reading.vocabulary
        measure: Column | None = self.parts.get("measure")
        if measure:
            return measure
        named = sorted(reading.unused("column"), key=lambda one: (one.names_table, one.is_partial))
        for mention in (*named, *reading.unused("money")):
            if column := reading.column_of(mention, "number"):
                return column
        if word and vocabulary.has(word.text, "measuring"):
            columns = reading.measured_by(word.text, reading.measures)
            return reading.first(columns) if columns else None
        for mention in reading.unused("unknown"):
            if column := reading.column_of(mention, "number"):
                return column
        if self._table.is_loose:
            return None
        totals = [column for column in reading.measures if vocabulary.has(column.label, "sum")]
        is_quantity = word and word.kind != "sum" and vocabulary.has(word.text, "quantity")
        columns = totals or (self._quantities() if is_quantity else []) or reading.money("amount") or reading.measures
        return reading.first(columns) if columns else None

    def _quantities(self) -> list[Column]:
        return [one for one in self._reading.measures if self._reading.vocabulary.mentions(one.label, "quantities")]

    def _names_measure(self) -> bool:
        reading = self._reading
        named = (one for one in reading.unused("column", "money", "unknown") if not one.names_table)
        return "measure" in self.parts or any(reading.candidates(one, "number") for one in named)

    def _aggregate(self, is_by_key: bool) -> None:
        reading, parts = self._reading, self.parts
        words = reading.unused(*AGGREGATING)
        kinds = {one.kind for one in words}
        function = next((role for role in AGGREGATING if role in kinds), None)
        if len(kinds & {"share", "average", "median"}) > 1:
            return
        if function is None:
            if "group_by" in parts and not reading.every(*EXTREMES):
                parts |= (
                    {"aggregate": "sum", "measure": self._measure()}
                    if self._names_measure()
                    else {"aggregate": "count"}
                )
            return
        for one in words:
            one.is_used = True
        measure: Column | None = parts.get("measure")
        counted = reading.after(words[0], (*SMALL, *AGGREGATING))
        if function == "count" and not measure and is_by_key and self._quantities():
            # "How many mugs?" asks for the quantity in the row "Mug".
            function, parts["measure"] = "sum", reading.first(self._quantities())
        elif function == "count" and measure:
            function = "sum" if measure.kind == "number" else "count" if measure is self._table.key else "distinct"
        elif (
            function == "sum" and not self._names_measure() and not reading.vocabulary.has(words[0].text, "uncountable")
        ):
            is_rows = bool(counted and (counted.kind in NOUNS or counted.names_table))
            function = "count" if not reading.measures or (is_rows and not reading.money("amount")) else "sum"
        if function in ("sum", "average", "median"):
            measure = self._measure(next(one for one in words if one.kind != "distinct"))
        elif function == "distinct":
            measure = measure or self._table.key
        parts |= {"aggregate": function, "measure": None if function in ("count", "share") else measure}

    def _order(self) -> None:
        reading, parts = self._reading, self.parts
        extremes, sorts = reading.unused(*EXTREMES), reading.unused("sort")
        for one in (*extremes, *sorts):
            one.is_used = True
        # In "top 3 cheapest", the adjective decides.
        telling = [one for one in extremes if reading.vocabulary.has(one.text, "measuring") or one.kind != "most"]
        extreme = next(iter(telling or extremes), None)
        parts["descending"] = extreme.kind in ("most", "latest") if extreme else bool(parts.get("aggregate"))
        if not sorts:
            parts.setdefault("limit", 1)
        is_dated = any(one.columns[0].kind == "date" for one in reading.every("column"))
        if "group_by" not in parts and (extreme.kind in ("latest", "earliest") if extreme else is_dated):
            self._by_date(extreme or sorts[0])
        elif not extreme or extreme.kind in ("most", "least"):
            self._by_amount(extreme)
        else:
            extreme.is_used = False

    def _by_date(self, word: Mention) -> None:
        reading, parts = self._reading, self.parts
        if parts.get("aggregate") == "sum" and parts.get("limit") == 1:
            # "How much was the last one?" asks for one cell.
            self._asked, parts["aggregate"], parts["measure"] = parts["measure"], None, None
        years = [column for column in self._table.of_kind("number") if column.is_years]
        named = [column for one in reading.unused("column") for column in one.columns if column in years]
        is_dated = any(one.columns[0].kind == "date" for one in reading.every("column"))
        is_age = reading.vocabulary.has(word.text, "measuring") and not is_dated
        columns = named or (years[:1] + reading.dates() if is_age else reading.dates(word) or years)
        if parts.get("measure") and parts["measure"].kind == "number" and not parts["measure"].is_years:
            self._asked, parts["measure"] = parts["measure"], None
        parts["measure"] = parts.get("measure") or (reading.first(columns) if columns else None)

    def _by_amount(self, extreme: Mention | None) -> None:
        reading, parts, asked = self._reading, self.parts, self._asked
        noun = extreme and reading.after(extreme, (*SMALL, "value", "number", "unfinished", "finished", "overdue"))
        of_rows = bool(noun and (noun.kind in NOUNS or noun.names_table or reading.stands_for_rows(noun)))
        is_quantity = bool(extreme and reading.vocabulary.has(extreme.text, "quantity"))
        repeats = (
            asked
            and not (asked is self._table.key and asked.is_unique)
            and len(asked.distinct) < sum(map(len, asked.values))
        )
        if "group_by" in parts and extreme and not parts.get("aggregate") and not asked and not is_quantity:
            # "The highest price in each category".
            parts |= {"aggregate": "max" if extreme.kind == "most" else "min", "measure": self._measure(extreme)}
            parts |= {"descending": None, "limit": None}
        elif group := parts.get("group_by") or (asked if repeats or parts.get("period") else None):
            if parts.get("aggregate"):
                parts["group_by"] = group
            elif is_quantity and ((of_rows and "measure" not in parts) or not self._names_measure()):
                parts |= {"group_by": group, "aggregate": "count"}
            else:
                by_total = {"group_by": group, "aggregate": "sum", "measure": self._measure(extreme), "show": ()}
                parts["measure"] = by_total["measure"]
                # "Who has the highest price" is about one row, and "the highest spending" about a total.
                is_ranking = (parts.get("limit") or 1) > 1 and self._adds_up(parts["measure"]) and not of_rows
                if (
                    is_ranking
                    or is_quantity
                    or "group_by" in parts
                    or parts.get("period")
                    or (reading.every("money") and not of_rows)
                ):
                    parts |= by_total
                elif (
                    not of_rows
                    and not (extreme and reading.vocabulary.has(extreme.text, "measuring"))
                    and self._adds_up(parts["measure"])
                ):
                    self.other_parts.append(by_total)
        elif parts.get("aggregate") in (None, "sum"):
            measure = self._measure(extreme)
            # "The highest price" asks for the figure, and "the dearest wine" for the row.
            is_figure = parts.get("aggregate") or bool(
                noun and measure in noun.columns and not reading.before(extreme or noun, (*SMALL, "which"))
            )
            self._asked = self._asked or (measure if is_figure else None)
            parts |= {"aggregate": None, "measure": measure}

    def _adds_up(self, column: Column | None) -> bool:
        """Whether a total of it means something. One of prices, rates or ratings does not."""
        return bool(column and column.unit != "%" and not self._reading.vocabulary.mentions(column.label, "rates"))

    def _filled_columns(self) -> tuple[tuple[Filter, ...], ...]:
        """A further column, as in "how many have a due date", must be filled. One of numbers may be what is meant."""
        reading, measure = self._reading, self.parts.get("measure")
        named = [reading.column_of(one, *_ANY) for one in reading.unused("column") if not one.names_table]
        columns = [column for column in named if column and column not in (measure, self.parts.get("group_by"))]
        if measure and measure.kind == "number":
            reading.doubts += [(measure, column) for column in columns if column in reading.measures]
        if self._asked and self._asked is not self.parts.get("group_by") and self._asked is not self._table.key:
            for one in reading.every(*ASKING)[:1]:
                one.is_lacking = True
        return tuple((Filter(column, "empty", negated=True),) for column in columns if not all(column.values))

    def _shown_columns(self, is_by_key: bool) -> tuple[tuple[Filter, ...], ...]:
        reading, parts = self._reading, self.parts
        named = [one for one in reading.unused("column") if not one.names_table]
        # The "cost" of "what did the clutch cost?" may be in the table's name too.
        named = named or [one for one in reading.unused("column") if is_by_key or one.columns[0].kind == "number"][-1:]
        nouns = [one for one in reading.mentions if (one.names_table or one.kind in NOUNS) and one not in named]
        is_rows = bool(named and nouns and nouns[0].end < named[0].start)
        if is_rows and reading.every("which") and "descending" not in parts and not reading.every("value"):
            return self._filled_columns()
        is_spending = any(reading.vocabulary.has(one.text, "spending") for one in reading.unused("money"))
        priced = [one for one in reading.unused("money") if not reading.vocabulary.has(one.text, "buying")]
        priced = [] if set(reading.named) & set(reading.measures) else priced
        columns = [reading.column_of(one, *_ANY) for one in named] + [
            reading.column_of(one, "number") for one in priced
        ]
        extra = [column for column in columns if column and column is not parts.get("measure")]
        first = self._asked or (self._table.key if is_rows and extra else None)
        parts["show"] = tuple(dict.fromkeys(filter(None, [first, *extra])))
        if len(parts["show"]) == 1 and "descending" not in parts and not is_by_key:
            column = parts["show"][0]
            is_list = reading.every("which") and any(one.text.endswith("s") and one.start < 4 for one in nouns)
            is_money = column in reading.money("amount") and not is_list
            # "What is the value of the bonds?" and "kilometres in June" ask for one amount.
            if column in reading.measures and (is_money or not nouns) and (is_spending or self._adds_up(column)):
                parts |= {"aggregate": "sum", "measure": column, "show": ()}
            elif column.kind == "text" and not column.is_unique:
                parts |= {"aggregate": "count", "group_by": column, "show": ()}
        return ()
