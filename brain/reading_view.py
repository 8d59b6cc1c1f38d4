"""A document as its app shows it, for the front ends. A hit lacks its note's comments, but has the same lines."""

from brain.highlights import Span, passage_span, quote_span
from brain.results import Citation, FullNote, Hit


def shown_text(note: FullNote) -> str:
    """Without comments, template commands and an outliner's bookkeeping. No line moves."""
    from brain_components.text.hidden import visible_text

    return visible_text(note.text, {"file_path": note.path})


def body_lines(note: FullNote) -> list[str]:
    """The lines of `shown_text`, with those emptied that hold the front matter or only repeat the title."""
    from brain_components.text.front_matter import front_matter_end

    text = shown_text(note)
    end = front_matter_end(text)
    lines = ("\n" * text.count("\n", 0, end) + text[end:]).split("\n")
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if lines[first].strip() == f"# {note.title}":
        lines[first] = ""
    return lines


def without_front_matter(text: str) -> str:
    from brain.notes.note_text import body_of

    return body_of(text)


def page_unit(note: FullNote) -> str:
    """What the form feeds in its text separate."""
    return {".pptx": "slide", ".xlsx": "sheet"}.get((note.path or "").lower()[-5:], "page")


def find_passage(note: FullNote, hit: Hit) -> Span | None:
    return passage_span(note.text, hit) or _around_hidden(note, hit, quote=None)


def find_quote(note: FullNote, citation: Citation) -> Span | None:
    return quote_span(note.text, citation) or _around_hidden(note, citation, quote=citation)


def _around_hidden(note: FullNote, hit: Hit, quote: Citation | None) -> Span | None:
    """The whole lines of a passage from which something was left out."""
    shown, lines = shown_text(note), note.text.split("\n")
    span = quote_span(shown, quote) if quote else passage_span(shown, hit)
    if span is None:
        return None
    first, last = (shown.count("\n", 0, offset) for offset in span)
    return sum(len(line) + 1 for line in lines[:first]), len("\n".join(lines[: last + 1]))
