"""Tells which weights a graph embeds with, since a name on Hugging Face can come to mean new ones."""

from pathlib import Path

from brain.pipelines.definition import Definition, class_name
from brain.pipelines.validation import default_parameters
from brain_components.inference.model_files import cached_folder

# The embedders that load a model from the Hugging Face cache.
_EMBEDDERS = (
    "OnnxDocumentEmbedder",
    "OnnxTextEmbedder",
    "SentenceTransformersDocumentEmbedder",
    "SentenceTransformersTextEmbedder",
)


def embedding_models(definition: Definition) -> set[str]:
    """The models of the embedders in this graph and in those that it holds, unless pinned to a revision."""
    models = set()
    for spec in (spec for graph in definition.walk() for spec in graph.components.values()):
        kind, given = class_name(spec), spec.get("init_parameters") or {}
        if kind in _EMBEDDERS and not given.get("revision"):
            models.add(str(given.get("model") or default_parameters(spec)["model"]))
    return models


def cached_revision(model: str) -> str | None:
    """The commit that would be loaded. None for a local folder, and for a model that is not downloaded."""
    # No file is asked for: if the snapshot lacks the weights, they are about to be fetched into it.
    folder = cached_folder(model, [])
    return folder.name if folder and folder != Path(model).expanduser() else None
