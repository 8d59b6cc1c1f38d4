"""Chooses how a question is answered."""

from haystack import component

from brain_components.parameters import check_texts
from brain_components.text.templates import compiled, expression

_RESERVED = ("search", "phrase", "rest")


@component
class QuestionRouter:
    """Sends a question to the first route that has one of its phrases in it, and any other question to `search`.

    Each route is an output of its name. The phrase that matched comes out as `phrase`, and the question without it
    as `rest`. That keeps what the phrase's slots matched, and has "&" between its pieces.

    ```python
    QuestionRouter({"count": ["how many", "wie viele"]}).run(query="How many tasks are open?")
    # {'count': 'How many tasks are open?', 'phrase': 'how many', 'rest': 'tasks are open?'}
    ```
    """

    def __init__(self, routes: dict[str, list[str]] | None = None) -> None:
        self.routes = routes or {}
        if not isinstance(self.routes, dict) or any(name in _RESERVED for name in self.routes):
            raise ValueError("routes must map names, other than search, phrase and rest, to lists of phrases.")
        for name, phrases in self.routes.items():
            check_texts(f"the route '{name}'", phrases)
        self._patterns = [
            (name, phrase, compiled(expression(phrase))) for name, phrases in self.routes.items() for phrase in phrases
        ]
        component.set_output_types(self, **dict.fromkeys([*self.routes, *_RESERVED], str))

    def run(self, query: str, typed: str = "") -> dict[str, str]:
        """In a chat, `query` may be a follow-up with its subject added. The routes then get the message as `typed`."""
        question = typed or query
        for name, phrase, pattern in self._patterns:
            if found := pattern.search(question):
                pieces = (question[: found.start()], *found.groupdict("").values(), question[found.end() :])
                return {name: question, "phrase": phrase, "rest": " & ".join(filter(None, map(str.strip, pieces)))}
        return {"search": query}
