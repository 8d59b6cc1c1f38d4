"""`brain backup` and `brain restore`."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from brain.archive import FILES, FOLDERS, brain_in, unpack, write_archive
from brain.atomic import move
from brain.catalog import Catalog
from brain.catalog.migrations import MIGRATIONS
from brain.daily_logs import DailyLogs
from brain.errors import BackupError, ConflictError, NotFoundError, UsageError
from brain.events import OnNotice
from brain.indexing import keeping_out, source_list
from brain.results import Backup
from brain.settings import BRAIN_ID, CATALOG, HOME, RESTORING, Settings, shareable_settings
from brain.sources.files.ignoring import own_patterns

# A restore is unpacked and checked under the first name, and is certain to be completed once it has the second. It
# holds the new files in _NEW, and collects the old ones in _OLD, which becomes _OLD_WHOLE once it has them all.
_UNPACKING = ".restore-unpacking"
_NEW, _OLD, _OLD_WHOLE = "new", "old", "old-whole"
_REPLACED = (*FOLDERS, *(name for name in FILES if name != ".env"), "index", "catalog.aside")
_BESIDE_CATALOG = tuple(f"{CATALOG}{ending}" for ending in ("-wal", "-shm", ".damaged"))


def back_up(settings: Settings, catalog: Catalog, file: Path) -> Backup:
    home = settings.home
    if file.is_dir():
        raise UsageError(f"{file} is a folder. Give the name of a file, such as {file / 'brain.zip'}.")
    if not file.parent.is_dir():
        raise NotFoundError(f"The folder {file.parent} does not exist. Create it, or choose another.")
    if file.exists() and file.stat().st_size and (id := brain_in(file)) != catalog.database.fact(BRAIN_ID):
        what = "not a backup" if id is None else "a backup of another brain, or from before this one lost its catalog"
        raise ConflictError(f"{file} exists and is {what}, so it was left alone. Choose another name.")
    if any(file.is_relative_to((home / name).resolve()) for name in (*FOLDERS, *FILES, "index")):
        raise UsageError(f"{file} would be inside the brain that it backs up. Choose another folder.")
    with FileLock(home / "backup.lock"):
        for left_by_a_kill in home.glob(".backup-*"):
            shutil.rmtree(left_by_a_kill, ignore_errors=True)
        files = write_archive(home, file, _no_writers(home))
    return Backup(str(file), str(home), files, file.stat().st_size)


def restore(settings: Settings, file: Path, replace: bool, notice: OnNotice) -> Backup:
    """The catalog must be closed. Opening it afterwards finds that the home has moved, if it has."""
    if not file.is_file():
        raise NotFoundError(f"{file} is not a file. Give one that `brain backup` wrote.")
    settings.create_home()
    home, work = settings.home, settings.home / _UNPACKING
    size = file.stat().st_size
    with _unused(home):
        shutil.rmtree(work, ignore_errors=True)
        try:
            for name in (_NEW, _OLD):
                (work / name).mkdir(parents=True)
            manifest = unpack(file, work / _NEW, len(MIGRATIONS))
            _prepare(work / _NEW, file)
            if _holds_a_brain(home) and not replace:
                raise ConflictError(
                    f"{home} already holds a brain. To put the backup of {manifest['created'][:10]} in its place, add "
                    "--force; what is there now is then kept aside. Or restore with --profile NAME."
                )
            _go_on_ignoring(settings, work / _NEW, notice)
            for link in filter(Path.is_symlink, [*(home / name for name in FOLDERS), *home.glob("memory/*")]):
                notice(f"{link} was a link, and is a copy from the backup now. What it led to was left as it is.")
            move(work, home / RESTORING)
        finally:
            shutil.rmtree(work, ignore_errors=True)
        kept = _complete(settings)
    return Backup(str(file), str(home), len(manifest["files"]), size, str(kept) if kept else None)


def complete_restore(settings: Settings) -> None:
    """Take up a restore that was cut short, or wait for one that is under way."""
    with FileLock(settings.home / "catalog.lock"):
        if (settings.home / RESTORING).exists():
            _complete(settings)


def _complete(settings: Settings) -> Path | None:
    """Every step is a rename that can be repeated. Returns where the replaced brain is, if there was one."""
    home, work = settings.home, settings.home / RESTORING
    if (work / _OLD).exists():
        for path in (home / name for name in (*_BESIDE_CATALOG, *_REPLACED)):
            if path.exists() or path.is_symlink():
                move(path, work / _OLD / path.name)
        move(work / _OLD, work / _OLD_WHOLE)
    for path in sorted((work / _NEW).glob("*")):
        if path.name != ".env" or not (home / ".env").exists():
            move(path, home / path.name)
    kept = None
    if (old := work / _OLD_WHOLE).exists() and _holds_a_brain(old):
        shutil.rmtree(old / "index", ignore_errors=True)
        settings.backups_folder.mkdir(exist_ok=True)
        move(old, kept := settings.new_backup("replaced"))
    shutil.rmtree(work)
    return kept


def _prepare(folder: Path, file: Path) -> None:
    """Check the unpacked catalog, and tell it that there is no index."""
    try:
        with closing(sqlite3.connect(folder / CATALOG)) as connection:
            verdict = connection.execute("PRAGMA integrity_check(1)").fetchone()[0]
            version = connection.execute("PRAGMA user_version").fetchone()[0]
    except sqlite3.DatabaseError as error:
        verdict, version = str(error), 0
    if verdict != "ok" or not version:
        raise BackupError(f"The catalog in {file} is damaged. Nothing was changed. Try another backup.")
    if version > len(MIGRATIONS):
        raise BackupError(f"{file} was written by a newer version of brain. Upgrade brain to restore it.")
    with closing((catalog := Catalog(folder / CATALOG, back_up=False)).database):
        catalog.index_state.forget_store()
    if (folder / ".env").exists():
        # An address from somebody else's archive would send the notes there.
        (folder / ".env").write_text(shareable_settings(folder / ".env"), encoding="utf-8")


def _go_on_ignoring(settings: Settings, folder: Path, notice: OnNotice) -> None:
    """What the replaced brain keeps out stays out, although the backup may be from before it did."""
    if not (listed := source_list.read(settings)):
        return
    with closing((catalog := Catalog(folder / CATALOG)).database), catalog.database.transaction():
        added = [tag for tag in listed["ignored_tags"] if tag not in catalog.left_out.tags()]
        keeping_out.apply(keeping_out.IgnoreChanges(add_tags=added), [], catalog, notice)
        for one in listed["sources"]:
            if source := catalog.sources.find(one["location"]):
                patterns = [new for new in one["options"].get("ignore", ()) if new not in own_patterns(source)]
                keeping_out.apply(keeping_out.IgnoreChanges(add=patterns), [source], catalog, notice)
                added += patterns
        # The next restore reads the list, and so does a new catalog. It must not wait for the index to be rebuilt.
        source_list.write(folder, catalog, (catalog.database.fact(HOME) or {}).get("path") or str(settings.home))
    if added:
        notice(f"These were ignored after the backup was made, and still are: {', '.join(added)}.")


def _holds_a_brain(home: Path) -> bool:
    if any(path.is_file() for name in FOLDERS for path in (home / name).rglob("*")):
        return True
    if not (home / CATALOG).exists() or not (home / CATALOG).stat().st_size:
        return False
    try:
        with closing(sqlite3.connect(home / CATALOG, 60)) as connection:
            tables = ("sources", "turns", "changes", "facts WHERE key = 'ignored tags'")
            return any(connection.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone() for table in tables)
    except sqlite3.DatabaseError:
        return True


@contextmanager
def _no_writers(home: Path) -> Iterator[None]:
    with FileLock(home / "changes.lock"), DailyLogs(home).lock:
        yield


@contextmanager
def _unused(home: Path) -> Iterator[None]:
    with ExitStack() as held:
        for name, program in (("serve", "`brain serve`"), ("index", "`brain index`"), ("backup", "`brain backup`")):
            try:
                held.enter_context(FileLock(home / f"{name}.lock").acquire(timeout=1))
            except Timeout:
                raise ConflictError(f"{program} is running for this brain. Stop it, then restore.") from None
        with FileLock(home / "catalog.lock"), _no_writers(home):
            yield
