"""Spreading work over the cores."""

import atexit
import contextlib
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from itertools import chain, islice
from typing import TypeVar

import loky

from citemesh.workers import Worker

Task = TypeVar("Task")
Result = TypeVar("Result")

_IDLE_SECONDS = 5
_idle_workers: deque[Worker] = deque()
_timers: list[threading.Timer] = []


@cache
def count_cores() -> int:
    return int(loky.cpu_count())


def map_in_threads(work: Callable[[Task], Result], tasks: Iterable[Task]) -> list[Result]:
    """For work that releases the GIL."""
    with ThreadPoolExecutor(count_cores()) as pool:
        return list(pool.map(work, tasks))


def stream_in_threads(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    count_threads: int,
    ahead: int = 4,
    finish: bool = False,
) -> Generator[Result, None, None]:
    """Yield results in task order, reading only a few tasks ahead so that memory stays bounded.

    With `finish`, stopping early waits for the tasks that have begun.
    """
    pool = ThreadPoolExecutor(count_threads)
    running: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            running.append(pool.submit(work, task))
            if len(running) > ahead * count_threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=finish, cancel_futures=True)


def map_in_processes(work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
    """As `stream_in_threads`, for work that holds the GIL."""
    tasks = iter(tasks)
    first_tasks = list(islice(tasks, 3))
    tasks = chain(first_tasks, tasks)
    # For a task or two, starting workers would cost more than it saves.
    if len(first_tasks) < 3 or count_cores() == 1:
        yield from map(work, tasks)
        return
    with workers_ready():
        # Far enough ahead that the workers stay busy while the caller stores a batch.
        yield from stream_in_threads(partial(_call_in_worker, work), tasks, count_cores(), ahead=20)


@contextlib.contextmanager
def workers_ready() -> Iterator[None]:
    """Start the workers now, so that they import while the caller does something else."""
    while _timers:
        _timers.pop().cancel()
    _idle_workers.extend([Worker() for _ in range(count_cores() - len(_idle_workers))])
    try:
        yield
    finally:
        # The next file usually wants them at once, but a notebook should not keep them for good.
        timer = threading.Timer(_IDLE_SECONDS, _stop_idle_workers)
        timer.daemon = True
        timer.start()
        _timers.append(timer)


def _call_in_worker(work: Callable[[Task], Result], task: Task) -> Result:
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
