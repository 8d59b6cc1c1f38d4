"""The caches that the loader gives to the nodes of the index and ingest graphs."""

from typing import Any

from brain.pipelines.definition import Definition, class_name, fingerprint
from brain.settings import Settings

_CACHES = "brain.components.caches"


def fill_caches(definition: Definition, settings: Settings) -> None:
    """Fill in the null caches of a graph in place. Its embedder must be filled in already, as it keys the vectors."""
    catalog = str(settings.catalog_file)
    for spec in definition.components.values():
        if not spec["type"].startswith("brain_components."):
            continue
        if class_name(spec) in ("VectorLookup", "VectorJoiner"):
            _fill(spec, "vector_cache", "CatalogVectorCache", catalog=catalog, model=_embedder_hash(definition))
        elif class_name(spec) in ("PdfConverter", "ImageConverter", "OfficeConverter", "OcrCleaner"):
            _fill(spec, "conversion_cache", "CatalogConversionCache", catalog=catalog)
        elif class_name(spec) == "NotionFetcher":
            _fill(spec, "saved_pages", "CatalogPages", catalog=catalog)


def without_caches(definition: Definition) -> dict[str, dict[str, Any]]:
    """The components as a config hash must see them: a cache never changes what a node produces."""
    return {
        name: {**spec, "init_parameters": {k: v for k, v in spec["init_parameters"].items() if not _is_cache(v)}}
        for name, spec in definition.components.items()
    }


def _fill(spec: dict[str, Any], parameter: str, cache: str, **values: str) -> None:
    # A copy of a filled graph names the catalog and the embedder that it had then, so ours is always replaced.
    given = spec["init_parameters"].get(parameter)
    if given is None or _is_cache(given):
        spec["init_parameters"][parameter] = {"type": f"{_CACHES}.{cache}", "init_parameters": values}


def _is_cache(value: Any) -> bool:
    return isinstance(value, dict) and str(value.get("type")).startswith(f"{_CACHES}.")


def _embedder_hash(definition: Definition) -> str:
    # By name alone: the types have not been checked yet, so none may be imported.
    names = {name: class_name(spec) for name, spec in definition.components.items()}
    embedders = [name for name, kind in names.items() if kind.endswith("DocumentEmbedder") and "Sparse" not in kind]
    return fingerprint(definition.components[embedders[-1]] if embedders else None)
