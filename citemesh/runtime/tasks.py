"""The one way to run tasks side by side: in threads, in worker processes or on a cluster."""

import contextlib
import contextvars
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from typing import Any, Literal

from citemesh.runtime import resources
from citemesh.runtime.resources import count_cores
from citemesh.runtime.workers import Pool

_MEMORY_PER_WORKER = 800_000_000  # Of the limit, as the process that stores needs most of it.
_kept_pool: contextvars.ContextVar[Pool | None] = contextvars.ContextVar("pool", default=None)


def run_tasks[Task, Result](
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    at_once: int | None = None,
    *,
    kind: Literal["native", "python", "background", "network"] = "native",
    ahead: int = 4,
) -> Generator[Result]:
    """Yield the results in task order. By default, one task runs on each core.

    The `kind` of work says where it runs:

    - "native" releases the GIL. It runs in threads, which share out the cores.
    - "python" holds the GIL. It runs in worker processes.
    - "background" runs in threads of this process, even if there is only one task.
    - "network" does too, but to stop early does not wait for the tasks that have begun.

    The first two go to the cluster if one is in use: they must pickle, and may run twice.
    In the others, each thread works `ahead` tasks in advance of the caller.
    """
    at_once = at_once or count_cores()
    if kind in ("background", "network"):
        return _in_threads(work, tasks, at_once, ahead, finish=kind == "background")
    if cluster := resources.current().cluster:
        return cluster.stream(work, tasks)
    if kind == "python":
        return _in_processes(work, iter(tasks), min(at_once, _count_workers()))
    return _on_shared_cores(work, iter(tasks), at_once)


@contextlib.contextmanager
def keeping_workers(preload: Sequence[str] = ()) -> Iterator[None]:
    """In this block, calls of `run_tasks` share worker processes. Otherwise each has its own.

    With modules to `preload`, the workers start now and import them while the caller goes on.
    """
    with _pool() as pool:
        if preload and _count_workers() > 1 and not resources.current().cluster:
            pool.start(_count_workers(), preload)
        with _kept_pool.set(pool):
            yield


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


def _on_shared_cores[Task, Result](
    work: Callable[[Task], Result], tasks: Iterator[Task], at_once: int
) -> Generator[Result]:
    first_tasks = list(islice(tasks, at_once))
    if (count_threads := len(first_tasks)) <= 1:
        return (work(task) for task in chain(first_tasks, tasks))
    outer = resources.current()
    share = outer._replace(count_sharing=outer.count_sharing * count_threads)

    def run(task: Task) -> Result:
        with resources.limited_to(share):
            return work(task)

    return _in_threads(run, chain(first_tasks, tasks), count_threads, ahead=2, finish=True)


def _in_processes[Task, Result](
    work: Callable[[Task], Result], tasks: Iterator[Task], at_once: int
) -> Generator[Result]:
    first_tasks = list(islice(tasks, 3))
    tasks = chain(first_tasks, tasks)
    # For a task or two, starting workers would cost more than it saves.
    if len(first_tasks) < 3 or at_once == 1:
        yield from map(work, tasks)
        return
    with _pool() as pool:
        pool.start(at_once)
        yield from _in_threads(partial(pool.call, work), tasks, at_once, ahead=4, finish=False)


def _in_threads[Task, Result](
    work: Callable[[Task], Result], tasks: Iterable[Task], at_once: int, ahead: int, finish: bool
) -> Generator[Result]:
    """With `finish`, stopping early waits, so that nothing that a task reads is closed under it."""
    threads = ThreadPoolExecutor(at_once)
    running: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            running.append(threads.submit(contextvars.copy_context().run, work, task))
            if len(running) > ahead * at_once:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        threads.shutdown(wait=finish, cancel_futures=True)


def _pool() -> contextlib.AbstractContextManager[Pool]:
    kept = _kept_pool.get()
    return contextlib.nullcontext(kept) if kept else contextlib.closing(Pool())


def _count_workers() -> int:
    # Asking for the machine's memory would start DuckDB, and delay the workers.
    limit = resources.current().memory_bytes
    return min(count_cores(), limit // _MEMORY_PER_WORKER) if limit else count_cores()
