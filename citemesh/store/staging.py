"""Records that are scored but not kept, in a warehouse of their own in memory."""

import contextlib
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from citemesh.errors import InputError
from citemesh.readers.batches import Batch, combine
from citemesh.readers.units import Unit
from citemesh.store import warehouse_file
from citemesh.store.database import Database
from citemesh.store.loading import STATEMENT_BYTES
from citemesh.store.records import numbered, store_parts
from citemesh.store.selection import DocIds
from citemesh.store.tokenising import tokenised


def record_batches(units: Iterable[Unit]) -> Iterator[Batch]:
    """The records of files, in order. A file that cannot be read is an error."""
    for unit in units:
        try:
            yield from ({"record": batch["record"]} for batch in unit.batches if "record" in batch)
        except InputError as error:
            unit.files[0].fault = str(error)
        for file in unit.files:
            if file.fault:
                raise InputError(f"{file.name}: {file.fault}")


@contextlib.contextmanager
def staged(batches: Iterable[Batch]) -> Iterator[tuple[Database, DocIds]]:
    """A warehouse in which each record is a document, numbered from 1 in the order given."""
    staging = _idle_stagings().pop() if _idle_stagings() else warehouse_file.for_prediction()
    with staging.transaction(keep=False):
        count = 0
        for batch in combine(map(tokenised, batches), STATEMENT_BYTES):
            store_parts(staging, numbered(batch["record"], count + 1), "load/stage_documents")
            count += len(batch["record"])
        if not count:
            raise InputError("the input holds no articles; give files with titles or abstracts")
        staging.run("load/stage_text")
        yield staging, np.arange(1, count + 1)
    _idle_stagings().append(staging)


@cache
def _idle_stagings() -> list[Database]:
    """Installing the schema takes longer than indexing one text, so empty warehouses are reused."""
    return []
