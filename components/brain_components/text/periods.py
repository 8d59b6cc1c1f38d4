"""Finds the days that a query speaks of: "on January 5th", "last week", "in March 2025".

dateparser's `search_dates` is not used: it takes "we", "a second" and "8080" for dates, gives a point where a week or
a quarter is meant, and would add 0.5 s to a cold search.
"""

import calendar
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from brain_components.text.dates import MONTHS, WEEKDAYS, english_month

_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NAMED_DAYS = {
    "day before yesterday": -2,
    **dict.fromkeys(("yesterday", "last night"), -1),
    **dict.fromkeys(("today", "tonight", "this morning", "this afternoon", "this evening"), 0),
    "tomorrow": 1,
}
_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|(?:{'|'.join(name[:3] for name in MONTHS)}|sept)\b\.?)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_FROM_DAY = r"(?:between |from )?(?P<first>\d\d?)(?:st|nd|rd|th)?(?: and | to | ?[-–] ?)"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_COUNT = rf"(?P<count>\d{{1,3}}|an?|a few|few|a couple of|couple of|{'|'.join(_COUNTS)})"
_UNIT = r"(?P<unit>day|week|month|year)s?"
_AFTER_PREPOSITION = "(?:" + "|".join(f"(?<={word} )" for word in ("in", "during", "from", "since", "of")) + ")"
_ORDINALS = ("first", "second", "third", "fourth")
_OFFSETS = {"last": -1, "this": 0, "next": 1}
_YEARS_BACK = 15


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    #: How sure it is that the query means these days, up to 1.
    certainty: float = 1.0


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    #: Its readings, the likeliest first.
    periods: tuple[Period, ...]
    #: Whether its words mean something else on another day, so that finding them in a note tells nothing.
    relative: bool


def find_mentions(text: str, today: date) -> list[Mention]:
    """Each mention of a day or a stretch of days, in order. "Since" and "from … to …" make stretches."""
    joined: list[Mention] = []
    for mention in every_mention(text, today):
        best, before = mention.periods[0], text[: mention.start].lower()
        if joined and _is_range(text, joined[-1], mention):
            opening = joined.pop()
            first = next((p.first for p in opening.periods if p.first <= best.last), best.first)
            joined.append(replace(opening, end=mention.end, periods=(replace(best, first=first),)))
        elif before.endswith("since ") and best.first <= today:
            joined.append(replace(mention, periods=(replace(best, last=today),)))
        elif not before.endswith(("before ", "after ", "until ")):
            joined.append(mention)
    return joined


def every_mention(text: str, today: date) -> list[Mention]:
    """The same, with each mention by itself, whatever word stands before it."""
    found: list[Mention] = []
    for pattern, read, relative in _FORMS:
        for match in pattern.finditer(text):
            if all(match.end() <= other.start or other.end <= match.start() for other in found):
                try:
                    periods = tuple(read(match, today))
                except (ValueError, OverflowError):
                    continue
                found += [Mention(*match.span(), periods, relative)] if periods else []
    return sorted(found, key=lambda mention: mention.start)


def quarter_name(period: Period) -> str | None:
    """Such as "Q4 2026", if the period is a quarter."""
    number = (period.first.month + 2) // 3
    is_quarter = replace(period, certainty=1.0) == _months(period.first.year, 3 * number - 2, 3 * number)
    return f"Q{number} {period.first.year}" if is_quarter else None


def _is_range(text: str, opening: Mention, closing: Mention) -> bool:
    between = text[opening.end : closing.start].strip().lower()
    return between in ("to", "until", "through", "-", "–") or (
        between == "and" and text[: opening.start].lower().endswith("between ")
    )


def _month_number(name: str) -> int:
    return english_month(name[:3]) or int(name)


def _in_years(match: re.Match[str], today: date, period: Callable[[int], Period]) -> Iterator[Period]:
    """Without a year the latest one that has begun is likeliest, but any other may be meant."""
    if match["year"]:
        yield period(int(match["year"]))
        return
    periods = []
    for year in range(today.year + 1, today.year - _YEARS_BACK, -1):
        try:
            periods.append(period(year))
        except ValueError:
            continue
    past = [one for one in periods if one.first <= today]
    coming = [one for one in periods if one.first > today][-1:]
    yield from past[:1]
    yield from (replace(one, certainty=0.8) for one in (*coming, *past[1:]))


