"""Reads the YAML or TOML at the top of a note.

python-frontmatter is not used: it reads `12:30` as 750 and `01234` as 668, drops prose that stands between two rules,
and gives no offset for the body, which citations need.
"""

import math
import re
import tomllib
from collections.abc import Iterator
from datetime import date, time
from itertools import accumulate
from typing import Any

import yaml

from brain_components.text.decoding import well_formed

_BLOCK = re.compile(
    r"\s*?^(?P<fence>---|\+\+\+)[ \t]*\n(?P<data>(?:.*\n)*?)(?:(?P=fence)|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE
)
_FIRST_KEY = re.compile(r"(?:[ \t]*+(?:#.*+)?\n)*+(?:\Z|[^\n:=]{1,100}(?::\s|=)|[ \t]*[{:\[])")
_PLAIN_LINE = re.compile(r"^(\w[\w -]{0,60}):[ \t]*(.*(?:\n[ \t]*- .*)*)", re.MULTILINE)
_KEY = re.compile(r"""^[ \t]*+["']?([^\W\d][^\n:="']{0,60}+)["']?(?::(?=\s|$)|=)""", re.MULTILINE)
_MAX_CHARACTERS = 100_000
_MAX_VALUES = 20_000
_MAX_DEPTH = 50


def front_matter_end(text: str) -> int:
    """The offset just past the front matter, or 0. Prose between two rules is not front matter."""
    found = _BLOCK.match(text, 0, _MAX_CHARACTERS) if text[:200].lstrip().startswith(("---", "+++")) else None
    return found.end() if found and _FIRST_KEY.match(found["data"]) else 0


def split_keys(front_matter: str) -> tuple[str, str]:
    """The names of the properties in front matter, or in a piece of it, and the text without them."""
    return " ".join(_KEY.findall(front_matter)), _KEY.sub("", front_matter)


def without_keys(note: str) -> str:
    """A whole note without the names of the properties in its front matter."""
    end = front_matter_end(note)
    return split_keys(note[:end])[1] + note[end:]


def read_front_matter(text: str) -> dict[str, Any]:
    """The properties in `text`'s front matter, as JSON values. From invalid YAML, the lines that can be read."""
    found = _BLOCK.match(text, 0, front_matter_end(text))
    if not found:
        return {}
    values = _parse(found["data"], toml=found["fence"] == "+++")
    if isinstance(values, dict):
        return values
    lines = _PLAIN_LINE.finditer(found["data"].replace("\t", "  "))
    return {line[1].strip(): (_parse(f"value: {line[2]}") or {}).get("value", line[2].strip()) for line in lines}


def _parse(data: str, *, toml: bool = False) -> Any:
    # PyYAML takes seconds to give up on deeply nested brackets.
    if max(accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", data)), default=0) > _MAX_DEPTH:
        return None
    try:
        return _as_json(tomllib.loads(data) if toml else yaml.load(data, _Loader), iter(range(_MAX_VALUES)))
    except (yaml.YAMLError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None


def _as_json(value: Any, allowance: Iterator[int]) -> Any:
    if next(allowance, None) is None:
        raise ValueError("aliases expand too far")
    if isinstance(value, dict):
        return {str(_as_json(key, allowance)): _as_json(member, allowance) for key, member in value.items()}
    if isinstance(value, list | tuple | set):
        return [_as_json(member, allowance) for member in value]
    if isinstance(value, date | time):
        return value.isoformat()
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return well_formed(str(value))


class _Loader(yaml.SafeLoader):
    """Reads values as their writer meant them. YAML 1.1 makes 750 of `12:30`, 8 of `010` and false of `no`."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012


for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"-?(?:0|[1-9]\d{0,17})",
    "float": r"-?(?:0|[1-9]\d{0,15})\.\d{0,15}[1-9]|-?(?:0|[1-9]\d{0,15})\.0",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(rf"(?:{_pattern})\Z"), None)
