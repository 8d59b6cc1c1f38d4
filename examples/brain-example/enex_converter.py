"""A format: Evernote's .enex files, each of which holds many notes."""

import re
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from haystack import Document, component
from haystack.dataclasses import ByteStream
from markdownify import markdownify

from brain.errors import UnreadableError


@component
class EnexConverter:
    @component.output_types(documents=list[Document])
    def run(self, sources: list[str | Path | ByteStream]) -> dict[str, list[Document]]:
        documents = []
        for source in sources:
            try:
                root = ElementTree.fromstring(
                    source.data if isinstance(source, ByteStream) else Path(source).read_bytes()
                )
            except ElementTree.ParseError as error:
                raise UnreadableError(f"not an Evernote file ({error}); export it again") from error
            seen: Counter[str] = Counter()
            for note in root.iter("note"):
                title, created = note.findtext("title") or "Untitled", note.findtext("created")
                # Evernote exports no ids, and two notes may share a title and a time.
                seen[key := f"{created} {title}"] += 1
                meta = {
                    "part": f"{key} {seen[key]}",
                    "title": title,
                    "tags": [tag.text for tag in note.iter("tag") if tag.text],
                    "created": created,
                    "modified": note.findtext("updated"),
                }
                html = re.sub(r"<\?xml.*?\?>", "", note.findtext("content") or "")
                documents.append(Document(content=markdownify(html).strip() or title, meta=meta))
        return {"documents": documents}
