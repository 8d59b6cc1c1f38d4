"""Writes a cell of a workbook as Excel shows it, wherever a table can still be computed from that."""

import math
import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from xlfmt import format_value

from brain_components.tables.table import Column
from brain_components.text.numbers import read_number

# Excel shows these in the reader's own way of writing dates, which the file does not tell.
_LOCAL_DATES = ("mm-dd-yy", "m/d/yy h:mm")
_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|[_*].')
_DIGITS = re.compile(r"\d[\d,]*(?:\.\d+)?(?:E[-+]\d+)?|\.\d+")


def show_cells(cells: Collection[Any]) -> None:
    """Replaces the value of each of a sheet's openpyxl cells with its text."""
    dates = Counter(cell.column for cell in cells if isinstance(cell.value, date))
    for cell in cells:
        if (value := cell.value) is None or cell.data_type == "e":
            continue
        text = _text(value, cell.number_format, is_among_dates=dates[cell.column] > 1)
        if cell.font.strike and text.strip() and "~~" not in text:
            text = f"~~{text.strip()}~~"
        if text != value:
            cell.value = text


def _text(value: Any, pattern: str, *, is_among_dates: bool) -> str:
    if isinstance(value, str | bool):
        return str(value)
    if isinstance(value, date):
        return _date(value, pattern, is_among_dates)
    if isinstance(value, time | timedelta):
        return _shown(value / timedelta(days=1) if isinstance(value, timedelta) else value, pattern) or str(value)
    # Excel keeps 15 digits. Those after them are the noise of binary arithmetic.
    stored = str(value) if isinstance(value, int) else f"{Decimal(f'{value:.15g}'):f}"
    return stored if pattern in ("General", "@") else _number(value, pattern) or stored


def _number(value: float, pattern: str) -> str | None:
    shown = _shown(value, pattern)
    digits = _LITERAL.sub("", pattern).replace("\\", "")
    if re.search(r"[0#],(?![0#,]*[0#])", digits):
        # It is shown in thousands or millions.
        return None
    if shown and value >= 0 and value % 1 == 0 and re.search(r"00|[#0]-[#0]", digits) and "." not in digits:
        # A code, such as a postcode or a telephone number.
        return shown
    # "$(5.00)" is "($5.00)". A sign that is only a colour, and a zero that is a dash, need the form for positives.
    for text in (re.sub(r"^([^\d(]+)\(", r"(\1", shown), _shown(value, pattern.partition(";")[0])):
        if _says(text, value, digits):
            return text
        exact = abs(Decimal(f"{value:.15g}").scaleb(2 if "%" in digits else 0))
        unrounded = _DIGITS.sub(f"{exact:,f}" if "#,#" in digits else f"{exact:f}", text, count=1)
        if _says(unrounded, value, digits):
            return unrounded
    return None


def _says(text: str, value: float, digits: str) -> bool:
    """Whether a table would read this very value from the text."""
    amount = read_number(text)
    return bool(amount and math.isclose(amount.value, value * (100 if "%" in digits else 1), rel_tol=1e-14))


def _date(value: date, pattern: str, is_among_dates: bool) -> str:
    day = value.date() if isinstance(value, datetime) else value
    iso = str(value).removesuffix(" 00:00:00")
    if pattern.lower() in _LOCAL_DATES or not (shown := _shown(value, pattern)):
        return iso
    readings = (Column("", [shown], "date", order).values[0] for order in ("day", "month"))
    is_time = not re.search("[dy]", _LITERAL.sub("", pattern), re.IGNORECASE)
    return shown if is_time or not is_among_dates or (day,) in readings else f"{day} ({shown})"


def _shown(value: object, pattern: str) -> str:
    """Empty if the format hides the value or cannot be applied to it."""
    with suppress(ArithmeticError, LookupError, TypeError, ValueError):
        return " ".join(format_value(value, pattern).split())
    return ""
