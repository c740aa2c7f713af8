"""Worker processes that cannot outlive their parent.

A worker is tied to its parent by two pipes and nothing else. The pools of multiprocessing and loky
share semaphores instead, so a killed parent leaves their workers waiting and the semaphores leaked.
"""

import contextlib
import gc
import importlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import IO, Any

import cloudpickle

from citemesh.runtime.errors import CitemeshError

_LENGTH_BYTES = 8


class Pool:
    """Workers that threads take in turn. One that has died is replaced."""

    def __init__(self) -> None:
        self._workers: list[Worker] = []
        self._idle: list[Worker] = []
        self._lock = threading.Lock()
        self._is_closed = False

    def start(self, count: int, preload: Sequence[str] = ()) -> None:
        with self._lock:
            while len(self._workers) < count:
                self._idle.append(self._new_worker(preload))

    def call(self, work: Callable[[Any], Any], task: Any) -> Any:
        with self._lock:
            self._idle = [worker for worker in self._idle if worker.is_alive]
            worker = self._idle.pop() if self._idle else self._new_worker()
        try:
            return worker.call(work, task)
        finally:
            with self._lock:
                self._idle.append(worker)

    def close(self) -> None:
        """End every worker, even in the middle of a task."""
        with self._lock:
            self._is_closed = True
            for worker in self._workers:
                worker.stop()

    def _new_worker(self, preload: Sequence[str] = ()) -> Worker:
        if self._is_closed:
            raise RuntimeError("the block that kept the workers has ended")
        self._workers.append(Worker(preload))
        return self._workers[-1]


class Worker:
    def __init__(self, preload: Sequence[str] = (), niceness: int = 5) -> None:
        """By default the parent goes first, since storing is slower than parsing."""
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(niceness), *preload],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Workers parse; a BLAS thread pool in each would only slow their start.
            env={
                "OPENBLAS_NUM_THREADS": "1",
                # Or glibc hands back each chunk's memory, and the next chunk faults it in again.
                "MALLOC_TOP_PAD_": str(64 << 20),
                **os.environ,
                "PYTHONPATH": os.pathsep.join(sys.path),
            },
            # Ctrl-C is for the parent alone. A new session would escape `nice` on Linux.
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(self, work: Callable[[Any], Any], task: Any) -> Any:
        assert self._process.stdin and self._process.stdout
        request = _pickled((work, task))
        try:
            _send(self._process.stdin, request)
            result, error = pickle.loads(_receive(self._process.stdout))
        except OSError, EOFError:
            self.stop()
            raise CitemeshError(
                "a worker process died, perhaps for want of memory; run the command again"
            ) from None
        if error:
            raise error
        return result

    def stop(self) -> None:
        self._process.kill()
        with contextlib.suppress(OSError), self._process:  # Closes the pipes, and waits.
            pass


def _pickled(value: object) -> list[bytes]:
    """In pieces, since joining them would copy every chunk and table once more."""
    pieces: list[bytes] = []
    cloudpickle.dump(value, SimpleNamespace(write=pieces.append))
    return pieces


def _send(pipe: IO[bytes], pieces: list[bytes]) -> None:
    pipe.write(sum(memoryview(piece).nbytes for piece in pieces).to_bytes(_LENGTH_BYTES))
    pipe.writelines(pieces)
    pipe.flush()


def _widen(pipe: IO[bytes]) -> None:
    """A wide pipe wakes its reader less often."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):  # Each user has a quota.
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


def _receive(pipe: IO[bytes]) -> bytes:
    length = int.from_bytes(pipe.read(_LENGTH_BYTES))
    message = pipe.read(length)
    if not message or len(message) < length:
        raise EOFError
    return message


def _serve(niceness: int, preload: Sequence[str]) -> None:
    incoming, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    _widen(incoming)
    _widen(replies)
    # On Windows, importing NumPy or SciPy hangs while a thread reads standard input (numpy#24290).
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # A library that prints must not write into the replies.
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        # In a thread of its own, so that the parent's end is noticed in the middle of a task.
        with contextlib.suppress(EOFError, OSError):
            while True:
                requests.put(_receive(incoming))
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    if sys.platform != "win32":
        os.nice(niceness)
    gc.disable()  # Importing makes many objects and no rubbish.
    for module in preload:
        importlib.import_module(module)
    gc.freeze()
    gc.enable()
    while True:
        try:
            work, task = pickle.loads(requests.get())
            reply = _pickled((work(task), None))
        except Exception as error:
            reply = _pickled_failure(error)
        try:
            _send(replies, reply)
        except OSError:
            os._exit(0)


def _pickled_failure(error: Exception) -> list[bytes]:
    try:
        if not isinstance(error, CitemeshError):
            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        return _pickled((None, error))
    except TypeError:  # lxml's errors hold a log that cannot be pickled.
        return _pickled((None, RuntimeError("".join(traceback.format_exception(error)))))


if __name__ == "__main__":
    _serve(int(sys.argv[1]), sys.argv[2:])
