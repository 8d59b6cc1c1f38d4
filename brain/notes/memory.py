"""Changes to the memory files."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime

from filelock import FileLock

from brain import home_files
from brain.daily_logs import DailyLogs
from brain.errors import AmbiguousError, NotFoundError, UsageError
from brain.notes.changes import Changes
from brain.notes.distilling import lasting_facts, section_for
from brain.notes.note_text import clean
from brain.pipelines.defaults import allows_memory
from brain.results import Change
from brain.search.conditions import normalized
from brain.settings import Settings
from brain_components.memory.folder import Exchange, MemoryFolder, parse_facts, parse_log
from brain_components.text.keywords import content_words

_MAX_FACT = 1000
_MOST_PROPOSED = 20

#: Has the model answer a prompt, or returns None if there is no model.
Complete = Callable[[str], str | None]


class Memory:
    """`Brain.memory`: `MEMORY.md` and the daily logs. The `propose_` methods wait for `Brain.changes.approve`."""

    def __init__(self, settings: Settings, changes: Changes, complete: Complete | None = None) -> None:
        self._settings = settings
        self._changes = changes
        self._complete = complete
        self.files = MemoryFolder(settings.home / "memory")

    @property
    def is_on(self) -> bool:
        return allows_memory(self._settings) and not self.files.off_switch.exists()

    def switch(self, on: bool) -> None:
        """While it is off, nothing is recalled, and no fact, log or conversation is written. The files stay."""
        if on and not allows_memory(self._settings):
            raise UsageError("BRAIN_MEMORY keeps memory off. Take it out of the environment, or out of .env.")
        self._settings.create_home()
        home_files.write(self.files.off_switch, None if on else b"Memory is off while this file exists.\n")

    def text(self) -> str:
        """MEMORY.md as it is."""
        return self.files.read(self.files.long_term)

    def facts(self) -> list[str]:
        return [fact.text for fact in parse_facts(self.text())]

    def logs(self, days: int = 7) -> dict[str, str]:
        """The text of the latest logs, by day."""
        return {day.isoformat(): self.files.read(self.files.log(day)) for day in self.files.days()[:days]}

    def add(self, fact: str, *, section: str | None = None) -> Change | None:
        """Returns None if it is there already."""
        self._check_on()
        return None if self.knows(fact) else self._changes.make(lambda: self.propose_add([fact], section=section))

    def forget(self, words: str) -> Change:
        """Drop the one fact that holds these words."""
        return self._changes.make(lambda: self.propose_forget(words))

    def rewrite(self, text: str) -> Change | None:
        """Replace all of MEMORY.md. Returns None if that changes nothing."""
        self._check_on()
        file, after = self.files.long_term, clean(text).encode()
        if clean(text) == self.text():
            return None
        return self._changes.make(
            lambda: self._changes.propose("update", "the memory", file, home_files.read(file), after)
        )

    def distill(self, days: int = 7, *, use_model: bool = True) -> list[str]:
        """Lasting facts that the person stated in the latest logs and MEMORY.md lacks. Nothing is written."""
        self._check_on()
        exchanges = [exchange for log in self.logs(days).values() for exchange in parse_log(log)]
        return lasting_facts(exchanges, self.facts(), self._complete if use_model else None)[:_MOST_PROPOSED]

    def knows(self, fact: str) -> bool:
        return normalized(fact).rstrip(".") in {normalized(own).rstrip(".") for own in self.facts()}

    def propose_add(
        self, facts: Sequence[str], *, section: str | None = None, conversation: str | None = None
    ) -> Change:
        self._check_on()
        facts = [" ".join(clean(fact).split()) for fact in facts]
        if not facts or not all(any(map(str.isalnum, fact)) and len(fact) <= _MAX_FACT for fact in facts):
            raise UsageError(f"A fact needs 1 to {_MAX_FACT:,} characters. For more, use `brain note add`.")
        before, text = home_files.read(self.files.long_term), self.text()
        for fact in facts:
            text = _with_fact(text, fact, " ".join((section or section_for(fact)).split()))
        subject = f"“{facts[0]}”" if len(facts) == 1 else f"{len(facts)} facts"
        return self._changes.propose(
            "remember", subject, self.files.long_term, before, _like(before, text), conversation
        )

    def propose_forget(self, words: str, conversation: str | None = None) -> Change:
        before, text = home_files.read(self.files.long_term), self.text()
        facts, wanted = parse_facts(text), content_words(words)
        matches = [fact for fact in facts if normalized(fact.text).rstrip(".") == normalized(words).rstrip(".")][:1]
        matches = matches or [fact for fact in facts if wanted and wanted <= content_words(fact.text)]
        matches = matches or [fact for fact in facts if words.strip() and normalized(words) in normalized(fact.text)]
        if not matches:
            raise NotFoundError(f"Nothing in memory holds {words!r}. `brain memory show` prints it.")
        if len(matches) > 1:
            lines = [f"{n}. {fact.text}" for n, fact in enumerate(matches[:9], 1)]
            question = f"{len(matches)} facts hold {words!r}. Which one do you mean?"
            raise AmbiguousError("\n".join([question, *lines]), tuple(fact.text for fact in matches[:9]))
        lines = text.split("\n")
        del lines[matches[0].start : matches[0].end]
        after = _like(before, "\n".join(lines))
        return self._changes.propose(
            "forget", f"“{matches[0].text}”", self.files.long_term, before, after, conversation
        )

    def log(self, moment: datetime, user: str, assistant: str) -> None:
        if not self.is_on:
            return
        file = self.files.log(moment.date())
        with self.writing_logs():
            earlier = self.files.read(file).rstrip() or f"# {moment.date()}"
            entry = Exchange(f"{moment:%H:%M}", clean(user), clean(assistant)).to_markdown()
            home_files.write(file, f"{earlier}\n\n{entry}".encode())

    def writing_logs(self) -> FileLock:
        return DailyLogs(self._settings.home).lock

    def _check_on(self) -> None:
        if not self.is_on:
            raise UsageError("Memory is off, so nothing was remembered. Turn it on with `brain memory on`.")


def _like(before: bytes | None, text: str) -> bytes:
    return (text.replace("\n", "\r\n") if b"\r\n" in (before or b"") else text).encode()


def _with_fact(text: str, fact: str, section: str) -> str:
    text = f"{text.rstrip() or '# Memory'}\n"
    block = re.search(rf"(?im)^#+[ \t]+{re.escape(section)}[ \t]*\n(?:(?!#+[ \t]).*\n)*", text)
    if not block:
        return f"{text}\n## {section}\n\n- {fact}\n"
    rest = text[block.end() :]
    return f"{text[: block.end()].rstrip()}\n- {fact}\n" + (f"\n{rest}" if rest else "")
