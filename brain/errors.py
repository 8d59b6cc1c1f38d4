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
from brain_components.extras import install_command

__all__ = [
    "AmbiguousError",
    "BackupError",
    "BrainError",
    "CatalogDamagedError",
    "CatalogError",
    "ConflictError",
    "GeneratorError",
    "GraphError",
    "IndexMismatchError",
    "MissingExtraError",
    "ModelUnavailableError",
    "NotFoundError",
    "NotionError",
    "PluginError",
    "ReadOnlyError",
    "StoreBusyError",
    "StoreDamagedError",
    "StoreError",
    "UnreadableError",
    "UsageError",
    "explained",
]


class UsageError(BrainError):
    """An argument makes no sense, such as a malformed filter or an empty query."""


class NotFoundError(BrainError):
    """A path, source, document or graph that was named does not exist."""


class AmbiguousError(NotFoundError):
    """Several notes or facts fit what was said. `choices` has a reference that fits only one, for each."""

    def __init__(self, message: str, choices: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.choices = choices


class ReadOnlyError(BrainError):
    """The document belongs to a source, and only the brain's own notes can be changed."""


class ConflictError(BrainError):
    """A file is no longer as it was when a change to it was worked out."""


class MissingExtraError(BrainError):
    """What was asked for needs packages that the base install leaves out."""

    @classmethod
    def of(cls, what: str, extra: str) -> "MissingExtraError":
        return cls(f"{what} needs the `{extra}` extra. Run: {install_command(extra)}")


class PluginError(BrainError):
    """A source from another package is not installed, cannot be loaded, or raised an error."""


class GraphError(BrainError):
    """A YAML graph is broken, or one of its components failed."""


class IndexMismatchError(BrainError):
    """The index is missing, or was built by a graph that the search graph does not agree with."""


class CatalogError(BrainError):
    """The catalog cannot be opened or written."""


class CatalogDamagedError(CatalogError):
    """SQLite found the catalog's file damaged. The next start checks it, and replaces it."""


class BackupError(BrainError):
    """A backup cannot be made, or is damaged or too new to restore."""


def explained(error: Exception) -> str:
    """What to tell a person about any error."""
    if isinstance(error, BrainError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename or 'a file'}. Check the path, permissions and free space."
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}. This is a bug; --debug shows where."
