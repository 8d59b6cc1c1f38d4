"""What the first pass over an export keeps of each page and database."""

from dataclasses import dataclass, field

from brain_components.notion.export.archive import Location, Member


@dataclass(frozen=True, slots=True)
class Row:
    title: str
    #: The cells that are not empty, as Notion displays them, by column.
    cells: dict[str, str]
    #: Its page's id. Only HTML gives it.
    id: str | None = None


@dataclass(frozen=True)
class Table:
    """A database, or one view of it."""

    title_column: str
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    #: Whether it is known to have every row and column.
    complete: bool = False


@dataclass(frozen=True)
class EmbeddedTable:
    #: None when the page is the database itself.
    id: str | None
    title: str
    table: Table


@dataclass(frozen=True, slots=True)
class Outline:
    title: str = ""
    #: The ids that it links to, in order.
    links: tuple[str, ...] = ()
    #: Those whose link is a block of its own, as the link to a subpage is.
    block_links: tuple[str, ...] = ()
    #: The targets of its links to attachments.
    files: tuple[str, ...] = ()
    #: Whether it has any text but its title and links.
    has_prose: bool = False
    #: Markdown: the lines under the title, if they could be properties.
    head: str = ""
    #: HTML: the cells of its table of properties, and the type that Notion gives each.
    cells: dict[str, str] = field(default_factory=dict)
    types: dict[str, str] = field(default_factory=dict)
    tables: tuple[EmbeddedTable, ...] = ()


@dataclass(slots=True)
class Node:
    """A page or a database. With neither a page nor a table, only a folder's name tells of it."""

    id: str
    title: str
    #: The folder that its file is in.
    folder: Location
    page: Member | None = None
    outline: Outline = field(default_factory=Outline)
    is_database: bool = False
    table: Table | None = None
    #: The file that the table came from.
    table_file: Member | None = None
    #: The rows that an HTML table lists under its id.
    listed: tuple[Row, ...] = ()
    #: The page that shows it, for a database that has no file of its own.
    host: str | None = None
    unreadable: bool = False
