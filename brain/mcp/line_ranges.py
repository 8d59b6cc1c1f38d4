"""Cuts a range of lines out of a document."""

from brain import FullNote
from brain.errors import UsageError
from brain.mcp.schemas import MOST_CHARACTERS, Excerpt, Shortener


def excerpt(note: FullNote, first: int, last: int | None, column: int, short: Shortener) -> Excerpt:
    """As many whole lines as fit. A single line that is longer is given in pieces, from `column` on."""
    lines = note.text.removesuffix("\n").split("\n")
    if first > len(lines):
        raise UsageError(f"The document ends at line {len(lines):,}. Give a start_line from 1 to {len(lines)}.")
    if last is not None and last < first:
        raise UsageError(f"end_line ({last}) is before start_line ({first}). Swap them, or leave end_line out.")
    if column > len(lines[first - 1]):
        raise UsageError(f"Line {first} has {len(lines[first - 1]):,} characters. Give a smaller start_column.")
    text = "\n".join(lines[first - 1 : last])[column:]
    onward = None
    if len(text) > MOST_CHARACTERS:
        end = text.rfind("\n", 0, MOST_CHARACTERS + 1)
        if end < 0:
            text, onward = text[:MOST_CHARACTERS], {"start_line": first, "start_column": column + MOST_CHARACTERS}
        else:
            text, onward = text[:end], {"start_line": first + text.count("\n", 0, end) + 1}
        onward |= {"end_line": last} if last else {}
        short.left_out("The text goes on. Call read_note again with the arguments in `next`.")
    span = [first, first + text.count("\n")]
    return Excerpt(
        **short.document(note), text=text, lines=span, total_lines=len(lines), next=onward, **short.remarks()
    )
