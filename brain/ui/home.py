"""The first screen, and the list of tasks."""

from datetime import date

from starlette.responses import RedirectResponse, Response

from brain import Task
from brain.ui import sources
from brain.ui.filters import filters_of, mistakes
from brain.ui.passages import one_line
from brain.ui.reader import is_own
from brain.ui.web import Call, view

_FEW = 8
_TASKS_AT_FIRST = 200


def home(call: Call) -> Response:
    # The address that conversations had in earlier releases.
    if call.get("conversation").isalnum():
        return RedirectResponse(f"/chat/{call.get('conversation')}", 303)
    if not call.brain.source_locations():
        return sources.sources(call)
    return call.page("home", recent=call.brain.documents(sort="modified", descending=True)[:_FEW])


def open_tasks(call: Call) -> Response:
    """Those that are due come first, and then those in the latest notes."""
    found = sorted(call.brain.tasks(), key=lambda task: task.document.modified or "", reverse=True)
    found.sort(key=lambda task: task.due or "9")
    return call.part("task_list", **_listed(call, found[:_FEW]))


def revisit(call: Call) -> Response:
    return call.part("revisit", related=call.brain.revisit())


def tasks(call: Call) -> Response:
    found: list[Task] = []
    shown = call.number("n") or _TASKS_AT_FIRST
    with mistakes() as errors:
        found = call.brain.tasks(filters_of(call), done=bool(call.get("done")))
    more = len(found) > shown and call.address(n=shown * 3)
    return call.page("tasks", errors=errors, total=len(found), more=more, **_listed(call, found[:shown]))


def _listed(call: Call, found: list[Task]) -> dict[str, object]:
    tasks = [(task, one_line(task.text), not task.done and is_own(call, task.document)) for task in found]
    return {"tasks": tasks, "today": date.today().isoformat()}


ROUTES = [view("/", home), view("/home/tasks", open_tasks), view("/home/revisit", revisit), view("/tasks", tasks)]
