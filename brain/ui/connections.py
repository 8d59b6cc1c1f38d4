"""The map of the notes, and the groups of near copies."""

from importlib.util import find_spec
from pathlib import Path

from starlette.responses import FileResponse, JSONResponse, Response

from brain.errors import MissingExtraError, NotFoundError
from brain.ui.filters import filters_of
from brain.ui.guard import POLICY
from brain.ui.web import Call, view

_MOST_LIT = 50
_GROUPS_AT_FIRST = 100
_SCRIPTS = ("bokeh.min.js", "bokeh-api.min.js")


def note_map(call: Call) -> Response:
    page = call.page("map", scripts=_SCRIPTS)
    # Bokeh writes style elements, and its icons are in them. No note's text is laid out in this view.
    loose = POLICY.replace("style-src 'self'", "style-src 'self' 'unsafe-inline'")
    page.headers["Content-Security-Policy"] = loose.replace("img-src 'self'", "img-src 'self' data:")
    return page


def points(call: Call) -> Response:
    filters, query = filters_of(call), call.get("q")
    made = call.brain.map(filters)
    hits = call.brain.search(query, k=_MOST_LIT, mode="keyword", filters=filters) if query else []
    # A search by meaning always finds something, so it lights only a few, and only where no word is found.
    by_meaning = bool(query and not hits)
    if by_meaning:
        hits = call.brain.search(query, k=10, filters=filters)
    columns = {name: [getattr(point, name) for point in made.points] for name in ("id", "title", "group")}
    columns |= {name: [round(getattr(point, name), 5) for point in made.points] for name in ("x", "y")}
    return JSONResponse(
        {
            "points": columns,
            "groups": [group.to_dict() for group in made.groups],
            "hits": [hit.id for hit in hits],
            "by_meaning": by_meaning,
            "notices": [*map(call.worded, call.notices)],
        }
    )


def script(call: Call) -> Response:
    """From the installed package, which is not imported for it."""
    if call.get("name") not in _SCRIPTS:
        raise NotFoundError("There is no such script.")
    if not ((spec := find_spec("bokeh")) and spec.origin):
        raise MissingExtraError.of("The map", "ui")
    file = Path(spec.origin).parent / "server" / "static" / "js" / call.get("name")
    return FileResponse(file, media_type="text/javascript", headers={"Cache-Control": "max-age=3600"})


def duplicates(call: Call) -> Response:
    return call.page("duplicates")


def duplicate_groups(call: Call) -> Response:
    groups, shown = call.brain.duplicates(), call.number("n") or _GROUPS_AT_FIRST
    more = len(groups) > shown and call.address("/duplicates", n=shown * 3)
    return call.part("copies", groups=groups[:shown], total=len(groups), more=more)


ROUTES = [
    view("/map", note_map),
    view("/map/points", points),
    view("/map/scripts/{name}", script),
    view("/duplicates", duplicates),
    view("/duplicates/groups", duplicate_groups),
]
