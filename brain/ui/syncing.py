"""Starting a sync, how it is going, and stopping it."""

from typing import Any

from starlette.responses import JSONResponse, Response

from brain import SourceInfo
from brain.errors import NotFoundError
from brain.ui.host import SyncKind
from brain.ui.web import Call, action, view


def start(call: Call, title: str, *sources: Any, kind: SyncKind = None, **options: Any) -> Response:
    """The other arguments are those of `Brain.index`."""
    brain = call.brain
    call.host.start_sync(title, lambda job: brain.index(*sources, on_progress=job.advance, **options), kind)
    return call.go("/sources")


def sync(call: Call) -> Response:
    if not call.raw("source"):
        return start(call, "Syncing every source")
    source = chosen_source(call)
    return start(call, f"Syncing {name_of(call, source)}", source)


def progress(call: Call) -> Response:
    is_done = not call.host.is_syncing
    return JSONResponse({"html": call.html("syncing", sync=call.host.sync), "done": is_done})


def chosen_source(call: Call) -> SourceInfo:
    if source := next((one for one in call.brain.sources() if one.source == call.raw("source")), None):
        return source
    raise NotFoundError("That source has been removed meanwhile. Reload the page.")


def name_of(call: Call, source: SourceInfo) -> str:
    return "Notes written here" if source.source == str(call.brain.notes.folder) else source.label


ROUTES = [action("/sync", sync), view("/sync", progress, needs_brain=False)]
