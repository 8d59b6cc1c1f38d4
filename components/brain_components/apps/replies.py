"""Tells a message's own words from what it quotes and from its signature, by their shape and not by their language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

#: An attribution says who wrote a quote and when.
Kind = Literal["own", "quote", "attribution", "signature"]

_PREFIXES = re.compile(r"(?:[^\W\d]{1,4}(?:\[\d+\])? ?[:：]\s*)*")
_FIELD = re.compile(r"\*{0,2}[^\W\d][\w .-]{0,20}\*{0,2} ?[:：]\*{0,2}\s*(\S.*)")
_RULE = re.compile(r"\\?(?:[-_]{3,}|-{2,} ?[^-]{3,40} ?-{2,})")
_FEWEST_FIELDS = 3
_MOST_FIELDS = 8
_SIGNATURE_LINES = 20


@dataclass(frozen=True)
class Separated:
    lines: list[tuple[Kind, str]]

    @property
    def has_quotes(self) -> bool:
        return any(kind in ("quote", "attribution") for kind, _ in self.lines)

    @property
    def quotes(self) -> list[str]:
        """Each run of quoted lines."""
        runs = groupby((one for one in self.lines if one[1].strip()), key=lambda one: one[0])
        return ["\n".join(line for _, line in run) for kind, run in runs if kind == "quote"]

    @property
    def signature(self) -> str:
        return "\n".join(line for kind, line in self.lines if kind == "signature")

    def joined(self, *, quotes: bool, signature: bool) -> str:
        wanted = {"own": True, "quote": quotes, "attribution": quotes, "signature": signature}
        return re.sub(r"\n{3,}", "\n\n", "\n".join(line * wanted[kind] for kind, line in self.lines)).strip("\n")


def base_subject(subject: str) -> str:
    """Without "Re:", "Fwd:", "AW:" and the like."""
    prefixes = _PREFIXES.match(subject)
    return subject[prefixes.end() if prefixes else 0 :].casefold()


def separate(text: str, subject: str, senders: Sequence[str]) -> Separated:
    lines = text.split("\n")
    kinds: list[Kind] = ["own"] * len(lines)
    # HTML mail has an empty line after every line.
    places = [number for number, line in enumerate(lines) if line.strip()]
    written = [lines[number].strip() for number in places]
    history = _history_start(written, base_subject(subject))
    for n, line in enumerate(written):
        if n >= history or line.startswith(">"):
            kinds[places[n]] = "quote"
            if 0 < n < history and kinds[places[n - 1]] == "own":
                for above in _attribution(written, places, n):
                    kinds[places[above]] = "attribution"
    for n in range(history, len(written)):
        if not (_FIELD.match(written[n]) or _RULE.fullmatch(written[n])) or n > history + _MOST_FIELDS:
            break
        kinds[places[n]] = "attribution"
    own = [number for number in places if kinds[number] == "own"]
    if (start := _signature_start([lines[number].strip() for number in own], senders)) is not None:
        for number in own[start:]:
            kinds[number] = "signature"
    return Separated(list(zip(kinds, lines, strict=True)))


def _history_start(lines: list[str], subject: str) -> int:
    """Outlook marks no quoted line. It repeats the earlier message's headers, and that message runs to the end."""
    first = 0
    for n, line in enumerate([*lines, ""]):
        if _FIELD.match(line):
            continue
        values = [found[1] for one in lines[first:n] if (found := _FIELD.match(one))]
        is_ruled = first > 0 and bool(_RULE.fullmatch(lines[first - 1]))
        last = next((i for i, value in enumerate(values) if subject and base_subject(value) == subject), None)
        if last is not None and _FEWEST_FIELDS <= last + 1 <= _MOST_FIELDS:
            return first - is_ruled
        if is_ruled and len(values) > 1 and "@" in values[0]:
            return first - 1
        first = n + 1
    return len(lines)


def _attribution(lines: list[str], places: list[int], quote: int) -> list[int]:
    """The line that says who wrote a quote and when. It may have been wrapped."""
    if not lines[quote - 1].endswith((":", "：")):
        return []
    above = lines[quote - 2] if quote > 1 and places[quote - 2] + 1 == places[quote - 1] else ""
    if re.search(r"\d{4}.{0,20}\d:\d\d", above) and not re.search(r"\d:\d\d", lines[quote - 1]):
        return [quote - 2, quote - 1]
    return [quote - 1] if re.search(r"@|\d:\d\d|\d{4}", lines[quote - 1]) else []


def _signature_start(lines: list[str], senders: Sequence[str]) -> int | None:
    """At the standard two dashes, or else at a line that is the sender's name, if more follows it."""
    ending = range(max(1, len(lines) - _SIGNATURE_LINES), len(lines) - 1)
    if (dashes := next((n for n in ending if lines[n] == "--"), None)) is not None:
        return dashes
    names = {frozenset(re.findall(r"\w+", sender.partition("<")[0].casefold())) for sender in senders if "<" in sender}
    return next((n for n in ending if frozenset(re.findall(r"\w+", lines[n].casefold())) in names), None)
