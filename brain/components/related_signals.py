"""The nodes of related.yaml that each score other notes by one kind of evidence."""

from dataclasses import dataclass, field

from haystack import component

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.components.access import open_catalog
from brain.connections import signals
from brain.connections.signals import Evidence


@dataclass(frozen=True)
class Signal:
    """What one node has found. A note is a result only if some signal has a reason for it."""

    name: str
    weight: float
    #: By document id.
    values: dict[str, float] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    #: Of a note's reasons, that with the highest priority is shown.
    priority: int = 0


class _SignalNode:
    name: str
    priority = 0

    def __init__(self, catalog: str | None = None, weight: float = 1.0) -> None:
        self.catalog = catalog
        self.weight = checked_weight("weight", weight)

    @component.output_types(signal=Signal)
    def run(self, note: str) -> dict[str, Signal]:
        """`note` is a document's id."""
        with open_catalog(self.catalog) as catalog:
            entry = catalog.documents.get([note], with_text=True).get(note)
            found = self._evidence(catalog, entry) if entry and self.weight else Evidence()
        reasons = {id: reason for id, reason in found.reasons.items() if id != note}
        return {"signal": Signal(self.name, self.weight, found.values, reasons, self.priority)}

    def _evidence(self, catalog: Catalog, note: Entry) -> Evidence:
        raise NotImplementedError


@component
class MeaningSignal(_SignalNode):
    """Compares the stored vectors. In a brain without vectors it finds nothing."""

    name = "meaning"

    def __init__(self, catalog: str | None = None, weight: float = 1.0, min_cosine: float = 0.3) -> None:
        _SignalNode.__init__(self, catalog, weight)
        self.min_cosine = checked_weight("min_cosine", min_cosine)

    def _evidence(self, catalog: Catalog, note: Entry) -> Evidence:
        return signals.by_meaning(catalog, note, self.min_cosine)


@component
class WordSignal(_SignalNode):
    """Compares the words of whole notes."""

    name, priority = "words", 2

    def __init__(self, catalog: str | None = None, weight: float = 1.0, min_cosine: float = 0.1) -> None:
        _SignalNode.__init__(self, catalog, weight)
        self.min_cosine = checked_weight("min_cosine", min_cosine)

    def _evidence(self, catalog: Catalog, note: Entry) -> Evidence:
        return signals.by_words(catalog, note, self.min_cosine)


@component
class TitleSignal(_SignalNode):
    """Favours notes whose titles are made of this note's words. It gives no reasons, and so only ranks."""

    name = "title"

    def _evidence(self, catalog: Catalog, note: Entry) -> Evidence:
        return signals.by_title(catalog, note)


@component
class MentionSignal(_SignalNode):
    """Finds the notes whose title or alias this note has in its text."""

    name, priority = "mention", 3

    def _evidence(self, catalog: Catalog, note: Entry) -> Evidence:
        return signals.by_mention(catalog, note)


@component
class LinkSignal(_SignalNode):
    """Finds links and backlinks."""

    name, priority = "links", 5

    def _evidence(self, catalog: Catalog, note: Entry) -> Evidence:
        return signals.by_links(catalog, note)


@component
class TagSignal(_SignalNode):
    """Finds the notes that share a rare tag."""

    name, priority = "tags", 1

    def _evidence(self, catalog: Catalog, note: Entry) -> Evidence:
        return signals.by_tags(catalog, note)


@component
class FamilySignal(_SignalNode):
    """Finds the note above this one and those below it, as subpages or by names such as `van` and `van.tyres`."""

    name, priority = "family", 4

    def _evidence(self, catalog: Catalog, note: Entry) -> Evidence:
        return signals.by_family(catalog, note)


def checked_weight(name: str, value: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < float("inf"):
        raise ValueError(f"{name} must be a number of 0 or more, and not {value!r}.")
    return value
