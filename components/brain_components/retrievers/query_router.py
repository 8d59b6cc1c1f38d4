"""Chooses the sides of a search."""

from haystack import component

from brain_components.parameters import check_choice

MODES = ("hybrid", "keyword", "semantic")


@component
class QueryRouter:
    """Sends the query to the keyword encoder, the embedder or both, so that a mode runs only what it needs.

    ```python
    QueryRouter().run(query="tyres", mode="keyword")  # {'keywords': 'tyres'}
    ```
    """

    def __init__(self, mode: str = "hybrid") -> None:
        check_choice("mode", mode, MODES)
        self.mode = mode

    @component.output_types(keywords=str, meaning=str)
    def run(self, query: str, mode: str | None = None, embed: bool = True) -> dict[str, str]:
        """`embed` is false while there is no model or no vector, and leaves only keywords."""
        mode = (mode or self.mode) if embed else "keyword"
        check_choice("mode", mode, MODES)
        sides = {"hybrid": ("keywords", "meaning"), "keyword": ("keywords",), "semantic": ("meaning",)}
        return dict.fromkeys(sides[mode], query)
