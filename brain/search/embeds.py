"""Follows the embeds of some notes to the lines that they show of others."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.events import OnNotice
from brain.search.link_resolver import LinkResolver
from brain_components.text.anchors import Anchors, Lines, only_lines
from brain_components.text.hidden import has_note_syntax, visible_text
from brain_components.text.note_embeds import MARKS, Embed, find_embeds, is_media, may_embed_notes

#: How far embeds inside embeds are followed.
DEPTH = 5

_MOST_SHOWN = 2000
_FEW = 20

_Shown = tuple[str, Lines | None]


@dataclass
class Embedded:
    """What some notes show of other documents."""

    #: The lines of each such document, by its id; None is all of it.
    lines: dict[str, list[Lines] | None] = field(default_factory=dict)
    #: The ids of the notes whose embeds were read.
    embedders: set[str] = field(default_factory=set)

    def text(self, entry: Entry) -> str:
        """A document's text as its app shows it, with the lines that are not embedded emptied."""
        text, lines = visible_text(entry.text, entry.meta), self.lines.get(entry.id)
        return text if lines is None else only_lines(text, lines)


def follow_embeds(
    catalog: Catalog,
    entries: Sequence[Entry],
    notice: OnNotice,
    depth: int = DEPTH,
    everything: Sequence[Entry] | None = None,
) -> Embedded:
    """What `entries` embed of documents that are not among them. `everything` spares reading the catalog's list."""
    own, found = {entry.id for entry in entries}, Embedded()
    holding = _embedding(catalog, entries) if depth and len(own) != len(everything or ()) else []
    if not holding:
        return found
    vault = _Vault(catalog, list(catalog.documents) if everything is None else everything, holding)
    seen: set[_Shown] = set()
    broken: dict[str, None] = {}
    level: list[_Shown] = [(entry.id, None) for entry in holding]
    is_cut = False
    for step in range(depth + 1):
        following: list[_Shown] = []
        for id, lines in level:
            for embed in vault.embeds(id, lines):
                found.embedders.add(id)
                targets = vault.resolve(embed, id, own)
                # The index run reports on pictures and other files.
                if not targets and not any(is_media(name) for name, _ in embed.targets):
                    broken[f"{embed.written} in {vault.title(id)!r}"] = None
                for shown in (one for one in targets if one[0] not in own and one not in seen):
                    if step == depth or len(seen) == _MOST_SHOWN:
                        is_cut = True
                    else:
                        seen.add(shown)
                        following.append(shown)
        level = following
    for id, lines in seen:
        known = found.lines.setdefault(id, [])
        found.lines[id] = None if lines is None or known is None else sorted([*known, lines])
    if broken:
        others = f", nor for {len(broken) - 1:,} more" if len(broken) > 1 else ""
        notice(f"Nothing is indexed for the embed {next(iter(broken))}{others}.")
    if is_cut:
        notice(f"Some embeds were left out: they are followed {depth} deep, and to {_MOST_SHOWN:,} places at most.")
    return found


def _embedding(catalog: Catalog, entries: Sequence[Entry]) -> list[Entry]:
    """With their texts, those that may embed a note which is not among them."""
    if not (notes := [entry for entry in entries if has_note_syntax(entry.meta)]):
        return []
    counts = Counter(entry.source_id for entry in entries)
    whole = (
        {id for id, count in catalog.documents.count_by_source().items() if counts[id] == count}
        if len(notes) > _FEW
        else set()
    )
    # Only an embed that names a vault leads out of its source.
    holding = [
        *catalog.documents.holding(MARKS, [note.id for note in notes if note.source_id not in whole]),
        *catalog.documents.holding(("dendron://",), [note.id for note in notes if note.source_id in whole]),
    ]
    return [entry for entry in holding if may_embed_notes(entry.text) or entry.meta["file_path"].endswith(".canvas")]


class _Vault:
    """Finds what an embed names. It reads each text once, and only if it is needed."""

    def __init__(self, catalog: Catalog, entries: Sequence[Entry], read: Sequence[Entry]) -> None:
        self._catalog = catalog
        self._entries = {entry.id: entry for entry in (*entries, *read)}
        self._resolver = LinkResolver(catalog, self._entries.values())
        self._texts = {entry.id: entry.text for entry in read}
        self._anchors: dict[str, Anchors] = {}
        self._embeds: dict[str, list[Embed]] = {}

    def title(self, id: str) -> str:
        return str(self._entries[id].meta.get("title") or "Untitled")

    def embeds(self, id: str, lines: Lines | None) -> list[Embed]:
        if id not in self._embeds:
            meta = self._entries[id].meta
            self._embeds[id] = find_embeds(visible_text(self._text(id), meta)) if has_note_syntax(meta) else []
        return [embed for embed in self._embeds[id] if lines is None or lines[0] <= embed.line <= lines[1]]

    def resolve(self, embed: Embed, embedder: str, whole: Collection[str]) -> list[_Shown]:
        """The documents in `whole` are read anyway, so no section is looked for in them."""
        note = self._entries[embedder]
        if embed.block:
            for entry in self._resolver.with_block(self._catalog, embed.block, note):
                lines = self._anchors_of(entry.id).logseq_block(embed.block)
                if lines and entry.source_id == note.source_id:
                    return [(entry.id, lines)]
        for name, anchor in embed.targets:
            named = self._resolver.named(name, note, embed.vault) if name else [note]
            if entries := [one for one in named if one.source_id == note.source_id or embed.vault]:
                return [shown for entry in entries for shown in self._part(entry, "" if entry.id in whole else anchor)]
        return []

    def _part(self, entry: Entry, anchor: str) -> Iterator[_Shown]:
        if not anchor or not has_note_syntax(entry.meta):
            yield entry.id, None
        elif lines := self._anchors_of(entry.id).find(anchor):
            yield entry.id, lines

    def _text(self, id: str) -> str:
        if id not in self._texts:
            self._texts[id] = "".join(entry.text for entry in self._catalog.documents.whole([id]))
        return self._texts[id]

    def _anchors_of(self, id: str) -> Anchors:
        if id not in self._anchors:
            self._anchors[id] = Anchors(self._text(id))
        return self._anchors[id]
