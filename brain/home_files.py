"""Names, reads and writes files in the home folder. A file that does not exist is None."""

import re
from pathlib import Path

from brain.atomic import replace_file
from brain_components.text.decoding import well_formed

_RESERVED = re.compile(r"con|prn|aux|nul|(?:com|lpt)[\d¹²³]")
_NAME_BYTES = 80


def free_name(folder: Path, title: str) -> str:
    """A Markdown file's name for a title. It is valid on every system, and in no spelling taken in `folder`."""
    slug = re.sub(r"[\W_]+", "-", well_formed(title).lower()).encode()[:_NAME_BYTES].decode(errors="ignore").strip("-")
    slug = f"{slug}-note" if _RESERVED.fullmatch(slug) else slug or "note"
    taken = {well_formed(file.name).casefold() for file in folder.glob("*")}
    names = (f"{slug}{f'-{n}' * (n > 1)}.md" for n in range(1, len(taken) + 2))
    return next(name for name in names if well_formed(name).casefold() not in taken)


def read(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return None


def write(file: Path, data: bytes | None) -> None:
    """A link among the memory files is written through, since only the user can have put it there."""
    if file.parent.name == "memory" and file.is_symlink():
        file = file.resolve()
    if data is None:
        file.unlink(missing_ok=True)
    else:
        replace_file(file, data)
