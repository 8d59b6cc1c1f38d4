"""Reads Notion's own ways to show a date: `@` before it, `→` in a range, and words such as "Today"."""

import re
from datetime import datetime

from brain_components.text.dates import WEEKDAYS, Order, read_date

_RELATIVE = re.compile(rf"@?(?:today|yesterday|tomorrow|(?:last |next )?(?:{'|'.join(WEEKDAYS)}))\b", re.IGNORECASE)


def iso_date(text: str, order: Order | None = None) -> str | None:
    """A date, a time or a `start/end` range in ISO 8601. None if `text` is anything else, or could be read two ways."""
    start_text, arrow, end_text = (part.strip().removeprefix("@") for part in text.partition("→"))
    if not (start := read_date(start_text, order)):
        return None
    if not arrow:
        return start.isoformat()
    if not (end := read_date(end_text, order, same_day=start)):
        return None
    if isinstance(start, datetime) and isinstance(end, datetime) and start.tzinfo is None:
        # A range names its time zone once, at the end.
        start = start.replace(tzinfo=end.tzinfo)
    return f"{start.isoformat()}/{end.isoformat()}"


def is_relative(text: str) -> bool:
    """Whether it is a date such as `@Today`, which an export freezes without saying which day that was."""
    return bool(_RELATIVE.match(text))
