"""Every error that the library raises on purpose. All descend from `BrainError`."""

from brain_components.errors import (
    BrainError,
    GeneratorError,
    ModelUnavailableError,
    NotionError,
    StoreBusyError,
    StoreDamagedError,
    StoreError,
    UnreadableError,
)

__all__ = [
    "BrainError",
    "CatalogError",
    "GeneratorError",
    "GraphError",
    "IndexMismatchError",
    "MissingExtraError",
    "ModelUnavailableError",
    "NotFoundError",
    "NotionError",
    "StoreBusyError",
    "StoreDamagedError",
    "StoreError",
    "UnreadableError",
    "UsageError",
]


class UsageError(BrainError):
    """An argument makes no sense, such as a malformed filter or an empty query."""


class NotFoundError(BrainError):
    """A path, source, document or graph that was named does not exist."""


class MissingExtraError(BrainError):
    """What was asked for needs packages that the base install leaves out."""

    @classmethod
    def of(cls, what: str, extra: str) -> "MissingExtraError":
        return cls(f'{what} needs the `{extra}` extra. Run: pip install "local-second-brain[{extra}]"')


class GraphError(BrainError):
    """A YAML graph is broken, or one of its components failed."""


class IndexMismatchError(BrainError):
    """The index is missing, or was built by a graph that the search graph does not agree with."""


class CatalogError(BrainError):
    """The catalog cannot be opened or written."""
