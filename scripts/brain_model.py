"""A simple model of what a brain should hold, and random steps that change both. The tests of crashes build on it."""

import random
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from brain import Brain
from brain.errors import ConflictError, NotFoundError

_MEMORY = "MEMORY.md"


@dataclass(frozen=True)
class Made:
    """A change to one of the brain's own files: a note's title with its texts, or the memory with its facts."""

    key: str
    before: object
    after: object
    is_undone: bool = False


@dataclass(frozen=True)
class State:
    #: The text of each of the brain's own notes by its title, and the facts under `_MEMORY`.
    own: dict[str, object] = field(default_factory=dict)
    changes: tuple[Made, ...] = ()
    #: The places in `changes` of those that were undone, in that order.
    undone: tuple[int, ...] = ()
    messages: tuple[str, ...] = ()
    #: The text of each indexed file, by its name.
    indexed: dict[str, str] = field(default_factory=dict)
    patterns: frozenset[str] = frozenset()
    tags: frozenset[str] = frozenset()

    def changed(self, key: str, after: object) -> "State":
        return replace(self.holding(key, after), changes=(*self.changes, Made(key, self.own.get(key), after)))

    def holding(self, key: str, value: object) -> "State":
        return replace(self, own={name: own for name, own in {**self.own, key: value}.items() if own})


@dataclass(frozen=True)
class Step:
    name: str
    act: Callable[[Brain], object]
    after: State
    #: The error with which it must be refused.
    refusal: type[Exception] | None = None


