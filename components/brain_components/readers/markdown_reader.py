"""Reads Markdown notes."""

import hashlib
import re
from datetime import date, datetime
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from haystack import Document, component
from haystack.dataclasses import ByteStream

from brain_components.errors import Problem, UnreadableError
from brain_components.meta import NoteMeta
from brain_components.parameters import check_count
from brain_components.text.block_references import identified_blocks, references, resolved
from brain_components.text.blocks import parse_blocks
from brain_components.text.dates import MONTHS, date_in_name, date_in_path, parse_moment, timestamp
from brain_components.text.decoding import Decoded, decode_with_guess, well_formed
from brain_components.text.embeds import embedded_files, may_embed
from brain_components.text.excalidraw import drawing_text, is_drawing
from brain_components.text.front_matter import front_matter_end, read_front_matter
from brain_components.text.inline_fields import inline_fields, page_fields, without_nested_blocks
from brain_components.text.plain import plain, wikilinks, without_image_data

LOGSEQ_FOLDERS = ("pages", "journals")

_LEADING_HEADING = re.compile(r"\s*+(?:#[ \t]++(?P<hashed>.+)|(?P<underlined>.+)\n=+[ \t]*(?:\n|\Z))")
_TAG = re.compile(r"(?<!\S)#([\w][\w/.-]{0,100})")
_HTML_TAG = re.compile(r"<[a-z]++\s++[\w-]++=[^<>]{0,2000}+>")
_LINKED_TAG = re.compile(r"(?<!\S)#\[\[([^\[\]\n]{1,100})\]\]")
# What Templater and Obsidian's own templates fill in.
_PLACEHOLDER = re.compile(r"<%.*%>|\{\{\s*(?:title|date|time)\b.*\}\}")
_COLOUR = re.compile(r"(?=.*\d)(?:[0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})|f{3}|f{6}", re.IGNORECASE)
_CODE_SPAN = re.compile(r"``.{1,1000}?``|`[^`]{1,1000}`", re.DOTALL)
_COMMENT = re.compile(r"%%.{0,20000}?%%", re.DOTALL)
_OUTLINE = re.compile(r"(?!.*```)\t+- .*", re.DOTALL)
_CREATED = ("created", "created_at", "date created", "creation date")
_MODIFIED = ("modified", "updated", "updated_at", "lastmod", "last_modified_at", "date modified")
# Front matter with nothing but these is not worth quoting, and is left out of the chunks.
_BOOKKEEPING = frozenset(
    {"title", "tags", "tag", "aliases", "alias", "date", "id", "uid", "uuid", "slug", "permalink", "layout", "draft"}
    | {"publish", "published", "cssclass", "cssclasses", "nav_order", "nav_exclude", "weight", *_CREATED, *_MODIFIED}
    | {"excalidraw-plugin"}
)


@component
class MarkdownReader:
    """Turns Markdown files into documents whose text is the whole file and whose meta is a `NoteMeta`.

    The title is the front matter's or `title::`, else a leading `#` heading, else the file's name. Logseq's and
    Dataview's `name:: value` are properties. Of an Excalidraw drawing only the labels are kept. A block reference is
    replaced by the block's words, if that is on the same page or in the stream's `meta["referenced"]`. No line moves.

    An empty file is reported in `skipped`, and one that is not text, or is too large, in `failed`.

    ```python
    note = MarkdownReader().run(sources=["notes/van.md"])["documents"][0]
    note.meta["title"], note.meta["tags"], note.meta["properties"]
    ```
    """

    def __init__(self, max_megabytes: int = 10) -> None:
        """The limit is on the text, after embedded images are taken out."""
        check_count("max_megabytes", max_megabytes)
        self.max_megabytes = max_megabytes

    @component.output_types(documents=list[Document], skipped=list[Problem], failed=list[Problem])
    def run(self, sources: list[str | Path | ByteStream]) -> dict[str, Any]:
        documents, skipped, failed = [], [], []
        for source in sources:
            given = source.meta if isinstance(source, ByteStream) else {"file_path": str(Path(source).absolute())}
            path = str(given.get("file_path", ""))
            try:
                text, guessed_encoding = self._decoded(source, Path(path))
            except (OSError, UnreadableError) as error:
                failed.append(Problem(path, getattr(error, "strerror", None) or str(error)))
                continue
            if text.strip():
                own = describe(text, *_named(Path(path)), is_outline=Path(path).parent.name in LOGSEQ_FOLDERS)
                meta = {**own, **given, "file_path": well_formed(path)}
                if blocks := identified_blocks(text, meta["title"]):
                    meta["blocks"] = blocks
                if referenced := references(text):
                    meta["references"] = referenced
                text = resolved(text, blocks | meta.pop("referenced", {}))
                if guessed_encoding:
                    meta["guessed_encoding"] = guessed_encoding
                id = hashlib.sha256(f"{path}\n{text}".encode(errors="replace")).hexdigest()
                documents.append(Document(id=id, content=text, meta=meta))
            else:
                skipped.append(Problem(path, "the file is empty"))
        return {"documents": documents, "skipped": skipped, "failed": failed}

    def _decoded(self, source: str | Path | ByteStream, path: Path) -> Decoded:
        decoded = decode_with_guess(source.data if isinstance(source, ByteStream) else Path(source).read_bytes())
        text = self._as_markdown(without_image_data(decoded.text), path)
        if len(text) > self.max_megabytes * 1_000_000:
            raise UnreadableError(f"holds over {self.max_megabytes} MB of text; split it, or raise max_megabytes")
        return decoded._replace(text=text)

    def _as_markdown(self, text: str, path: Path) -> str:
        return drawing_text(text) if is_drawing(text, path.name) else text


