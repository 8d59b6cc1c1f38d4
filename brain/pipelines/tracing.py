"""Follows Haystack's spans, for the stopwatch and for OpenTelemetry."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from haystack.tracing.tracer import NullTracer, Span, Tracer, enable_tracing, tracer

from brain.errors import MissingExtraError
from brain.settings import Settings
from brain.stopwatch import Stopwatch, lap

_STEPS = {"haystack.pipeline.run": "graph", "haystack.agent.step.llm": "model call"}


def follow(settings: Settings) -> None:
    """Start what the settings and the stopwatch ask for. A tracer that the user's own program set is left alone."""
    url, current = settings.get("BRAIN_TRACE_URL"), tracer.actual_tracer
    if not isinstance(current, NullTracer | _Follower):
        return
    wanted = (url, (settings.get("BRAIN_TRACE_TEXT") or "").lower() in ("1", "true", "yes")) if url else None
    if (wanted or Stopwatch.running or isinstance(current, _Follower)) and getattr(current, "wanted", ()) != wanted:
        enable_tracing(_Follower(wanted))


def is_followed(settings: Settings) -> bool:
    """Whether someone is told of each component's run, who would miss those in another process."""
    return bool(Stopwatch.running or settings.get("BRAIN_TRACE_URL")) or not isinstance(
        tracer.actual_tracer, NullTracer | _Follower
    )


def step_name(operation: str, tags: dict[str, Any]) -> str:
    if "haystack.tool.name" in tags:
        return f"tool {tags['haystack.tool.name']}"
    return str(tags.get("haystack.component.name") or _STEPS.get(operation) or operation.removeprefix("haystack."))


class _Follower(Tracer):
    def __init__(self, wanted: tuple[str, bool] | None) -> None:
        self.wanted = wanted
        self._exporter: Tracer = NullTracer()
        if wanted:
            try:
                from brain.pipelines.otel import SpanExporter
            except ImportError as error:
                raise MissingExtraError.of("BRAIN_TRACE_URL", "tracing") from error
            self._exporter = SpanExporter(*wanted, step_name)

    @contextmanager
    def trace(
        self, operation_name: str, tags: dict[str, Any] | None = None, parent_span: Span | None = None
    ) -> Iterator[Span]:
        step = step_name(operation_name, tags or {})
        with (
            lap("Haystack, between components" if step == "graph" else step),
            self._exporter.trace(operation_name, tags, parent_span) as span,
        ):
            yield span

    def current_span(self) -> Span | None:
        return self._exporter.current_span()
