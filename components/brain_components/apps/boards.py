"""The words on a board: Obsidian's JSON Canvas, and Excalidraw's own JSON."""

import json
from typing import Any

from brain_components.apps.note import plain_text
from brain_components.errors import UnreadableError

_Shape = dict[str, Any]


def board_text(source: str) -> str:
    """Cards and labels from top to bottom, with a heading for each group and a line for each labelled arrow."""
    try:
        board = json.loads(source.strip() or "{}", strict=False)
        return _canvas(board) if "elements" not in board else _drawing(board["elements"])
    except json.JSONDecodeError as error:
        raise UnreadableError(f"is not valid JSON at line {error.lineno}; open and save it in its app") from error
    except (TypeError, AttributeError, ValueError, RecursionError) as error:
        raise UnreadableError("is not a canvas or a drawing; open and save it in its app") from error


def _canvas(board: _Shape) -> str:
    nodes = sorted(board.get("nodes") or (), key=_place)
    groups = [node for node in nodes if node.get("type") == "group" and node.get("label")]
    smallest_first = sorted(groups, key=lambda group: group.get("width", 0) * group.get("height", 0))[:1000]
    cards: dict[int | None, list[str]] = {}
    for node in (node for node in nodes if node.get("type") != "group"):
        group = next((id(group) for group in smallest_first if _holds(group, node)), None)
        cards.setdefault(group, []).append(_card(node))
    names = {node.get("id"): _name(node) for node in nodes}
    arrows = [
        f"- {names.get(edge.get('fromNode'), '')} → {_line(edge['label'])} → {names.get(edge.get('toNode'), '')}"
        for edge in board.get("edges") or ()
        if edge.get("label")
    ]
    grouped = (text for group in groups for text in (f"# {_line(group['label'])}", *cards.get(id(group), ())))
    return "\n\n".join(filter(None, [*cards.get(None, ()), "\n".join(arrows), *grouped]))


def _drawing(elements: list[_Shape]) -> str:
    shown = sorted((element for element in elements if not element.get("isDeleted")), key=_place)
    labels = (element.get("originalText") or element.get("text") or element.get("name") for element in shown)
    return "\n\n".join(plain_text(label.strip()) for label in labels if label)


def _card(node: _Shape) -> str:
    if node.get("file"):
        return f"![[{node['file']}{node.get('subpath') or ''}]]"
    return str(node.get("text") or node.get("url") or "").replace("\r\n", "\n").strip()


def _name(node: _Shape) -> str:
    words = str(node.get("label") or node.get("file") or _card(node))
    return words.strip().partition("\n")[0].lstrip("# ")[:80]


def _line(label: object) -> str:
    return " ".join(str(label).split())


def _place(shape: _Shape) -> tuple[float, float]:
    return float(shape.get("y") or 0), float(shape.get("x") or 0)


def _holds(group: _Shape, node: _Shape) -> bool:
    (top, left), (y, x) = _place(group), _place(node)
    return bool(top <= y < top + group.get("height", 0) and left <= x < left + group.get("width", 0))
