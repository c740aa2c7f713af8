"""The queue of requests, and the worker processes that take them in batches.

A batch costs little more than one text, so requests for the same work go to a worker together.
"""

import asyncio
import contextlib
import gc
import math
import os
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from typing import Any

from citemesh.runtime.errors import CitemeshError
from citemesh.runtime.resources import using
from citemesh.runtime.workers import Worker
from citemesh.web.errors import BusyError, reported
from citemesh.web.settings import QUEUE_BYTES, QUEUE_RECORDS, Settings

_BATCH_RECORDS = 64  # Up to here, a model's prepared statements serve.
_BATCH_BYTES = 1 << 20
_LINGER_SECONDS = 0.01
_projects: Any = None  # In a worker, its models.

Task = tuple[str, dict[str, Any]]  # The name of a function of `work`, and its options.


@dataclass(eq=False)
class _Job:
    task: Task
    request: Any
    count_records: int
    size: int
    reply: asyncio.Future[Any]


class Dispatcher:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._workers: dict[int, Worker] = {}
        self._threads = ThreadPoolExecutor(settings.count_workers)
        self._waiting: list[_Job] = []
        self._count_unanswered = 0
        self._arrival = asyncio.Event()

    def start(self) -> None:
        """Returns when every worker has its models loaded and warm."""
        [*self._threads.map(self._worker, range(self._settings.count_workers))]

    def close(self) -> None:
        for worker in [*self._workers.values()]:
            worker.stop()

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        loops = [asyncio.create_task(self._serve(number)) for number in self._workers]
        yield
        for loop in loops:
            loop.cancel()

    async def ask(
        self, work: str, request: Any, count_records: int = 1, size: int = 0, /, **options: Any
    ) -> Any:
        """The answer of the function `work` to this request."""
        if (
            count_records + sum(job.count_records for job in self._waiting) > QUEUE_RECORDS
            or size + sum(job.size for job in self._waiting) > QUEUE_BYTES
        ):
            raise BusyError("too many texts are waiting; try again in a moment")
        reply = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job((work, options), request, max(count_records, 1), size, reply))
        self._count_unanswered += 1
        self._arrival.set()
        return await reply

    async def _serve(self, number: int) -> None:
        loop = asyncio.get_running_loop()
        while True:
            await self._until_waiting(1)
            jobs = self._take(self._share())
            call = partial(self._call, number, jobs[0].task, [job.request for job in jobs])
            answers = await loop.run_in_executor(self._threads, call)
            share = self._share()
            self._count_unanswered -= len(jobs)
            for job, answer in zip(jobs, answers, strict=True):
                if job.reply.cancelled():
                    continue
                if isinstance(answer, Exception):
                    job.reply.set_exception(answer)
                else:
                    job.reply.set_result(answer)
            # Busy clients are about to ask again. Without a pause, the first would go alone.
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_LINGER_SECONDS):
                    await self._until_waiting(share)

    def _share(self) -> int:
        return math.ceil(self._count_unanswered / len(self._workers))

    async def _until_waiting(self, count: int) -> None:
        while len(self._waiting) < count:
            self._arrival.clear()
            await self._arrival.wait()

    def _take(self, most: int) -> list[_Job]:
        """The oldest job, and others of its kind."""
        taken = [first := self._waiting[0]]
        count_records, size = first.count_records, first.size
        for job in (job for job in self._waiting[1:] if job.task == first.task):
            count_records, size = count_records + job.count_records, size + job.size
            if len(taken) >= most or count_records > _BATCH_RECORDS or size > _BATCH_BYTES:
                break
            taken.append(job)
        self._waiting = [job for job in self._waiting if job not in taken]
        return taken

    def _call(self, number: int, task: Task, requests: Sequence[Any]) -> list[Any]:
        try:
            try:
                return self._worker(number).call(partial(_answers, task), requests)
            except CitemeshError:  # It died. Its successor gets one try.
                return self._worker(number).call(partial(_answers, task), requests)
        except Exception as error:
            return [reported(error)] * len(requests)

    def _worker(self, number: int) -> Worker:
        worker = self._workers.get(number)
        if not worker or not worker.is_alive:
            worker = self._workers[number] = Worker(niceness=0)
            try:
                worker.call(_load, self._settings)
            except BaseException:
                worker.stop()
                raise
        return worker


def _load(settings: Settings) -> None:
    global _projects
    os.environ.update(POLARS_MAX_THREADS="1", OMP_NUM_THREADS="1")  # Read once, on import.
    from citemesh.web.projects import Projects

    with using(threads=1):
        _projects = Projects(settings)
    gc.freeze()  # Or a full collection would walk every library's objects in mid-request.


def _answers(task: Task, requests: Sequence[Any]) -> list[Any]:
    """A fault stands in the place of its request's answer, and spoils no other."""
    work: Callable[..., list[Any]] = resolve_name(f"citemesh.web.work:{task[0]}")
    try:
        with using(threads=1):
            return work(_projects, requests, **task[1])
    except Exception as error:
        if len(requests) == 1:
            return [reported(error)]
    return [answer for request in requests for answer in _answers(task, [request])]