def _day(match: re.Match[str], today: date) -> Iterator[Period]:
    month, day = _month_number(match["month"]), int(match["day"])
    return _in_years(match, today, lambda year: Period(date(year, month, day), date(year, month, day)))


def _days(match: re.Match[str], today: date) -> Iterator[Period]:
    """ "6 and 8 May" are two days, unless they follow "between"."""
    if int(match["first"]) < int(match["day"]) and (" and " not in match[0] or match[0].lower().startswith("between")):
        yield from (replace(one, first=one.first.replace(day=int(match["first"]))) for one in _day(match, today))


def _either_way(match: re.Match[str], today: date) -> Iterator[Period]:
    for month, day in (match.group("a", "b"), match.group("b", "a")):
        if 1 <= int(month) <= 12:
            one = date(int(match["year"]), int(month), int(day))
            yield Period(one, one)


def _months(year: int, first: int, last: int) -> Period:
    return Period(date(year, first, 1), date(year, last, calendar.monthrange(year, last)[1]))


def _month(match: re.Match[str], today: date) -> Iterator[Period]:
    month = _month_number(match["month"])
    return _in_years(match, today, lambda year: _months(year, month, month))


def _quarter(match: re.Match[str], today: date) -> Iterator[Period]:
    named = match["number"].lower()
    number = _ORDINALS.index(named) + 1 if named in _ORDINALS else int(named[0])
    length = 6 if "half" in match[0].lower() else 3
    periods = _in_years(match, today, lambda year: _months(year, (number - 1) * length + 1, number * length))
    yield from (replace(period, certainty=0.3) for period in periods)


def _calendar_quarter(match: re.Match[str], today: date) -> Iterator[Period]:
    day = today + relativedelta(months=3 * _OFFSETS[match["which"].lower()])
    last = (day.month + 2) // 3 * 3
    yield replace(_months(day.year, last - 2, last), certainty=0.3)


def _year(match: re.Match[str], today: date) -> Iterator[Period]:
    # A year is as often the subject ("the crash of 2008") as the time of writing.
    yield replace(_months(int(match["year"]), 1, 12), certainty=0.15)


def _named_day(match: re.Match[str], today: date) -> Iterator[Period]:
    day = today + timedelta(_NAMED_DAYS[match[0].lower()])
    yield Period(day, day)


def _weekday(match: re.Match[str], today: date) -> Iterator[Period]:
    back = (today.weekday() - WEEKDAYS.index(match["weekday"].title())) % 7
    which = (match["which"] or "").lower()
    offsets = {"last": [-(back or 7), -back - 7], "next": [7 - back]}.get(which, [-back, -7 if not back else 7 - back])
    sure = 1.0 if which else 0.6
    for place, offset in enumerate(offsets):
        yield Period(today + timedelta(offset), today + timedelta(offset), sure * (0.6 if place else 1))


def _step(unit: str, count: int) -> relativedelta:
    return {"day": relativedelta(days=1), "week": relativedelta(weeks=1), "month": relativedelta(months=1)}.get(
        unit, relativedelta(years=1)
    ) * count


def _around(day: date, unit: str) -> Period:
    if unit == "week":
        return Period(day - timedelta(day.weekday()), day + timedelta(6 - day.weekday()))
    if unit == "year":
        return replace(_months(day.year, 1, 12), certainty=0.5)
    return _months(day.year, day.month, day.month) if unit == "month" else Period(day, day)


def _calendar_unit(match: re.Match[str], today: date) -> Iterator[Period]:
    unit, offset = match["unit"].lower(), _OFFSETS[match["which"].lower()]
    if unit == "weekend":
        week = _around(today + timedelta(weeks=offset), "week")
        yield Period(week.last - timedelta(1), week.last)
        return
    period = _around(today + _step(unit, offset), unit)
    yield period
    if offset < 0:
        yield Period(today - _step(unit, 1), today, period.certainty * 0.6)


