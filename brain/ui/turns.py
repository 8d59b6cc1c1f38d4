"""Prepares an answer for its template: where its citations lead, and what of it is said in other ways."""

from collections.abc import Sequence
from dataclasses import dataclass

from brain import Answer, Turn
from brain.ui.passages import hit_addresses, one_line
from brain.ui.web import Call


@dataclass(frozen=True)
class Shown:
    answer: Answer
    text: str
    #: The address and the quoted words of each citation, by its number.
    addresses: dict[int, str]
    quotes: dict[int, str]
    notices: list[str]


def shown(call: Call, answer: Answer, told: Sequence[str] = ()) -> Shown:
    """`told` are the notices that the page has elsewhere."""
    changes = answer.changes if isinstance(answer, Turn) else []
    # A change has a box of its own.
    boxed = {line for change in changes for line in (f"{change.description}?", change.outcome)}
    text = "\n".join(line for line in answer.answer.split("\n") if line not in boxed).strip()
    numbers = [one.n for one in answer.citations]
    return Shown(
        answer,
        text if answer.citations or answer.model or answer.found else call.worded(text),
        dict(zip(numbers, hit_addresses(call.brain, answer.citations), strict=True)),
        {one.n: one_line(one.quote) for one in answer.citations},
        [notice for notice in answer.notices if not any(one.startswith(notice) for one in told)],
    )
