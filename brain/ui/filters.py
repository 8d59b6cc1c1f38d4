"""The filters that search, tasks, summaries and the map share. They live in the address."""

from collections.abc import Iterator
from contextlib import contextmanager

from brain import Filters
from brain.errors import NotFoundError, UsageError
from brain.ui.web import Call


def filters_of(call: Call) -> Filters:
    return Filters(
        tags=call.listed("tags", ","),
        within=call.get("in") or (),
        after=call.get("after") or None,
        before=call.get("before") or None,
        where=call.listed("where", ";"),
        without=call.listed("without", ","),
    )


@contextmanager
def mistakes() -> Iterator[list[str]]:
    """Collects a mistake in what was typed, so that the view can show it beside the form that still holds it."""
    found: list[str] = []
    try:
        yield found
    except (UsageError, NotFoundError) as error:
        found.append(str(error))
