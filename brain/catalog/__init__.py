"""The SQLite record of everything that a brain knows. The index is only a cache of it."""

from pathlib import Path

from brain.catalog.changes import Journal
from brain.catalog.conversions import Conversions
from brain.catalog.database import Database
from brain.catalog.derived import Derived
from brain.catalog.documents import Copies, Documents
from brain.catalog.index_state import IndexState
from brain.catalog.left_out import LeftOut
from brain.catalog.sources import SourceRecord, Sources
from brain.catalog.turns import Turns


class Catalog:
    def __init__(self, file: Path, *, back_up: bool = True) -> None:
        self.database = Database(file, back_up=back_up)
        self.sources = Sources(self.database)
        self.documents = Documents(self.database)
        self.derived = Derived(self.database)
        self.index_state = IndexState(self.database)
        self.conversions = Conversions(self.database)
        self.journal = Journal(self.database)
        self.turns = Turns(self.database)
        self.left_out = LeftOut(self.database)

    def is_blank(self) -> bool:
        """Whether nothing has ever been stored in it."""
        return not any(self.database.run(f"SELECT 1 FROM {t} LIMIT 1") for t in ("facts", "sqlite_sequence", "changes"))

    def copies(self, source: SourceRecord, precedence: int = 0) -> Copies:
        """Of several sources' copies of a document, the one saved with the highest `precedence` counts."""
        return Copies(self.database, source, precedence)
