"""What a reader makes of one file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

#: Haystack's components count form feeds. The blank lines keep the Markdown of two pages apart.
PAGE_BREAK = "\n\n\f\n\n"

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")
_BLOCK_MARKER = re.compile(r"#{1,6}(?:\s|$)|```|~~~|[>|]|[-=+]+\s*$")
_JUNK_TITLE = re.compile(
    r"^(?:untitled|unknown|no title|(?:new |word |powerpoint )?(?:document|presentation|slide|book|sheet|page|scan"
    r"|title|layout|print|image)\W*\d*$|microsoft \w+ - |about:|[\W\d_]*$|[\da-f-]{16,}$)"
    r"|\.(?:docx?|pptx?|xlsx?|pdf|rtf|odt|txt|md|tex|dvi|indd|qxd|html?|jpe?g|png|tiff?)$|\\|://",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Extracted:
    #: Markdown. A file without pages has one.
    pages: list[str]
    title: str | None = None
    #: "page", "slide" or "sheet", if a citation should give the number.
    page_unit: str | None = None
    #: The pages that were read by OCR, from 1.
    ocr_pages: list[int] = field(default_factory=list)
    #: Why some of it was left out, or why there is no text.
    skipped: str | None = None
    #: Why some of it could not be read.
    failed: str | None = None
    #: The encoding of a text file, if it is a guess of low confidence.
    guessed_encoding: str | None = None
    #: What waits for OCR that was put off.
    pending: str | None = None
    #: Whether `skipped` is a problem of this machine and not of the file.
    is_temporary: bool = False
    #: The SHA-256 of each picture inside it that was read by OCR.
    pictures: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return PAGE_BREAK.join(_CONTROL.sub(" ", _COLOUR_CODE.sub("", page)).strip() for page in self.pages)


def literal(line: str) -> str:
    """A line of plain text that Markdown will not take for a heading, a fence or a table."""
    return f"\\{line}" if _BLOCK_MARKER.match(line) else line


def table(rows: Sequence[Sequence[str]]) -> str:
    """A Markdown table whose header is the first row. Only the header is padded, so one long row costs little."""

    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"

    width = max(map(len, rows))
    header = [*rows[0], *[""] * (width - len(rows[0]))]
    return "\n".join([line(header), line(["---"] * width), *map(line, rows[1:])])


def stated_title(title: str | None, text: str) -> str | None:
    """The title in a file's properties, unless a program made it up or it is left over from a template."""
    title = " ".join((title or "").split())[:300]
    words, opening = re.findall(r"\w+", title.casefold()), text[:20_000].casefold()
    return title if not _JUNK_TITLE.search(title) and 2 * sum(word in opening for word in words) > len(words) else None


def page_list(numbers: Sequence[int]) -> str:
    """Such as "page 2" or "pages 1-3, 7"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    listed = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs[:12])
    return f"{'page' if len(numbers) == 1 else 'pages'} {listed}{', …' * (len(runs) > 12)}"
