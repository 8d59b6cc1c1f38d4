"""The ask graph's way into the summarize graph."""

import logging
from dataclasses import replace
from datetime import date
from typing import Any

from haystack import GeneratedAnswer, component

from brain.components.nested import NestedGraph
from brain.pipelines.outbound import outbound_notices
from brain_components.events import NOTICE


@component
class SummaryGraph(NestedGraph):
    """Runs the graph that summarises, compares and finds contradictions. Each of those is an input for a question.

    `rest` is that question without the phrase that routed it. If it names nothing, it comes out as `unbound`.

    ```python
    SummaryGraph(pipeline=graph, brain={"home": home}).run(summary="Summarise the lease", rest="the lease")["answer"]
    ```
    """

    def __init__(
        self,
        name: str = "summarize",
        pipeline: dict[str, Any] | None = None,
        brain: dict[str, str | None] | None = None,
    ) -> None:
        NestedGraph.__init__(self, name, pipeline, brain)

    @component.output_types(answer=GeneratedAnswer, context=list[str], unbound=str, notices=list[str])
    def run(
        self,
        rest: str,
        summary: str = "",
        comparison: str = "",
        contradictions: str = "",
        recap: str = "",
        filters: dict[str, Any] | None = None,
        use_model: bool = True,
        write_summaries: bool | None = None,
        recent: list[str] | None = None,
        today: date | None = None,
        stop_if_changed: bool = False,
    ) -> dict[str, Any]:
        """`write_summaries` overrides `use_model`, for a chat, whose own model answers every other question."""
        tasks = {"summary": summary, "comparison": comparison, "contradictions": contradictions, "recap": recap}
        if not (task := next((name for name, question in tasks.items() if question), None)):
            return {}
        inputs: dict[str, Any] = {
            "references": [],
            "question": rest.strip() or ".",
            "task": task,
            "filters": filters,
            "recent": recent,
        }
        inputs |= {"use_model": use_model if write_summaries is None else write_summaries}
        for text in outbound_notices(self.graph.definition) if inputs["use_model"] else ():
            (NOTICE.get() or logging.getLogger("brain").warning)(text)
        outputs = self.graph.run(inputs | {"today": today, "stop_if_changed": stop_if_changed})
        if (answer := outputs.first("answer")) is None:
            return {"unbound": tasks[task]}
        answer = replace(answer, query=tasks[task], meta=answer.meta | {"routed": True})
        context = [one.meta["quote"] for one in answer.documents]
        return {"answer": answer, "context": context, "notices": outputs.gather("notices")}
