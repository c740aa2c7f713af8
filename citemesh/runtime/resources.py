"""The memory, cores and cluster that the work in hand may use."""

import contextlib
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from contextvars import ContextVar
from functools import cache
from pkgutil import resolve_name
from typing import Any, NamedTuple, Protocol

from citemesh.runtime.errors import InputError

MIN_MEMORY_BYTES = 2 * 10**9
_SIZE = re.compile(r"(\d+\.?\d*|\.\d+)\s*([mgt])(i?)b?")


class Cluster(Protocol):
    def count_threads(self) -> int: ...

    def stream(self, work: Callable[[Any], Any], tasks: Iterable[Any]) -> Generator[Any]: ...


class Resources(NamedTuple):
    memory_bytes: int | None = None
    threads: int | None = None
    cluster: Cluster | None = None
    count_sharing: int = 1  # The tasks that run side by side on those threads.


_UNLIMITED = Resources()
_current: ContextVar[Resources] = ContextVar("resources", default=_UNLIMITED)


@contextlib.contextmanager
def using(
    memory: str | None = None, threads: int | None = None, scheduler: str | None = None
) -> Iterator[None]:
    """Inside this block, keep to `memory` (such as "8GB") and `threads`.

    With the address of a Dask `scheduler`, the bulk of the work goes to its workers.
    """
    if threads is not None and threads < 1:
        raise InputError(f"{threads} threads can do no work; give 1 or more")
    outer = _current.get()
    chosen = Resources(
        outer.memory_bytes if memory is None else _parse_size(memory),
        threads or outer.threads,
        outer.cluster,
    )
    with contextlib.ExitStack() as stack:
        if scheduler:
            connected = resolve_name("citemesh.runtime.cluster:connected")  # Dask is an extra.
            chosen = chosen._replace(cluster=stack.enter_context(connected(scheduler)))
        with limited_to(chosen):
            yield


@contextlib.contextmanager
def limited_to(resources: Resources) -> Iterator[None]:
    token = _current.set(resources)
    try:
        yield
    finally:
        _current.reset(token)


def current() -> Resources:
    return _current.get()


def count_cores() -> int:
    """The part of the cores that falls to the task in hand."""
    return max(count_shared_cores() // current().count_sharing, 1)


def count_shared_cores() -> int:
    return current().threads or _machine_cores()


def memory_bytes() -> int:
    """By default half of the machine's."""
    return current().memory_bytes or max(_machine_memory_bytes() // 2, MIN_MEMORY_BYTES)


@cache
def _machine_memory_bytes() -> int:
    import duckdb  # Knows a container's limit, unlike psutil, and by default takes 80% of it.

    with duckdb.connect(config={"threads": 1}) as connection:
        limit = connection.execute("select parse_formatted_bytes(current_setting('memory_limit'))")
        return int(limit.fetchall()[0][0] / 0.8)


@cache
def _machine_cores() -> int:
    import loky  # Knows a container's quota, unlike `os`. `--help` starts sooner without it.

    return int(loky.cpu_count())


def _parse_size(text: str) -> int:
    if not (found := _SIZE.fullmatch(str(text).strip().lower())):
        raise InputError(f"the memory {text!r} is not a size with a unit; write it like 8GB")
    number, prefix, is_binary = found.groups()
    size = int(float(number) * (1024 if is_binary else 1000) ** (2 + "mgt".index(prefix)))
    if size < MIN_MEMORY_BYTES:
        raise InputError(f"{text} of memory is too little; give 2GB or more")
    return size
