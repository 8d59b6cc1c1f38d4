"""The files of a brain's graphs: the shipped ones, the user's edited copies, and the list of swaps that are on."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from brain.atomic import replace_file
from brain.errors import GraphError, NotFoundError
from brain.pipelines.definition import read_graph
from brain.pipelines.hints import suggestion, unknown_name
from brain.pipelines.swaps import Swap
from brain.settings import Settings

_SHIPPED = Path(str(import_module("brain.pipelines_yaml").__file__)).parent
_ACTIVE_FORMAT = 1


@dataclass(frozen=True)
class GraphInfo:
    name: str
    #: "graph" or "swap".
    kind: str
    file: Path
    description: str
    #: Whether `file` is the user's own.
    edited: bool
    #: Whether a swap is on. Always true of a graph.
    active: bool


class PipelineFiles:
    """Finds, copies and backs up files. A file of the user's hides the shipped one of the same name."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._folder = settings.graphs_folder
        self._active_file = self._folder / "active.json"

    def graphs(self) -> dict[str, Path]:
        return self._files("")

    def swaps(self) -> dict[str, Path]:
        return self._files("swaps")

    def own_files(self) -> list[Path]:
        """Every file of the user's that affects how a graph runs."""
        return sorted([*self._folder.glob("*.yaml"), *self._folder.glob("swaps/*.yaml"), self._active_file])

    def describe(self, active: Sequence[str]) -> list[GraphInfo]:
        return [
            GraphInfo(name, kind, file, _description(file), self._is_users(file), kind == "graph" or name in active)
            for kind, files in (("graph", self.graphs()), ("swap", self.swaps()))
            for name, file in files.items()
        ]

    def swap(self, name: str) -> Swap:
        """The swap of this name, or in this file."""
        file = self.swaps().get(name) or Path(name).expanduser().resolve()
        if not file.is_file():
            raise NotFoundError(f"No such file, and {unknown_name('swap', [name], self.swaps())}")
        swap = Swap.read(file)
        if problem := unknown_name("graph", swap.graphs, self.graphs()):
            raise GraphError(f"{file}: {problem}")
        return swap

    def install(self, swap: Swap) -> None:
        """Copy a swap into the user's folder, unless it is shipped or already there."""
        if swap.file != self.swaps().get(swap.name):
            self._copy(swap.file, self._folder / "swaps" / f"{swap.name}.yaml")

    def own_copy(self, name: str) -> Path:
        file = self._named(name)
        return file if self._is_users(file) else self._copy(file, self._folder / file.relative_to(_SHIPPED))

    def back_up(self, name: str) -> Path | None:
        """Rename the user's copy to a backup, if there is one."""
        file = self._named(name)
        if not self._is_users(file):
            return None
        backups = (file.with_name(f"{file.name}.{number}.bak") for number in range(1, 100_000))
        return file.rename(next(candidate for candidate in backups if not candidate.exists()))

    def shipped_names(self) -> list[str]:
        return [file.stem for file in sorted(_SHIPPED.rglob("*.yaml"))]

    def shipped_and_current(self, name: str) -> tuple[Path, Path]:
        """The shipped file of a graph or swap, and the one in use, which is the same unless it was edited."""
        file = self._named(name)
        shipped = _SHIPPED / file.relative_to(self._folder) if self._is_users(file) else file
        if not shipped.is_file():
            raise NotFoundError(f"{file} is your own work: nothing called '{name}' is shipped to compare it with.")
        return shipped, file

    def active(self) -> list[str]:
        return self._listed("swaps")

    def declined(self) -> list[str]:
        """The swaps that the user has turned off, and that nothing but the user may turn on again."""
        return self._listed("declined")

    def set_active(self, names: Sequence[str], declined: Sequence[str] = ()) -> None:
        self._settings.create_home()
        lists = {"swaps": names, "declined": sorted({*declined} - {*names})}
        replace_file(self._active_file, json.dumps({"format": _ACTIVE_FORMAT, **lists}).encode())

    def _listed(self, key: str) -> list[str]:
        file = self._active_file
        try:
            return [str(name) for name in ({"declined": []} | json.loads(file.read_bytes()))[key]]
        except FileNotFoundError:
            return []
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise GraphError(f"{file} cannot be read. Delete it, then turn your swaps on again.") from error

    def _files(self, subfolder: str) -> dict[str, Path]:
        folders = (_SHIPPED / subfolder, self._folder / subfolder)
        return dict(sorted({file.stem: file for folder in folders for file in folder.glob("*.yaml")}.items()))

    def _named(self, name: str) -> Path:
        files = {**self.swaps(), **self.graphs()}
        if name not in files:
            raise NotFoundError(f"Unknown graph or swap '{name}'. {suggestion(name, files)}")
        return files[name]

    def _is_users(self, file: Path) -> bool:
        return file.is_relative_to(self._folder)

    def _copy(self, file: Path, to: Path) -> Path:
        self._settings.create_home()
        to.parent.mkdir(parents=True, exist_ok=True)
        return shutil.copyfile(file, to)


def _description(file: Path) -> str:
    try:
        if file.parent.name == "swaps":
            return Swap.read(file).description
        return str((read_graph(file).data.get("metadata") or {}).get("description", ""))
    except GraphError:
        return "Broken: run `brain pipelines check`."
