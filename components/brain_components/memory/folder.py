"""The memory files. They are plain Markdown, and are read as a person may have left them."""

import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from brain_components.errors import UnreadableError
from brain_components.text.decoding import decode

#: Begins the logged reply of a turn that changed a note or the memory. Such a turn is never recalled, so that what was
#: deleted or forgotten does not come back by way of the log.
ACTION = "(action)"
#: What a purge leaves of a reply. That turn is never recalled either.
REMOVED = "[removed with its source]"

_MAX_BYTES = 20_000_000
_HEADING = re.compile(r"#{1,6}[ \t]+(.*)")
_BULLET = re.compile(r"[ \t]*(?:[-*+]|\d{1,3}[.)])[ \t]+")
_TIME = re.compile(r"^#{2,4}[ \t]*(\d\d?:\d\d)\b.*$", re.MULTILINE)
_SPEAKER = re.compile(r"^\**(User|Assistant)\**:\**[ \t]?", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Fact:
    text: str
    section: str
    #: Its lines in MEMORY.md, from 0, the end excluded.
    start: int
    end: int


@dataclass(frozen=True)
class Exchange:
    time: str
    user: str
    assistant: str
    #: Its offsets in the log.
    start: int = 0
    end: int = 0

    def to_markdown(self) -> str:
        # Indented, a line of a message cannot pass for a heading or a speaker.
        user, assistant = ("\n  ".join(text.strip().splitlines()) for text in (self.user, self.assistant))
        return f"### {self.time}\nUser: {user}\nAssistant: {assistant}\n\n"


class MemoryFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.long_term = path / "MEMORY.md"
        #: While this file exists, memory is neither read nor written.
        self.off_switch = path.with_name(f"{path.name}.off")

    def log(self, day: date) -> Path:
        return self.path / f"{day.isoformat()}.md"

    def days(self) -> list[date]:
        """The days that have a log, latest first."""
        days = []
        for file in self.path.glob("????-??-??.md"):
            try:
                days.append(date.fromisoformat(file.stem))
            except ValueError:
                continue
        return sorted(days, reverse=True)

    def read(self, file: Path) -> str:
        """The text of one of the files, which is empty if there is none."""
        try:
            if file.stat().st_size > _MAX_BYTES:
                raise UnreadableError("it is over 20 MB")
            return decode(file.read_bytes())
        except FileNotFoundError:
            return ""
        except (OSError, UnreadableError) as error:
            cause = getattr(error, "strerror", None) or str(error).partition(";")[0]
            raise UnreadableError(f"Cannot read {file}: {cause}. Fix the file or move it away.") from error


def parse_facts(text: str) -> list[Fact]:
    """Each list item with the lines that continue it, and each other line of prose."""
    facts: list[Fact] = []
    section = ""
    for number, line in enumerate(text.split("\n")):
        bullet = _BULLET.match(line)
        if heading := _HEADING.match(line):
            section = heading[1].strip()
        elif not any(map(str.isalnum, line)) or re.fullmatch(r"\s*<!--.*-->\s*", line):
            continue
        elif not bullet and line[0] in " \t" and facts and facts[-1].end == number:
            facts[-1] = Fact(f"{facts[-1].text} {line.strip()}", section, facts[-1].start, number + 1)
        else:
            facts.append(Fact(line[bullet.end() if bullet else 0 :].strip(), section, number, number + 1))
    return facts


def parse_log(text: str) -> list[Exchange]:
    """The exchanges of one day. Text that names no speaker counts as the user's."""
    marks = list(_TIME.finditer(text))
    starts = [("", 0, 0), *((mark[1], mark.start(), mark.end()) for mark in marks)]
    exchanges = []
    for (time, start, body), end in zip(starts, [*(mark.start() for mark in marks), len(text)], strict=True):
        loose, *parts = _SPEAKER.split(text[body:end])
        said = {"user": [re.sub(r"(?m)^#.*", "", loose)], "assistant": []}
        for speaker, words in zip(parts[::2], parts[1::2], strict=True):
            said["user" if len(speaker) == len("user") else "assistant"].append(words)
        user, assistant = ("\n".join(words).replace("\n  ", "\n").strip() for words in said.values())
        if user or assistant:
            exchanges.append(Exchange(time, user, assistant, start, end))
    return exchanges
