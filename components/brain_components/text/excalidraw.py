"""Obsidian's Excalidraw plugin keeps a drawing in a Markdown file: its labels, and then megabytes of shapes."""

import re

from brain_components.text.front_matter import front_matter_end

_SECTION = re.compile(r"#{1,2} (Excalidraw Data|Text Elements|Element Links|Embedded [Ff]iles|Drawing)\s*")
_ELEMENT_ID = re.compile(r"(?:^| )\^[\w-]{4,40}\s*$")
_KEYED = re.compile(r"[\w-]+: (.*)")


def is_drawing(text: str, file_name: str) -> bool:
    return file_name.lower().endswith(".excalidraw.md") or "\nexcalidraw-plugin:" in text[: front_matter_end(text)]


def drawing_text(text: str) -> str:
    """The labels, links and embedded files, and whatever is written on the back of the drawing. No line moves."""
    section, kept = "", []
    for line in text.split("\n"):
        if heading := _SECTION.fullmatch(line):
            section = heading[1].casefold()
        if heading or section == "drawing" or line.strip() == "%%" or line.startswith("==⚠"):
            kept.append("")
        elif section == "text elements":
            kept.append(_ELEMENT_ID.sub("", line))
        elif section and (keyed := _KEYED.match(line)):
            kept.append("!" * (section == "embedded files" and keyed[1].startswith("[[")) + keyed[1])
        else:
            kept.append(line)
    return "\n".join(kept).rstrip() + "\n"
