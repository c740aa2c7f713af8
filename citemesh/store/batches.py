"""Working on a bounded number of documents at a time.

Each batch has a schema of its own in the scratch database. What is built while the batch is open
lands there, and shadows any relation of the same name that covers all documents.
"""

import contextlib
import itertools
import uuid
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from citemesh.resources import count_cores
from citemesh.store import sql_files
from citemesh.store.database import Database, quoted
from citemesh.store.scratch import Scratch
from citemesh.store.selection import DocIds

# An abstract's signals cost about as much as 400 words of full text.
_WORDS_PER_DOCUMENT = 400
_MAX_THREADS = 4  # Each holds a batch in memory.
_BATCH_WORDS = 2200 * _WORDS_PER_DOCUMENT
_FINEST_SPLIT = 10  # Below a tenth of a batch, the fixed cost of its statements outweighs a thread.


def batch_slices(warehouse: Database, doc_ids: DocIds, count_threads: int = 1) -> list[slice]:
    """Runs of documents of about equal, bounded, memory, which share out evenly among threads."""
    if len(doc_ids) <= 1:
        return [slice(0, 1)] * len(doc_ids)
    warehouse.select(doc_ids)
    lengths = warehouse.arrow(sql_files.script("training/document_lengths"))
    order = np.searchsorted(lengths["doc_id"].to_numpy(), doc_ids)
    costs = np.maximum(lengths["count_words"].to_numpy()[order], _WORDS_PER_DOCUMENT).cumsum()
    count_rounds = -(-costs[-1] // (_BATCH_WORDS * count_threads))
    count_batches = min(count_rounds * count_threads, -(-_FINEST_SPLIT * costs[-1] // _BATCH_WORDS))
    ends = np.searchsorted(costs, np.linspace(0, costs[-1], count_batches + 1)[1:], "right")
    edges = np.unique([0, *ends]).tolist()
    return [slice(start, end) for start, end in itertools.pairwise(edges)]


def count_batch_threads() -> int:
    """DuckDB gives a small table to one thread, so batches side by side are quicker."""
    return min(count_cores(), _MAX_THREADS)


@dataclass(frozen=True)
class Batch:
    scratch: Scratch
    rows: slice  # Its place among all the documents.
    doc_ids: DocIds
    schema: str = field(default_factory=lambda: f"batch_{uuid.uuid4().hex}")

    @contextlib.contextmanager
    def opened(self, keep: Iterable[str] | None = None) -> Iterator[Scratch]:
        """A connection of the batch's own. On leaving, its relations but `keep` are dropped."""
        schema = quoted(self.schema)
        with self.scratch.twin() as scratch:
            scratch.execute(f"create schema if not exists {schema}")
            scratch.execute("set search_path = ?", [f"{self.schema},main"])
            try:
                yield scratch
            finally:
                if keep is None:
                    scratch.execute(f"drop schema {schema} cascade")
                else:
                    self._drop_all_but(scratch, set(keep))

    def _drop_all_but(self, scratch: Scratch, kept: set[str]) -> None:
        relations = scratch.rows(
            "select table_name, table_type from information_schema.tables where table_schema = ?",
            [self.schema],
        )
        for name, kind in relations:
            if name not in kept:
                noun = "view" if kind == "VIEW" else "table"
                scratch.execute(f"drop {noun} {quoted(self.schema)}.{quoted(name)}")


@contextlib.contextmanager
def united(batches: Sequence[Batch], *names: str) -> Iterator[None]:
    """Show each named relation of all these batches as one."""
    scratch = batches[0].scratch
    for name in map(quoted, names):
        parts = " union all ".join(f"from {quoted(batch.schema)}.{name}" for batch in batches)
        scratch.execute(f"create view {name} as {parts}")
    yield
    scratch.execute("".join(f"drop view {quoted(name)};" for name in names))
