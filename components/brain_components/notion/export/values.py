"""Gives a database's cells their types. An export holds only display text, so a whole column is the evidence."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any
from urllib.parse import unquote

from brain_components.notion.export.dates import is_relative, iso_date
from brain_components.notion.export.links import file_name, is_file, linked_id
from brain_components.notion.export.names import name_key, parse_name
from brain_components.text.dates import Order, number_order

_SYMBOL = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪₱฿]|(?:CHF|USD|EUR|GBP|SEK|NOK|DKK|PLN) ?)"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<minus>[-−])?(?P<symbol>{_SYMBOL})?(?P<inner>-)?"
    r"(?P<whole>0|[1-9][0-9]{0,14}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4})(?P<fraction>\.[0-9]{1,20})?"
    r"(?P<percent>%)?(?(open)\))"
)
# The symbol after the amount is what shows that the comma is the decimal mark.
_CONTINENTAL = re.compile(r"(-?)([0-9]{1,3}(?:[.\s]?[0-9]{3}){0,4}),([0-9]{2})\s?([€$£₽])")
_NO_NUMBER = re.compile(r"n/?a|tbd|nan|-?inf(?:inity)?|[-–—?∞]|#[a-z/0]+[!?]?", re.IGNORECASE)
_CODE_NAME = re.compile(r"\b(?:version|phone|mobile|tel|fax|zip|postcode|postal|isbn|ean|sku)\b")
_ADDRESS_NAME = re.compile(r"\b(?:url|link|source|website)s?\b")
_TAG_NAME = re.compile(r"tags?|labels?")
_LIST_NAME = re.compile(
    r"\b(?:tags?|labels?|categories|topics|keywords|genres?|skills|themes|areas|teams|platforms|languages|ingredients"
    r"|assignees?|assigned to|owners|people|attendees|participants|members|reviewers|multi-select)\b"
)
_CLAUSE = re.compile(r"(?:and|but|or|so|then|which|who|because|if|not|with|please|inc|ltd|llc|jr)\b", re.IGNORECASE)
_MARKUP = re.compile(r"[^\w.-]+")
_MENTION_END = re.compile(r"[0-9a-f]{32}(?:_all)?(?:\.(?:md|html|csv)|\?[\w=&-]{1,80})?\)")
_NOTION_TYPES_OF_TEXT = ("text", "rich_text", "select", "status", "url", "email", "phone_number", "auto_increment_id")

#: Returns the title of the page with an id, if the export has it.
Titles = Callable[[str], str | None]


class Kind(Enum):
    TEXT = auto()
    CHECKBOX = auto()
    NUMBER = auto()
    DATE = auto()
    LIST = auto()
    RELATION = auto()
    FILES = auto()


@dataclass(frozen=True)
class Column:
    kind: Kind
    order: Order | None = None

    def value(self, cell: str, titles: Titles) -> Any:
        """The cell as JSON. One that does not fit the column stays text."""
        if not cell:
            return None
        typed: Any = None
        match self.kind:
            case Kind.CHECKBOX:
                typed = {"yes": True, "no": False}.get(cell.lower())
            case Kind.NUMBER:
                typed = _number(cell)
            case Kind.DATE:
                typed = iso_date(cell, self.order)
            case Kind.LIST:
                typed = [item.strip() for item in cell.split(",") if item.strip()]
            case Kind.RELATION:
                typed = [titles(id) or label or "Untitled" for label, id in relations(cell)] or None
            case Kind.FILES:
                typed = [unquote(file_name(item)) if is_file(item) else item for item in cell.split(", ")]
        return without_paths(cell) if typed is None else typed


def infer(name: str, cells: Collection[str], notion_type: str = "", file_names: Collection[str] = ()) -> Column:
    """The type of a column from its distinct cells that are not empty, and from Notion's own word if HTML gave it."""
    name = name_key(name)
    if notion_type in ("multi_select", "person"):
        return Column(Kind.LIST)
    if not cells or notion_type in _NOTION_TYPES_OF_TEXT:
        return Column(Kind.TEXT)
    # A bare address is a relation in older exports, unless the column is there to hold addresses.
    if all(map(_mentions if _ADDRESS_NAME.search(name) else relations, cells)) and all(map(relations, cells)):
        return Column(Kind.RELATION)
    if notion_type == "file" or any(name_key(file_name(path)) in file_names for cell in cells for path in paths(cell)):
        return Column(Kind.FILES)
    if _TAG_NAME.fullmatch(name):
        return Column(Kind.LIST)
    if all(cell.lower() in ("yes", "no") for cell in cells):
        return Column(Kind.CHECKBOX)
    if notion_type == "number" or _are_numbers(name, cells):
        return Column(Kind.NUMBER)
    order = number_order(cells)
    dated = [cell for cell in cells if not is_relative(cell)]
    if dated and 2 * sum(iso_date(cell, order) is not None for cell in dated) > len(dated):
        return Column(Kind.DATE, order)
    return Column(Kind.LIST if are_lists(name, cells) else Kind.TEXT)


