"""What a search, a question or a listing is limited to."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date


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

    def __bool__(self) -> bool:
        return bool(self.tags or self.within or self.after or self.before or self.where)
