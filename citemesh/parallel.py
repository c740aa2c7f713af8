"""Spreading work over the cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import chain, islice
from typing import TypeVar

import loky

Task = TypeVar("Task")
Result = TypeVar("Result")


@cache
def count_cores() -> int:
    return int(loky.cpu_count())


def map_in_threads(work: Callable[[Task], Result], tasks: Iterable[Task]) -> list[Result]:
    """For work that releases the GIL."""
    with ThreadPoolExecutor(count_cores()) as pool:
        return list(pool.map(work, tasks))


def map_in_processes(work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
    """Yield results in task order, reading only a few tasks ahead so that memory stays bounded."""
    tasks = iter(tasks)
    first_tasks = list(islice(tasks, 3))
    if (
        len(first_tasks) < 3 or count_cores() == 1
    ):  # Starting workers would cost more than it saves.
        yield from map(work, chain(first_tasks, tasks))
        return
    # Unlike multiprocessing, loky does not rerun the caller's script in each worker.
    pool = loky.get_reusable_executor(count_cores(), timeout=5, env=_worker_environment())
    running: deque[Future[Result]] = deque()
    try:
        for task in chain(first_tasks, tasks):
            running.append(pool.submit(work, task))
            if len(running) > 4 * count_cores():
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()


def _worker_environment() -> dict[str, str]:
    # Workers parse; a BLAS thread pool in each would only slow their start.
    return {"OPENBLAS_NUM_THREADS": os.environ.get("OPENBLAS_NUM_THREADS", "1")}
