"""What a search, a question or a listing is limited to."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Filters:
    """A document must pass all that are given. Case never matters. A single text may stand for a list of one."""

    #: It has every one of these tags, or a tag nested under it (`project` matches `project/van`).
    tags: Sequence[str] | str = ()
    #: It is, or is under, any one of these: a path, a folder's name, a title, or a Notion link.
    within: Sequence[str | os.PathLike[str]] | str | os.PathLike[str] = ()
    #: Its date is this day or later.
    after: date | str | None = None
    #: Its date is earlier than this day.
    before: date | str | None = None
    #: Conditions on its properties, such as `Status=Done` or `Due<today`.
    where: Sequence[str] | str = ()
    #: The folder from which a relative path in `within` is read, if not the working directory.
    relative_to: str | None = None

    def __bool__(self) -> bool:
        return bool(self.tags or self.within or self.after or self.before or self.where)

    def to_dict(self) -> dict[str, Any]:
        """As JSON that means the same in another process."""
        days = {"after": self.after and str(self.after), "before": self.before and str(self.before)}
        lists = {"tags": several(self.tags), "within": several(self.within), "where": several(self.where)}
        return lists | days | {"relative_to": self.relative_to or (str(Path.cwd()) if self.within else None)}


def several(given: Sequence[str | os.PathLike[str]] | str | os.PathLike[str]) -> list[str]:
    return [os.fspath(given)] if isinstance(given, str | os.PathLike) else [os.fspath(one) for one in given]
