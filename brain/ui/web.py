"""What every view is made with: its request, its route and its template.

A GET only reads, and gives HTML. A POST acts, and gives JSON for static/page.js: `go` (an address) with a `message` to
show there, an `error` to show beside the form, or a question to `confirm`.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, urlencode

import jinja2
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from brain import Brain, BrainError
from brain.errors import NotFoundError, UsageError
from brain.reading_view import without_front_matter
from brain.ui import text
from brain.ui.feedback import for_the_page
from brain.ui.host import Host, described
from brain.ui.markup import answer_markup

_MAX_UPLOAD_BYTES = 20_000_000_000
_MAX_FIELD_BYTES = 16_000_000
_MAX_FILES = 200

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("brain.ui"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    finalize=text.printable,
)
_TEMPLATES.filters |= {one.__name__: one for one in (text.counted, text.moment, text.place, text.shortened, text.value)}
_TEMPLATES.filters |= {"answer_markup": answer_markup, "without_front_matter": without_front_matter}


class UnconfirmedError(Exception):
    """The person must answer this question first. `label` is that of the button which agrees."""

    def __init__(self, question: str, label: str) -> None:
        self.question, self.label = question, label


@dataclass
class Call:
    """One request."""

    host: Host
    request: Request
    form: FormData = field(default_factory=FormData)
    #: What the brain has had to say during it.
    notices: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        #: If a sync ends while a view is read, the view is out of date, and must still hear of that end.
        self.was_syncing = self.host.is_syncing

    @property
    def brain(self) -> Brain:
        return self.host.brain

    def raw(self, name: str) -> str:
        """A part of the path, a field of the form, or a parameter. It is empty if there is none."""
        found = self.request.path_params.get(name) or self.form.get(name, self.request.query_params.get(name, ""))
        return found.replace("\r\n", "\n").replace("\0", "\ufffd") if isinstance(found, str) else ""

    def get(self, name: str) -> str:
        return self.raw(name).strip()

    def number(self, name: str, default: int = 0) -> int:
        given = self.get(name)
        return int(given) if given.isascii() and given.isdigit() and len(given) < 10 else default

    def listed(self, name: str, separator: str) -> list[str]:
        return [part.strip() for part in self.get(name).split(separator) if part.strip()]

    def files(self, name: str) -> list[UploadFile]:
        """They stay open after the request, for a job to read and close."""
        return [one for one in self.form.getlist(name) if isinstance(one, UploadFile) and one.filename]

    def address(self, path: str = "", /, **changes: object) -> str:
        """This one, or another path with the same parameters. An empty value drops its parameter."""
        return address(path or self.request.url.path, **{**self.request.query_params, **changes})

    def confirm(self, question: str, label: str) -> None:
        if not self.get("confirmed"):
            raise UnconfirmedError(question, label)

    def worded(self, message: str) -> str:
        return for_the_page(message, self.brain.home)

    def html(self, template: str, /, **values: Any) -> str:
        values |= {"call": self, "address": address, "note_address": note_address}
        return _TEMPLATES.get_template(f"{template}.html").render(values)

    def part(self, template: str, /, **values: Any) -> Response:
        """A piece of a view, which the view fetches once it is shown."""
        return JSONResponse({"html": self.html(template, **values), "done": True})

    def page(self, template: str, /, **values: Any) -> Response:
        # Drafts are kept in the browser, where another brain may have had this port.
        brain_key = hashlib.sha256(str(self.brain.home).encode(errors="replace")).hexdigest()[:8]
        frame = {"brain_key": brain_key, "memory_is_on": True, "is_syncing": self.was_syncing or self.host.is_syncing}
        with suppress(BrainError):
            frame["memory_is_on"] = self.brain.memory.is_on
        return HTMLResponse(self.html(template, **frame, **values))

    def go(self, to: str, message: str = "") -> Response:
        return JSONResponse({"go": to, "message": self.worded(" ".join(filter(None, [message, *self.notices])))})


Handler = Callable[[Call], Response]


def address(path: str, /, **parameters: object) -> str:
    given = {name: value for name, value in parameters.items() if value not in (None, "")}
    return f"{path}?{urlencode(given, safe='/,', errors='replace')}" if given else path


def note_address(id: str, **parameters: object) -> str:
    return address(f"/notes/{quote(id, safe='')}", **parameters)


def view(path: str, handler: Handler, *, needs_brain: bool = True) -> Route:
    def endpoint(request: Request) -> Response:
        call = Call(request.app.state.host, request)
        try:
            return _handle(call, handler, needs_brain)
        except Exception as error:
            status, message = _status(error), call.worded(described(error))
            if request.headers.get("x-requested-with") == "fetch":
                return JSONResponse({"error": message}, status)
            page = call.page("error", message=message)
            page.status_code = status
            return page

    return Route(path, endpoint, methods=["GET"])


def action(path: str, handler: Handler) -> Route:
    async def endpoint(request: Request) -> Response:
        call = Call(request.app.state.host, request)
        try:
            call.form = await _form(request)
            return await run_in_threadpool(_handle, call, handler, True)
        except UnconfirmedError as asking:
            reply = JSONResponse({"confirm": asking.question, "label": asking.label})
        except Exception as error:
            reply = JSONResponse({"error": call.worded(described(error))}, _status(error))
        await call.form.close()
        return reply

    return Route(path, endpoint, methods=["POST"])


def _handle(call: Call, handler: Handler, needs_brain: bool) -> Response:
    if needs_brain and call.host.is_restoring:
        raise BrainError("A backup is being restored. Try again when that has finished.")
    call.host.request.has_looked = False
    with call.host.notices.collect(call.notices):
        return handler(call)


async def _form(request: Request) -> FormData:
    if int(request.headers.get("content-length") or 0) > _MAX_UPLOAD_BYTES:
        raise UsageError(f"That is over {_MAX_UPLOAD_BYTES // 10**9} GB. Add it by its path instead.")
    try:
        return await request.form(max_files=_MAX_FILES, max_part_size=_MAX_FIELD_BYTES)
    except HTTPException as error:
        raise UsageError(f"That could not be sent. {error.detail} Add many files as a folder instead.") from error


def _status(error: Exception) -> int:
    return 404 if isinstance(error, NotFoundError) else 400 if isinstance(error, BrainError | OSError) else 500
