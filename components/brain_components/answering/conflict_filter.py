"""Keeps a sync tool's conflict copy out of an answer that its note gives."""

from haystack import Document, component

from brain_components.grounding.confidence import confidence_of
from brain_components.grounding.spans import shared_words
from brain_components.retrievers.conflict_copies import originals


@component
class ConflictFilter:
    """Drops the passages of a conflict copy, unless they have something for the question that the note lacks.

    That is so if the note's passages are in doubt, and the copy's is not or has more of the question's words.

    ```python
    ConflictFilter().run(query="What do tyres cost?", documents=judged)["documents"]
    ```
    """

    @component.output_types(documents=list[Document])
    def run(self, query: str, documents: list[Document]) -> dict[str, list[Document]]:
        return {"documents": [one for one in documents if _is_needed(one, originals(one, documents), query)]}


def _is_needed(passage: Document, of_note: list[Document], query: str) -> bool:
    if not of_note:
        return True
    if confidence_of(of_note) == "high":
        return False
    held = {word for one in of_note for word in shared_words(query, one)[0]}
    return confidence_of([passage]) == "high" or not shared_words(query, passage)[0] <= held
