"""The form in which names and values are compared."""

import unicodedata


def normalized(text: object) -> str:
    """Text as it is compared: case, spacing and the composition of accents do not count."""
    return " ".join(unicodedata.normalize("NFC", str(text)).casefold().split())
