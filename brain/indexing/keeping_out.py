"""Changes what is ignored, and takes what that covers out of the catalog at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from brain.catalog import Catalog
from brain.catalog.left_out import tag_name
from brain.catalog.sources import SourceRecord
from brain.errors import NotFoundError, UsageError
from brain.events import OnNotice
from brain.sources import registry
from brain.sources.files.ignoring import own_patterns, seen_from_inside, seen_from_outside
from brain.sources.files.nesting import FOLDER, enclosing_folder
from brain_components.text.decoding import well_formed


@dataclass(frozen=True)
class IgnoreChanges:
    add: Sequence[str] = ()
    remove: Sequence[str] = ()
    add_tags: Sequence[str] = ()
    remove_tags: Sequence[str] = ()


def apply(changes: IgnoreChanges, named: Sequence[SourceRecord], catalog: Catalog, notice: OnNotice) -> None:
    """Patterns are added to the `named` sources, and removed from those or else from all. Call it in a transaction."""
    _change_tags(changes, catalog)
    sources = named or catalog.sources.all()
    for pattern in changes.remove:
        if not any(pattern in own_patterns(source) for source in sources):
            raise NotFoundError(f"{pattern!r} is not an ignore pattern there. `brain sources` lists them.")
    added = [well_formed(pattern) for pattern in changes.add if pattern.strip()]
    if changes.add and not added:
        notice("An empty pattern changes nothing. To stop ignoring something, use --unignore PATTERN.")
    for source in sources if added or changes.remove else ():
        kept = [one for one in own_patterns(source) if one not in changes.remove and one not in added]
        if (new := kept + added) != own_patterns(source):
            catalog.sources.remember(source.kind, source.location, source.options | {"ignore": new})
        if added and source.kind == FOLDER:
            _drop_covered(source, new, added, catalog, notice)
        elif added:
            notice(f"Ignore patterns hold for folders of notes, so not for {source.location}. Use --ignore-tag.")


def refuse_ignored(named: Mapping[str, str], changes: IgnoreChanges, catalog: Catalog) -> None:
    """A new folder or file, given with its kind, must not be one that a folder around it ignores."""
    for outer in catalog.sources.all(FOLDER):
        given = [pattern for pattern in own_patterns(outer) if pattern not in changes.remove]
        for location, kind in named.items():
            path = Path(location)
            if outer.path in path.parents and registry.get(kind).holds_files and not catalog.sources.find(location):
                name = path.relative_to(outer.location).as_posix() + "/" * (kind == FOLDER)
                if (found := GitIgnoreSpec.from_lines(given).check_file(name)).include:
                    raise UsageError(
                        f"{path} is ignored in {outer.location}. To index it, first run "
                        f'`brain index --unignore "{given[found.index or 0]}"`.'
                    )


def pass_on(source: SourceRecord, catalog: Catalog) -> None:
    """Before a folder is forgotten: give its patterns to the sources that go on reading its files."""
    root, given = Path(source.location), own_patterns(source)
    outer = enclosing_folder(catalog, source)
    if given and outer:
        moved = own_patterns(outer) + seen_from_outside(given, root.relative_to(outer.location).parts)
        catalog.sources.remember(FOLDER, outer.location, outer.options | {"ignore": moved})
    elif given:
        for inner in catalog.sources.all(FOLDER):
            if root in Path(inner.location).parents:
                moved = seen_from_inside(given, Path(inner.location).relative_to(root).parts) + own_patterns(inner)
                catalog.sources.remember(FOLDER, inner.location, inner.options | {"ignore": moved})


def _change_tags(changes: IgnoreChanges, catalog: Catalog) -> None:
    tags = catalog.left_out.tags()
    added, removed = ([*map(tag_name, given)] for given in (changes.add_tags, changes.remove_tags))
    if not all(added):
        raise UsageError("The tag to ignore is empty. In a shell, write it without its #, or in quotes.")
    if unknown := [tag for tag in removed if tag not in tags]:
        raise NotFoundError(f"The tag {unknown[0]!r} is not ignored. `brain sources` lists those that are.")
    if added or removed:
        catalog.left_out.set_tags(tag for tag in tags + added if tag not in removed)
    for source in catalog.sources.all() if added else ():
        catalog.copies(source).withhold_tagged()


def _drop_covered(
    source: SourceRecord, given: Sequence[str], added: Sequence[str], catalog: Catalog, notice: OnNotice
) -> None:
    root, rules = Path(source.location), GitIgnoreSpec.from_lines(given)
    # Conversations may cite a file that left the catalog earlier.
    cited = [one for one in catalog.turns.citations() if root in Path(one["path"]).parents]
    present = catalog.documents.get(one["id"] for one in cited)
    for one in cited:
        if one["id"] not in present and rules.match_file(Path(one["path"]).relative_to(root).as_posix()):
            catalog.left_out.erase_later(one["id"], one["text"])
    for inner in catalog.sources.all():
        path = Path(inner.location)
        if not path.is_relative_to(root) or not registry.get(inner.kind).holds_files:
            continue
        parts, copies = path.relative_to(root).parts, catalog.copies(inner)
        if parts and GitIgnoreSpec.from_lines(added).match_file("/".join(parts) + "/" * (inner.kind == FOLDER)):
            copies.erase(copies.states())
            catalog.sources.forget(inner)
            notice(f"{path} is ignored now, so it is no longer a source.")
        elif inner.kind == FOLDER:
            rules = GitIgnoreSpec.from_lines(
                [*seen_from_inside(given, parts), *own_patterns(inner)] if parts else given
            )
            files = {id: Path(state["path"]).relative_to(path) for id, state in copies.states().items()}
            copies.erase(id for id, file in files.items() if rules.match_file(well_formed(file.as_posix())))
