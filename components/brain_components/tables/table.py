"""A table whose columns have types. A cell is only text as it was typed, so its whole column is the evidence."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any, Literal, get_args

from brain_components.notion.export.dates import iso_date
from brain_components.notion.export.values import are_lists
from brain_components.tables.words import stems
from brain_components.text.dates import Order, english_month, number_order
from brain_components.text.numbers import (
    CURRENCY_SIGNS,
    Mark,
    Quantity,
    decimal_mark,
    is_currency,
    read_duration,
    read_number,
    unit_of,
)

Kind = Literal["text", "number", "date", "boolean"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_TRUTHS = dict.fromkeys(["yes", "y", "true", "x", "[x]", "✓", "✔", "✔️", "✅", "☑", "checked", "ja", "oui"], True)
_TRUTHS |= dict.fromkeys(["no", "n", "false", "[ ]", "✗", "✘", "❌", "☐", "unchecked", "nein", "non"], False)
_BLANKS = ("", "-", "–", "—")
_SHORT_YEAR = re.compile(r"(\d\d?([-/.])\d\d?\2)(\d\d)")
_BRACKETED = re.compile(r"\s*[(\[]([^()\[\]]{1,20})[)\]]\s*$")
_SAMPLE = 400
_SCALES = (
    {"g": 1, "kg": 1000},
    {"ml": 1, "cl": 10, "l": 1000},
    {"mm": 1, "cm": 10, "m": 1000, "km": 1_000_000},
    dict.fromkeys(("m", "min", "mins", "minutes"), 1) | dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 60),
)


class Column:
    """`cells` has one value for each row: text, a number, a boolean, None, or a list of them."""

    def __init__(self, name: str, cells: Sequence[Any], kind: Kind | None = None, order: Order | None = None) -> None:
        self.name = name
        self.cells = cells
        self._kind = kind
        self._order = order

    def __repr__(self) -> str:
        return f"Column({self.name!r})"

    @cached_property
    def label(self) -> str:
        """Its name without a unit in brackets."""
        return _BRACKETED.sub("", self.name) or self.name

    @cached_property
    def kind(self) -> Kind:
        if self._kind:
            return self._kind
        sample = [member for members in self._members for member in members]
        sample = sample[:: len(sample) // _SAMPLE + 1]
        if not sample:
            return "text"
        if sum(_truth(one) is not None for one in sample) >= 0.9 * len(sample):
            return "boolean"
        if 2 * sum(_day(one, "day") is not None or _day(one, "month") is not None for one in sample) > len(sample):
            return "date"
        amounts = [amount for amount in map(_amount, sample) if amount]
        is_code = any(re.match(r"0\d{2,}$|\+[\d ]{8}", str(one)) for one in sample)
        # "3 Rivers" and "12 Monkeys" are names, not amounts in two units.
        is_names = len({one.unit for one in amounts if not is_currency(one.unit)}) > max(3, len(amounts) / 3)
        return "number" if 2 * len(amounts) >= len(sample) and not is_code and not is_names else "text"

    @cached_property
    def values(self) -> list[tuple[Any, ...]]:
        """For each row, the members of its cell that could be read: floats, dates, booleans or texts."""
        if self.kind == "text":
            return self._texts()
        read: Any = {"number": self._number, "date": lambda one: _day(one, self.order), "boolean": _truth}[self.kind]
        known = {one: read(one) for one in {one for members in self._members for one in members}}
        return [tuple(known[one] for one in members if known[one] is not None) for members in self._members]

    @cached_property
    def order(self) -> Order:
        return self._order or self._proven_order or "day"

    @cached_property
    def other_order(self) -> "Column | None":
        """The same column with its dates read month first, if nothing in it rules that out."""
        if self.kind != "date" or self._order or self._proven_order:
            return None
        slashed = any(re.match(r"\d\d?[-/]\d\d?[-/]", str(one)) for members in self._members for one in members)
        return Column(self.name, self.cells, "date", "month") if slashed else None

    @cached_property
    def units(self) -> list[str]:
        """Each row's unit. A cell without one has the column's, if that has but one."""
        own = [(members and (one := _amount(members[0])) and one.unit) or "" for members in self._members]
        if self._factors:
            return [next(iter(self._factors))] * len(own)
        named = {_singular(unit): unit for unit in sorted(set(own) - {""})}
        bracketed = _BRACKETED.search(self.name)
        signs = re.findall(rf"[{CURRENCY_SIGNS}%]|\b(?:USD|EUR|GBP|CHF)\b", self.name, re.IGNORECASE)
        stated = unit_of(signs[0]) if signs else unit_of(bracketed[1]) if bracketed else ""
        usual = next(iter(named.values())) if len(named) == 1 else stated
        return [named.get(_singular(unit), usual) for unit in own]

    @cached_property
    def unit(self) -> str:
        """The commonest."""
        counts = Counter(filter(None, self.units)) if self.kind == "number" else Counter()
        return counts.most_common(1)[0][0] if counts else ""

    @cached_property
    def has_cents(self) -> bool:
        """Whether its amounts are typed with two decimals."""
        return any(re.search(r"\d[.,]\d0$", self.text(row)) for row in range(min(len(self.cells), _SAMPLE)))

    @cached_property
    def distinct(self) -> list[Any]:
        return [*dict.fromkeys(member for members in self.values for member in members)]

    @cached_property
    def is_unique(self) -> bool:
        """Whether its values mostly tell the rows apart."""
        return len(self.distinct) >= 0.85 * max(1, sum(map(bool, self.values)))

    @cached_property
    def is_kept_up(self) -> bool:
        """Whether enough rows have it for a question to mean it without naming it."""
        return 10 * sum(map(bool, self.values)) >= len(self.cells)

    @cached_property
    def is_years(self) -> bool:
        first = 1000 if "year" in stems(self.label) else 1800
        return self.kind == "number" and not self.unit and all(v % 1 == 0 and first <= v <= 2100 for v in self.distinct)

    @cached_property
    def index(self) -> dict[str, list[str]]:
        """The texts that hold each stem."""
        found: dict[str, list[str]] = {}
        for text in self.distinct if self.kind == "text" else ():
            for stem in set(stems(text)):
                found.setdefault(stem, []).append(text)
        return found

    def is_unreadable(self, row: int) -> bool:
        return bool(self._members[row]) and not self.values[row]

    def json(self, row: int) -> Any:
        """The cell as a number, a boolean, an ISO date or text. One that cannot be read stays as it was typed."""
        if len(self.values[row]) != 1:
            return self.text(row) or None
        value = self.values[row][0]
        return value.isoformat() if isinstance(value, date) else whole(value)

    def text(self, row: int) -> str:
        """The cell as it was typed."""
        words = ({True: "Yes", False: "No"}[one] if isinstance(one, bool) else str(one) for one in self._members[row])
        return " ".join(", ".join(words).split())

    @cached_property
    def _members(self) -> list[tuple[Any, ...]]:
        return [_members(cell) for cell in self.cells]

    @cached_property
    def mark(self) -> Mark | None:
        """The decimal mark that its cells prove."""
        return decimal_mark({one for members in self._members for one in members})

    @cached_property
    def _proven_order(self) -> Order | None:
        return number_order(_long_year(str(one)) for members in self._members for one in members)

    def _number(self, member: Any) -> float | None:
        amount = _amount(member, self.mark)
        return None if amount is None else amount.value * self._factors.get(amount.unit, 1)

    @cached_property
    def _factors(self) -> dict[str, float]:
        """Grams among kilograms, or minutes among hours, are converted to the commoner of the two."""
        typed = Counter(one.unit for members in self._members for one in map(_amount, members) if one and one.unit)
        for sizes in _SCALES:
            if len(typed) > 1 and typed.keys() <= sizes.keys():
                return {unit: sizes[unit] / sizes[typed.most_common(1)[0][0]] for unit, _ in typed.most_common()}
        return {}

    def _texts(self) -> list[tuple[Any, ...]]:
        rows = [tuple(" ".join(str(one).split()) for one in members) for members in self._members]
        joined = {one.replace("; ", ", ") for members in rows for one in members}
        if not self._kind and any(", " in one for one in joined) and are_lists(self.name.casefold(), joined):
            rows = [tuple(part for one in members for part in re.split("[,;] ", one)) for members in rows]
        # "food" and "Food" are one value.
        spelling: dict[str, str] = {}
        return [tuple(dict.fromkeys(spelling.setdefault(one.casefold(), one) for one in members)) for members in rows]


@dataclass(frozen=True)
class Row:
    """Where a row is written."""

    document_id: str
    #: Its line in the document, from 1. None if the row is the whole document.
    line: int | None = None


@dataclass(eq=False)
class Table:
    id: str
    title: str
    columns: list[Column]
    rows: list[Row]
    #: What else it may be called: its file, its sheet, its note.
    names: list[str] = field(default_factory=list)
    #: Words that describe it without naming it, such as its folders and the sentence above it.
    context: str = ""
    #: What one row is called in an answer.
    noun: str = "row"
    #: A sentence on what stands among its rows and is none of them, such as a total.
    left_out: str = ""
    #: Set for notes that only share a folder or a tag. The notes in a folder called "van" are not vans.
    is_loose: bool = False
    #: Set for the table of all documents.
    is_everything: bool = False
    #: Whether the first column is known to name the rows.
    has_titles: bool = False

    @cached_property
    def key(self) -> Column:
        """The column that names the rows."""
        if self.has_titles:
            return self.columns[0]
        texts = [column for column in self.columns if column.kind == "text" and column.distinct]
        filled = [column for column in texts if 2 * sum(map(bool, column.values)) > len(self.rows)]
        unique = next((column for column in filled if column.is_unique), None)
        return unique or max(filled, key=lambda column: len(column.distinct), default=self.columns[0])

    def of_kind(self, *kinds: Kind) -> list[Column]:
        return [column for column in self.columns if column.kind in kinds]


def whole(value: Any) -> Any:
    """3 for 3.0, and anything else as it is."""
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


def _members(cell: Any) -> tuple[Any, ...]:
    if isinstance(cell, list):
        return tuple(member for item in cell for member in _members(item))
    if isinstance(cell, str):
        link = re.fullmatch(r"\[\[([^\]|]+)(?:\|[^\]]*)?\]\]", cell) if cell.startswith("[[") else None
        return () if cell.strip() in _BLANKS else ((link[1] if link else cell).strip(),)
    return () if cell is None or isinstance(cell, dict) else (cell,)


def _amount(member: Any, mark: Mark | None = None) -> Quantity | None:
    return read_number(member, mark) or read_duration(member)


def _truth(member: Any) -> bool | None:
    return member if isinstance(member, bool) else _TRUTHS.get(str(member).casefold())


def _day(member: Any, order: Order) -> date | None:
    if isinstance(member, date):
        return member
    if not isinstance(member, str):
        return None
    with suppress(ValueError):
        if re.match(r"\d{4}-\d\d-\d\d(?!\d)", member):
            return date.fromisoformat(member[:10])
        if month := re.fullmatch(r"(?P<year>(?:19|20)\d\d)-(?P<month>\d\d)", member):
            return date(int(month["year"]), int(month["month"]), 1)
        if (named := re.fullmatch(r"([A-Za-z]{3,9})\.? (\d{4})", member)) and (number := english_month(named[1])):
            return date(int(named[2]), number, 1)
    text = _long_year(member)
    day = iso_date(text, order) if re.search(r"\d{4}", text) else None
    return date.fromisoformat(day[:10]) if day else None


def _long_year(text: str) -> str:
    # 1.2.24 is more often a version.
    short = _SHORT_YEAR.fullmatch(text)
    return f"{short[1]}20{short[3]}" if short and (short[2] != "." or len(text) == len("01.02.24")) else text


def _singular(unit: str) -> str:
    return unit.removesuffix("s") if len(unit) > 2 else unit