def relations(cell: str) -> list[tuple[str, str]]:
    """The title and id of each page in a cell that holds nothing else: `Title (path), …` or just the paths."""
    found: list[tuple[str, str]] = []
    done = 0
    for start, end, id in _mentions(cell):
        if found and not cell.startswith(",", done):
            return []
        found.append((cell[done + bool(found) : start].strip(), id))
        done = end
    if found:
        return found if done == len(cell) else []
    for target in cell.split(", "):
        if " " in target or not (linked := linked_id(target)):
            return []
        name = parse_name(file_name(target))
        slug = file_name(target.partition("?")[0])[:-32].replace("-", " ").strip()
        found.append((name.stem if name else slug, linked))
    return found


def mentioned_ids(cell: str) -> list[str]:
    return [id for _, _, id in _mentions(cell)] or [id for _, id in relations(cell)]


def paths(cell: str) -> list[str]:
    """The members of a cell that could be paths of attachments."""
    return [item for item in cell.split(", ") if " " not in item and "\n" not in item and is_file(item)]


def without_paths(cell: str) -> str:
    """`cell` without the path that follows each page that it mentions."""
    pieces, done = [], 0
    for start, end, _ in _mentions(cell):
        pieces.append(cell[done:start].removesuffix(" "))
        done = end
    return ("".join(pieces) + cell[done:]).strip()


def comparable(cell: str) -> str:
    """What a cell has in common with itself in a CSV, a view and a page, whose paths and emphasis differ."""
    text = without_paths(cell) if ")" in cell else cell
    if "/" in text:
        text = " ".join(file_name(item) if is_file(item) else item for item in text.split(", "))
    return _MARKUP.sub("", text.casefold()) or text


def _mentions(cell: str) -> list[tuple[int, int, str]]:
    """Where each `(path)` to a page starts and ends, and its id. Paths hold raw parentheses, but never a space."""
    found, done = [], 0
    for end in _MENTION_END.finditer(cell):
        start = cell.rfind(" (", done, end.start()) + 1
        if (start or (not done and cell.startswith("("))) and (id := linked_id(cell[start + 1 : end.end() - 1])):
            found.append((start, end.end(), id))
        done = end.end()
    return found


def _number_parts(cell: str) -> re.Match[str] | None:
    if found := _CONTINENTAL.fullmatch(cell):
        cell = f"{found[4]}{found[1]}{re.sub('[^0-9]', '', found[2])}.{found[3]}"
    return _NUMBER.fullmatch(cell)


def _number(cell: str) -> int | float | None:
    found = _number_parts(cell)
    if not found or (found["open"] and not found["symbol"]):
        return None
    sign = "-" if found["open"] or found["minus"] or found["inner"] else ""
    digits = f"{sign}{found['whole'].replace(',', '')}{found['fraction'] or ''}"
    number = float(f"{digits}e-2" if found["percent"] else digits)
    return int(number) if number.is_integer() else number


def _are_numbers(name: str, cells: Collection[str]) -> bool:
    figures = [cell for cell in cells if not _NO_NUMBER.fullmatch(cell)]
    numbers = [_number(cell) for cell in figures]
    if not numbers or None in numbers or _CODE_NAME.search(name):
        return False
    if len({found["symbol"] for found in map(_number_parts, figures) if found} - {None}) > 1:
        return False
    # 1.1 beside 1.10 is a numbering, and reading them as amounts would make them the same.
    decimals = [number for cell, number in zip(figures, numbers, strict=True) if "." in cell]
    return len(set(decimals)) == len(decimals)


def are_lists(name: str, cells: Collection[str]) -> bool:
    """Commas also come in prose and addresses. Options are short, and turn up again in other company."""
    lists = [cell.split(", ") for cell in cells]
    if not all(map(_could_be_options, lists)):
        return False
    if _LIST_NAME.search(name):
        return True
    places: defaultdict[str, set[tuple[int, int]]] = defaultdict(set)
    for items in lists:
        for position, item in enumerate(items):
            places[item].add((position, len(items) - position))
    # In "Paris, France" and "Rue Cler, Paris, France" the shared items keep their distance from the end.
    return any(((0, 1) in seen and len(seen) > 1) or len({back for _, back in seen}) > 1 for seen in places.values())


def _could_be_options(items: Sequence[str]) -> bool:
    short = all(len(item) <= 50 and len(item.split()) <= 5 and not set(item) & {",", "\n"} for item in items)
    return short and (
        len(items) == 1 or not (items[-1].endswith((".", "!", "?")) or any(map(_CLAUSE.match, items[1:])))
    )