class World:
    """A home, a folder of notes, and the `state` that the home should be in."""

    def __init__(self, work: Path, seed: int, *, embed: bool = False, files: int = 4) -> None:
        self.work, self.home, self.folder = work, work / "home", work / "vault"
        self.chance = random.Random(seed)
        self.state = State()
        self.embed = embed
        self._count = 0
        self._saved: tuple[Path, State] | None = None
        for _ in range(files):
            self._write_file()
        self.take(self.step("index"))

    def open(self) -> Brain:
        return Brain(self.home, "default", on_notice=lambda _: None, use_service=False)

    def step(self, kind: str) -> Step:
        """Does at once what happens outside the brain, such as the edit of a source's file."""
        step: Step = getattr(self, f"_{kind}")()
        return step

    def take(self, step: Step) -> None:
        with self.open() as brain:
            try:
                step.act(brain)
                refusal = None
            except (ConflictError, NotFoundError) as error:
                refusal = type(error)
        if refusal != step.refusal:
            raise AssertionError(f"{step.name} ended with {refusal}, and not with {step.refusal}")
        self.state = step.after

    def differences(self) -> list[str]:
        with self.open() as brain:
            return self._lost(brain, self.state) + self._misindexed(brain)

    def recover(self, step: Step) -> list[str]:
        """What was lost when `step` was cut short.

        The step must have happened wholly or not at all. One that can be repeated is then taken again.
        """
        with self.open() as brain:
            lost = {id(state): self._lost(brain, state) for state in (self.state, step.after)}
            if all(lost.values()):
                return lost[id(self.state)]
            self.state = self.state if lost[id(step.after)] else step.after
            if step.name in ("index", "ignore", "rename", "restore", "backup"):
                step.act(brain)
                self.state = step.after
            return self._lost(brain, self.state) + self._misindexed(brain)

    def _lost(self, brain: Brain, state: State) -> list[str]:
        own: dict[str, object] = {note.title: brain.show(note.id).text.split()[-1] for note in brain.notes.all()}
        on_disk = {file.stem: file.read_text("utf-8").split()[-1] for file in (self.home / "notes").glob("*.md")}
        found = {title: text for title, text in own.items() if _finds(brain, str(text)) == [title]}
        facts = {_MEMORY: facts} if (facts := tuple(brain.memory.facts())) else {}
        talks = [brain.conversations.turns(one.id) for one in reversed(brain.conversations.all())]
        standing = [one for one in brain.changes.history(10**6) if one.status == "applied" and one.action != "undo"]
        seen = {
            "notes and memory": (own | facts, state.own),
            "files of notes": (on_disk | facts, state.own),
            "notes that a search finds": (found | facts, state.own),
            "messages": (tuple(turn.question for turns in talks for turn in turns), state.messages),
            "changes to undo": (len(standing), sum(not change.is_undone for change in state.changes)),
        }
        return [f"{name}: {real} for {wanted}" for name, (real, wanted) in seen.items() if real != wanted]

    def _misindexed(self, brain: Brain) -> list[str]:
        own = {note.id for note in brain.notes.all()}
        texts = sorted(
            (one.title, brain.show(one.id).text.split()[-1]) for one in brain.documents() if one.id not in own
        )
        sample = self.chance.sample(texts, min(len(texts), 3))
        (source,) = (one for one in brain.sources() if not Path(one.source).is_relative_to(self.home))
        with closing(sqlite3.connect(brain.settings.catalog_file)) as catalog:
            verdict = catalog.execute("PRAGMA integrity_check").fetchone()[0]
        seen = {
            "indexed files": (texts, sorted(self.state.indexed.items())),
            "hits": ([_finds(brain, text) for _, text in sample], [[title] for title, _ in sample]),
            "patterns": (set(source.options.get("ignore", ())), self.state.patterns),
            "tags": (set(brain.ignored_tags()), self.state.tags),
            "catalog": (verdict, "ok"),
        }
        return [f"{name}: {real} for {wanted}" for name, (real, wanted) in seen.items() if real != wanted]

    def _word(self) -> str:
        """A word that no other text has, nor one that a typo could be of."""
        return "".join(self.chance.choices("bcdfghjklmnpqrtvwxz", k=14))

    def _name(self, prefix: str) -> str:
        self._count += 1
        return f"{prefix}{self._count}"

    def _write_file(self, file: Path | None = None) -> None:
        file = file or self.folder / self.chance.choice(["", "", "a", "b"]) / f"{self._name('file')}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        tags = "---\ntags: [secret]\n---\n" * (self.chance.random() < 0.25)
        file.write_text(f"{tags}The word is {self._word()}", encoding="utf-8")

    def _files(self) -> list[Path]:
        return sorted(self.folder.rglob("*.md"))

    def _sync(self, name: str, state: State, **options: list[str]) -> Step:
        texts = {
            file: file.read_text("utf-8") for file in self._files() if f"{file.parent.name}/" not in state.patterns
        }
        indexed = {file.stem: text.split()[-1] for file, text in texts.items() if not (state.tags and "secret" in text)}

        def act(brain: Brain) -> object:
            # A name that is already removed would be refused when the step is taken again.
            (source,) = [one for one in brain.sources() if one.label.startswith("vault")] or [None]
            held = {*brain.ignored_tags(), *(source.options.get("ignore", ()) if source else ())}
            given = {key: [one for one in own if one in held or "un" not in key] for key, own in options.items()}
            return brain.index(self.folder, keyword_only=not self.embed, **given)

        return Step(name, act, replace(state, indexed=indexed))

    def _index(self) -> Step:
        files = self._files()
        for file in self.chance.sample(files, max(1, len(files) // 4)):
            self._write_file(file)
        if len(files) > 3:
            self.chance.choice(files).unlink()
        self._write_file()
        return self._sync("index", self.state)

    def _rename(self) -> Step:
        """A backup knows the folder as it was, and the model does not follow that far."""
        self.take(self._sync("index", self.state))
        self.folder, self._saved = self.folder.rename(self.work / self._name("vault")), None
        return self._sync("rename", self.state)

    def _ignore(self) -> Step:
        name, state = self.chance.choice(["a/", "b/", "secret"]), self.state
        if name == "secret":
            option = "unignore_tags" if name in state.tags else "ignore_tags"
            return self._sync("ignore", replace(state, tags=state.tags ^ {name}), **{option: [name]})
        option = "unignore" if name in state.patterns else "ignore"
        return self._sync("ignore", replace(state, patterns=state.patterns ^ {name}), **{option: [name]})

    def _note(self) -> Step:
        titles, word = sorted(self.state.own.keys() - {_MEMORY}), self._word()
        if not titles or self.chance.random() < 0.4:
            title = self._name("note")
            return Step("note", lambda brain: brain.notes.add(word, title=title), self.state.changed(title, word))
        title = self.chance.choice(titles)
        if self.chance.random() < 0.4:
            return Step("note", lambda brain: brain.notes.delete(title), self.state.changed(title, None))
        return Step("note", lambda brain: brain.notes.edit(title, body=word), self.state.changed(title, word))

    def _memory(self) -> Step:
        word, facts = self._word(), self.state.own.get(_MEMORY, ())
        return Step("memory", lambda brain: brain.memory.add(word), self.state.changed(_MEMORY, (*facts, word)))

    def _chat(self) -> Step:
        after = replace(self.state, messages=(*self.state.messages, "hello"))
        return Step("chat", lambda brain: brain.conversations.send("hello", use_model=False), after)

    def _undo(self) -> Step:
        standing = [place for place, change in enumerate(self.state.changes) if not change.is_undone]
        return self._turn_back("undo", standing[-1:], (*self.state.undone, *standing[-1:]))

    def _redo(self) -> Step:
        return self._turn_back("redo", list(self.state.undone[-1:]), self.state.undone[:-1])

    def _turn_back(self, name: str, places: list[int], undone: tuple[int, ...]) -> Step:
        def act(brain: Brain) -> object:
            return getattr(brain.changes, name)()

        if not places:
            return Step(name, act, self.state, NotFoundError)
        changes = list(self.state.changes)
        change = changes[places[0]] = replace(changes[places[0]], is_undone=name == "undo")
        if self.state.own.get(change.key) not in (change.before, change.after):
            return Step(name, act, self.state, ConflictError)
        after = self.state.holding(change.key, change.before if name == "undo" else change.after)
        return Step(name, act, replace(after, changes=tuple(changes), undone=undone))

    def _backup(self) -> Step:
        file = self.work / "backup.zip"
        self._saved = file, self.state
        return Step("backup", lambda brain: brain.backup(file), self.state)

    def _restore(self) -> Step:
        if not self._saved:
            return self._backup()
        file, state = self._saved
        shutil.rmtree(self.home / "backups", ignore_errors=True)
        # The source's files may have changed since the backup.
        sync = self._sync(
            "index", replace(state, patterns=state.patterns | self.state.patterns, tags=state.tags | self.state.tags)
        )
        return Step("restore", lambda brain: (brain.restore(file, force=True), sync.act(brain)), sync.after)

    def _move(self) -> Step:
        self.home = self.home.rename(self.work / self._name("home"))
        return Step("move", Brain.sources, self.state)

    def _migration(self) -> Step:
        """Takes the catalog back to its first version, which lacks all that later ones added."""
        shutil.rmtree(self.home / "backups", ignore_errors=True)
        with closing(sqlite3.connect(self.home / "catalog.sqlite3")) as catalog:
            for (name,) in catalog.execute("SELECT name FROM sqlite_schema WHERE type = 'trigger'").fetchall():
                catalog.execute(f"DROP TRIGGER {name}")
            catalog.executescript("DROP TABLE derived; DROP TABLE generation; DROP INDEX copies_by_path")
            catalog.execute("PRAGMA user_version = 1")
        return Step("migration", Brain.sources, self.state)


def _finds(brain: Brain, word: str) -> list[str]:
    return [hit.title for hit in brain.search(word, mode="keyword")]
