"""Long-term memory to edit, and the daily logs to read."""

from starlette.responses import Response

from brain.ui.editing import version
from brain.ui.web import Call, action, view

_DAYS = 30


def memory(call: Call) -> Response:
    text, logs = call.brain.memory.text(), call.brain.memory.logs(_DAYS)
    day = call.get("day") if call.get("day") in logs else next(iter(logs), "")
    return call.page("memory", text=text, version=version(text), logs=logs, day=day)


def save(call: Call) -> Response:
    if version(now := call.brain.memory.text()) != call.get("version"):
        question = f"The memory has changed since you began. Take over what you want to keep. It now reads:\n\n{now}"
        call.confirm(question, "Replace it with my text")
    return call.go(".", "Saved." if call.brain.memory.rewrite(call.raw("text")) else "It is saved as it stands.")


def switch(call: Call) -> Response:
    call.brain.memory.switch(bool(call.get("on")))
    return call.go(".")


ROUTES = [view("/memory", memory), action("/memory", save), action("/memory/switch", switch)]
