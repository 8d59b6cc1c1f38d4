"""Reads amounts as people type them: `1.234,50 €`, `$1,200`, `15%`, `12 km`, `(40.00)`."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

#: The mark before the fraction.
Mark = Literal[".", ","]

CURRENCY_SIGNS = "$€£¥₹₩₽₺₪₱฿"
_CODES = {"usd": "$", "us$": "$", "eur": "€", "gbp": "£", "jpy": "¥", "inr": "₹"}
_CODES |= {"dollar": "$", "dollars": "$", "euro": "€", "euros": "€", "percent": "%"}
_SHORT_UNITS = {"kilometre": "km", "kilometer": "km", "metre": "m", "meter": "m", "mile": "mi", "minute": "min"}
_SHORT_UNITS |= {"hour": "h", "hr": "h", "kilo": "kg", "kilogram": "kg", "gram": "g", "litre": "l", "liter": "l"}
_SHORT_UNITS |= {"percentage": "%", "pound": "£", "calorie": "kcal", "second": "sec"}
_OTHER_CURRENCIES = ("chf", "sek", "nok", "dkk", "pln", "czk", "cad", "aud", "nzd", "kr", "zł")
_CURRENCY = rf"(?:[a-z]{{0,2}}[{CURRENCY_SIGNS}]|{'|'.join(('usd', 'eur', 'gbp', 'jpy', 'inr', *_OTHER_CURRENCIES))})"
_AMOUNT = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+−–])? ?(?P<before>{_CURRENCY})? ?(?P<inner>[-−])?"
    r"(?P<digits>[0-9]+(?:[.,][0-9]+|[ '’][0-9]{3}(?![0-9]))*|\.[0-9]+)(?:[.,]-)?(?P<scale>(?:k|m|bn)\b)? ?"
    rf"(?P<after>{_CURRENCY}|%|°[cf]?|[^\W\d_]{{1,12}}\.?)?(?P<per>/[a-z]{{1,8}})?(?(open)\))",
    re.IGNORECASE,
)
_EXPONENT = re.compile(r"-?[0-9](?:[.,][0-9]{1,20})?[eE][-+][0-9]{1,3}")
_GROUPED = re.compile(r"[0-9]+|[1-9][0-9]{0,2}(?:(?:_[0-9]{3})+|(?:_[0-9]{2})+_[0-9]{3})")
_SCALES = {"k": 1e3, "m": 1e6, "bn": 1e9}
_LONGEST = 48


class Quantity(NamedTuple):
    value: float
    #: A currency's sign or code, `%`, or a word such as `km`. Empty if none was typed.
    unit: str = ""


def read_number(cell: object, mark: Mark | None = None) -> Quantity | None:
    """The amount that is the whole of `cell`. `mark` settles `1,200` and `1.200`, as `decimal_mark` finds it."""
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return Quantity(float(cell)) if abs(cell) < 1e300 and math.isfinite(cell) else None
    if isinstance(cell, str) and _EXPONENT.fullmatch(cell):
        return read_number(float(cell.replace(",", ".")))
    if not (found := _match(cell)) or (
        found["before"] and is_currency(unit_of(found["after"] or "")) and _clash(found)
    ):
        return None
    digits, unit = found["digits"], unit_of(found["before"] or found["after"] or "")
    # Those who put the sign after the amount mostly group with points.
    point = _proven_mark(digits) or mark or ("," if "." in digits and found["after"] == "€" else ".")
    whole, _, fraction = digits.partition(point)
    whole = re.sub(r"\D", "_", whole or "0")
    if not _GROUPED.fullmatch(whole) or (fraction and not fraction.isdigit()):
        return None
    scale = (found["scale"] or "").lower()
    if scale == "m" and not is_currency(unit):
        scale, unit = "", "m"
    value = float(f"{whole}.{fraction or 0}") * _SCALES.get(scale, 1)
    is_negative = found["open"] or found["inner"] or (found["sign"] or "+") != "+"
    return Quantity(-value if is_negative else value, unit + (found["per"] or "").lower())


def read_duration(cell: object) -> Quantity | None:
    """`1:02:30` and `1h 5m` in minutes, and `31:10` in its first unit. With colons, the unit is ":"."""
    text = cell.strip() if isinstance(cell, str) else ""
    if found := re.fullmatch(r"(?:(\d{1,3}):)?(\d{1,4}):([0-5]\d)", text, re.ASCII):
        return Quantity(60 * int(found[1] or 0) + int(found[2]) + int(found[3]) / 60, ":")
    found = re.fullmatch(r"(\d{1,3}) ?h(?:rs?)? ?(\d\d?) ?(?:m|mins?)?", text, re.ASCII)
    return Quantity(60 * int(found[1]) + int(found[2]), "min") if found else None


def decimal_mark(cells: Iterable[object]) -> Mark | None:
    """The mark that a column's amounts prove, if they agree."""
    marks = {_proven_mark(found["digits"]) for found in map(_match, cells) if found} - {None}
    return marks.pop() if len(marks) == 1 else None


def unit_of(word: str) -> str:
    """One spelling for each unit."""
    word = word.lower().rstrip(".")
    return _CODES.get(word) or (word.upper() if is_currency(word) and word not in ("kr", "zł") else word)


def is_unit(word: str, unit: str) -> bool:
    """Whether a word of a question, such as "kilometres", names this unit."""
    unit = "min" if unit == ":" else unit
    forms = [{one, one.removesuffix("s")} - {""} for one in (unit_of(word), unit.partition("/")[0])]
    named, own = ({_SHORT_UNITS.get(form, form) for form in group} for group in forms)
    return bool(named & own)


def is_currency(unit: str) -> bool:
    return any(sign in unit for sign in CURRENCY_SIGNS) or unit.lower().partition("/")[0] in _OTHER_CURRENCIES


def written(value: float, unit: str = "", *, cents: bool = False, exact: bool = False) -> str:
    """With a point for the fraction and commas between thousands, however it was typed. Unless it is to
    be `exact`, it is rounded to two places or three digits.
    """
    if unit == ":":
        return "{}:{:02}".format(*divmod(round(value * 60), 60))
    places = 2 if abs(value) >= 1 or not value else min(8, 2 - math.floor(math.log10(abs(value))))
    digits = f"{abs(value):,.{max(places, 6 * exact)}f}".rstrip("0").rstrip(".")
    if (cents or is_currency(unit)) and len(digits.partition(".")[2]) == 1:
        digits += "0"
    sign = "-" if value < 0 and digits != "0" else ""
    symbol, slash, per = unit.partition("/")
    if symbol and symbol[-1] in CURRENCY_SIGNS:
        return f"{sign}{symbol}{digits}{slash}{per}"
    return f"{sign}{digits}{unit if unit in ('', '%') else f' {unit}'}"


def _match(cell: object) -> re.Match[str] | None:
    if not isinstance(cell, str) or len(cell) > _LONGEST:
        return None
    return _AMOUNT.fullmatch((cell if cell.isascii() else unicodedata.normalize("NFKC", cell)).strip())


def _clash(found: re.Match[str]) -> bool:
    return unit_of(found["before"]) != unit_of(found["after"]) and found["before"] != "$"


def _proven_mark(digits: str) -> Mark | None:
    marks = re.findall(r"[.,]", digits)
    if not marks:
        return None
    last: Mark = "." if marks[-1] == "." else ","
    if marks.count(last) > 1:
        return "," if last == "." else "."
    return None if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", digits) else last
