"""Makes a follow-up into a question that stands alone."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from haystack import Document, component, default_to_dict
from haystack.core.serialization import component_to_dict
from numpy.typing import NDArray

from brain.chat.follow_ups import is_elliptical, leans_on_earlier, new_part, picked_number, with_ordinal, without_task
from brain.chat.subject_finder import SubjectFinder
from brain.chat.turn_state import TurnState
from brain.components.access import open_brain
from brain.components.nested import NestedGraph
from brain.errors import ModelUnavailableError
from brain.search.running import run_searching
from brain_components.embedders.calibration import UNRELATED_SENTENCES, mean_cosine
from brain_components.parameters import check_count, check_share


@component
class FollowUpRewriter(NestedGraph):
    """Sets the turn's `query`. After "What do tyres cost for the van?", "and a service?" gets that subject added.

    A message that is no whole question, as that is or "What does it cost?", gets the question before it. Given an
    `embedder` and a search graph, any other gets the words of that question which its best passage has, if that
    passage has a cosine of `similarity` with it. Otherwise the subject has changed.

    ```python
    FollowUpRewriter().run(turn=turn)["turn"].query
    ```
    """

    def __init__(
        self,
        subject_characters: int = 300,
        name: str = "search",
        pipeline: dict[str, Any] | None = None,
        brain: dict[str, str | None] | None = None,
        embedder: Any = None,
        similarity: float = 0.3,
    ) -> None:
        NestedGraph.__init__(self, name, pipeline, brain)
        check_count("subject_characters", subject_characters)
        check_share("similarity", similarity)
        self.subject_characters = subject_characters
        self.embedder = embedder
        self.similarity = similarity

    def to_dict(self) -> dict[str, Any]:
        names = ("subject_characters", "name", "pipeline", "brain", "similarity")
        embedder = component_to_dict(self.embedder, "embedder") if self.embedder else None
        return default_to_dict(self, embedder=embedder, **{name: getattr(self, name) for name in names})

    @component.output_types(turn=TurnState)
    def run(self, turn: TurnState) -> dict[str, TurnState]:
        message = turn.intent.reminder or turn.message
        if turn.intent.is_change or turn.intent.is_greeting:
            return {"turn": turn}
        if turn.subject and (number := picked_number(message)):
            self._pick(turn, number)
        elif turn.subject and leans_on_earlier(message) and not self._has_own_subject(turn, message):
            self._lean(turn, message)
        else:
            self._complete(turn, without_task(message))
        return {"turn": turn}

    def _pick(self, turn: TurnState, number: int) -> None:
        """For "the second one": the last question about the second, or else the second note that was cited."""
        cited = [*{citation.id: citation for citation in turn.listed_citations}.values()]
        if turn.last_citations != turn.listed_citations:
            # The note that was picked before is no longer the subject.
            titles = sorted((note.title for note in cited if turn.subject.startswith(f"{note.title} ")), key=len)
            turn.subject = turn.subject.removeprefix(f"{titles[-1]} ") if titles else turn.subject
        if question := with_ordinal(turn.subject, number):
            turn.query = turn.subject = question
        elif number <= len(cited) > 1:
            note = cited[number - 1]
            turn.follows = turn.query = turn.subject
            turn.filters = replace(turn.filters, within=note.path or note.url or note.title)
            turn.subject = f"{note.title} {turn.subject}"[: self.subject_characters]
        else:
            turn.follows, turn.query = turn.subject, f"{new_part(turn.message)} {turn.subject}"

    def _lean(self, turn: TurnState, message: str) -> None:
        turn.follows, turn.query = turn.subject, f"{new_part(message)} {turn.subject}"
        if is_elliptical(message):
            turn.focus = turn.subject_focus = new_part(message)
            turn.subject = turn.query[: self.subject_characters]
            return
        turn.points_back = True
        if turn.subject_focus:
            turn.focus = f"{message} {turn.subject_focus}"

    def _complete(self, turn: TurnState, question: str) -> None:
        turn.follows = " ".join(self._carried(turn, question)) if self.embedder and turn.subject else ""
        turn.query = f"{question} {turn.follows}".strip()
        turn.subject, turn.subject_focus = turn.query[: self.subject_characters], ""

    def _has_own_subject(self, turn: TurnState, message: str) -> bool:
        if not self.embedder:
            return False
        finder = self._finder(turn)
        return (
            finder.is_apart(new_part(message), turn.subject) if is_elliptical(message) else finder.names_note(message)
        )

    def _carried(self, turn: TurnState, question: str) -> list[str]:
        try:
            return self._finder(turn).carried(question, turn.subject)
        except ModelUnavailableError as error:
            turn.notice(f"{error} Until then, only short follow-ups keep their subject.")
            return []

    def _finder(self, turn: TurnState) -> SubjectFinder:
        def search(query: str, k: int) -> list[Document]:
            inputs = {"query": query, "top_k": k} | ({"filters": turn.filters.to_dict()} if turn.filters else {})
            with open_brain(self.brain) as (_, catalog):
                # The search for the answer comes next, and gives the notices.
                return run_searching(self.graph, inputs, catalog, lambda _: None).gather("documents")

        return SubjectFinder(search, self._embed, lambda: self._unrelated, self.similarity)

    def _embed(self, texts: Sequence[str]) -> NDArray[np.float64]:
        if hasattr(self.embedder, "warm_up"):
            self.embedder.warm_up()
        embedded = self.embedder.run(documents=[Document(content=text) for text in texts])["documents"]
        vectors = np.array([document.embedding for document in embedded])
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9))

    @cached_property
    def _unrelated(self) -> float:
        return mean_cosine(self._embed(UNRELATED_SENTENCES).tolist())
