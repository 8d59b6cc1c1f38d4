"""The catalog's caches, as constructor parameters that a graph can name. They hold no connection between calls."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from haystack import default_to_dict

from brain.catalog.conversions import Steps
from brain.catalog.database import Database
from brain.catalog.documents import Copies
from brain.catalog.index_state import Vectors
from brain.catalog.sources import Sources
from brain.options import NOTION


@dataclass(frozen=True)
class _InCatalog:
    #: The path of the catalog's file.
    catalog: str

    def to_dict(self) -> dict[str, Any]:
        return default_to_dict(self, **asdict(self))

    @contextmanager
    def _opened(self) -> Iterator[Database]:
        with closing(Database(Path(self.catalog))) as database:
            yield database


@dataclass(frozen=True)
class CatalogVectorCache(_InCatalog):
    """The `VectorCache` of the embedder whose settings have the hash `model`."""

    model: str

    def get(self, hashes: Sequence[str]) -> dict[str, list[float]]:
        with self._opened() as database:
            return Vectors(database, self.model).get(hashes)

    def put(self, vectors: Mapping[str, Sequence[float]]) -> None:
        with self._opened() as database:
            Vectors(database, self.model).put(vectors)


@dataclass(frozen=True)
class CatalogConversionCache(_InCatalog):
    """The `ConversionCache` that keeps OCR and its clean-up."""

    def get(self, digest: str, step: str) -> Any:
        with self._opened() as database:
            return Steps(database, digest).get(step)

    def put(self, digest: str, step: str, value: Any) -> None:
        with self._opened() as database:
            Steps(database, digest).put(step, value)


@dataclass(frozen=True)
class CatalogPages(_InCatalog):
    """The `SavedPages` of the live Notion workspace."""

    def text(self, id: str) -> str | None:
        with self._opened() as database:
            source = Sources(database).find(NOTION)
            entry = Copies(database, source).get(id) if source else None
        return entry.text if entry else None
