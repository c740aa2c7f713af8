"""Spreading work over the cores, or over a cluster if one is in use."""

import atexit
import contextlib
import contextvars
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from typing import Any

from citemesh import resources
from citemesh.resources import count_cores
from citemesh.workers import Worker

_IDLE_SECONDS = 5
_MEMORY_PER_WORKER = 800_000_000  # Of the limit, as the process that stores needs most of it.
_idle_workers: deque[Worker] = deque()
_timers: list[threading.Timer] = []


class PerProcess[Result]:
    """Something that cannot be sent to a worker. Each process makes its own, when first asked."""

    def __init__(self, make: Callable[[], Result], made: Result | None = None) -> None:
        self._make, self.made, self._turn = make, made, threading.Lock()

    def get(self) -> Result:
        with self._turn:
            if self.made is None:
                self.made = self._make()
            return self.made

    def __reduce__(self) -> tuple[Any, ...]:
        return PerProcess, (self._make,)


def spread[Task, Result](
    work: Callable[[Task], Result], tasks: Iterable[Task], count_threads: int | None = None
) -> Generator[Result]:
    """Results in task order, from the cluster or else from threads, which share out the cores.

    For work that releases the GIL, can be pickled, and may run twice.
    """
    if cluster := resources.current().cluster:
        return cluster.stream(work, tasks)
    tasks = iter(tasks)
    first_tasks = list(islice(tasks, count_threads or count_cores()))
    if (count_threads := len(first_tasks)) <= 1:
        return (work(task) for task in chain(first_tasks, tasks))
    outer = resources.current()
    share = outer._replace(count_sharing=outer.count_sharing * count_threads)

    def run(task: Task) -> Result:
        with resources.limited_to(share):
            return work(task)

    # With `finish`, nothing that a task reads is closed under it.
    return stream_in_threads(run, chain(first_tasks, tasks), count_threads, ahead=2, finish=True)


def stream_in_threads[Task, Result](
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    count_threads: int,
    ahead: int = 4,
    finish: bool = False,
) -> Generator[Result]:
    """Yield results in task order, reading only a few tasks ahead so that memory stays bounded.

    With `finish`, stopping early waits for the tasks that have begun.
    """
    pool = ThreadPoolExecutor(count_threads)
    running: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            running.append(pool.submit(contextvars.copy_context().run, work, task))
            if len(running) > ahead * count_threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=finish, cancel_futures=True)


def map_in_processes[Task, Result](
    work: Callable[[Task], Result], tasks: Iterable[Task]
) -> Iterator[Result]:
    """As `spread`, for work that holds the GIL."""
    if cluster := resources.current().cluster:
        yield from cluster.stream(work, tasks)
        return
    tasks = iter(tasks)
    first_tasks = list(islice(tasks, 3))
    tasks = chain(first_tasks, tasks)
    # For a task or two, starting workers would cost more than it saves.
    if len(first_tasks) < 3 or count_cores() == 1:
        yield from map(work, tasks)
        return
    with workers_ready():
        yield from stream_in_threads(partial(_call_in_worker, work), tasks, _count_workers())


@contextlib.contextmanager
def workers_ready() -> Iterator[None]:
    """Start the workers now, so that they import while the caller does something else."""
    while _timers:
        _timers.pop().cancel()
    if not resources.current().cluster:
        _idle_workers.extend([Worker() for _ in range(_count_workers() - len(_idle_workers))])
    try:
        yield
    finally:
        # The next file usually wants them at once, but a notebook should not keep them for good.
        timer = threading.Timer(_IDLE_SECONDS, _stop_idle_workers)
        timer.daemon = True
        timer.start()
        _timers.append(timer)


def _count_workers() -> int:
    # Asking for the machine's memory would start DuckDB, and delay the workers.
    limit = resources.current().memory_bytes
    return min(count_cores(), limit // _MEMORY_PER_WORKER) if limit else count_cores()


def _call_in_worker[Task, Result](work: Callable[[Task], Result], task: Task) -> Result:
    worker = _take_idle_worker() or Worker()
    try:
        return worker.call(work, task)
    finally:
        _idle_workers.append(worker)


def _take_idle_worker() -> Worker | None:
    try:
        while not (worker := _idle_workers.pop()).is_alive:
            worker.stop()
    except IndexError:
        return None
    return worker


@atexit.register
def _stop_idle_workers() -> None:
    while worker := _take_idle_worker():
        worker.stop()
