"""Decides what a query works out: its aggregate, its groups, its order and the columns that it shows."""

from typing import Any

from brain_components.tables.mentions import EXTREMES, Mention
from brain_components.tables.query import Filter
from brain_components.tables.ranges import COMPARING
from brain_components.tables.reading import AGGREGATING, ASKING, NOUNS, SMALL, Reading
from brain_components.tables.table import KINDS, Column
from brain_components.tables.targets import Targets


class Selection:
    """Make it before the conditions are bound, and `finish` it after. `parts` then has the arguments of a `Query`."""

    def __init__(self, reading: Reading) -> None:
        targets = Targets(reading)
        self.parts = targets.parts
        #: Changes to `parts` that make another reading of the question.
        self.other_parts: list[dict[str, Any]] = []
        self._reading = reading
        self._table = reading.table
        self._asked = targets.asked

    def finish(self, where: tuple[tuple[Filter, ...], ...]) -> tuple[tuple[Filter, ...], ...]:
        """Returns the conditions, with any that it adds."""
        is_by_key = any(
            one.column.kind == "text" and one.column.is_unique and not one.negated for group in where for one in group
        )
        self._aggregate(is_by_key)
        where = self._having(where)
        if self._reading.unused(*EXTREMES, "sort"):
            self._order()
        # The books that I "finished" have a date in that column.
        verbs = [one.columns[0] for one in self._reading.every("column") if self._reading.is_verb(one)]
        filtered = {one.column for group in where for one in group}
        dated = [one for one in dict.fromkeys(verbs) if one.kind == "date" and one not in filtered]
        where += tuple((Filter(column, "empty", negated=True),) for column in dated if not all(column.values))
        if self.parts.get("aggregate"):
            return where + self._filled_columns()
        return where + self._shown_columns(is_by_key)

    def _having(self, where: tuple[tuple[Filter, ...], ...]) -> tuple[tuple[Filter, ...], ...]:
        """In "which owners have a total cost over 2000?", the condition is on each owner's total."""
        parts = self.parts
        if "having" in parts and self._asked:
            parts |= {"group_by": self._asked, "aggregate": "count", "measure": None}
        elif self._asked and not self._asked.is_unique and parts.get("aggregate") in ("sum", "average"):
            for group in where:
                if (
                    len(group) == 1
                    and (own := group[0]).column is parts["measure"]
                    and own.operator in COMPARING.values()
                    and not own.negated
                    and isinstance(own.values[0], float)
                ):
                    parts |= {"group_by": self._asked, "having": (own.operator, own.values[0])}
                    return tuple(other for other in where if other is not group)
        return where

    def _measure(self, word: Mention | None = None) -> Column | None:
        """The numbers that are meant, by their name, by a word for money, or by what `word` says of them."""
        reading, vocabulary = self._reading, self._reading.vocabulary
        measure: Column | None = self.parts.get("measure")
        if measure:
            return measure
        named = sorted(reading.unused("column"), key=lambda one: (one.names_table, one.is_partial))
        is_measuring = word and vocabulary.has(word.text, "measuring")
        is_money = word and vocabulary.has(word.text, "money")
        # "How long do they get to pay?" is not about money.
        for mention in (*named, *(reading.unused("money") if is_money or not is_measuring else ())):
            if column := reading.column_of(mention, "number"):
                return column
        if word and is_measuring:
            columns = reading.measured_by(word.text, reading.measures)
            return reading.first(columns) if columns else None
        for mention in reading.unused("unknown"):
            if column := reading.column_of(mention, "number"):
                return column
        if self._table.is_loose:
            return None
        totals = [column for column in reading.measures if vocabulary.has(column.label, "sum")]
        if is_money and not reading.money("amount"):
            # "How much flour?" is about its grams. "How much are the tyres?" is not about the odometer.
            amounts = totals or self._quantities() or [column for column in reading.measures if column.unit]
            return reading.first(amounts) if amounts and reading.every("value") else None
        is_quantity = word and word.kind != "sum" and vocabulary.has(word.text, "quantity")
        columns = totals or (self._quantities() if is_quantity else []) or reading.money("amount") or reading.measures
        return reading.first(columns) if columns else None

    def _quantities(self) -> list[Column]:
        return [one for one in self._reading.measures if self._reading.vocabulary.mentions(one.label, "quantities")]

    def _names_measure(self) -> bool:
        reading = self._reading
        named = [one for one in reading.unused("column", "money", "unknown") if not one.names_table]
        named = [one for one in named if not reading.vocabulary.has(one.text, "buying")]
        return "measure" in self.parts or any(reading.candidates(one, "number") for one in named)

    def _aggregate(self, is_by_key: bool) -> None:
        reading, parts = self._reading, self.parts
        words = reading.unused(*AGGREGATING)
        kinds = {one.kind for one in words}
        function = next((role for role in AGGREGATING if role in kinds), None)
        if len(kinds & {"share", "average", "median"}) > 1:
            return
        if function is None:
            opening = reading.mentions[0]
            is_amount = (
                opening.kind == "column"
                and not opening.is_used
                and not opening.names_table
                and opening.columns[0] in reading.measures
            )
            if (
                is_amount
                and not is_by_key
                and "group_by" not in parts
                and not reading.every(*EXTREMES, "sort")
                and self._adds_up(opening.columns[0])
            ):
                # "Litres of milk in 2025".
                parts |= {"aggregate": "sum", "measure": reading.column_of(opening, "number")}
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
        if function == "share":
            parts |= {"aggregate": function, "measure": self._measure() if self._names_measure() else None}
            return
        if function in ("sum", "average", "median"):
            measure = self._measure(next(one for one in words if one.kind != "distinct"))
        elif function == "distinct":
            measure = measure or self._table.key
        parts |= {"aggregate": function, "measure": None if function == "count" else measure}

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
        levels, column = reading.vocabulary.listed("levels"), parts.get("measure")
        if column and column.kind == "text" and all(text.casefold() in levels for text in column.distinct):
            parts |= {"levels": tuple(levels), "descending": parts["descending"] or not extreme}

    def _by_date(self, word: Mention) -> None:
        reading, parts = self._reading, self.parts
        if parts.get("aggregate") == "sum" and parts.get("limit") == 1:
            # "How much was the last one?" asks for one cell.
            self._asked, parts["aggregate"], parts["measure"] = parts["measure"], None, None
        years = [column for column in self._table.of_kind("number") if column.is_years]
        named = [column for one in reading.unused("column") for column in one.columns if column in years]
        is_dated = any(one.columns[0].kind == "date" for one in reading.every("column"))
        is_age = reading.vocabulary.has(word.text, "measuring") and not is_dated
        if is_age and (ages := reading.measured_by("age", reading.measures)):
            parts |= {"measure": ages[0], "descending": not parts["descending"]}
            return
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
            elif (extreme and reading.vocabulary.has(extreme.text, "frequency")) or (
                is_quantity and ((of_rows and "measure" not in parts) or not self._names_measure())
            ):
                parts |= {"group_by": group, "aggregate": "count"}
            else:
                self._row_or_total(extreme, group, of_rows, is_quantity)
        elif extreme and reading.vocabulary.has(extreme.text, "frequency"):
            extreme.is_lacking = True
        elif parts.get("aggregate") in (None, "sum"):
            measure = self._measure(extreme)
            # "The highest price" asks for the figure, and "the dearest wine" for the row.
            is_figure = parts.get("aggregate") or bool(
                noun and measure in noun.columns and not reading.before(extreme or noun, (*SMALL, "which"))
            )
            self._asked = self._asked or (measure if is_figure else None)
            parts |= {"aggregate": None, "measure": measure}

    def _row_or_total(self, extreme: Mention | None, group: Column, of_rows: bool, is_quantity: bool) -> None:
        """ "Who has the highest price" is about one row, and "who spent the most" about each one's total."""
        reading, parts = self._reading, self.parts
        parts["measure"] = self._measure(extreme)
        by_total = {"group_by": group, "aggregate": "sum", "show": ()}
        may_be_total = self._adds_up(parts["measure"]) and not of_rows
        is_grouped = is_quantity or "group_by" in parts or parts.get("period")
        if is_grouped or (may_be_total and (parts.get("limit") or 1) > 1) or (reading.every("money") and not of_rows):
            parts |= by_total
        elif may_be_total and not (extreme and reading.vocabulary.has(extreme.text, "measuring")):
            self.other_parts.append(by_total)

    def _adds_up(self, column: Column | None) -> bool:
        """Whether a total of it means something. One of prices, rates or ratings does not."""
        return bool(column and column.unit != "%" and not self._reading.vocabulary.mentions(column.label, "rates"))

    def _filled_columns(self) -> tuple[tuple[Filter, ...], ...]:
        """A further column, as in "how many have a due date", must be filled. One of numbers may be what is meant."""
        reading, measure = self._reading, self.parts.get("measure")
        named = [reading.column_of(one, *KINDS) for one in reading.unused("column") if not one.names_table]
        columns = [column for column in named if column and column not in (measure, self.parts.get("group_by"))]
        if measure and measure.kind == "number":
            reading.doubts += [(measure, column) for column in columns if column in reading.measures]
            columns = [column for column in columns if column not in reading.measures]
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
        columns = [reading.column_of(one, *KINDS) for one in named] + [
            reading.column_of(one, "number") for one in priced
        ]
        extra = [column for column in columns if column and column is not parts.get("measure")]
        first = self._asked or (self._table.key if is_rows and extra else None)
        parts["show"] = tuple(dict.fromkeys(filter(None, [first, *extra])))
        if len(parts["show"]) == 1 and "descending" not in parts and not is_by_key:
            column = parts["show"][0]
            is_money = column in reading.money("amount") and not reading.asks_for_rows
            # "What is the value of the bonds?" and "kilometres in June" ask for one amount.
            if column in reading.measures and (is_money or not nouns) and (is_spending or self._adds_up(column)):
                parts |= {"aggregate": "sum", "measure": column, "show": ()}
            elif column.kind == "text" and not column.is_unique:
                parts |= {"aggregate": "count", "group_by": column, "show": ()}
        return ()
