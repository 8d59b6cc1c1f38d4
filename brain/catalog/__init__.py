"""The SQLite record of everything that a brain knows. The index is only a cache of it."""

from pathlib import Path

from brain.catalog.changes import Journal
from brain.catalog.conversions import Conversions
from brain.catalog.database import Database
from brain.catalog.documents import Copies, Documents
from brain.catalog.index_state import IndexState
from brain.catalog.sources import SourceRecord, Sources
from brain.catalog.turns import Turns


class Catalog:
    def __init__(self, file: Path) -> None:
        self.database = Database(file)
        self.sources = Sources(self.database)
        self.documents = Documents(self.database)
        self.index_state = IndexState(self.database)
        self.conversions = Conversions(self.database)
        self.journal = Journal(self.database)
        self.turns = Turns(self.database)

    def copies(self, source: SourceRecord, precedence: int = 0) -> Copies:
        """Of several sources' copies of a document, the one saved with the highest `precedence` counts."""
        return Copies(self.database, source, precedence)
