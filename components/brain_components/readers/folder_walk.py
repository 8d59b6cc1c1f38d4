"""Lists the files in a folder of notes."""

import errno
import os
import re
import stat
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from brain_components.errors import Problem, UnreadableError
from brain_components.readers.file_status import changed_ns, is_placeholder
from brain_components.readers.vault_exclusions import LOGSEQ_BACKUPS, OBSIDIAN_SETTINGS, exclusions
from brain_components.text.decoding import decode, well_formed

IGNORE_FILE = ".brainignore"
# Hidden files, dependency folders, and the lock and backup files of editors and systems.
_NEVER = re.compile(
    r"\..*|~\$.*|#.*#|.*+(?:(?<=~)|(?<=\.(?:tmp|swp|bak))|(?<=\.crdownload))|node_modules|__pycache__|__MACOSX"
    r"|\$RECYCLE\.BIN|System Volume Information|Thumbs\.db|desktop\.ini",
    re.IGNORECASE | re.DOTALL,
)

# Each says of a path from the root whether it is ignored, or gives None to leave that to the rules before it.
_Rules = tuple[Callable[[str], bool | None], ...]


@dataclass(frozen=True)
class FoundFile:
    path: Path
    size: int
    modified_ns: int
    #: This moves with every write, even one that restores the modification time.
    changed_ns: int
    #: Whether it is only in the cloud, so that reading it would download it.
    is_placeholder: bool = False
    #: The type to route it by, where that is not its extension, as with a note in a TextBundle.
    read_as: str = ""
    #: Changes when the other files that are read with it do.
    context: str = ""

    @classmethod
    def of(cls, path: Path, status: os.stat_result) -> Self:
        return cls(path, status.st_size, status.st_mtime_ns, changed_ns(path, status), is_placeholder(status))

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self

    @property
    def signature(self) -> str:
        return f"{self.size} {self.modified_ns} {self.changed_ns}"

    def is_fresh(self, now_ns: int) -> bool:
        return is_fresh(self.modified_ns, now_ns)


def is_fresh(modified_ns: int, now_ns: int) -> bool:
    """Whether a file could change and keep its times. FAT keeps them to two seconds, others to a clock tick."""
    return abs(now_ns - modified_ns) < (50_000_000 if modified_ns % 10**9 else 2 * 10**9)


def walk(
    root: Path, ignore: Sequence[str] = (), exclude: Collection[Path] = (), only: Collection[Path] | None = None
) -> Iterator[FoundFile | Problem]:
    """Each file under `root`, and a `Problem` for what cannot be looked at.

    `ignore` and any `.brainignore` file hold patterns as in `.gitignore`. What a vault excludes is left out too. Links
    are followed after everything else, and only to what has not been seen, so a loop ends and a note is found once,
    under its own name. With `only`, the walk goes no further than to those files and folders.
    """
    wanted = {root} if only is None else set(only)
    on_the_way = _steps_towards(wanted)
    seen = {os.path.realpath(path) for path in exclude}
    rules = (*_vault_around(root), *_given_rules(ignore))
    queue: deque[tuple[Path, str | None, str, _Rules]] = deque([(root, None, "", rules)])
    while queue:
        path, real, relative, rules = queue.pop()
        try:
            real = real or os.path.realpath(path)
            if real in seen:
                continue
            seen.add(real)
            status = path.stat()
            if stat.S_ISREG(status.st_mode):
                yield FoundFile.of(path, status)
            elif stat.S_ISDIR(status.st_mode):
                try:
                    rules = (*_vault_rules(path, len(relative)), *rules)
                except UnreadableError as error:
                    yield Problem(str(path / OBSIDIAN_SETTINGS), str(error))
                rules = _with_ignore_file(rules, path, relative)
                whole = root in wanted or not wanted.isdisjoint((path, *path.parents))
                names = None if whole else on_the_way.get(path, ())
                # Asking for each by name would also find it under a former spelling, where case does not count.
                with os.scandir(path) as listing:
                    entries = [entry for entry in listing if names is None or entry.name in names]
                for entry in sorted(entries, key=lambda entry: entry.name, reverse=True):
                    name = relative + well_formed(entry.name) + ("/" if _is_folder(entry) else "")
                    is_backup = name.endswith("/") and f"{path.name}/{entry.name}/" in LOGSEQ_BACKUPS
                    if _NEVER.fullmatch(entry.name) or is_backup or _ignored(name, rules):
                        continue
                    if entry.is_symlink() or (os.name == "nt" and name.endswith("/")):
                        # A Windows junction is not a symlink, so there every folder is resolved.
                        queue.appendleft((path / entry.name, None, name, rules))
                    else:
                        queue.append((path / entry.name, f"{real}{os.sep}{entry.name}", name, rules))
        except (OSError, UnreadableError) as error:
            if _is_too_long(path, error):
                remedy = "shorten its folders' names" + (
                    ", or turn on long paths in Windows" if os.name == "nt" else ""
                )
                yield Problem(str(path), f"its path is longer than the system allows; {remedy}")
            elif os.path.lexists(path):
                cause = getattr(error, "strerror", None) or f"its {IGNORE_FILE} is not text"
                remedy = "fix or remove the link" if path.is_symlink() else "check its permissions"
                yield Problem(str(path), f"cannot be read ({cause}); {remedy}, or ignore it")


