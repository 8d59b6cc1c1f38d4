"""ENML, the HTML of an Evernote note, with its checkboxes, code blocks, files and tasks."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from bs4 import BeautifulSoup, Tag

from brain_components.apps.note import Attachment
from brain_components.apps.pictures import inline_pictures
from brain_components.extraction.html_text import html_to_markdown, parse_html

# Stands for a checkbox until it is known whether that begins a line.
_BOX = "\ue000"


@dataclass(frozen=True)
class Body:
    text: str
    #: The titles of the notes that it links to.
    links: list[str]
    pictures: list[Attachment]
    #: Whether some of it is encrypted.
    is_locked: bool


def enml_to_markdown(enml: str, files: Mapping[str, str], tasks: Mapping[str, list[tuple[str, bool]]]) -> Body:
    """`files` has the attachments' names by their MD5, and `tasks` each group of tasks by its id."""
    enml, pictures = inline_pictures(enml[max(0, enml.find("<en-note")) :])
    soup = parse_html(enml.replace(_BOX, ""), is_xhtml=True)
    waiting, links, is_locked = dict(tasks), [], False
    for tag in soup.find_all(True):
        style = str(tag.get("style", "")).replace(" ", "")
        if tag.name == "en-todo":
            tag.insert(0, _box(tag.get("checked") == "true"))
        elif tag.name == "en-media":
            tag.insert(0, f" {files.get(str(tag.get('hash')).lower(), '')} ")
        elif tag.name == "en-crypt":
            is_locked = True
            tag.clear()
        elif tag.name == "li" and "--en-checked:" in style and _is_checklist(tag.parent):
            (tag.div if tag.div and tag.contents[0] is tag.div else tag).insert(0, _box("--en-checked:true" in style))
        elif tag.name in ("ul", "ol") and tag.parent and tag.parent.name in ("ul", "ol"):
            # Evernote puts an inner list beside its item, and not in it.
            if item := tag.find_previous_sibling("li"):
                item.append(tag)
        elif "-en-codeblock:true" in style:
            _as_code(tag, style)
        elif "--en-task-group:true" in style:
            group = re.search(r"--en-id:([\w-]+)", style)
            tag.clear()
            tag.append(_task_list(soup, waiting.pop(group[1] if group else "", [])))
        elif tag.name == "a" and re.match(
            r"evernote:|https://\w+\.evernote\.com/(?:shard|note)/", str(tag.get("href"))
        ):
            links.append(" ".join(tag.get_text().split()))
    for unplaced in waiting.values():
        soup.append(_task_list(soup, unplaced))
    text = re.sub(rf"(?m)^([ \t]*)(?:(?:[-*]|\d+\.) +)?{_BOX}(\[.\])[ \t]*", r"\1- \2 ", html_to_markdown(soup))
    return Body(text.replace(_BOX, ""), [*dict.fromkeys(filter(None, links))], pictures, is_locked)


def _box(is_checked: bool) -> str:
    return f"{_BOX}[{'x' if is_checked else ' '}] "


def _is_checklist(tag: Tag | None) -> bool:
    return bool(tag and "--en-todo:true" in str(tag.get("style", "")).replace(" ", ""))


def _task_list(soup: BeautifulSoup, tasks: list[tuple[str, bool]]) -> Tag:
    listed = soup.new_tag("ul")
    listed.extend([soup.new_tag("li", string=_box(done) + words) for words, done in tasks])
    return listed


def _as_code(block: Tag, style: str) -> None:
    for line in block.find_all(("div", "br")):
        if line.name == "div" or line.next_sibling or line.parent is block:
            line.append("\n")
    block.string = block.get_text().replace("\xa0", " ")
    language = re.search(r"-en-(?:codeblock|syntax)Language:([\w+#-]+)", style)
    block.name, block.attrs = "pre", {"class": f"language-{language[1]}"} if language else {}
