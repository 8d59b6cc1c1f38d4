"""A summary of one document, or of all that pass the filters."""

from contextlib import suppress
from datetime import datetime, timedelta

from starlette.responses import Response

from brain import Answer
from brain.errors import NotFoundError
from brain.ui import turns
from brain.ui.filters import filters_of
from brain.ui.host import Job
from brain.ui.web import Call, action, view

_KEPT = timedelta(hours=1)


def summary(call: Call) -> Response:
    """The last one is kept, since a model takes minutes, and the reader comes back to it from each citation."""
    is_named = bool(call.get("of") or filters_of(call))
    job = call.host.latest(_key(call))
    if is_named and not (job and (job.is_running or datetime.now() - job.started < _KEPT)):
        job = _start(call)
    if job:
        job.wait(0.5)
    made = job and job.outcome
    note = None
    with suppress(NotFoundError):
        note = call.brain.show(call.get("of")) if call.get("of") else None
    return call.page("summary", note=note, job=job, made=made and turns.shown(call, made))


def again(call: Call) -> Response:
    _start(call)
    return call.go(".")


def _start(call: Call) -> Job[Answer]:
    brain, filters, references = call.brain, filters_of(call), [*filter(None, [call.get("of")])]
    return call.host.start(
        "Summarising", _key(call), lambda job: brain.summarize(*references, filters=filters, on_progress=job.advance)
    )


def _key(call: Call) -> str:
    return f"summary {call.get('of')} {filters_of(call)}"


ROUTES = [view("/summary", summary), action("/summary", again)]
