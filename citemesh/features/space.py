"""Families as plain sparse matrices: their columns are learned once, and then reused."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy import sparse

from citemesh.runtime.errors import InputError
from citemesh.features import values
from citemesh.features.families import (
    Choice,
    Family,
    FeatureNames,
    built_in_families,
    choose_families,
)
from citemesh.runtime.resources import memory_bytes
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.sealed import SealedDatabase
from citemesh.store.selection import DocIds, select_documents
from citemesh.features.matrices import to_sparse

Blocks = dict[str, sparse.csr_array]  # A matrix for each family's label.

_BYTES_PER_VALUE = 100  # At the peak of building a matrix, with DuckDB's share beside it.


@dataclass
class FeatureSpace:
    """All that it takes to give other documents the same columns."""

    columns: dict[str, pl.Series]  # The features of each family's label, in order.
    definitions: dict[str, str]
    tables: dict[str, pa.Table]

    @classmethod
    def learn(
        cls, warehouse: Database, doc_ids: DocIds, choice: Choice, min_documents: int
    ) -> tuple[Self, Blocks]:
        with choice.scratch() as scratch:
            scratch.read_from(warehouse, doc_ids)
            learned = {
                label: learn_block(scratch, doc_ids, label, min_documents)
                for label in choice.weights
            }
            space = cls.kept_from(scratch, {label: names for label, (_, names) in learned.items()})
        return space, {label: block for label, (block, _) in learned.items()}

    @classmethod
    def kept_from(cls, scratch: SealedDatabase, columns: dict[str, pl.Series]) -> Self:
        kept, definitions = scratch.needed_later(Family.of(label).name for label in columns)
        return cls(columns, definitions, {name: scratch.table(name) for name in kept})

    def blocks(self, warehouse: Database, doc_ids: DocIds) -> Blocks:
        with SealedDatabase(self.definitions, self.tables) as scratch:
            scratch.read_from(warehouse, doc_ids)
            return dict(self._blocks(scratch, doc_ids))

    def _blocks(self, scratch: SealedDatabase, doc_ids: DocIds) -> Iterator[tuple[str, sparse.csr_array]]:
        for label, names in self.columns.items():
            pieces, is_binary = _rows(scratch, Family.of(label))
            known = names.to_arrow()
            cells = [
                _cells(rows, pc.index_in(rows["feature"], known.cast(rows["feature"].type)))
                for rows in pieces
            ]
            yield label, _block(cells, doc_ids, len(names), is_binary)

    def column_frame(self) -> pl.DataFrame:
        """family and feature, in the order of the joined blocks."""
        return pl.concat(
            names.to_frame("feature").select(pl.lit(label).alias("family"), "feature")
            for label, names in self.columns.items()
        )

    def write(self, folder: Path) -> None:
        for name in ("sql", "tables"):
            (folder / name).mkdir()
        for name, sql in self.definitions.items():
            (folder / "sql" / f"{name}.sql").write_text(sql, "utf-8")
        for name, table in self.tables.items():
            pq.write_table(table, folder / "tables" / f"{name}.parquet", compression="zstd")
        self.column_frame().write_parquet(folder / "columns.parquet")

    @classmethod
    def read(cls, folder: Path, labels: list[str]) -> Self:
        columns = pl.DataFrame(pq.ParquetFile(folder / "columns.parquet").read())
        return cls(
            {label: columns.filter(family=label)["feature"] for label in labels},
            sql_files.read_folder(folder / "sql"),
            {file.stem: pq.ParquetFile(file).read() for file in folder.glob("tables/*.parquet")},
        )


class FeatureMatrix(NamedTuple):
    """Documents by features, ready for any scikit-learn estimator."""

    matrix: sparse.csr_array  # float32, with 32-bit indices.
    doc_ids: DocIds  # One for each row, ascending.
    columns: pl.DataFrame  # family and feature, one row for each column.
    space: FeatureSpace

    @property
    def column_names(self) -> list[str]:
        return (self.columns["family"] + "=" + self.columns["feature"]).to_list()


def feature_matrix(
    warehouse: Database,
    features: FeatureNames | FeatureMatrix,
    where: str | None,
    min_documents: int,
) -> FeatureMatrix:
    doc_ids = select_documents(warehouse, where)
    if isinstance(features, FeatureMatrix):
        space, blocks = features.space, features.space.blocks(warehouse, doc_ids)
    else:
        choice = choose_families(warehouse, features)
        space, blocks = FeatureSpace.learn(warehouse, doc_ids, choice, min_documents)
    return FeatureMatrix(joined(blocks), doc_ids, space.column_frame(), space)


def learn_block(
    scratch: SealedDatabase, doc_ids: DocIds, label: str, min_documents: int
) -> tuple[sparse.csr_array, pl.Series]:
    """A family's matrix over the features of `min_documents` or more, and those, sorted."""
    pieces, is_binary = _rows(scratch, Family.of(label), "order by feature")
    names, cells = pl.Series("feature", dtype=pl.String), []
    for rows in pieces:
        # The rows come sorted by feature, so each run of them is a column and nothing is hashed.
        features = rows["feature"]
        is_first = np.ones(len(rows), bool)
        is_first[1:] = pc.not_equal(features[1:], features[:-1]).to_numpy()
        if len(names) and len(rows):
            is_first[0] = features[0].as_py() != names[-1]
        cells.append(_cells(rows, pa.array(np.cumsum(is_first, dtype=np.int32) + (len(names) - 1))))
        names.append(pl.Series(features.filter(is_first), dtype=pl.String))
    block = _block(cells, doc_ids, len(names), is_binary)
    is_kept = np.bincount(block.indices, minlength=len(names)) >= min_documents
    return (block, names) if is_kept.all() else (block[:, is_kept], names.filter(is_kept))


