"""EPUB: a zip of web pages, a list that gives their order, and a table of contents that names the chapters."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any
from urllib.parse import unquote

from lxml import etree

from brain_components.apps.archives import Limits, Member
from brain_components.apps.note import AppNote, Attachment, Record, filled, version_of
from brain_components.errors import UnreadableError
from brain_components.extraction.html_text import html_to_markdown, parse_html
from brain_components.text.decoding import decode, well_formed
from brain_components.text.plain import plain, without_image_data

_NO_BOOK = "is not an EPUB book, or is damaged; download it again"
_LOCKED = "is encrypted with DRM; get a copy without it"
# Private-use characters around the id of an anchor at which a chapter begins, and around a picture's path.
_ANCHOR = re.compile("\ue000([^\ue001]*)\ue001")
_PICTURE = re.compile("\ue002([0-9]+)\ue003")


@dataclass
class _Chapter:
    title: str
    #: Each file's path, with the anchor at which the chapter begins in it.
    pieces: list[tuple[str, str]] = field(default_factory=list)


def epub_records(members: Sequence[Member], name: str, limits: Limits) -> Iterator[Record]:
    book = _Book(members, name, limits)
    version = version_of(name, *(member.signature for member in members))
    for number, chapter in enumerate(book.chapters(), 1):
        key = f"{book.title} {'#'.join(chapter.pieces[0])}"
        yield Record(key, chapter.title or chapter.pieces[0][0], version, partial(book.note, chapter, number))


class _Book:
    def __init__(self, members: Sequence[Member], name: str, limits: Limits) -> None:
        self._limits = limits
        # A book that was unpacked and zipped again has a folder around it, and some differ in case from their lists.
        container = next((one for one in members if one.path.match("META-INF/container.xml")), None)
        top = container.path.parent.parent if container else None
        inside = (one for one in members if top is not None and one.path.is_relative_to(top))
        self._files = {str(one.path.relative_to(top or "")).casefold(): one for one in inside}
        root = self._xml("META-INF/container.xml").find(".//{*}rootfile")
        self._path = unquote(root.get("full-path", "")) if root is not None else ""
        self._package = self._xml(self._path)
        self._items = {item.get("id"): item for item in self._package.iterfind(".//{*}manifest/{*}item")}
        self.title = next(iter(self._stated("title")), name)
        ciphers = self._xml("META-INF/encryption.xml") if "meta-inf/encryption.xml" in self._files else None
        listed = () if ciphers is None else ciphers.iterfind(".//{*}CipherReference")
        self._locked = {unquote(cipher.get("URI", "")) for cipher in listed}
        self._contents: dict[str, dict[str, str]] = {}
        for path, anchor, label in self._table_of_contents():
            self._contents.setdefault(path, {}).setdefault(anchor, label)
        self._sections = lru_cache(1)(self._read)

    def chapters(self) -> list[_Chapter]:
        """A file that the table of contents does not name goes on with the chapter before it."""
        references = (self._items.get(one.get("idref")) for one in self._package.iterfind(".//{*}spine/{*}itemref"))
        items = [item for item in references if item is not None and "nav" not in item.get("properties", "").split()]
        paths = [*dict.fromkeys(_target(self._path, item.get("href", ""))[0] for item in items)]
        if not paths or 2 * len(self._locked.intersection(paths)) > len(paths):
            raise UnreadableError(_LOCKED if paths else _NO_BOOK)
        chapters: list[_Chapter] = []
        for path in paths:
            named = self._contents.get(path, {})
            # With one entry, an anchor is most often just below the top.
            if len(named) == 1:
                named = self._contents[path] = {"": next(iter(named.values()))}
            if "" in named or not chapters or not self._contents or (not named and self._opens_chapter(path)):
                chapters.append(_Chapter(named.get("", "")))
            chapters[-1].pieces.append((path, ""))
            chapters += [_Chapter(label, [(path, anchor)]) for anchor, label in named.items() if anchor]
        return chapters

    def note(self, chapter: _Chapter, number: int) -> AppNote:
        texts, pictures = [], dict[str, Member | None]()
        for path, anchor in chapter.pieces:
            sections, sources = self._sections(path)
            texts.append(sections.get(anchor, ""))
            pictures |= {sources[int(n)]: self._files.get(sources[int(n)]) for n in _PICTURE.findall(texts[-1])}
        text = re.sub(r"\n{3,}", "\n\n", _PICTURE.sub("", "\n\n".join(texts))).strip()
        heading = re.match(r"#{1,6} (.+)", text)
        properties = {"book": self.title, "chapter": number, "author": ", ".join(self._stated("creator"))}
        meta = {"book": self.title, "parents": [self.title], "properties": filled(properties)}
        attachments = [Attachment(one.path.name, partial(one.read, self._limits)) for one in pictures.values() if one]
        title = chapter.title or (plain(heading[1]) if heading else self.title if text or attachments else "")
        return AppNote(title, text, meta, attachments)

    def _opens_chapter(self, path: str) -> bool:
        try:
            return self._sections(path)[0][""].startswith("# ")
        except UnreadableError:
            return True

    def _read(self, path: str) -> tuple[dict[str, str], list[str]]:
        """A file's Markdown, cut at the anchors where chapters begin, and the paths of its pictures."""
        if path in self._locked:
            raise UnreadableError(_LOCKED)
        if (file := self._files.get(path.casefold())) is None:
            raise UnreadableError(f"its file {path} is missing from the book; download it again")
        source = re.sub("[\ue000-\ue003]", "", without_image_data(decode(file.read_text(self._limits))))
        soup, pictures = parse_html(source, is_xhtml=True), list[str]()
        anchors = [*self._contents.get(path, {})]
        waiting = {anchor: number for number, anchor in enumerate(anchors) if anchor}
        for tag in soup.find_all(True):
            if (number := waiting.pop(str(tag.get("id") or tag.get("name")), None)) is not None:
                block = tag.find_parent(re.compile(r"^(?:h\d|p|table)$")) or tag
                block.insert_before(soup.new_tag("p", string=f"\ue000{number}\ue001"))
            if tag.name in ("img", "image") and (link := tag.get("src") or tag.get("xlink:href") or tag.get("href")):
                (tag.find_parent("svg") or tag).insert_after(f"\ue002{len(pictures)}\ue003")
                pictures.append(_target(path, str(link))[0].casefold())
        first, *rest = _ANCHOR.split(html_to_markdown(soup))
        return {"": first} | {anchors[int(n)]: text for n, text in zip(rest[::2], rest[1::2], strict=True)}, pictures

    def _table_of_contents(self) -> Iterator[tuple[str, str, str]]:
        """The file, anchor and label of each entry. An entry under another, in the same file, is only a heading."""
        items = self._items.values()
        nav = next((item for item in items if "nav" in item.get("properties", "").split()), None)
        ncx = next((item for item in items if item.get("media-type") == "application/x-dtbncx+xml"), None)
        for item, entry, label, link in ((nav, "li", "a", "a"), (ncx, "navPoint", "navLabel", "content")):
            path = _target(self._path, item.get("href", ""))[0] if item is not None else ""
            if path.casefold() not in self._files or path in self._locked:
                continue
            root = self._xml(path)
            root = next((one for one in root.iter("{*}nav") if "toc" in one.attrib.values()), root)
            files = {}
            for point in root.iter(f"{{*}}{entry}"):
                if (to := point.find(f"{{*}}{link}")) is not None:
                    files[point], anchor = _target(path, to.get("href") or to.get("src") or "")
                    if not any(files.get(above) == files[point] for above in point.iterancestors()):
                        yield files[point], anchor, _words(point.find(f"{{*}}{label}"))
            if files:
                return

    def _stated(self, name: str) -> list[str]:
        return [*filter(None, map(_words, self._package.iterfind(f".//{{*}}metadata//{{*}}{name}")))]

    def _xml(self, path: str) -> Any:
        """No entity is expanded and no DTD is read."""
        if (file := self._files.get(path.casefold())) is None:
            raise UnreadableError(_NO_BOOK)
        parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=True)
        try:
            root = etree.fromstring(file.read_text(self._limits).lstrip(), parser)
        except etree.XMLSyntaxError:
            root = None
        if root is None:
            raise UnreadableError(_NO_BOOK)
        return root


def _target(base: str, link: str) -> tuple[str, str]:
    path, _, anchor = link.partition("#")
    joined = posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(path))) if path else base
    return well_formed(joined), unquote(anchor)


def _words(element: Any) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())
