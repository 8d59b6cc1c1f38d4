"""How a long operation tells its caller what it is doing."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    #: What is being done, such as "Reading files".
    stage: str
    done: int
    #: None while it is not known. It may grow as more is discovered.
    total: int | None
    #: What is counted, in the plural.
    unit: str

    def __str__(self) -> str:
        return f"{self.stage}: {self.done:,}{'' if self.total is None else f' of {self.total:,}'} {self.unit}"


OnProgress = Callable[[Progress], None]
#: Receives what the user should know although nothing failed.
OnNotice = Callable[[str], None]
