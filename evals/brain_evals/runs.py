"""The result of one evaluation, as it is saved and compared."""

import json
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from brain.errors import BrainError, UnreadableError, UsageError
from brain_components.text.decoding import decode

FORMAT = 1


@dataclass(frozen=True)
class Case:
    """One query or question."""

    id: str
    text: str
    #: Its value of each metric, from 0 to 1.
    scores: dict[str, float]
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    #: "retrieval" or "answers". Only runs of one kind can be compared.
    kind: str
    set: str
    #: The mean of each metric over the cases that have it.
    metrics: dict[str, float]
    cases: list[Case]
    #: What was run: the graphs as YAML, the swaps and the models.
    setup: dict[str, Any]
    #: Figures that are not means over the cases, such as latency.
    figures: dict[str, Any] = field(default_factory=dict)
    created: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))

    def to_dict(self) -> dict[str, Any]:
        fields = asdict(self)
        figures = fields.pop("figures")
        return {"format": FORMAT, **figures, **fields}

    def only(self, half: str | None) -> "Run":
        """This run with the cases of one half alone."""
        if half is None:
            return self
        cases = [case for case in self.cases if case.details.get("half") == half]
        if not cases:
            raise UsageError(f"The run on {self.set} has no case that is marked as {half}. Leave out --half.")
        return replace(self, cases=cases, metrics=means(cases))

    def save(self, file: Path) -> None:
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(self.to_dict(), indent=1), encoding="utf-8")
        except OSError as error:
            raise BrainError(f"Cannot save the run as {file}: {error.strerror}. Choose another place.") from error

    @classmethod
    def load(cls, file: Path) -> "Run":
        try:
            saved = json.loads(decode(file.read_bytes()))
            if saved.pop("format") > FORMAT:
                raise BrainError(f"{file} was saved by a newer version of brain. Upgrade brain to read it.")
            cases = [Case(**case) for case in saved.pop("cases")]
            own = {name: saved.pop(name) for name in ("kind", "set", "metrics", "setup", "created")}
            return cls(cases=cases, figures=saved, **own)
        except (OSError, ValueError, KeyError, TypeError, AttributeError, UnreadableError) as error:
            cause = getattr(error, "strerror", None) or "it is not a saved run"
            raise UnreadableError(f"Cannot read {file}: {cause}. Save one with `brain eval ... --save`.") from error


def means(cases: list[Case]) -> dict[str, float]:
    values: dict[str, list[float]] = {}
    for case in cases:
        for name, score in case.scores.items():
            values.setdefault(name, []).append(score)
    return {name: round(sum(scores) / len(scores), 4) for name, scores in values.items()}
