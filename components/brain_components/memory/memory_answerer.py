"""Answers from memory what the notes do not cover."""

from haystack import Document, GeneratedAnswer, component

from brain_components.grounding.uncited_evidence import quote_memory
from brain_components.parameters import check_share


@component
class MemoryAnswerer:
    """Replaces a "not found" with the memory that holds `min_share` of the question's words, marked and uncited.

    ```python
    MemoryAnswerer().run(refusal=not_found("Which units do I prefer?"), memory=memory)["answer"].data
    # 'I prefer metric units. [memory]'
    ```
    """

    def __init__(self, min_share: float = 0.6) -> None:
        check_share("min_share", min_share)
        self.min_share = min_share

    @component.output_types(answer=GeneratedAnswer)
    def run(self, refusal: GeneratedAnswer, memory: list[Document] | None = None) -> dict[str, GeneratedAnswer]:
        return {"answer": quote_memory(refusal.query, memory or [], self.min_share) or refusal}
