"""Words the count of the documents that pass some filters, for a model's tool."""

from collections.abc import Sequence
from datetime import date

from brain.catalog.documents import Entry
from brain.options import Filters, several
from brain_components.grounding.markers import disarm

MOST_LISTED = 25


def listing(entries: Sequence[Entry], filters: Filters, most: int = MOST_LISTED) -> str:
    """How many there are, by what conditions, and the first of their titles."""
    terms = [f"in {place}" for place in several(filters.within)] + [f"tag {tag}" for tag in several(filters.tags)]
    terms += [f"without {word}" for word in several(filters.without)]
    terms += [*several(filters.where), *(f"{word} {day}" for word, day in _days(filters) if day)]
    head = "1 document" if len(entries) == 1 else f"{len(entries):,} documents"
    if terms:
        head += f" ({', '.join(terms)})"
    lines = [f"- {disarm(' '.join(str(entry.meta.get('title') or 'Untitled').split()))}" for entry in entries[:most]]
    more = [f"… and {len(entries) - most:,} more"] if len(entries) > most else []
    return "\n".join([f"{head}, counted from the catalog{':' if lines else '.'}", *lines, *more])


def _days(filters: Filters) -> list[tuple[str, date | str | None]]:
    return [("from", filters.after), ("before", filters.before)]
