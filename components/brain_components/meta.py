"""What every source becomes: a Haystack `Document` of Markdown, with this `meta`."""

from typing import Any, TypedDict


class NoteMeta(TypedDict, total=False):
    """Every key is optional and every value is JSON."""

    title: str
    #: The file's name without its extension; searchable beside the title.
    name: str
    #: The absolute path of the file that holds the text.
    file_path: str
    #: The link that opens the page in Notion.
    url: str
    tags: list[str]
    aliases: list[str]
    #: The targets of its wikilinks, or the ids of the Notion pages that it links to.
    links: list[str]
    #: Text, numbers, booleans, None and lists of them. A date is ISO 8601 text, and a range is `start/end`.
    properties: dict[str, Any]
    #: The titles of the pages and databases above it, outermost first.
    parents: list[str]
    #: The ids of the same pages and databases.
    parent_ids: list[str]
    #: The day that the note is about, as YYYY-MM-DD, when it names one.
    date: str
    #: ISO 8601 with a time zone.
    created: str
    modified: str
    #: The first line worth searching, counted from 1; front matter that is only bookkeeping lies above it.
    body_line: int
    #: The id of the page that an attachment belongs to.
    attached_to: str
    #: The local files that a Markdown note shows inside itself, as it names them.
    embeds: list[str]
    #: The `id`, `title` and `path` of each note that embeds this file.
    embedded_in: list[dict[str, str]]
    #: "page", "slide" or "sheet": what the form feeds in the text separate.
    page_unit: str
    #: The pages that were read by OCR, from 1.
    ocr_pages: list[int]
    #: Set when the text was converted, so that its line numbers are not those of `file_path`.
    rewritten: bool
    #: The encoding that the file was read in, when that is a guess of low confidence.
    guessed_encoding: str