def _named(path: Path) -> tuple[str, date | None, str]:
    """A file's name, the day in its path, and the title that its app shows if the note gives none."""
    name, day = well_formed(path.stem), date_in_path(path)
    if path.parent.name == "journals" and day and name == f"{day:%Y_%m_%d}":
        ordinal = {1: "st", 2: "nd", 3: "rd"}.get(0 if day.day in (11, 12, 13) else day.day % 10, "th")
        return name, day, f"{MONTHS[day.month - 1][:3]} {day.day}{ordinal}, {day.year}"
    if path.parent.name == "pages":
        return name, day, unquote(name.replace("___", "/"))
    return name, day, name.removesuffix(".excalidraw")


def describe(
    text: str, name: str, day: date | None = None, default_title: str = "", *, is_outline: bool = False
) -> NoteMeta:
    """What a note says about itself. `name` is its file's name without the extension, and `day` the one in its path.

    With `is_outline`, the fields of a nested block describe that block, and are no properties of the note.
    """
    front = read_front_matter(text)
    head, body = text[: front_matter_end(text)], text[front_matter_end(text) :]
    blocks = _prose_blocks(body) if "[[" in body or "::" in body or _TAG.search(body) or may_embed(body) else []
    prose = "\n".join(_CODE_SPAN.sub("code", block) for block in blocks)
    fields, opening = (_fields(blocks), page_fields(text)) if "::" in prose else ({}, {})
    own = _fields([without_nested_blocks("\n".join(blocks))]) if fields and is_outline else fields
    properties = front | {key: value for key, value in (own | opening).items() if key not in front}
    known = {key.casefold(): value for key, value in (opening | front).items()}
    tags = [*_listed(known, "tags", "tag"), *_listed(fields, "tags", "tag"), *_LINKED_TAG.findall(prose)]
    listed = (tag for item in tags for tag in re.split(r"\s+#", item))
    inline = (tag.rstrip("./-") for tag in _TAG.findall(_HTML_TAG.sub("", prose)) if not _COLOUR.fullmatch(tag))
    meta: NoteMeta = {
        "title": _title(known.get("title"), body) or default_title or name or "Untitled",
        "name": name,
        "tags": _distinct([*(tag.lstrip("#") for tag in listed), *(t for t in inline if any(map(str.isalpha, t)))]),
        "aliases": _distinct(_listed(known, "aliases", "alias")),
        "links": _distinct([re.split(r"\\?[|#^]", link)[0] for link in wikilinks(f"{head}\n{prose}")]),
        "properties": properties,
    }
    if embeds := embedded_files(prose):
        meta["embeds"] = embeds
    if "clipped" in known and re.match("https?://", str(known.get("url"))):
        meta["url"] = known["url"]
    if moment := _first_moment({key.casefold(): value for key, value in properties.items()}, "date"):
        meta["date"] = moment.date().isoformat()
    elif day := day or date_in_name(name):
        meta["date"] = day.isoformat()
    if created := _first_moment(known, *_CREATED):
        meta["created"] = timestamp(created)
    if modified := _first_moment(known, *_MODIFIED):
        meta["modified"] = timestamp(modified)
    elif created and "date" not in meta:
        # A copy or a clone resets the file's time, so the note's own word is better evidence.
        meta["date"] = created.date().isoformat()
    telling = [
        key for key, value in front.items() if key.casefold() not in _BOOKKEEPING and value not in (None, "", [], {})
    ]
    if front and body.strip() and not telling:
        meta["body_line"] = head.count("\n") + 1
    return meta


def _first_moment(known: dict[str, Any], *keys: str) -> datetime | None:
    return next(filter(None, (parse_moment(known.get(key), any_language=True) for key in keys)), None)


def _title(given: Any, body: str) -> str:
    if given is None or given == "" or isinstance(given, dict):
        heading = _LEADING_HEADING.match(body)
        line = (heading["hashed"] or heading["underlined"])[:1000] if heading else ""
        given = plain(re.sub(r"\s#+\s*$", "", line))
    words = ", ".join(map(str, given)) if isinstance(given, list) else str(given)
    return "" if _PLACEHOLDER.search(words[:1000]) else " ".join(words.split())[:300]


def prose_of(body: str) -> str:
    """The text outside code, where `#` and `[[` mean something else."""
    return "\n".join(_CODE_SPAN.sub("code", block) for block in _prose_blocks(body))


def _prose_blocks(body: str) -> list[str]:
    blocks = ((block.kind, body[block.start : block.end]) for block in parse_blocks(body, front_matter=False))
    # Logseq indents with tabs, also below a line that is no list item.
    return [text for kind, text in blocks if kind in ("prose", "heading", "table") or _OUTLINE.fullmatch(text)]


def _fields(blocks: list[str]) -> dict[str, Any]:
    """A value may have code in it, but a field in code or in a comment is none."""
    texts = (_CODE_SPAN.sub(lambda code: "code" if "::" in code[0] else code[0], block) for block in blocks)
    return inline_fields(_COMMENT.sub("", "\n".join(texts)))


def _listed(known: dict[str, Any], *keys: str) -> list[str]:
    values = (known.get(key) for key in keys)
    members = (
        member for v in values for member in (v if isinstance(v, list) else str("" if v is None else v).split(","))
    )
    return [str(member).strip() for member in members if member is not None and not isinstance(member, dict | list)]


def _distinct(texts: list[str]) -> list[str]:
    first: dict[str, str] = {}
    for text in filter(None, (text.strip() for text in texts if "<%" not in text)):
        first.setdefault(text.casefold(), text)
    return list(first.values())
