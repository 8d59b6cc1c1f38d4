"""What a query asks for besides its words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from brain_components.text.phrases import Phrase


class NoteDirectory(Protocol):
    """What is known of whole notes, by their `document_id`."""

    def days(self) -> Iterable[tuple[str, str, float]]:
        """Each note's id, with a day (YYYY-MM-DD) and how much the note belongs to that day, up to 1."""

    def containing(self, phrases: Sequence[Phrase]) -> list[str]:
        """The notes that have every one of the phrases."""


@runtime_checkable
class WordDirectory(Protocol):
    """What a `NoteDirectory` must also do for a query to have prefixes."""

    def completions(self, prefix: str) -> list[str]:
        """The words of the notes that begin so, commonest first."""


@dataclass(frozen=True)
class ParsedQuery:
    #: Quoted phrases. A note without them is no result.
    phrases: tuple[Phrase, ...] = ()
    #: Whether the search's filter already sees to that.
    filtered: bool = False
    identifiers: tuple[Phrase, ...] = ()
    #: How well each note fits the days that the query names, up to 1. Notes that do not are left out.
    dated: dict[str, float] = field(default_factory=dict)
    #: Whether the query has no subject besides those days, as in "what did I do last week?"
    only_dates: bool = False
    #: Groups of notes that are searched by themselves, so that the best of each are candidates whatever else matches.
    candidates: tuple[tuple[str, ...], ...] = ()
    #: Whether it is written mostly in other than Latin letters.
    foreign_script: bool = False


def of_notes(ids: Iterable[str], filters: dict[str, Any] | None) -> dict[str, Any]:
    """The filter that passes the chunks of these notes, as far as `filters` does."""
    own = {"field": "meta.document_id", "operator": "in", "value": list(ids)}
    return {"operator": "AND", "conditions": [filters, own]} if filters else own
