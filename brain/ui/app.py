"""All the page's routes."""

from importlib.resources import files

from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from brain.errors import NotFoundError
from brain.ui import (
    adding,
    backup,
    chat,
    connections,
    databases,
    editing,
    home,
    memory,
    reader,
    search,
    sources,
    summary,
    syncing,
)
from brain.ui.host import Host
from brain.ui.web import Call, view

_VIEWS = (
    home,
    chat,
    search,
    reader,
    editing,
    summary,
    connections,
    databases,
    sources,
    adding,
    syncing,
    memory,
    backup,
)
# Named here, because Windows takes a file's type from the registry, where scripts are often plain text.
_STATIC = {
    "style.css": "text/css",
    "page.js": "text/javascript",
    "map.js": "text/javascript",
    "icon.svg": "image/svg+xml",
}


def application(host: Host) -> Starlette:
    routes: list[Route] = [route for module in _VIEWS for route in module.ROUTES]
    app = Starlette(
        routes=[*routes, view("/static/{name}", _static, needs_brain=False), view("/{rest:path}", _unknown)]
    )
    app.state.host = host
    return app


def _static(call: Call) -> Response:
    if (name := call.get("name")) not in _STATIC:
        return _unknown(call)
    return Response(files("brain.ui").joinpath("static", name).read_bytes(), media_type=_STATIC[name])


def _unknown(_: Call) -> Response:
    raise NotFoundError("There is nothing at this address.")
