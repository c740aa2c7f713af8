"""Storing the batches of one unit of files."""

import datetime
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from citemesh.readers.batches import Batch, combine
from citemesh.readers.units import FileRead, Unit
from citemesh.stems import with_stems
from citemesh.store import sql_files
from citemesh.store.database import Database

STATEMENT_BYTES = 24 << 20
_BULK_KINDS = {"umls_name", "umls_relation", "umls_type", "citation_pair"}
_FILES_SCHEMA = pa.schema(
    {
        **dict.fromkeys(("file_no", "load_id"), pa.int64()),
        **dict.fromkeys(("path", "format", "digest", "fault"), pa.string()),
        "modified_at": pa.timestamp("us"),
    }
)


def load_unit(database: Database, unit: Unit) -> Counter[str]:
    """Store and merge a unit inside the caller's transaction. Returns its items' counts by kind."""
    database.run("load/begin_unit")
    database.execute("reset memory_limit")
    counts: Counter[str] = Counter()
    for batch in combine(unit.batches, STATEMENT_BYTES):
        if batch.keys() & _BULK_KINDS:  # Or DuckDB caches all that it writes.
            database.execute("set memory_limit = '1GB'")
        store_batch(database, batch, unit.files)
        counts.update({kind: len(table) for kind, table in batch.items()})
    # A named file that fails is an error for the caller to raise, and leaves no trace here.
    logged = _files_table(database, unit.files).filter(
        pa.array([not (file.fault and file.is_named) for file in unit.files], pa.bool_())
    )
    if not logged:
        return counts
    with database.lend(incoming_files=logged):
        database.run("load/log_files")
    for kind in sorted(counts):
        if f"settle_{kind}" in sql_files.layer("load"):
            database.run(f"load/settle_{kind}")
    if counts["record"] or counts["deletion"]:
        for step in ("remove_obsolete_records", "identify_documents", "assemble_documents"):
            database.run(f"load/{step}")
        database.run("load/resolve_references")
    database.run("load/resolve_heading_names")
    return counts


def store_batch(database: Database, batch: Batch, files: Sequence[FileRead]) -> None:
    for kind, table in batch.items():
        numbered = table.append_column("row_no", pa.array(np.arange(len(table))))
        lent = {f"incoming_{kind}": numbered, "incoming_files": _files_table(database, files)}
        with database.lend(**lent):
            if f"split_{kind}" in sql_files.layer("load"):
                database.run(f"load/split_{kind}")
                _add_words(database)
            database.run(f"load/load_{kind}")


def _add_words(database: Database) -> None:
    """Stem those of `incoming_words` that the warehouse has not seen."""
    database.run("load/list_words")
    if new_words := database.arrow(sql_files.script("load/find_new_words")):
        with database.lend(stemmed_words=with_stems(new_words)):
            database.run("load/add_words")


def _files_table(database: Database, files: Sequence[FileRead]) -> pa.Table:
    first_load_id = database.value("select getvariable('first_load_id')")
    rows = [
        {
            "file_no": file_no,
            "load_id": first_load_id + file_no,
            "path": file.name,
            "format": file.format_name,
            "digest": file.digest,
            "fault": file.fault,
            "modified_at": datetime.datetime.fromtimestamp(file.modified_at, datetime.UTC),
        }
        for file_no, file in enumerate(files)
    ]
    return pa.Table.from_pylist(rows, _FILES_SCHEMA)