def _count(match: re.Match[str]) -> int:
    word = (match["count"] or "a").lower()
    if word.isdigit():
        return int(word)
    return _COUNTS.index(word) if word in _COUNTS else 3 if "few" in word else 2 if "couple" in word else 1


def _ago(match: re.Match[str], today: date) -> Iterator[Period]:
    unit = match["unit"].lower()
    period = _around(today - _step(unit, _count(match)), unit)
    yield period
    yield Period(period.first - _step(unit, 1), min(today, period.last + _step(unit, 1)), period.certainty * 0.4)


def _past(match: re.Match[str], today: date) -> Iterator[Period]:
    unit = match["unit"].lower()
    yield Period(today - _step(unit, _count(match)), today, 0.5 if unit == "year" else 1)


def _coming(match: re.Match[str], today: date) -> Iterator[Period]:
    yield Period(today, today + _step(match["unit"].lower(), _count(match)), 0.5)


def _end_of(match: re.Match[str], today: date) -> Iterator[Period]:
    yield replace(_around(today, match["unit"].lower()), certainty=0.3)


_Read = Callable[[re.Match[str], date], Iterator[Period]]
# The more exact forms come first, and keep their words from the later ones.
_FORMS: list[tuple[re.Pattern[str], _Read, bool]] = [
    (re.compile(rf"(?<![a-z\d_./-])(?:{pattern})(?![a-z\d_]|[./-]\w)", re.IGNORECASE | re.ASCII), read, relative)
    for pattern, read, relative in (
        (rf"{_YEAR}[-/年](?P<month>\d\d?)[-/月](?P<day>\d\d?)日?", _day, False),
        (rf"(?P<a>\d\d?)([./])(?P<b>\d\d?)\2{_YEAR}", _either_way, False),
        (
            rf"{_FROM_DAY}{_DAY} (?:of )?{_MONTH}(?:,? {_YEAR})?",
            _days,
            False,
        ),
        (rf"{_DAY}\.? (?:of )?{_MONTH}(?:,? {_YEAR})?", _day, False),
        (rf"{_MONTH} (?:the )?{_DAY}(?:,? {_YEAR})?", _day, False),
        (rf"{_MONTH},? (?:of )?{_YEAR}", _month, False),
        (rf"{_YEAR}[-年](?P<month>0[1-9]|1[0-2]|\d(?=月))月?", _month, False),
        (rf"q(?P<number>[1-4])(?:,| of)? {_YEAR}", _quarter, False),
        (rf"{_YEAR}[ -]q(?P<number>[1-4])", _quarter, False),
        (rf"(?P<number>{'|'.join(_ORDINALS)}|[1-4]\w\w) (?:quarter|half) (?:of )?{_YEAR}", _quarter, False),
        (rf"{_AFTER_PREPOSITION}q(?P<number>[1-4])(?P<year>)", _quarter, False),
        (r"(?P<which>last|this|next) quarter", _calendar_quarter, True),
        (rf"(?:{_AFTER_PREPOSITION}|(?<=last )|(?<=this )){_MONTH}(?P<year>)", _month, False),
        (rf"{_AFTER_PREPOSITION}{_YEAR}", _year, False),
        ("|".join(_NAMED_DAYS), _named_day, True),
        (rf"{_COUNT} {_UNIT} ago", _ago, True),
        (rf"(?:past|(?:last|previous)(?= (?!day|week|month|year))) (?:{_COUNT} )?{_UNIT}", _past, True),
        (rf"next {_COUNT} {_UNIT}", _coming, True),
        (r"(?<=end of )the (?P<unit>week|month|year)(?! of)", _end_of, True),
        (r"(?P<which>last|this|next) (?P<unit>weekend|week|month|year)", _calendar_unit, True),
        (rf"(?:(?P<which>last|this|next) |(?<=on ))(?P<weekday>{'|'.join(WEEKDAYS)})", _weekday, False),
    )
]
