"""The HTTP API."""

import json
import os
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from pydantic import BaseModel, ConfigDict
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp

from brain import Brain, BrainError, Filters
from brain.client.wire import proof
from brain.service.chat_completions import chat_routes
from brain.service.guard import OPEN_PATH, Guard
from brain.service.lifetime import Lifetime
from brain.service.replies import described, json_reply, read
from brain.service.workers import Send, Workers

#: Runs `brain search` with these arguments, working folder and colours. It gives what is to be printed, if it can.
SearchCommand = Callable[[Brain, list[str], str, list[bool]], dict[str, str]]


@dataclass(frozen=True)
class Controls:
    lifetime: Lifetime
    stop: Callable[[], None]
    search_command: SearchCommand | None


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


class _Command(_Body):
    arguments: list[str]
    folder: str
    colours: tuple[bool, bool]


def application(brain: Brain, token: str, port: int, controls: Controls | None = None) -> ASGIApp:
    workers = Workers(controls.lifetime if controls else None)

    async def hello(request: Request) -> Response:
        asked = request.query_params

        def setting(name: str) -> str | None:
            """What the caller has in its environment, a service that started at login may have from `.env`."""
            is_given = name in asked.get("given", "").split(",")
            return os.environ.get(name) or (brain.settings.get(name) if is_given else None)

        return json_reply({"proof": proof(token, asked.get("challenge", ""), port, asked.get("action", ""), setting)})

    async def search(request: Request) -> Response:
        body, notices = await read(request, _Search), list[str]()
        hits = await workers.run(partial(brain.search, body.query, on_notice=notices.append, **body.arguments()))
        return json_reply({"query": body.query, "results": [hit.to_dict() for hit in hits], "notices": notices})

    async def ask(request: Request) -> Response:
        body = await read(request, _Ask)

        def answer(send: Send) -> dict[str, Any]:
            return brain.ask(
                body.question,
                use_model=body.use_model,
                on_text=lambda text: send({"text": text}),
                on_notice=lambda notice: send({"notice": notice}),
                on_progress=(lambda step: send({"progress": asdict(step)})) if body.progress else None,
                **body.arguments(),
            ).to_dict()

        events = workers.answer(request, answer, use_model=body.use_model)

        async def lines() -> AsyncIterator[str]:
            try:
                async with aclosing(events):
                    async for event in events:
                        yield json.dumps(event) + "\n"
            except Exception as error:
                yield json.dumps(described(request.url.path, error)[0]) + "\n"

        if body.stream:
            return StreamingResponse(lines(), media_type="application/x-ndjson")
        return json_reply([event async for event in events][-1])

    async def status(request: Request) -> Response:
        return json_reply((await workers.run(brain.status)).to_dict())

    async def document(request: Request) -> Response:
        return json_reply((await workers.run(partial(brain.show, request.path_params["id"]))).to_dict())

    routes = [
        Route(OPEN_PATH, hello),
        Route("/v1/search", search, methods=["POST"]),
        Route("/v1/ask", ask, methods=["POST"]),
        Route("/v1/status", status),
        Route("/v1/documents/{id}", document),
        *chat_routes(brain, workers),
        *(_command_routes(brain, workers, controls) if controls else ()),
    ]
    handlers: dict[Any, Any] = dict.fromkeys((BrainError, HTTPException, ClientDisconnect, Exception), _failure)
    return Guard(Starlette(routes=routes, exception_handlers=handlers), token, port)


def _command_routes(brain: Brain, workers: Workers, controls: Controls) -> list[Route]:
    """For the `brain` command of this same version."""

    async def search(request: Request) -> Response:
        body, run = await read(request, _Command), controls.search_command
        return json_reply(run and await workers.run(partial(run, brain, body.arguments, body.folder, [*body.colours])))

    async def state(request: Request) -> Response:
        return json_reply({"holds_models": controls.lifetime.holds_models})

    async def stop(request: Request) -> Response:
        controls.stop()
        return json_reply({"stopping": True})

    return [
        Route("/v1/commands/search", search, methods=["POST"]),
        Route("/v1/service", state),
        Route("/v1/stop", stop, methods=["POST"]),
    ]


async def _failure(request: Request, error: Exception) -> Response:
    return json_reply(*described(request.url.path, error))