def joined(blocks: Mapping[str, sparse.csr_array]) -> sparse.csr_array:
    check_size(sum(block.nnz for block in blocks.values()))
    return sparse.hstack(list(blocks.values()), format="csr")


def check_size(count_values: int) -> None:
    if count_values > np.iinfo(np.int32).max:  # liblinear and the kernels index with 32 bits.
        raise InputError("the matrix has over 2^31 values; choose fewer documents with --where")
    if count_values * _BYTES_PER_VALUE > memory_bytes():
        raise InputError(
            f"the matrix does not fit in {memory_bytes() / 1e9:.1f} GB; give a larger --memory, "
            "choose fewer documents with --where, or train the default model, which needs none"
        )


def _rows(scratch: SealedDatabase, family: Family, order: str = "") -> tuple[Iterator[pa.Table], bool]:
    """In pieces. Also whether to make them binary: built-in counts are, and others are not."""
    types = values.column_types(scratch, family, as_view=True)
    is_usually_binary = family.name in built_in_families() and values.is_count(types)
    is_binary = family.values == "binary" or (not family.values and is_usually_binary)
    pieces = scratch.stream(f"from {values.rows_query(family)} {order}", [family.name])
    return _within_size(pieces), is_binary


def _within_size(pieces: Iterator[pa.Table]) -> Iterator[pa.Table]:
    count_values = 0
    for rows in pieces:
        count_values += len(rows)
        check_size(count_values)
        yield rows


def _cells(rows: pa.Table, numbers: pa.Array) -> pl.DataFrame:
    cells = pl.DataFrame(rows.drop_columns("feature").append_column("column_no", numbers))
    return cells.drop_nulls("column_no")


def _block(
    cells: list[pl.DataFrame], doc_ids: DocIds, count_columns: int, is_binary: bool
) -> sparse.csr_array:
    block = to_sparse(pl.concat(cells), doc_ids, count_columns)
    block.eliminate_zeros()
    if is_binary:
        block.data[:] = 1
    return block
