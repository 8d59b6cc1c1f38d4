"""Conditions on properties, such as `Status=Done` and `Due<today`."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from brain.errors import UsageError
from brain_components.text.dates import Order, parse_moment, read_date
from brain_components.text.folding import normalized as normalized
from brain_components.text.numbers import is_currency, read_number

_CONDITION = re.compile(r"(?P<name>.+?)\s*(?P<operator>!=|<=|>=|==|=|<|>|~)\s*(?P<value>.*)", re.DOTALL)
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)")
_YEAR_LAST = re.compile(r"\d\d?([-/.])\d\d?\1\d{4}")
_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_TRUTHS = {"true": True, "yes": True, "checked": True, "false": False, "no": False, "unchecked": False}


def members(value: Any) -> list[Any]:
    """The values in a property, none of them empty. A wikilink counts as the title that it points to."""
    if isinstance(value, list):
        return [member for item in value for member in members(item)]
    if isinstance(value, str) and (link := re.fullmatch(r"\[\[([^\]|]+)(?:\|[^\]]*)?\]\]", value)):
        return [link[1]]
    return [] if value is None or value == {} or not str(value).strip() else [value]


def parse_day(text: str) -> datetime | None:
    if normalized(text) in _DAYS:
        return datetime.combine(date.today() + timedelta(_DAYS[normalized(text)]), time())
    if partial := re.fullmatch(r"\d{4}-\d\d", text.strip()):
        return parse_moment(f"{partial[0]}-01")
    return parse_moment(text)


def with_dates_read(value: Any, order: Order) -> Any:
    """A property's value with each date such as 02/03/2026 written as ISO 8601."""
    if isinstance(value, list):
        return [with_dates_read(member, order) for member in value]
    day = read_date(value, order) if isinstance(value, str) and _YEAR_LAST.match(value) else None
    return day.isoformat() if day else value


def sort_key(value: Any) -> tuple[int, Any]:
    """Orders numbers as numbers and dates as dates, ahead of text."""
    if (number := _number(value)) is not None:
        return 0, number
    if moment := parse_moment(value):
        return 1, moment.replace(tzinfo=None) - (moment.utcoffset() or timedelta())
    return 2, normalized(value)


@dataclass(frozen=True)
class Condition:
    name: str
    operator: str
    value: str

    @classmethod
    def parse(cls, text: str) -> "Condition":
        found = _CONDITION.fullmatch(text.strip())
        if not found:
            raise UsageError(
                f"{text!r} is not a condition. Write it like 'Status=Done', with =, !=, <, <=, >, >= or ~."
            )
        condition = cls(_unquoted(found["name"]), found["operator"].replace("==", "="), _unquoted(found["value"]))
        if condition.operator in _ORDERINGS and not condition.value:
            raise UsageError(f"{text!r} has nothing to compare with. Give a number or a date, as in 'Due<2026-01-01'.")
        return condition

    @property
    def asks_for_empty(self) -> bool:
        return self.operator == "=" and not self.value

    def check_comparable(self, values: list[Any]) -> None:
        """Refuse to order dates or numbers by something that is neither, which would match nothing and look right."""
        kinds = {sort_key(member)[0] for value in values for member in members(value)}
        given = 1 if parse_day(self.value) else sort_key(self.value)[0]
        if self.operator in _ORDERINGS and kinds and given not in kinds and 2 not in kinds:
            wanted = "a date, written as 2026-01-31 or today" if 1 in kinds else "a number, written as 1234.5"
            raise UsageError(f"Cannot compare {self.name} with {self.value!r}. It needs {wanted}.")

    def matches(self, value: Any) -> bool:
        held = members(value)
        if self.operator == "~":
            return any(normalized(self.value) in normalized(member) for member in held)
        if self.operator in _ORDERINGS:
            return any(self._is_ordered(member) for member in held)
        equal = any(map(self._equals, held)) if self.value else not held
        return equal == (self.operator == "=")

    def _equals(self, member: Any) -> bool:
        if isinstance(member, bool):
            return _TRUTHS.get(normalized(self.value)) is member
        if normalized(member) == normalized(self.value):
            return True
        if not isinstance(member, str):
            return _number(member) is not None and _number(member) == _number(self.value)
        if (truth := _TRUTHS.get(normalized(member))) is not None:
            return _TRUTHS.get(normalized(self.value)) is truth
        start = self._moments(member)
        end = self._moments(member.partition("/")[2]) or start
        return bool(start and end and start[0] <= start[1] <= end[0])

    def _is_ordered(self, member: Any) -> bool:
        compare = _ORDERINGS[self.operator]
        if parse_day(self.value):
            moments = self._moments(member)
            return bool(moments and compare(*moments))
        own, given = sort_key(member), sort_key(self.value)
        return own[0] == given[0] and compare(own[1], given[1])

    def _moments(self, member: Any) -> tuple[datetime, datetime] | None:
        """The member's moment and the condition's, as written. A condition without a time compares whole days."""
        own, given = parse_moment(member), parse_day(self.value)
        if not own or not given:
            return None
        if own.tzinfo and given.tzinfo:
            return own, given
        own = own.replace(tzinfo=None) if ":" in self.value else datetime.combine(own.date(), time())
        return own, given.replace(tzinfo=None)


def _number(value: Any) -> float | None:
    if isinstance(value, bool):
        return None
    if isinstance(value, int | float) or _NUMBER.fullmatch(str(value).strip()):
        return float(value)
    amount = read_number(value)
    return amount.value if amount and (not amount.unit.isalpha() or is_currency(amount.unit)) else None


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
