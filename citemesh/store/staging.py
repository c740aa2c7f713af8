"""Records that are scored but not kept, in a warehouse of their own in memory."""

import contextlib
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from citemesh.runtime.errors import InputError
from citemesh.readers.units import Unit
from citemesh.store import warehouse_file
from citemesh.store.database import Database
from citemesh.store.records import numbered, store_parts
from citemesh.store.selection import DocIds
from citemesh.store.tokenising import with_words

# Installing the schema takes longer than indexing one text, so empty warehouses are reused.
_idle_stagings: list[Database] = []


def record_tables(units: Iterable[Unit]) -> Iterator[pa.Table]:
    """The records of files, in order. A file that cannot be read is an error."""
    for unit in units:
        try:
            yield from (batch["record"] for batch in unit.batches if "record" in batch)
        except InputError as error:
            unit.files[0].fault = str(error)
        for file in unit.files:
            if file.fault:
                raise InputError(f"{file.name}: {file.fault}")


@contextlib.contextmanager
def staged(records: pa.Table) -> Iterator[tuple[Database, DocIds]]:
    """A warehouse in which each record is a document, numbered from 1 in the order given."""
    try:
        staging = _idle_stagings.pop()
    except IndexError:
        staging = warehouse_file.for_prediction()
    with staging.transaction(keep=False):
        with_text = with_words(records, is_stub=np.zeros(len(records), bool))
        store_parts(staging, numbered(with_text, 1), "model/records/documents")
        staging.run("model/records/document_paragraphs")
        yield staging, np.arange(1, len(records) + 1)
    _idle_stagings.append(staging)
