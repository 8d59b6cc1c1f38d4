"""The tools. Their docstrings and the descriptions of their arguments are what a client's model reads."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from brain import Answer, Brain, BrainError, Filters, Hit
from brain.errors import NotFoundError, explained
from brain.events import Notices
from brain.mcp import schemas
from brain.mcp.line_ranges import excerpt
from brain.mcp.waiting import reporter, within_seconds
from brain.reading_view import find_passage, shown_text

# Clients give up after 60 seconds, and quoting needs a few.
_ANSWER_SECONDS = 45
_ANSWER_CHARACTERS = 8000
_LINKS = 40

Reference = Annotated[str, Field(min_length=1, description="An id from another tool; or a title, path or link.")]
Tags = Annotated[list[str] | None, Field(description="Only documents that have all of these tags.")]
Within = Annotated[str | None, Field(description="Only in this folder, file, Notion page or database: path or title.")]
After = Annotated[str | None, Field(description="Only documents dated this day or later, as 2026-01-31.")]
Before = Annotated[str | None, Field(description="Only documents dated earlier than this day.")]
Where = Annotated[
    list[str] | None,
    Field(description="Conditions on properties, such as 'Status=Done' or 'Due<today'. Also !=, > and ~ (contains)."),
]


class Tools:
    def __init__(self, brain: Brain, notices: Notices) -> None:
        self._brain = brain
        self._notices = notices

    def search_notes(
        self,
        query: Annotated[str, Field(description='A question or keywords. "Quotes" ask for an exact phrase.')],
        k: Annotated[int, Field(ge=1, le=50, description="How many documents.")] = 8,
        mode: Literal["hybrid", "keyword", "semantic"] | None = None,
        tags: Tags = None,
        within: Within = None,
        after: After = None,
        before: Before = None,
        where: Where = None,
        without: Annotated[list[str] | None, Field(description="Leave out documents with any of these words.")] = None,
    ) -> schemas.Found:
        """Search the user's notes, documents and Notion pages by keyword and meaning. Gives the best passage of each
        document, best first. The best may still be beside the point, so judge each by its text."""
        with self._call() as short:
            filters = Filters(tags or (), within or (), after, before, where or (), without=without or ())
            hits = self._brain.search(query, k=k, mode=mode, filters=filters)
            passages = (schemas.Passage(**short.passage(hit, self._lines(hit))) for hit in hits)
            results = short.fitting(passages, "results", "Narrow the query or add a filter.")
            return schemas.Found(query=short.text(query), results=results, **short.remarks())

    def read_note(
        self,
        id: Reference,
        start_line: Annotated[int, Field(ge=1)] = 1,
        end_line: Annotated[int | None, Field(ge=1, description="The last line to give.")] = None,
        start_column: Annotated[int, Field(ge=0, description="Characters to skip in the first line.")] = 0,
    ) -> schemas.Excerpt:
        """Read an indexed document as Markdown, whole or a range of its lines."""
        with self._call() as short:
            note = self._brain.show(id)
            if (text := shown_text(note)) != note.text:
                short.remark("Comments and other text that the note's app does not show are left out.")
            return excerpt(replace(note, text=text), start_line, end_line, start_column, short)

    def list_notes(
        self,
        tags: Tags = None,
        within: Within = None,
        after: After = None,
        before: Before = None,
        where: Where = None,
        sort: Annotated[str, Field(description="title, date, modified, or the name of a property.")] = "title",
        descending: bool = False,
        limit: Annotated[int, Field(ge=1, le=200)] = 50,
        offset: Annotated[int, Field(ge=0)] = 0,
    ) -> schemas.Listing:
        """List and count the documents that pass the filters, with their properties and without their text. For the
        rows of a Notion database, give its title as `within`."""
        with self._call() as short:
            filters = Filters(tags or (), within or (), after, before, where or ())
            notes = self._brain.documents(filters, sort=sort, descending=descending)
            rows = (schemas.Document(**short.document(note)) for note in notes[offset : offset + limit])
            page = short.fitting(rows, "documents", "")
            onward = offset + len(page) if offset + len(page) < len(notes) else None
            if onward:
                short.left_out(f"There are {len(notes) - onward:,} more. Call again with offset {onward}.")
            return schemas.Listing(total=len(notes), documents=page, next_offset=onward, **short.remarks())

    def ask_notes(
        self,
        context: Context[Any, Any],
        question: str,
        use_model: Annotated[bool, Field(description="False quotes the best sentences, which is quicker.")] = True,
        tags: Tags = None,
        within: Within = None,
        after: After = None,
        before: Before = None,
        where: Where = None,
    ) -> schemas.Answered:
        """A short answer with checked citations, by the user's own local model, or quotes if that is slow. `found` is
        false if the notes do not cover the question. If `confidence` is low, tell the user that the notes may not say.
        It also computes over tables, as in "total amount by category". To reason over the passages yourself, use
        search_notes."""
        with self._call() as short:
            filters = Filters(tags or (), within or (), after, before, where or ())
            ask = partial(self._brain.ask, question, filters=filters)
            answer = None
            if use_model:
                answer = within_seconds(
                    _ANSWER_SECONDS, context, lambda text, step: ask(on_text=text, on_progress=step)
                )
            if use_model and not answer:
                short.left_out("The model was too slow, so the notes are quoted. It may be loading: ask again later.")
            answer = answer or ask(use_model=False, on_progress=reporter(context))
            return self._answered(answer, short)

    def summarize_notes(
        self,
        context: Context[Any, Any],
        documents: Annotated[list[str] | None, Field(description="Ids, titles or paths, or a folder or a tag.")] = None,
        use_model: Annotated[bool, Field(description="False quotes key sentences, which is much quicker.")] = True,
        tags: Tags = None,
        within: Within = None,
        after: After = None,
        before: Before = None,
        where: Where = None,
    ) -> schemas.Answered:
        """A cited summary of whole documents, or of all that pass the filters. The user's own local model writes it,
        which can take minutes. If a name could mean several things, `found` is false and the answer lists them."""
        with self._call() as short:
            filters = Filters(tags or (), within or (), after, before, where or ())
            options: dict[str, Any] = {"filters": filters, "use_model": use_model, "on_progress": reporter(context)}
            return self._answered(self._brain.summarize(*documents or (), **options), short)

    def list_tasks(
        self,
        done: Annotated[bool, Field(description="True lists the finished ones instead.")] = False,
        tags: Tags = None,
        within: Within = None,
        after: After = None,
        before: Before = None,
        where: Where = None,
        offset: Annotated[int, Field(ge=0)] = 0,
    ) -> schemas.TaskList:
        """The open checkboxes and TODO items in the notes, the soonest due first."""
        with self._call() as short:
            tasks = self._brain.tasks(Filters(tags or (), within or (), after, before, where or ()), done=done)
            items = (
                schemas.OpenItem(
                    text=short.text(one.text),
                    done=one.done,
                    due=one.due,
                    line=one.line,
                    id=one.document.id,
                    title=short.text(one.document.title),
                )
                for one in tasks[offset:]
            )
            page = short.fitting(items, "tasks", "Call again with next_offset.")
            onward = offset + len(page) if offset + len(page) < len(tasks) else None
            return schemas.TaskList(total=len(tasks), tasks=page, next_offset=onward, **short.remarks())

    def query_tables(
        self,
        sql: Annotated[
            str | None, Field(description="One SELECT, for SQLite. Leave it out to list the tables.")
        ] = None,
    ) -> schemas.Grid:
        """Read-only SQL over the user's Notion databases, sheets and tables in notes, and over `documents`, `tasks` and
        `links`. Amounts are numbers and dates are YYYY-MM-DD. Use it to add up, group or join."""
        with self._call() as short:
            result = self._brain.sql(sql)
            rows = (
                schemas.Row(
                    [short.text(v, 1500) if isinstance(v, str) else v for v in short.first(row, 100, "columns")]
                )
                for row in result.rows
            )
            page = short.fitting(rows, "rows", "Aggregate, or use LIMIT and OFFSET.")
            return schemas.Grid(columns=[*map(short.text, result.columns[:100])], rows=page, **short.remarks())

    def related_notes(
        self, id: Reference, k: Annotated[int, Field(ge=1, le=50, description="How many at most.")] = 8
    ) -> schemas.Neighbours:
        """The notes that belong with one document, by meaning, words and links, the nearest first. Each has a reason
        and its most telling passage."""
        with self._call() as short:
            hits = self._brain.related(id, k=k)
            found = (
                schemas.Neighbour(**short.passage(hit, self._lines(hit)), reason=short.text(hit.reason)) for hit in hits
            )
            return schemas.Neighbours(results=short.fitting(found, "results", "Ask for fewer."), **short.remarks())

    def note_links(self, id: Reference) -> schemas.Linked:
        """What a document links to, what links to it, and its broken links. For more than fit, use the table `links`
        in query_tables."""
        with self._call() as short:
            found = self._brain.links(id)
            return schemas.Linked(
                links=short.named(found.links, _LINKS, f"of {len(found.links):,} links"),
                backlinks=short.named(found.backlinks, _LINKS, f"of {len(found.backlinks):,} backlinks"),
                broken=[short.text(one, 100) for one in short.first(found.broken, _LINKS, "broken links")],
                **short.remarks(),
            )

    def find_duplicates(self, offset: Annotated[int, Field(ge=0)] = 0) -> schemas.Duplicates:
        """Groups of documents that are near copies of each other, the largest first. It deletes nothing."""
        with self._call() as short:
            groups = self._brain.duplicates()
            found = (
                schemas.Copies(count=len(group), documents=short.named(group, 20, "documents of a group"))
                for group in groups[offset:]
            )
            page = short.fitting(found, "groups", "Call again with next_offset.")
            onward = offset + len(page) if offset + len(page) < len(groups) else None
            return schemas.Duplicates(total=len(groups), groups=page, next_offset=onward, **short.remarks())

    def map_notes(
        self, tags: Tags = None, within: Within = None, after: After = None, before: Before = None, where: Where = None
    ) -> schemas.Subjects:
        """The subjects that the notes fall into, each with a label, a count and a few examples. Use it for an overview
        of what the user has notes on."""
        with self._call() as short:
            found = self._brain.map(Filters(tags or (), within or (), after, before, where or ()))
            subjects = []
            for group in found.groups:
                own = [point for point in found.points if point.group == group.id]
                central = sorted(own, key=lambda point: math.hypot(point.x - group.x, point.y - group.y))[:3]
                examples = {point.id: short.text(point.title, 100) for point in central}
                subjects.append(schemas.Subject(label=group.label, count=group.count, examples=examples))
            return schemas.Subjects(groups=subjects, **short.remarks())

    def reindex(self, context: Context[Any, Any]) -> schemas.Synced:
        """Bring the index up to date with the sources that the user has added, Notion included. It cannot add a
        source, and changes no note. If it is cancelled, the next call goes on from there."""
        with self._call() as short:
            made = self._brain.index(on_progress=reporter(context))
            return schemas.Synced(**made.to_dict() | short.troubles(made.skipped, made.failed), **short.remarks())

    def status(self) -> schemas.State:
        """The sources, when each was last synced, how much is indexed, and what could not be read."""
        with self._call() as short:
            status = self._brain.status()
            origins = (schemas.Origin(**source.to_dict()) for source in status.sources)
            sources = {"sources": short.fitting(origins, "sources", "`brain sources` lists them all.")}
            fields: dict[str, Any] = status.to_dict() | sources | short.troubles(status.skipped, status.failed)
            return schemas.State(**fields, **short.remarks())

    def add_note(
        self,
        content: Annotated[str, Field(description="The note, as Markdown.")],
        title: str | None = None,
        tags: list[str] | None = None,
    ) -> schemas.Saved:
        """Save a new note in the brain's own folder, searchable at once. It never replaces another."""
        with self._call() as short:
            note = self._brain.notes.add(content, title=title, tags=tags or ())
            return schemas.Saved(**short.document(note), **short.remarks())

    @contextmanager
    def _call(self) -> Iterator[schemas.Shortener]:
        with self._notices.collect() as notices:
            short = schemas.Shortener(notices)
            try:
                yield short
            except Exception as error:
                if not isinstance(error, BrainError):
                    logging.getLogger(__name__).warning("A tool failed", exc_info=True)
                raise ToolError(short.text(explained(error), 2000)) from error

    def _answered(self, answer: Answer, short: schemas.Shortener) -> schemas.Answered:
        if answer.cut:
            short.left_out("The answer stops at the model's length limit.")
        cited = (schemas.Source(**short.passage(one, self._lines(one))) for one in answer.citations)
        return schemas.Answered(
            answer=short.text(answer.answer, _ANSWER_CHARACTERS),
            found=answer.found,
            confidence=answer.confidence,
            short_answer=answer.short_answer and short.text(answer.short_answer),
            model=answer.model,
            citations=short.fitting(cited, "citations", "list_notes gives any number of documents."),
            computed=answer.computed and answer.computed | {"rows": short.first(answer.computed["rows"], 50, "rows")},
            documents_read=answer.documents_read,
            documents_total=answer.documents_total,
            **short.remarks(),
        )

    def _lines(self, hit: Hit) -> list[int] | None:
        """A Notion page or a PDF has no lines in a file, but its Markdown has, and that is what read_note gives."""
        if not hit.lines:
            with suppress(NotFoundError):
                note = self._brain.show(hit.id)
                if span := find_passage(note, hit):
                    return [note.text.count("\n", 0, at) + 1 for at in span]
        return hit.lines