def listings(
    root: Path, ignore: Sequence[str] = (), exclude: Collection[Path] = ()
) -> Iterator[tuple[str, dict[str, os.stat_result | None]]]:
    """Each folder that `walk` enters, with the status of its files by name, and None for each of its folders.

    It is several times quicker, since it passes over what cannot be read, and may list a linked file twice.
    """
    if root.is_file():
        yield str(root.parent), {root.name: root.stat()}
        return
    seen = {os.path.realpath(path) for path in exclude}
    queue = deque([(str(root), os.path.realpath(root), "", (*_vault_around(root), *_given_rules(ignore)))])
    while queue:
        folder, real, relative, rules = queue.pop()
        if real in seen:
            continue
        seen.add(real)
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
            if OBSIDIAN_SETTINGS.parts[0] in entries or "logseq" in entries:
                with suppress(UnreadableError):
                    rules = (*_vault_rules(Path(folder), len(relative)), *rules)
            rules = _with_ignore_file(rules, Path(folder), relative) if IGNORE_FILE in entries else rules
        except (OSError, UnreadableError):
            continue
        found: dict[str, os.stat_result | None] = {}
        for name, entry in entries.items():
            if _NEVER.fullmatch(name):
                continue
            try:
                if entry.is_dir():
                    inner = f"{relative}{well_formed(name)}/"
                    if f"{Path(folder).name}/{name}/" not in LOGSEQ_BACKUPS and not _ignored(inner, rules):
                        found[name] = None
                        if entry.is_symlink() or os.name == "nt":
                            queue.appendleft((entry.path, os.path.realpath(entry), inner, rules))
                        else:
                            queue.append((entry.path, f"{real}{os.sep}{name}", inner, rules))
                elif entry.is_file() and not (rules and _ignored(relative + well_formed(name), rules)):
                    found[name] = entry.stat()
            except OSError:
                continue
        yield folder, found


def is_ignored(root: Path, file: Path, ignore: Sequence[str] = ()) -> bool:
    """Whether the user's patterns leave out a file under `root`. That it is hidden does not count."""
    rules, folder, name = _given_rules(ignore), root, ""
    for part in file.relative_to(root).parts:
        rules = _with_ignore_file(rules, folder, name)
        folder /= part
        name += well_formed(part) + ("" if folder == file else "/")
        if _ignored(name, rules):
            return True
    return False


def _steps_towards(paths: Collection[Path]) -> dict[Path, set[str]]:
    """The names in each folder that lead to one of the paths."""
    steps: dict[Path, set[str]] = {}
    for path in paths:
        for step in (path, *path.parents):
            steps.setdefault(step.parent, set()).add(step.name)
    return steps


def _given_rules(ignore: Sequence[str]) -> _Rules:
    return _patterns([*map(well_formed, ignore)], 0) if ignore else ()


def _patterns(lines: Sequence[str], base: int) -> _Rules:
    """`base` is the length of the path that they are relative to."""
    from pathspec import GitIgnoreSpec

    patterns = GitIgnoreSpec.from_lines(lines)
    return (lambda name: patterns.check_file(name[base:]).include,)


def _vault_rules(folder: Path, base: int, inside: str = "") -> _Rules:
    """`inside` is the way from the vault to the root of the walk. Whoever names an excluded folder wants it read."""
    is_excluded = exclusions(folder)
    if not is_excluded or (inside and is_excluded(inside)):
        return ()
    return (lambda name: is_excluded(inside + name[base:]) or None,)


def _vault_around(root: Path) -> _Rules:
    with suppress(OSError, UnreadableError):
        for folder in root.parents if root.is_dir() else ():
            if rules := _vault_rules(folder, 0, f"{well_formed(root.relative_to(folder).as_posix())}/"):
                return rules
    return ()


def _is_too_long(path: Path, error: Exception) -> bool:
    # Windows says that such a path does not exist.
    past_windows_limit = os.name == "nt" and isinstance(error, FileNotFoundError) and len(str(path)) >= 248
    return past_windows_limit or getattr(error, "errno", None) == errno.ENAMETOOLONG


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def _with_ignore_file(rules: _Rules, folder: Path, relative: str) -> _Rules:
    if not (folder / IGNORE_FILE).is_file():
        return rules
    return (*rules, *_patterns(decode((folder / IGNORE_FILE).read_bytes()).split("\n"), len(relative)))


def _ignored(name: str, rules: _Rules) -> bool:
    verdicts = (rule(name) for rule in reversed(rules))
    return next((verdict for verdict in verdicts if verdict is not None), False)
