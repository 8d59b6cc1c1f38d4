"""How much an export may hold."""

from dataclasses import dataclass, fields


@dataclass(frozen=True)
class Limits:
    """An export past one of the first three is refused; a file past one of the last two fails alone."""

    #: How many times its own size a zip may unpack to, once that is over 100 MB.
    max_expansion: int = 200
    #: Files, in all parts together.
    max_members: int = 200_000
    #: Zips within zips, the outermost included. A download has two levels.
    max_nesting: int = 3
    max_page_bytes: int = 16_000_000
    max_csv_bytes: int = 50_000_000

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if not isinstance(value, int) or value < 1:
                raise ValueError(f"{field.name} must be a whole number above zero, not {value!r}")
