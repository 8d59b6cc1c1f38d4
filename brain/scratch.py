"""Settings for an experiment: a catalog and an index of its own, with the graphs and servers of a real brain."""

from dataclasses import dataclass
from pathlib import Path

from brain.errors import UsageError
from brain.settings import Settings

SCRATCH = "scratch"


@dataclass(frozen=True)
class ScratchSettings(Settings):
    name: str

    def __post_init__(self) -> None:
        if not self.name.replace("-", "").replace("_", "").isalnum():
            raise UsageError(f"{self.name!r} cannot name a scratch brain. Use letters, digits, '-' and '_'.")

    @property
    def home(self) -> Path:
        return self._real.home / SCRATCH / self.name

    @property
    def graphs_folder(self) -> Path:
        return self._real.graphs_folder

    def get(self, name: str) -> str | None:
        return self._real.get(name)

    @property
    def _real(self) -> Settings:
        return Settings(self.root, self.profile)
