"""Sends spans to an OpenTelemetry collector, such as Phoenix. Needs the `tracing` extra."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import requests
from haystack.dataclasses import ChatMessage
from haystack.tracing.tracer import Span, Tracer
from haystack.tracing.utils import coerce_tag_value
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExportResult

from brain_components.privacy import is_on_this_machine, without_credentials

logger = logging.getLogger("brain_components.tracing")

# Haystack puts the query in a plain tag, so only the tags that are known to hold no text are passed on.
_TEXTLESS = ("component.name", "component.type", "component.visits", "tool.name", "tool.error", "agent.steps_taken")
_LONGEST_TEXT = 20_000
_TIMEOUT_SECONDS = 2


class SpanExporter(Tracer):
    def __init__(self, url: str, with_text: bool, name: Callable[[str, dict[str, Any]], str]) -> None:
        if not is_on_this_machine(url):
            what = "your questions and passages" if with_text else "the names and times of steps"
            logger.warning("Traces go to %s, not on this machine: %s are sent there.", without_credentials(url), what)
        provider = TracerProvider(resource=Resource({"service.name": "brain", "openinference.project.name": "brain"}))
        provider.add_span_processor(BatchSpanProcessor(_Sender(url), max_queue_size=20_000))
        self._tracer = provider.get_tracer("brain")
        self._with_text = with_text
        self._name = name

    @contextmanager
    def trace(
        self, operation_name: str, tags: dict[str, Any] | None = None, parent_span: Span | None = None
    ) -> Iterator[Span]:
        tags = tags or {}
        parent = trace.set_span_in_context(parent_span.raw_span()) if isinstance(parent_span, _Span) else None
        with self._tracer.start_as_current_span(
            self._name(operation_name, tags),
            parent,
            attributes={"openinference.span.kind": _kind(operation_name, str(tags.get("haystack.component.type")))},
            record_exception=self._with_text,
            set_status_on_exception=False,
        ) as raw:
            span = _Span(raw, self._with_text)
            span.set_tags(tags)
            try:
                yield span
            except Exception as error:
                raw.set_status(trace.StatusCode.ERROR, type(error).__name__)
                raise

    def current_span(self) -> Span | None:
        raw = trace.get_current_span()
        return _Span(raw, self._with_text) if raw.is_recording() else None


class _Span(Span):
    def __init__(self, raw: trace.Span, with_text: bool) -> None:
        self._raw = raw
        self._with_text = with_text

    def raw_span(self) -> trace.Span:
        return self._raw

    def set_tag(self, key: str, value: Any) -> None:
        if key.endswith(_TEXTLESS):
            self._raw.set_attribute(key, coerce_tag_value(value))

    def set_content_tag(self, key: str, value: Any) -> None:
        replies = value.get("replies") if isinstance(value, dict) else None
        if isinstance(replies, list) and replies and isinstance(replies[0], ChatMessage):
            usage = replies[0].meta.get("usage") or {}
            self._raw.set_attribute("llm.model_name", str(replies[0].meta.get("model")))
            for side in ("prompt", "completion"):
                self._raw.set_attribute(f"llm.token_count.{side}", int(usage.get(f"{side}_tokens") or 0))
        if self._with_text:
            side = "input" if key.endswith("input") else "output"
            self._raw.set_attribute(f"{side}.value", str(coerce_tag_value(value))[:_LONGEST_TEXT])


class _Sender(OTLPSpanExporter):
    def __init__(self, url: str) -> None:
        session = requests.Session()
        # A proxy from the environment must not be sent what was meant for this machine.
        session.trust_env = not is_on_this_machine(url)
        endpoint = f"{url.rstrip('/').removesuffix('/v1/traces')}/v1/traces"
        super().__init__(endpoint, timeout=_TIMEOUT_SECONDS, session=session)
        self._address = without_credentials(url)
        self._has_warned = False

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        result = super().export(spans)
        if result is not SpanExportResult.SUCCESS and not self._has_warned:
            self._has_warned = True
            logger.warning("No collector took the traces at %s. Start it, or unset BRAIN_TRACE_URL.", self._address)
        return result


def _kind(operation: str, component: str) -> str:
    """Phoenix draws each of these differently."""
    if operation.endswith(".llm") or component.endswith("Generator"):
        return "LLM"
    kinds = {"step.tool": "TOOL", "agent.run": "AGENT", "Embedder": "EMBEDDING", "Retriever": "RETRIEVER"}
    return next((kind for end, kind in kinds.items() if operation.endswith(end) or component.endswith(end)), "CHAIN")
