"""Reads the embeds of notes, sections and blocks, as Obsidian, Logseq and Dendron write them."""

import re
from dataclasses import dataclass

from brain_components.text.blocks import parse_blocks
from brain_components.text.code_ranges import CodeRanges

#: A text without one of these embeds no note.
MARKS = ("![[", "{{embed")

_EMBED = re.compile(
    r"!\[\[(?P<link>[^\[\]\n]{1,500})\]\]"
    r"|\{\{\{?embed[ \t]++(?:\[\[(?P<page>[^\n{}]{1,500}?)\]\]|\(\((?P<block>[\w-]{1,64})\)\))[ \t]*+\}\}\}?"
)
_BARE = re.compile(
    rf"^[ \t>]*+(?:(?:[-*+]|\d{{1,9}}[.)])[ \t]++)*+(?:(?:{_EMBED.pattern})[ \t]*+)+(?:\^[\w-]++)?[ \t\r]*+$",
    re.MULTILINE,
)
_MEDIA = re.compile(
    r"\.(?:png|jpe?g|gif|webp|svg|bmp|tiff?|heic|avif|mp[34]|m4a|wav|ogg|flac|mov|webm|mkv|pdf|base)$", re.IGNORECASE
)
_VAULT = re.compile(r"dendron://([^/]*)/")


@dataclass(frozen=True)
class Embed:
    written: str
    #: From 1.
    line: int
    #: The note's name or path and what follows its `#`. Dendron puts the label first and Obsidian last, so there may be
    #: two readings, Obsidian's first. An empty name is the note itself.
    targets: tuple[tuple[str, str], ...] = ()
    #: The id of a Logseq block, which may be in any page.
    block: str = ""
    #: The Dendron vault that it names.
    vault: str = ""


def is_media(name: str) -> bool:
    """Whether it names a picture, a recording or another file that is no note."""
    return bool(_MEDIA.search(name))


def may_embed_notes(text: str) -> bool:
    """A quick test that spares the parsing of a note that embeds only pictures."""
    return any(not is_media(re.split(r"\\?[|#]", found["link"] or "")[0].strip()) for found in _EMBED.finditer(text))


def find_embeds(text: str) -> list[Embed]:
    """Those outside code and front matter, in order."""
    if not (candidates := list(_EMBED.finditer(text))):
        return []
    blocks = parse_blocks(text)
    code = CodeRanges(text, blocks)
    body = blocks[0].end if blocks[0].kind == "front_matter" else 0
    embeds, line, done = [], 1, 0
    for found in (one for one in candidates if one.start() >= body and one.start() not in code):
        line, done = line + text.count("\n", done, found.start()), found.start()
        if found["link"]:
            vault = _VAULT.search(found["link"])
            sides = (_VAULT.sub("", side).partition("#") for side in re.split(r"\\?\|", found["link"])[:2])
            targets = tuple((name.strip(), anchor.strip()) for name, _, anchor in sides if (name + anchor).strip())
            embeds.append(Embed(found[0], line, targets, vault=vault[1] if vault else ""))
        elif found["page"]:
            embeds.append(Embed(found[0], line, ((found["page"].strip(), ""),)))
        else:
            embeds.append(Embed(found[0], line, block=found["block"].lower()))
    return embeds


def bare_embeds(text: str) -> list[tuple[int, int]]:
    """Where each line that holds nothing but embeds begins and ends."""
    return [found.span() for found in _BARE.finditer(text)] if any(mark in text for mark in MARKS) else []
