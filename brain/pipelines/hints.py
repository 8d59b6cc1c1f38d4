"""Suggestions for a name that was misspelt."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches


def unknown_name(what: str, names: Iterable[object], known: Collection[str]) -> str | None:
    """A sentence about the first of `names` that is not known, with the nearest known name and all the others."""
    for name in names:
        if name not in known:
            return f"unknown {what} '{name}'. {suggestion(str(name), known)}"
    return None


def suggestion(name: str, known: Collection[str]) -> str:
    choices = f"Choose from: {', '.join(sorted(known)) or '(none)'}."
    close = get_close_matches(name, known, n=1)
    return f"Did you mean '{close[0]}'? {choices}" if close else choices
