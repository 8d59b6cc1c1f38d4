"""Reads a page of a Markdown export."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from brain_components.notion.export.links import find_links, is_file, linked_id, rewritten, without_code
from brain_components.notion.export.outline import Outline

_LONGEST_HEAD = 50_000
_LONGEST_NAME = 200
# A table's row is looked for over this many lines, so that one that never closes costs little.
_ROW_LINES = 60
_FENCE = re.compile(r"(`{3,}+)[^`]*+$|(~{3,}+)|(\$\$)$")
_LIST_ITEM = re.compile(r"(?:[-*+]|\d{1,9}[.)])(?: |$)")
_TO_DO = re.compile(r"(- \[[ xX]\])(?: +|$)")
_BLOCK_PREFIX = re.compile(r"(?:[-*+>]|\d{1,9}[.)])?")
_ASIDE = re.compile(r"^<aside>|</aside>$")
_ICON = re.compile(r'^<img src="[^"]*+"[^<>]*+>')
_EMPTY_BOLD = re.compile(r"(?<!\*)\*{4}(?!\*)")
_RULE = re.compile(r"\|(?: *+:?-++:? *+\|)++")
_PIPE = re.compile(r"(?<!\\)\|")
_WRAPPED = re.compile(r"(\*{1,3}|~~|`)(?=\S)([^*~`]++)(?<=\S)\1")


def split_title(text: str) -> tuple[str, list[str]]:
    """A page's title, which is empty if its first line is no heading, and the lines below it."""
    lines = text.lstrip().split("\n")
    if lines[0].rstrip() != "#" and not lines[0].startswith(("# ", "#\t")):
        return "", lines
    first = next((number for number in range(1, len(lines)) if lines[number].strip()), len(lines))
    return plain(lines[0][1:]), lines[first:]


def plain(text: str) -> str:
    """A title without its links and emphasis."""
    pieces, done = [], 0
    for link in find_links(text):
        pieces += [text[done : link.start], link.label]
        done = link.end
    return " ".join(_WRAPPED.sub(r"\2", "".join(pieces) + text[done:]).split())


def outline(text: str) -> Outline:
    title, lines = split_title(text)
    links, block_links, files = [], [], []
    has_prose = False
    for line, is_code in _blocks(lines):
        found = [] if is_code else list(find_links(line))
        alone = len(found) == 1 and _BLOCK_PREFIX.fullmatch((line[: found[0].start] + line[found[0].end :]).strip())
        has_prose = has_prose or bool(line.strip() and not alone)
        for link in found:
            if id := linked_id(link.target):
                links.append(id)
                if alone and "://" not in link.target:
                    block_links.append(id)
            elif is_file(link.target):
                files.append(link.target)
    end = next((number for number, line in enumerate(lines) if not line.strip()), len(lines))
    head = "\n".join(lines[:end])[:_LONGEST_HEAD] if lines and ":" in lines[0] else ""
    return Outline(title, tuple(dict.fromkeys(links)), tuple(block_links), tuple(files), has_prose, head)


def read_properties(
    lines: Sequence[str], columns: Collection[str], *, complete: bool, row: Mapping[str, str] | None = None
) -> tuple[dict[str, str], int]:
    """The `Name: value` lines that open a row's page, and how many lines they take.

    They count only if they name the database's `columns`; if those are not `complete`, other names may come among
    them. The `row` of the CSV shows where a value of several lines ends.
    """
    values: dict[str, list[str]] = {}
    current: list[str] | None = None
    number = 0
    while number < len(lines) and lines[number].strip():
        line = lines[number]
        number += 1
        name, value = _property(line, columns, complete)
        if name and name not in values:
            current = values[name] = [value]
            rest = (row or {}).get(name, "").split("\n")[1:]
            following = lines[number : number + len(rest)]
            if rest and all(own.strip() == other.strip() for own, other in zip(following, rest, strict=False)):
                current += rest
                number += len(following)
        elif current is None:
            return {}, 0
        else:
            current.append(line)
    # Empty properties are never written, so a line that the CSV has no value for is the page's own text.
    if not any(name in columns and (row is None or name in row) for name in values):
        return {}, 0
    return {name: text for name, parts in values.items() if (text := "\n".join(parts).strip())}, number


def _property(line: str, columns: Collection[str], complete: bool) -> tuple[str, str]:
    colon = line.rfind(":", 0, _LONGEST_NAME)
    while colon > 0:
        if line[:colon].strip() in columns:
            return line[:colon].strip(), line[colon + 1 :]
        colon = line.rfind(":", 0, colon)
    name, separator, value = line.partition(": ")
    return (name.strip(), value) if separator and not complete and len(name) < _LONGEST_NAME else ("", "")


