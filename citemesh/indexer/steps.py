"""The steps between a text vector and a score that training and prediction share."""

import contextlib
from collections.abc import Iterator

import numpy as np
import polars as pl
import pyarrow as pa
from scipy import sparse

from citemesh.indexer import label_flags
from citemesh.learners.neighbours import nearest
from citemesh.learners.ranker import Ranker
from citemesh.model.lookups import IDENTIFIERS
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.sealed import SealedDatabase
from citemesh.store.selection import DocIds

KEYS = ["doc_id", "label_id"]

_NO_STEMS = pl.DataFrame(
    schema={
        "doc_id": pl.Int64,
        "stem_key": pl.Int64,
        "share": pl.Float32,
        "count_markers": pl.Float32,
    }
)


def store_incoming_stems(scratch: SealedDatabase, citing: Database | None) -> None:
    """Look up in a warehouse what its articles say about the scratch's documents."""
    stems = _NO_STEMS
    if citing:
        with citing_words(scratch, citing) as own:
            if own.value("select exists (from record_markers)"):
                stems = own.frame(sql_files.script("lookups/incoming_stems"))
    scratch.store("incoming_stems", stems)


@contextlib.contextmanager
def citing_words(scratch: SealedDatabase, citing: Database) -> Iterator[Database]:
    """A connection to the warehouse, with the view `citing_words` for the scratch's documents."""
    scratch.build("documents")
    looked_up = scratch.arrow("select doc_id, pmid, pmcid, doi from documents")
    with citing.twin() as own, own.registered(looked_up=looked_up):
        own.run("lookups/citing_words")
        yield own


def store_neighbours(
    scratch: SealedDatabase,
    doc_ids: DocIds,
    vectors: sparse.csr_array,
    index: sparse.csr_array,
    flags: sparse.csr_array,
    count: int,
    *added: pa.Table,
) -> None:
    """Also the labels of those and of the cited training documents, with any `added`."""
    # A few spare ones, since training drops each document itself and its duplicates.
    found = nearest(vectors, index, count + 4)
    similar = {"doc_id": doc_ids[found.row], "row_no": found.col, "similarity": found.data}
    scratch.store("similar_documents", pa.table(similar))
    row_nos = np.union1d(found.col, scratch.table("cited_papers")["row_no"].to_numpy())
    known = label_flags.unpacked(flags, row_nos[row_nos >= 0])
    scratch.store("neighbour_labels", pa.concat_tables([known, *added]))


def add_cited_papers(scratch: SealedDatabase, warehouse: Database, withheld: pa.Table | None) -> pa.Table:
    """Add those of a warehouse, and return their labels. With None withheld, only stubs count."""
    scratch.build("labels", "cited_papers")
    looked_up = scratch.arrow(sql_files.script("model/candidates/reference_lists"))
    lent = {"withheld": IDENTIFIERS.empty_table() if withheld is None else withheld}
    with warehouse.twin() as own, own.registered(looked_up=looked_up, **lent):
        found = own.arrow(sql_files.script("lookups/cited_headings"), [withheld is None])
    with scratch.registered(found=found):
        scratch.run("model/candidates/added_papers")
    return scratch.arrow(sql_files.script("model/candidates/added_labels"))


def store_svm_scores(scratch: SealedDatabase, pairs: pl.DataFrame, scores: np.ndarray) -> None:
    keys = {key: pairs[key].to_numpy() for key in KEYS}
    with_nulls = pa.array(scores, from_pandas=True)  # In place of NaN.
    scratch.store("svm_scores", pa.table(keys | {"svm_score": with_nulls}))


def signals(scratch: SealedDatabase, name: str) -> pl.DataFrame:
    return pl.DataFrame(scratch.table(name))


def store_ranking(scratch: SealedDatabase, ranker: Ranker, source: str, name: str, column: str) -> None:
    """Score the signals in `source`, into a table `name` with the scores in `column`."""
    rows = scratch.table(source)
    scratch.store(name, rows.select(KEYS).append_column(column, [ranker.score(rows)]))
