"""Reads a list that a person typed into a file."""

from brain_components.text.decoding import decode


def read_lines(data: bytes) -> list[str]:
    """The lines that are not blank, in whatever encoding the editor or the shell wrote them."""
    return [line.strip() for line in decode(data).split("\n") if line.strip()]
