"""Feature families, handed from SQL through polars to sparse matrices."""

from collections.abc import Mapping

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from citemesh.features import values
from citemesh.features.errors import FeatureError
from citemesh.features.families import Family
from citemesh.indexer.settings import FAMILY_WEIGHTS
from citemesh.store import sql_files
from citemesh.store.sealed import SealedDatabase
from citemesh.store.selection import DocIds


def numbered_families(weights: Mapping[str, float]) -> pl.DataFrame:
    families = pl.DataFrame({"name": list(weights), "weight": [*map(float, weights.values())]})
    return families.with_row_index("family_no").cast({"family_no": pl.Int8})


def collect_values(scratch: SealedDatabase) -> None:
    """Gather the rows of all the `families` in `feature_values`."""
    families = list(enumerate(scratch.table("families")["name"].to_pylist()))
    scratch.execute("""
        create table feature_values (family_no tinyint, doc_id bigint, feature varchar, value float)
    """)
    for family_no, label in families:
        _add_values(scratch, family_no, label)
    scratch.declare("feature_values")


def text_vectors(scratch: SealedDatabase, doc_ids: DocIds) -> sparse.csr_array:
    """The `feature_values` with one row per document, and the columns of `vocabulary`."""
    count_columns = len(scratch.table("vocabulary"))
    return to_sparse(pl.DataFrame(scratch.table("text_vectors")), doc_ids, count_columns)


def _add_values(scratch: SealedDatabase, family_no: int, label: str) -> None:
    if label in FAMILY_WEIGHTS:  # These have the right shape and no repeats.
        rows = f"select $1, doc_id, feature, value from {scratch.query_of(label)}"
        scratch.execute(f"insert into feature_values {rows}", [family_no])
        return
    family = Family.of(label)
    values.column_types(scratch, family)
    with scratch.registered(family_rows=scratch.arrow(values.rows_query(family), [family.name])):
        script = sql_files.script("features/add_feature_values")
        scratch.execute(script, [family_no, family.values == "binary"])


def learn_vocabulary(scratch: SealedDatabase) -> None:
    scratch.build("vocabulary", "families")
    empty = scratch.rows("select name from families anti join vocabulary using (family_no)")
    for (label,) in empty:
        if label not in FAMILY_WEIGHTS or not scratch.value("select count(*) from vocabulary"):
            raise FeatureError.for_empty(label)


def to_sparse(cells: pl.DataFrame, doc_ids: DocIds, count_columns: int) -> sparse.csr_array:
    """From (doc_id, column_no, value) rows, given the ids of the matrix's rows."""
    positions = (row_numbers(cells, doc_ids), cells["column_no"].cast(pl.Int32).to_numpy())
    filling = cells["value"].cast(pl.Float32).to_numpy()
    return sparse.csr_array((filling, positions), shape=(len(doc_ids), count_columns))


def row_numbers(frame: pl.DataFrame, doc_ids: DocIds) -> np.ndarray:
    return pc.index_in(frame["doc_id"].to_numpy(), pa.array(doc_ids)).to_numpy()
