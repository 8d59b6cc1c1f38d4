"""Tells the user when a graph will send text to another machine."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from brain.graphs.definition import Definition, class_name, typed_specs
from brain_components.privacy import is_cloud_model, is_on_this_machine


def outbound_notices(definition: Definition) -> Iterator[str]:
    for name, component in definition.components.items():
        for spec in typed_specs(component):
            parameters = spec.get("init_parameters") or {}
            url = parameters.get("url") or parameters.get("api_base_url")
            host = urlsplit(url).hostname if isinstance(url, str) and not is_on_this_machine(url) else None
            if class_name(spec).startswith("OpenAI") and not url:
                host = "api.openai.com"
            elif class_name(spec).startswith(("Ollama", "Compatible")) and is_cloud_model(str(parameters.get("model"))):
                host = "ollama.com"
            if host:
                yield f"'{name}' runs at {host}, not on this machine: your text is sent there."
