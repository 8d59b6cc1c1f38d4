"""Checks that need more than one component to be seen."""

import inspect
from typing import Any

from brain.pipelines.definition import Definition, class_name

# A query and the chunks must be encoded by the same family of component, with the same values of these.
_DECISIVE = ("model", "model_file", "pooling", "dimensions", "truncate_dim", "language")
_SUFFIXES = {
    "DocumentEmbedder": "embedder",
    "TextEmbedder": "embedder",
    "DocumentEncoder": "keyword encoder",
    "TextEncoder": "keyword encoder",
}


def encoders(definition: Definition) -> dict[str, tuple[str, str]]:
    """The component name and the signature of a graph's "embedder", "keyword encoder" and "store"."""
    found = {}
    for name, spec in definition.components.items():
        for suffix, kind in _SUFFIXES.items():
            if class_name(spec).endswith(suffix):
                family = class_name(spec).removesuffix(suffix)
                values = {**default_parameters(spec), **spec["init_parameters"]}
                if values.get("language") == "auto":
                    # It has the terms of "english" and more, so either can be searched with the other.
                    values["language"] = "english"
                details = ", ".join(f"{key} {values[key]}" for key in _DECISIVE if values.get(key) is not None)
                found["keyword encoder" if "Sparse" in family else kind] = (name, f"{family} with {details}")
        if isinstance(store := spec["init_parameters"].get("document_store"), dict) and "type" in store:
            given = store.get("init_parameters") or {}
            # A path is left out, because a brain's folder may move with its index in it.
            place = " ".join(str(given[key]) for key in ("url", "index", "table_name") if given.get(key))
            found["store"] = name, f"{class_name(store)} {place}".strip()
    return found


def check_agreement(index: Definition, search: Definition) -> None:
    """Raise if the search graph would encode a query differently from how the index graph encodes chunks."""
    indexed = encoders(index)
    given = {name: spec["init_parameters"].get("language") for name, spec in search.components.items()}
    languages = {name: "english" if language in (None, "auto") else language for name, language in given.items()}
    for name, spec in search.components.items():
        encoder = encoders(search).get("keyword encoder", (name,))[0]
        if class_name(spec) == "Vocabulary" and languages[name] != languages[encoder]:
            raise search.error(name, f"its language differs from that of '{encoder}'. Make both the same.")
    for kind, (name, signature) in encoders(search).items():
        if kind in indexed and indexed[kind][1] != signature:
            other, theirs = indexed[kind]
            raise search.error(
                name,
                f"this {kind} ({signature}) differs from '{other}' in {index.file} ({theirs}). Make both the same.",
            )


def check_window(definition: Definition) -> None:
    """Raise if the prompt is fitted to a larger window than the model is given, as Ollama would refuse it."""
    parameters = {name: spec["init_parameters"] for name, spec in definition.components.items()}
    fitted = max((values.get("context_window") or 0 for values in parameters.values()), default=0)
    for name, values in parameters.items():
        given = (values.get("generation_kwargs") or {}).get("num_ctx")
        if isinstance(given, int) and given < fitted:
            raise definition.error(
                name, f"num_ctx is {given}, below the prompt's context_window of {fitted}. Match them."
            )


def default_parameters(spec: dict[str, Any]) -> dict[str, Any]:
    from haystack.core.serialization import import_class_by_name

    parameters = inspect.signature(import_class_by_name(spec["type"]).__init__).parameters.values()
    return {parameter.name: parameter.default for parameter in parameters if parameter.default is not parameter.empty}