def clean(lines: Sequence[str]) -> str:
    """The body as ordinary Markdown. Code is left as it is."""
    kept: list[str] = []
    for line, is_code in _blocks(lines):
        text = line if is_code else _inline(line).rstrip()
        if text or is_code or (kept and kept[-1]):
            kept.append(text)
    return "\n".join(kept).strip("\n")


def _blocks(lines: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Each line with its block markup repaired, and whether it is code."""
    in_list: list[bool] = []
    number = 0
    while number < len(lines):
        line = lines[number]
        text = line.strip()
        indent = len(line) - len(line.lstrip(" "))
        starts_block = number == 0 or not lines[number - 1].strip()
        if "aside>" in text or text.startswith("<img "):
            text = _ICON.sub("", _ASIDE.sub("", text).strip()).strip()
        if to_do := _TO_DO.match(text):
            if to_do.end() == len(text):
                number += 1
                continue
            text = f"{to_do[1]} {text[to_do.end() :]}"
        # Notion indents the children of any block, but outside a list Markdown takes that for code.
        level = indent // 4
        is_item = bool(_LIST_ITEM.match(text))
        if text and (starts_block or is_item):
            in_list[level:] = [*[False] * (level - len(in_list)), is_item]
        cut = 4 * in_list[:level].count(False)
        margin = line[cut : len(line) - len(line.lstrip())]
        if fence := _FENCE.match(text):
            end = _fence_end(lines, number, fence[1] or fence[2] or fence[3], indent)
            if end < len(lines) or not fence[3]:
                yield margin + text, True
                yield from ((code.removeprefix(" " * cut), True) for code in lines[number + 1 : end + 1])
                number = end + 1
                continue
        if text.startswith("|") and starts_block and (table := _table(lines, number)):
            rows, number = table
            yield from ((margin + row, False) for row in rows)
            continue
        yield (margin + text if text else ""), False
        number += 1


def _fence_end(lines: Sequence[str], start: int, mark: str, indent: int) -> int:
    for number in range(start + 1, len(lines)):
        text = lines[number].strip()
        closes = text.startswith(mark) and not text.strip(mark[0])
        if closes and (mark == "$$" or lines[number].index(mark) < indent + 4):
            return number
    return len(lines)


def _table(lines: Sequence[str], start: int) -> tuple[list[str], int] | None:
    """The table that begins here, a line a row, and the line after it. A break in a cell is exported as a raw one."""
    ahead = range(start + 1, min(len(lines), start + _ROW_LINES))
    rule = next((number for number in ahead if _RULE.fullmatch(lines[number].strip())), None)
    if rule is None:
        return None
    pipes = lines[rule].count("|")
    header_end = _row_end(lines, start, pipes)
    if rule > start + 1 and header_end != rule:
        return None
    rows = [_joined(lines[start:rule]), lines[rule].strip()]
    number = rule + 1
    while number < len(lines) and lines[number].lstrip().startswith("|"):
        end = _row_end(lines, number, pipes)
        rows.append(_joined(lines[number:end]))
        number = end
    return rows, number


def _row_end(lines: Sequence[str], start: int, pipes: int) -> int:
    margin = lines[start][: lines[start].index("|") + 1]
    seen = 0
    for number in range(start, min(len(lines), start + _ROW_LINES)):
        seen += len(_PIPE.findall(lines[number]))
        if lines[number].rstrip().endswith("|"):
            # A cell that begins with a break leaves a space after the pipe; a row that is merely short does not.
            following = lines[number + 1] if number + 1 < len(lines) else ""
            if seen >= pipes or following.startswith(margin) or (lines[number].endswith("|") and not following):
                return number + 1
    return start + 1


def _joined(lines: Sequence[str]) -> str:
    return " ".join(filter(None, map(str.strip, lines)))


def _inline(line: str) -> str:
    pieces, done = [], 0
    for link in find_links(line):
        if (replacement := rewritten(link.label, link.target, image=link.image)) is not None:
            pieces += [line[done : link.start], replacement]
            done = link.end
    line = "".join(pieces) + line[done:]
    if "****" not in line:
        return line
    pieces, done = [], 0
    for stray in _EMPTY_BOLD.finditer(without_code(line)):
        pieces.append(line[done : stray.start()])
        done = stray.end()
    return "".join(pieces) + line[done:]
