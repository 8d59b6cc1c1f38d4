"""Swaps: small files that change named components in every graph that has them."""

from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from brain.pipelines.definition import Definition, read_components


@dataclass(frozen=True)
class Swap:
    """A component with a `type` replaces its namesake whole; one without changes only the parameters that it gives."""

    file: Path
    description: str
    components: dict[str, dict[str, Any]]

    @classmethod
    def read(cls, file: Path) -> "Swap":
        data = read_components(file, ("description", "components"))
        return cls(file, str(data.get("description") or ""), data["components"])

    @property
    def name(self) -> str:
        return self.file.stem

    def conflicts_with(self, other: "Swap") -> bool:
        """Whether both replace the same component, or give one parameter different values."""
        for name in self.components.keys() & other.components.keys():
            mine, theirs = self.components[name], other.components[name]
            if "type" in mine and "type" in theirs:
                if mine != theirs:
                    return True
            elif any(theirs["init_parameters"].get(k, v) != v for k, v in mine["init_parameters"].items()):
                return True
        return False


def apply_swaps(definition: Definition, swaps: list[Swap]) -> Definition:
    """The graph with the swaps in it. Replacements go first, so the order of the swaps does not matter."""
    data, swapped = deepcopy(definition.data), {}
    changes = [(swap, name, spec) for swap in swaps for name, spec in swap.components.items()]
    for swap, name, spec in sorted(changes, key=lambda change: "type" not in change[2]):
        if name not in data["components"]:
            continue
        if "type" in spec:
            data["components"][name] = deepcopy(spec)
        else:
            data["components"][name]["init_parameters"].update(deepcopy(spec["init_parameters"]))
        swapped[name] = swap.file
    return Definition(definition.file, data, swapped)
