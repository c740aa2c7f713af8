"""Storing the batches of one unit of files."""

import contextlib
import datetime
from collections import Counter
from collections.abc import Iterator, Sequence

import pyarrow as pa

from citemesh.readers.batches import Batch, combine
from citemesh.readers.units import FileRead, Unit
from citemesh.runtime.progress import Progress
from citemesh.store import identity, labels, sql_files
from citemesh.store.database import Database
from citemesh.store.records import number_words, store_records

# Raise this once in a release whose readers or merging give other results for the same file.
READER_VERSION = 2
STATEMENT_BYTES = 24 << 20
SLICE_DOCUMENTS = 50_000
_BULK_KINDS = {"umls_name", "umls_relation", "umls_type", "citation_pair"}
_STORING_MEMORY, _BULK_MEMORY = 2 * 10**9, 10**9
_IS_RELOAD = """
    select count(*) > 0 from loads as earlier semi join loads as later
    on earlier.path = later.path and earlier.load_id < later.load_id
        and later.load_id >= getvariable('first_load_id')
"""
_FILES_SCHEMA = pa.schema(
    {
        **dict.fromkeys(("file_no", "load_id", "reader_version"), pa.int64()),
        **dict.fromkeys(("path", "format", "digest", "fault"), pa.string()),
        "modified_at": pa.timestamp("us"),
    }
)


def load_unit(database: Database, unit: Unit) -> Counter[str]:
    """Store and merge a tokenised unit in the caller's transaction. Returns counts by kind."""
    with _beginning_unit(database):
        return _store_and_merge(database, unit)


@contextlib.contextmanager
def _beginning_unit(database: Database) -> Iterator[None]:
    """The scripts are told where this unit's rows start, so that they touch only what changed."""
    [(load_id, record_id)] = database.rows(sql_files.script("load/begin_unit"))
    with database.arguments(first_load_id=load_id, first_record_id=record_id):
        yield


def _store_and_merge(database: Database, unit: Unit) -> Counter[str]:
    # Full blocks are compressed at once, while the workers parse, and not in the commit.
    database.execute("set write_buffer_row_group_count = 1")
    counts: Counter[str] = Counter()
    for batch in combine(unit.batches, STATEMENT_BYTES):
        if batch.keys() - counts.keys():  # Or DuckDB caches all that it writes.
            is_bulk = _BULK_KINDS.intersection([*batch, *counts])
            database.limit(most_bytes=_BULK_MEMORY if is_bulk else _STORING_MEMORY)
        store_batch(database, batch, unit.files)
        counts.update({kind: len(table) for kind, table in batch.items()})
    if not counts.keys() & _BULK_KINDS:
        database.limit()
    # A named file that fails is an error for the caller to raise, and leaves no trace here.
    logged = _files_table(database, unit.files).filter(
        pa.array([not (file.fault and file.is_named) for file in unit.files], pa.bool_())
    )
    if logged:
        with database.registered(incoming_files=logged):
            database.run("load/log_files")
        _settle(database, counts)
    return counts


def settle_absent_records(database: Database, paths: Sequence[str], prune: bool) -> int:
    """Count the records that these files no longer hold; with `prune`, remove them too."""
    database.execute(sql_files.script("load/find_absent_records"), [paths])
    count: int = database.value("select count(*) from removed_records")
    if count and prune:
        with database.transaction(), _beginning_unit(database):
            _rebuild_documents(database)
            labels.resolve_labels(database, has_new_concepts=False)
    return count


def store_statistics(database: Database, progress: Progress, only_if_due: bool) -> None:
    """What the weighted views would otherwise count afresh for each query."""
    if not only_if_due or database.value(sql_files.script("load/are_statistics_due")):
        progress("Counting the words of citation contexts", None)
        with database.transaction(), database.arguments(stored_statistics=False):
            database.run("load/store_statistics")


def store_batch(database: Database, batch: Batch, files: Sequence[FileRead]) -> None:
    with database.registered(incoming_files=_files_table(database, files)):
        for kind, table in batch.items():
            if kind == "record":
                store_records(database, table)
                continue
            with database.registered(**{f"incoming_{kind}": table}):
                if kind == "descriptor":
                    words = database.arrow(sql_files.script("load/descriptor_words"))
                    number_words(database, words["term"].combine_chunks())
                database.run(f"load/load_{kind}")


def _settle(database: Database, counts: Counter[str]) -> None:
    if counts["concept"]:
        labels.name_vocabularies(database)
    for kind in sorted(counts):
        if f"settle_{kind}" in sql_files.folder("scripts/load"):
            database.run(f"load/settle_{kind}")
    if counts["record"] or counts["deletion"]:
        identity.find_obsolete_records(database)
        if database.value(_IS_RELOAD):
            database.run("load/find_reworded_records")
        _rebuild_documents(database)
    labels.resolve_labels(database, has_new_concepts=counts["concept"] > 0)


def _rebuild_documents(database: Database) -> None:
    """Those that have a new record, or one in `removed_records`."""
    if database.value("select exists (from removed_records)"):
        database.run("load/remove_obsolete_records")
    identity.settle_clashes(database)
    database.run("load/identify_documents")
    with database.arguments(slice_documents=SLICE_DOCUMENTS):
        count_slices = database.value(sql_files.script("load/slice_documents"))
    for slice_no in range(count_slices):
        with database.arguments(slice_no=slice_no):
            database.run("load/assemble_documents")
    database.run("load/resolve_references")


def _files_table(database: Database, files: Sequence[FileRead]) -> pa.Table:
    first_load_id = database.value("select getvariable('first_load_id')")
    rows = [
        {
            "file_no": file_no,
            "load_id": first_load_id + file_no,
            "reader_version": READER_VERSION,
            "path": file.name,
            "format": file.format_name,
            "digest": file.digest,
            "fault": file.fault,
            "modified_at": datetime.datetime.fromtimestamp(file.modified_at, datetime.UTC),
        }
        for file_no, file in enumerate(files)
    ]
    return pa.Table.from_pylist(rows, _FILES_SCHEMA)
