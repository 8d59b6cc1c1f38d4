"""Tells the user when a graph will send text to another machine."""

from collections.abc import Iterator

from brain.pipelines.definition import Definition, class_name, typed_specs
from brain_components.privacy import outbound_notice


def outbound_notices(definition: Definition) -> Iterator[str]:
    for name, component in definition.components.items():
        for spec in typed_specs(component):
            parameters = spec.get("init_parameters") or {}
            url = parameters.get("url") or parameters.get("api_base_url")
            kind = class_name(spec)
            if kind.startswith("OpenAI"):
                url = url or "https://api.openai.com"
            model = str(parameters.get("model") or "") if kind.startswith(("Ollama", "Compatible", "OpenAI")) else ""
            address = url if isinstance(url, str) else None
            if notice := outbound_notice(f"'{name}'", address, model, is_ollama=kind.startswith("Ollama")):
                yield notice
