"""What the reply of a chat turn is checked against."""

from dataclasses import dataclass, field

from haystack import Document, GeneratedAnswer


@dataclass(kw_only=True)
class Evidence:
    #: The message as a question that stands alone.
    query: str
    #: The passages of notes that the model has seen, in the order of their numbers.
    passages: list[Document] = field(default_factory=list)
    #: What else it has seen, each with a `mark` in its meta.
    asides: list[Document] = field(default_factory=list)
    #: The answer that the latest search or listing gives without a model.
    quotes: GeneratedAnswer | None = None
    #: The "not found" of the search for the message, which names the words that no note has.
    refusal: GeneratedAnswer | None = None

    @property
    def was_searched(self) -> bool:
        """Whether the message was looked up in the notes, so that a reply could be taken to come from them."""
        return False

    @property
    def is_done(self) -> bool:
        """Whether the model was stopped because it had nothing more to do."""
        return False
