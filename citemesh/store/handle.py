"""A warehouse that a task can read, in this process or on another machine."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from citemesh.store.database import Database
from citemesh.store.warehouse_file import reading, reviews_folder

# Tasks read each part of it about once, so a large cache would only take memory from them.
_MEMORY_SHARE = 0.1


class WarehouseHandle:
    """Open where it was made. Sent elsewhere, it is the file's path."""

    def __init__(
        self,
        warehouse: Database | Path,
        was_sent: bool = False,
        vocabulary: str | None = None,
        reviews: str | None = None,
    ) -> None:
        self._warehouse, self._was_sent, self._vocabulary = warehouse, was_sent, vocabulary
        self._reviews = reviews
        if isinstance(warehouse, Database) and warehouse.path:
            self._vocabulary = warehouse.value("select current_vocabulary()")
            self._reviews = reviews_folder(warehouse)
            warehouse.limit(_MEMORY_SHARE)

    def opened(self) -> contextlib.AbstractContextManager[Database]:
        if isinstance(self._warehouse, Database):
            return contextlib.nullcontext(self._warehouse)
        if self._was_sent:
            self._warehouse.stat()  # A worker may not see the file, which is another fault.
        return _reading(self._warehouse, self._vocabulary, self._reviews)

    def __reduce__(self) -> tuple[Any, ...]:
        path = self._warehouse.path if isinstance(self._warehouse, Database) else self._warehouse
        assert path, "a warehouse in memory cannot be sent"
        return WarehouseHandle, (path.absolute(), True, self._vocabulary, self._reviews)


@contextlib.contextmanager
def _reading(path: Path, vocabulary: str | None, reviews: str | None) -> Iterator[Database]:
    with reading(path) as warehouse:
        warehouse.set_variable("vocabulary", vocabulary)
        if reviews:
            from citemesh.store.reviewed_documents import show_reviews

            show_reviews(warehouse, Path(reviews))
        yield warehouse
