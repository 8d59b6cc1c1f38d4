"""Edits what the daily logs already hold."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from brain import home_files
from brain_components.memory.folder import ACTION, Exchange, MemoryFolder, parse_log

# So many words in a row, in common with a text, are a quotation of it. A shorter line is quoted whole.
_RUN = 6
_SHORTEST_LINE = 3


class DailyLogs:
    def __init__(self, home: Path) -> None:
        self.files = MemoryFolder(home / "memory")
        self.lock = FileLock(home / "logs.lock", is_singleton=True)

    def texts(self) -> list[str]:
        return [self.files.read(self.files.log(day)) for day in self.files.days()]

    def rewrite(self, change: Callable[[Exchange], Exchange]) -> None:
        """Pass every exchange through `change`. All that it leaves alone stays as it was written."""
        with self.lock:
            for file in map(self.files.log, self.files.days()):
                text = log = self.files.read(file)
                for one in reversed(parse_log(log)):
                    if (new := change(one)) != one:
                        text = (
                            text[: one.start] + replace(new, time=one.time or "00:00").to_markdown() + text[one.end :]
                        )
                if text != log:
                    home_files.write(file, text.encode())

    def stop_recalling(self, removed: str, kept: str = "") -> None:
        """Mark the exchanges that quote what `removed` has and `kept` lacks, so that no prompt gets them again."""
        lines = set(removed.splitlines()) - set(kept.splitlines())
        short = {words for line in lines if _SHORTEST_LINE <= len(words := _words(line)) < _RUN}
        gone = short.union(*(set(word_runs(line)) for line in lines))
        sizes = {len(run) for run in gone}
        gone.difference_update(*(word_runs(kept, size) for size in sizes))

        def checked(one: Exchange) -> Exchange:
            said = f"{one.user}\n{one.assistant}"
            return one if all(gone.isdisjoint(word_runs(said, size)) for size in sizes) else marked(one)

        if gone:
            self.rewrite(checked)


def marked(one: Exchange) -> Exchange:
    """As one that is never recalled."""
    return one if one.assistant.startswith(ACTION) else replace(one, assistant=f"{ACTION} {one.assistant}")


def word_runs(text: str, size: int = _RUN) -> Iterator[tuple[str, ...]]:
    words = _words(text)
    return zip(*(words[start:] for start in range(size)), strict=False)


def _words(text: str) -> tuple[str, ...]:
    # Scripts without spaces count by the character.
    return tuple(re.findall(r"[\u3040-\u30ff\u3400-\u9fff]|\w+", text.casefold()))
