"""The links in an exported page: where they lead, and what to write in their place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from brain_components.notion.export.names import parse_name
from brain_components.notion.ids import page_id, page_url

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]{0,30}:|//", re.IGNORECASE)
_NOTION = re.compile(r"(?:https?|notion)://(?:[\w-]+\.)?notion\.(?:so|site|com)/", re.IGNORECASE)
_EXTENSION = re.compile(r"\.[a-z0-9]{1,8}$", re.IGNORECASE)
_PAGE_END = re.compile(r"[0-9a-f]{32}(?:_all)?\.(?:md|html|csv)\)")
_FILE_END = re.compile(r"\.[a-z0-9]{1,8}(?:#[-0-9a-f]{32,36})?\)(?![%/])", re.IGNORECASE)
_BLOCK = re.compile(r"(\.(?:md|html|csv))#[^/]{0,200}$", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"(?:untitled|image)(?: \d+)?(?:\.\w+)?", re.IGNORECASE)
_BRACKET = re.compile(r"\\.|[\[\]]")
_PARENTHESIS = re.compile(r"[()]")
_BACKTICKS = re.compile(r"`+")


@dataclass(frozen=True)
class Link:
    """A Markdown link or image, at `start:end` of its line."""

    start: int
    end: int
    label: str
    target: str
    image: bool


def linked_id(target: str) -> str | None:
    """The page or database that a link leads to, whether by a path in the export or by its Notion address."""
    if _NOTION.match(target):
        return page_id(target)
    if _SCHEME.match(target):
        return None
    # Paths go stale and name the wrong extension; the id at the end does not.
    name = parse_name(file_name(_BLOCK.sub(r"\1", target)))
    return name.id if name else None


def is_file(target: str) -> bool:
    """Whether a link leads to an attachment inside the export."""
    if _SCHEME.match(target) or target.startswith("www.") or linked_id(target):
        return False
    return bool(_EXTENSION.search(target)) or "%20" in target


def file_name(target: str) -> str:
    return unquote(target.rpartition("/")[2])


def rewritten(label: str, target: str, *, image: bool = False) -> str | None:
    """What replaces a link into the export: a Notion link for a page, a name for a file. None for any other link."""
    if _SCHEME.match(target):
        return None
    if label == target:
        label = ""
    if id := linked_id(target):
        name = parse_name(file_name(target))
        return f"[{label or (name and name.stem) or 'Untitled'}]({page_url(id)})"
    if not is_file(target):
        return None
    text = label or unquote(file_name(target))
    return "" if image and _PLACEHOLDER.fullmatch(text) else text


def without_code(line: str) -> str:
    """`line` with its code spans blanked out, so that offsets still hold."""
    if "`" not in line:
        return line
    runs = list(_BACKTICKS.finditer(line))
    closer: dict[int, int] = {}
    latest: dict[int, int] = {}
    for number in reversed(range(len(runs))):
        length = len(runs[number][0])
        if length in latest:
            closer[number] = latest[length]
        latest[length] = number
    pieces, done = [], 0
    for number, run in enumerate(runs):
        if run.start() >= done and number in closer:
            end = runs[closer[number]].end()
            pieces += [line[done : run.start()], "\x00" * (end - run.start())]
            done = end
    return "".join(pieces) + line[done:]


def find_links(line: str) -> Iterator[Link]:
    """The links of one line of Markdown, outside code. An image inside a link is found, and the link is not."""
    if "](" not in line:
        return
    prose = without_code(line)
    opened: list[int] = []
    done = 0
    for bracket in _BRACKET.finditer(prose):
        if bracket.start() < done or len(bracket[0]) > 1:
            continue
        if bracket[0] == "[":
            opened.append(bracket.start())
        elif opened:
            start, after = opened.pop(), bracket.end() + 1
            if not prose.startswith("(", bracket.end()):
                continue
            following = prose.find("](", after)
            length = _target_length(prose[after : following if following >= 0 else None])
            if length is not None:
                image = prose[start - 1 : start] == "!"
                done = after + length + 1
                opened.clear()
                yield Link(start - image, done, line[start + 1 : after - 2], line[after : done - 1].strip("<>"), image)


def _target_length(text: str) -> int | None:
    depth, balanced = 0, None
    for parenthesis in _PARENTHESIS.finditer(text):
        depth += 1 if parenthesis[0] == "(" else -1
        if depth < 0:
            balanced = parenthesis.start()
            break
    if _SCHEME.match(text):
        return balanced
    # Notion leaves parentheses raw, and a title such as "1) Intro", or one that was cut short, does not balance them.
    path = text.partition(" ")[0]
    end = _PAGE_END.search(path) or _FILE_END.search(path)
    return end.end() - 1 if end else balanced
