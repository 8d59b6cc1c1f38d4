"""Reads the properties and the database tables of an HTML page into the text that a CSV would hold."""

from bs4 import Tag
from bs4.element import NavigableString, PageElement

from brain_components.notion.export.csv_table import distinct
from brain_components.notion.export.links import is_file, linked_id
from brain_components.notion.export.outline import EmbeddedTable, Row, Table
from brain_components.notion.ids import last_id

_TYPE_PREFIX = "property-row-"


def classes(tag: Tag) -> list[str]:
    return tag.get_attribute_list("class")


def attribute(tag: Tag, name: str) -> str:
    return str(tag.get(name) or "")


def is_decoration(tag: Tag) -> bool:
    return tag.name in ("style", "script", "svg") or not {"icon", "user-icon", "katex-html"}.isdisjoint(classes(tag))


def text_of(element: PageElement | None) -> str:
    """The visible text, with its line breaks and without icons."""
    return _text(element).replace("\xa0", " ").strip() if element else ""


def _text(element: PageElement) -> str:
    if not isinstance(element, Tag):
        return str(element) if type(element) is NavigableString else ""
    if element.name == "math":
        return element.annotation.get_text() if element.annotation else element.get_text()
    if element.name == "br":
        return "\n"
    return "" if is_decoration(element) else "".join(map(_text, element.children))


def table_rows(table: Tag) -> list[tuple[Tag, list[Tag]]]:
    """Each row with its cells, leaving out those of tables within it."""
    groups = [table, *table.find_all(("thead", "tbody", "tfoot"), recursive=False)]
    rows = [row for group in groups for row in group.find_all("tr", recursive=False)]
    return [(row, list(row.find_all(("th", "td"), recursive=False))) for row in rows]


def properties(table: Tag) -> tuple[dict[str, str], dict[str, str]]:
    """The cells of a row's table of properties, and their types."""
    cells, types = {}, {}
    for row, pair in table_rows(table):
        if len(pair) == 2 and (name := text_of(pair[0])):
            types[name] = next((c.removeprefix(_TYPE_PREFIX) for c in classes(row) if c.startswith(_TYPE_PREFIX)), "")
            if text := _cell(pair[1]):
                cells[name] = text
    return cells, types


def collection(table: Tag) -> EmbeddedTable | None:
    rows = table_rows(table)
    if not rows or not rows[0][1]:
        return None
    columns = distinct([text_of(cell) for cell in rows[0][1]])
    first = rows[1][1] if len(rows) > 1 else []
    title = next((number for number, cell in enumerate(first[: len(columns)]) if "cell-title" in classes(cell)), 0)
    read = []
    for row, cells in rows[1:]:
        if title < len(cells):
            link = cells[title].find("a")
            id = last_id(attribute(row, "id")) or (linked_id(attribute(link, "href")) if link else None)
            texts = {name: _cell(cell) for name, cell in zip(columns, cells, strict=False) if name != columns[title]}
            read.append(Row(text_of(cells[title]), {name: text for name, text in texts.items() if text}, id))
    found = Table(columns[title], tuple(name for name in columns if name != columns[title]), tuple(read))
    frame = table.find_parent("div", class_="collection-content")
    if frame is None:
        return EmbeddedTable(None, "", found)
    return EmbeddedTable(last_id(attribute(frame, "id")) or "", text_of(frame.find(class_="collection-title")), found)


def _cell(cell: Tag) -> str:
    if box := cell.find(class_="checkbox"):
        return "Yes" if "checkbox-on" in classes(box) else "No"
    if choices := cell.find_all(class_=["selected-value", "user"]):
        return ", ".join(filter(None, map(text_of, choices)))
    whole = text_of(cell)
    links = [(text_of(link), attribute(link, "href")) for link in cell.find_all("a")]
    only_links = _letters(whole) == _letters("".join(label for label, _ in links))
    if links and only_links and all(linked_id(target) and label != target for label, target in links):
        return ", ".join(f"{label} ({target})" for label, target in links)
    if links and only_links and all(is_file(target) for _, target in links):
        return ", ".join(target for _, target in links)
    return whole.replace("@", "") if cell.find("time") and whole.startswith("@") else whole


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
