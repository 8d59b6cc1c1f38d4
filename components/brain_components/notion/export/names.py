"""What the names of an export's files and folders say."""

import re
import unicodedata
from dataclasses import dataclass

SITEMAP = "index.html"

_FILE = re.compile(r"(?:(.*) )?([0-9a-f]{32})(?:\.(md|html|csv)|(_all)\.csv)", re.IGNORECASE | re.DOTALL)
_FOLDER = re.compile(r"(?:(.*) )?([0-9a-f]{32})", re.IGNORECASE | re.DOTALL)
_PART = re.compile(r"(?:^|[-_ ])Part[-_ ]\d+(?: ?\(\d+\))?(?:\.zip)?$", re.IGNORECASE)
_DOWNLOAD = re.compile(
    r"(?:[-0-9a-f]{36}_)?Export(?:Block)?-[-0-9a-f]{8,}(?:Part-\d+)?(?: ?\(\d+\)| \d+)?", re.IGNORECASE
)
# A page's title may begin with a dot, so being hidden does not make a name litter.
_LITTER = frozenset({"__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".git", ".obsidian", ".trash", ".vscode"})


@dataclass(frozen=True)
class Name:
    """The name of a page's or a database's file."""

    #: The title as far as a name can hold it: cut short, and without some punctuation.
    stem: str
    id: str
    #: "md", "html" or "csv".
    format: str
    #: Whether it is the CSV of every row and column, and not of one view.
    complete: bool


def parse_name(file_name: str) -> Name | None:
    """None for a file that is neither a page nor a database."""
    found = _FILE.fullmatch(file_name)
    if not found:
        return None
    return Name((found[1] or "").strip(), found[2].lower(), (found[3] or "csv").lower(), bool(found[4]))


def parse_folder(folder_name: str) -> tuple[str, str | None]:
    """A folder's title, and the id of the page that owns it if the name has one."""
    found = _FOLDER.fullmatch(folder_name)
    return ((found[1] or "").strip(), found[2].lower()) if found else (folder_name, None)


def is_part(name: str) -> bool:
    """Whether a zip, or the folder that it was unpacked to, is named as one part of an export."""
    return bool(_PART.search(name))


def without_part(name: str) -> str:
    """The name that all parts of an export share."""
    return _PART.sub("", name)


def is_download(name: str) -> bool:
    """Whether Notion gave this name to a whole export: to its zip, a part, or the folder that wraps its pages."""
    return bool(_DOWNLOAD.fullmatch(name[:-4] if is_zip(name) else name))


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_litter(name: str) -> bool:
    """Whether a file manager or an editor left this file or folder behind."""
    return name.startswith("._") or name.lower() in _LITTER


def name_key(text: str) -> str:
    """The form in which names and titles are compared. Windows drops the dots that end a folder's name."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split()).rstrip(". ")
