"""The `meta` of the documents that every source becomes, and of the chunks that are cut from them."""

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
    #: Names this document among the several that one file holds. It must stay the same when the file is edited.
    part: str
    #: For a copy that an app made in a conflict: the `part` of its note.
    conflict_part: str
    #: The title of the book that this is a chapter of.
    book: str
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
    #: The SHA-256 of each picture inside it that was read by OCR, under which the catalog keeps that reading.
    pictures: list[str]
    #: A Logseq page's blocks that have an id, each with its text, and the ids of the blocks that it refers to.
    blocks: dict[str, str]
    references: list[str]
    #: Set when the text was converted, so that its line numbers are not those of `file_path`.
    rewritten: bool
    #: The encoding that the file was read in, when that is a guess of low confidence.
    guessed_encoding: str


class ChunkMeta(NoteMeta, total=False):
    """A chunk has those keys of its note that searching needs, and what each node on its way has added."""

    # From indexing.
    document_id: str
    #: The folders between the source's root and the file.
    folders: list[str]
    #: In a note's first chunk: the tags and aliases that are too many for every chunk to carry, one on a line.
    more_labels: str
    #: The words of the comments that were taken out of it. The keyword encoder uses them and drops them.
    comments: str
    #: The id of the document that its own is a sync tool's conflict copy of.
    conflict_of: str
    #: Its place among its document's chunks, from 0.
    position: int
    #: The headings above it, joined by " > ".
    heading: str
    #: The title and headings, as they are put before the text for embedding.
    context: str
    #: Its first and last line in the document, from 1.
    lines: list[int]
    #: How many lines were put before its own text, such as a table's header.
    added_lines: int
    front_matter: bool
    #: That of its stemmer, unless it is English.
    language: str
    page: int
    #: The key of its vector in the cache.
    text_hash: str

    # From searching.
    #: Each signal's raw value, and what it added to the score.
    scores: dict[str, float]
    parts: dict[str, float]
    #: For a query that names only days: how well the note fits them, up to 1.
    of_the_days: float
    #: Set once a ranker of the user's has fixed the order, which later nodes then keep.
    reranked: bool
    #: Set if its file cannot be read now.
    stale: bool
    #: Its note's date, year or day of saving, and whether the note itself gives that.
    day: str
    is_dated: bool
    #: Set if its note is the newest or oldest that was asked for, and if the question asks how things are now.
    by_date: bool
    asks_for_now: bool
    #: For a second step: the `name` that led to it, the id of the `passage` with that name, and its `span` there.
    bridge: dict[str, Any]

    # From answering.
    #: Its sentences, rows and code blocks, each with a score.
    spans: list[dict[str, Any]]
    #: Where it reads as an order to a model, as offsets in its content.
    orders: list[tuple[int, int]]
    #: The cross-encoder's logit; None if that cannot read its language.
    relevance: float | None
    #: The reader's best `text`, the `start` of the span that holds it, and its `margin` over "no answer".
    answer: dict[str, Any]
    #: The number that was compared with the threshold, and the outcome: "high" or "low".
    evidence: float
    confidence: str
    short_answer: str | None
    #: The words of the question that no note has, and those that this chunk lacks.
    unknown_words: list[str]
    missing_words: list[str]
    #: The part of it that a model is shown.
    excerpt: str
    #: What an answer that cites it must add.
    caveat: str
    #: As a citation: its number, the words that back the answer, and their lines.
    n: int
    quote: str
    quote_lines: list[int]
