"""The last step of a search."""

from dataclasses import replace

from haystack import Document, component

from brain_components.parameters import check_count
from brain_components.retrievers.conflict_copies import notes_before_copies
from brain_components.retrievers.ordering import best_first
from brain_components.text.keywords import content_words


@component
class PassagePicker:
    """Keeps the best passages of each of the first `top_k` documents, best first.

    Front matter is short and holds the title, so it scores well. It gives way to the note's text unless it has a word
    of the query that the text lacks. A note comes before a sync tool's conflict copy of it.

    ```python
    PassagePicker().run(documents=chunks, query="tyres", per_document=2)["documents"]
    ```
    """

    def __init__(self, per_document: int = 1, top_k: int = 10) -> None:
        check_count("top_k", top_k)
        self.top_k = top_k
        check_count("per_document", per_document)
        self.per_document = per_document

    @component.output_types(documents=list[Document])
    def run(
        self, documents: list[Document], query: str = "", per_document: int | None = None, top_k: int | None = None
    ) -> dict[str, list[Document]]:
        groups: dict[str, list[Document]] = {}
        for chunk in notes_before_copies(documents, query):
            groups.setdefault(chunk.meta.get("document_id", chunk.id), []).append(chunk)
        wanted = content_words(query)
        picked = [
            chunk
            for group in list(groups.values())[: top_k or self.top_k]
            for chunk in _text_first(group, wanted)[: per_document or self.per_document]
        ]
        return {"documents": best_first(picked, documents)}


def _text_first(group: list[Document], wanted: set[str]) -> list[Document]:
    if len(group) == 1 or not group[0].meta.get("front_matter"):
        return group
    head, text, *rest = group
    if wanted & content_words(head.content or "") - content_words(f"{text.meta.get('context')} {text.content}"):
        return group
    # The note keeps its rank, and the parts still add up to its score.
    return [
        replace(text, score=head.score, meta=text.meta | {key: head.meta.get(key, {}) for key in ("parts", "scores")}),
        *rest,
        head,
    ]
