"""The HTTP API."""

import asyncio
import json
import logging
import threading
from collections.abc import AsyncIterator, Callable
from dataclasses import asdict
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp

from brain import Brain, BrainError, Filters
from brain.client.discovery import proof
from brain.errors import NotFoundError, UsageError
from brain.service.guard import OPEN_PATH, Guard, refusal

logger = logging.getLogger(__name__)

_MAX_BODY_BYTES = 1_000_000


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Filters(_Body):
    tags: list[str] = []
    within: list[str] = []
    after: str | None = None
    before: str | None = None
    where: list[str] = []
    relative_to: str | None = None
    without: list[str] = []


class _Options(_Body):
    k: int | None = None
    mode: str | None = None
    rerank: bool = False
    filters: _Filters = _Filters()

    def arguments(self) -> dict[str, Any]:
        return {"k": self.k, "mode": self.mode, "rerank": self.rerank, "filters": Filters(**dict(self.filters))}


class _Search(_Options):
    query: str


class _Ask(_Options):
    question: str
    use_model: bool = True
    stream: bool = False
    progress: bool = False


Body = TypeVar("Body", bound=_Body)


def application(brain: Brain, token: str, port: int) -> ASGIApp:
    async def hello(request: Request) -> Response:
        given = request.query_params
        return _json({"proof": proof(token, given.get("challenge", ""), port, given.get("action", ""))})

    async def search(request: Request) -> Response:
        body, notices = await _read(request, _Search), list[str]()
        hits = await run_in_threadpool(brain.search, body.query, on_notice=notices.append, **body.arguments())
        return _json({"query": body.query, "results": [hit.to_dict() for hit in hits], "notices": notices})

    async def ask(request: Request) -> Response:
        body = await _read(request, _Ask)

        def answer(send: Callable[[dict[str, Any]], None]) -> dict[str, Any]:
            return brain.ask(
                body.question,
                use_model=body.use_model,
                on_text=lambda text: send({"text": text}),
                on_notice=lambda notice: send({"notice": notice}),
                on_progress=(lambda step: send({"progress": asdict(step)})) if body.progress else None,
                **body.arguments(),
            ).to_dict()

        if body.stream:
            return StreamingResponse(_events(answer), media_type="application/x-ndjson")
        return _json(await run_in_threadpool(answer, lambda _: None))

    def status(request: Request) -> Response:
        return _json(brain.status().to_dict())

    def document(request: Request) -> Response:
        return _json(brain.show(request.path_params["id"]).to_dict())

    routes = [
        Route(OPEN_PATH, hello),
        Route("/v1/search", search, methods=["POST"]),
        Route("/v1/ask", ask, methods=["POST"]),
        Route("/v1/status", status),
        Route("/v1/documents/{id}", document),
    ]
    handlers: dict[Any, Any] = dict.fromkeys((BrainError, HTTPException, Exception), lambda _, error: _failure(error))
    return Guard(Starlette(routes=routes, exception_handlers=handlers), token, port)


async def _read(request: Request, shape: type[Body]) -> Body:
    data = bytearray()
    async for piece in request.stream():
        data += piece
        if len(data) > _MAX_BODY_BYTES:
            raise HTTPException(413, "The request is over 1 MB. Shorten it.")
    try:
        return shape.model_validate(json.loads(data))
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(f"{'.'.join(map(str, first['loc'])) or 'The body'}: {first['msg']}.") from error
    except (ValueError, RecursionError) as error:
        raise UsageError("The body is not JSON. Send one JSON object.") from error


async def _events(work: Callable[[Callable[[dict[str, Any]], None]], dict[str, Any]]) -> AsyncIterator[str]:
    """Each thing that `work` sends, then its result, as lines of JSON. If the client leaves, the work is stopped."""
    loop, lines, left = asyncio.get_running_loop(), asyncio.Queue[str | None](), threading.Event()

    def put(line: str | None) -> None:
        if not left.is_set():
            loop.call_soon_threadsafe(lines.put_nowait, line)

    def send(event: dict[str, Any]) -> None:
        if left.is_set():
            raise BrokenPipeError
        put(json.dumps(event) + "\n")

    def run() -> None:
        try:
            send(work(send))
        except Exception as error:
            if not isinstance(error, BrainError | BrokenPipeError):
                logger.exception("A question failed.")
            put(bytes(_failure(error).body).decode() + "\n")
        put(None)

    threading.Thread(target=run, name="ask", daemon=True).start()
    try:
        while line := await lines.get():
            yield line
    finally:
        left.set()


def _json(value: object) -> Response:
    return Response(json.dumps(value), media_type="application/json")


def _failure(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, "HttpError", error.detail)
    if not isinstance(error, BrainError):
        return refusal(500, "InternalError", "This is a bug. The service's own output shows where.")
    status = 400 if isinstance(error, UsageError) else 404 if isinstance(error, NotFoundError) else 503
    return refusal(status, type(error).__name__, str(error).encode(errors="replace").decode())
