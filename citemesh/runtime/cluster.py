"""Running tasks on the workers of a Dask scheduler."""

import contextlib
import pickle
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any

import cloudpickle

from citemesh.runtime.errors import CitemeshError
from citemesh.runtime.fingerprint import code_fingerprint
from citemesh.runtime.resources import MIN_MEMORY_BYTES, Resources, limited_to

try:
    import distributed
except ImportError:
    raise CitemeshError("--scheduler needs Dask; install citemesh's extra `cluster`") from None

PATIENCE_SECONDS = 10  # For the scheduler to answer, and for a first worker to join it.
_TASKS_PER_THREAD = 3
_WORKER_PATIENCE_SECONDS = 300  # For a worker to come back, once all are lost.


class DaskCluster:
    def __init__(self, client: distributed.Client) -> None:
        self._client = client

    def count_threads(self) -> int:
        return max(sum(self._client.nthreads().values()), 1)

    def stream(self, work: Callable[[Any], Any], tasks: Iterable[Any]) -> Generator[Any]:
        """Results in task order. Dask runs a lost worker's tasks again, so tasks must allow it."""
        # Sent once, and as a task: scattered data would be lost with the worker that holds it.
        shared = self._submit(_SharedWork, cloudpickle.dumps(work))
        running: deque[distributed.Future] = deque()
        try:
            ahead = _TASKS_PER_THREAD * self.count_threads()
            for task in tasks:
                running.append(self._submit(_run, shared, cloudpickle.dumps(task)))
                if len(running) > ahead:
                    yield self._result(running.popleft())
                    ahead = _TASKS_PER_THREAD * self.count_threads()
            while running:
                yield self._result(running.popleft())
        finally:
            for future in (*running, shared):
                future.release()

    def _submit(self, *call: Any) -> distributed.Future:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(*call, pure=False)

    def _result(self, future: distributed.Future) -> Any:
        try:
            while True:
                with contextlib.suppress(TimeoutError):
                    return future.result(timeout=PATIENCE_SECONDS)
                self.wait_for_a_worker(_WORKER_PATIENCE_SECONDS)
        except distributed.KilledWorker:
            raise CitemeshError(
                "a task killed worker after worker, perhaps for want of memory; "
                "start them with a higher --memory-limit, or fewer --nthreads"
            ) from None
        except distributed.CancelledError:
            raise CitemeshError("the scheduler is gone; start it and run this again") from None

    def wait_for_a_worker(self, seconds: float) -> None:
        try:
            self._client.wait_for_workers(1, timeout=seconds)
        except TimeoutError:
            address = self._client.scheduler.address
            raise CitemeshError(
                f"the scheduler has no workers; start some with `dask worker {address}`"
            ) from None


@contextlib.contextmanager
def connected(address: str) -> Iterator[DaskCluster]:
    try:
        client = distributed.Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except OSError, ValueError:
        raise CitemeshError(
            f"no Dask scheduler answers at {address}; start one with `dask scheduler`, "
            "and give its address, such as tcp://127.0.0.1:8786"
        ) from None
    with client:
        cluster = DaskCluster(client)
        cluster.wait_for_a_worker(PATIENCE_SECONDS)
        for worker, fingerprint in client.run(code_fingerprint, on_error="return").items():
            if fingerprint != code_fingerprint():
                raise CitemeshError(
                    f"the worker {worker} lacks citemesh or has another version; "
                    "install this one there, and start the worker again"
                )
        yield cluster


class _SharedWork:
    """Unpickled once on each worker, so that what the work opens serves all its tasks."""

    def __init__(self, pickled: bytes) -> None:
        self._pickled = pickled
        self.work = pickle.loads(pickled)

    def __reduce__(self) -> tuple[Any, ...]:
        return _SharedWork, (self._pickled,)


def _run(shared: _SharedWork, task: bytes) -> Any:
    limit = distributed.get_worker().memory_manager.memory_limit
    # Dask pauses a worker at 80% of its limit, and gives each task one thread.
    memory = limit and max(int(0.7 * limit), MIN_MEMORY_BYTES)
    with limited_to(Resources(memory, threads=1)):
        try:
            return shared.work(pickle.loads(task))
        except FileNotFoundError as error:
            raise CitemeshError(
                f"a worker cannot find {error.filename or 'a file'}; keep the inputs, the "
                "warehouse and the model where every machine sees them at the same path"
            ) from None
