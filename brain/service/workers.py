"""The threads that requests run in. Each kind has its own, so that a search never waits behind a question."""

import asyncio
import logging
import threading
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

from starlette.requests import ClientDisconnect, Request

from brain import BrainError
from brain.events import Cancellation, Cancelled, cancelled_by
from brain.service.lifetime import Lifetime

logger = logging.getLogger(__name__)

T = TypeVar("T")
P = ParamSpec("P")
Send = Callable[[Any], None]


class _Pool(Executor):
    """The threads of a `ThreadPoolExecutor` would keep the process from ending while a model loads or writes."""

    def __init__(self, size: int, name: str) -> None:
        self._size, self._name = size, name
        self._started = 0
        self._idle = threading.Semaphore(0)
        self._jobs: SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = SimpleQueue()

    def submit(self, job: Callable[P, T], /, *arguments: P.args, **named: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        self._jobs.put((future, partial(job, *arguments, **named)))
        if not self._idle.acquire(blocking=False) and self._started < self._size:
            self._started += 1
            threading.Thread(target=self._work, name=self._name, daemon=True).start()
        return future

    def _work(self) -> None:
        while True:
            self._do(*self._jobs.get())
            self._idle.release()

    @staticmethod
    def _do(future: Future[Any], job: Callable[[], Any]) -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(job())
            except BaseException as error:
                future.set_exception(error)


class Workers:
    def __init__(self, lifetime: Lifetime | None) -> None:
        self._lifetime = lifetime
        self._searching = _Pool(6, "search")
        #: By whether a language model may write the answer.
        self._answering = {True: _Pool(4, "ask"), False: _Pool(2, "quote")}

    async def run(self, work: Callable[[], T]) -> T:
        """For work that is soon done."""
        return await asyncio.get_running_loop().run_in_executor(self._searching, self._busy, work)

    async def answer(
        self, request: Request, work: Callable[[Send], Any], *, use_model: bool
    ) -> AsyncGenerator[Any, None]:
        """Each thing that `work` sends, and then its result. If the client leaves, the work is cancelled."""
        loop, events, cancellation = asyncio.get_running_loop(), asyncio.Queue[Any](), Cancellation()

        def send(event: Any) -> None:
            cancellation.check()
            loop.call_soon_threadsafe(events.put_nowait, event)

        def run() -> None:
            with suppress(Cancelled), cancelled_by(cancellation):
                cancellation.check()
                try:
                    send(work(send))
                except Exception as error:
                    cancellation.check()
                    if not isinstance(error, BrainError):
                        logger.exception("A question failed.")
                    send(error)
                send(None)

        async def watch() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            cancellation.cancel()
            events.put_nowait(ClientDisconnect())

        watching = asyncio.create_task(watch())
        self._answering[use_model].submit(self._busy, run)
        try:
            while (event := await events.get()) is not None:
                if isinstance(event, Exception):
                    raise event
                yield event
        finally:
            cancellation.cancel()
            watching.cancel()

    def _busy(self, work: Callable[[], T]) -> T:
        if self._lifetime is None:
            return work()
        with self._lifetime.busy():
            return work()
